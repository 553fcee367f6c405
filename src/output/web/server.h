#pragma once

#include <memory>
#include <string>

#include "output/web/api.h"
#include "output/web/http.h"

namespace ridge::output {

/// The server gives the page and its answers, but no file, on loopback to whoever has the URL.
class Server {
 public:
  /// Takes the port, or any free one for 0. Throws an InputError if it cannot.
  explicit Server(int port);

  /// The URL includes the token.
  std::string url() const;
  [[noreturn]] void serve(const Api& api);

 private:
  HttpResponse respond(const HttpRequest& request, const Api& api) const;

  std::unique_ptr<HttpListener> listener_;
  int port_;
  std::string token_;
};

}  // namespace ridge::output
