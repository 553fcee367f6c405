#pragma once

#include <functional>
#include <map>
#include <string>

namespace ridge::output {

// The HTTP library brings OpenSSL and Brotli with it, which every command would have to load. So
// it lives behind this interface, in a module that only --gui opens.

struct HttpRequest {
  std::string method;
  std::string host;
  std::string path;
  std::map<std::string, std::string, std::less<>> parameters;
};

struct HttpResponse {
  int status = 200;
  std::string content_type;
  std::string body;
};

class HttpListener {
 public:
  /// Any thread may call this.
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  virtual ~HttpListener() = default;

  /// Binds 127.0.0.1, and any free port for 0. Returns the port, or -1 with errno set.
  virtual int bind(int port) = 0;
  /// Returns only if the socket fails.
  virtual void listen(const Handler& handler) = 0;
};

}  // namespace ridge::output

/// The module exports this. The caller owns the result.
extern "C" ridge::output::HttpListener* ridge_new_http_listener();
