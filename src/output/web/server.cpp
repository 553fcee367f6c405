#include "output/web/server.h"

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include "base/error.h"
#include "base/io/installation.h"
#include "base/text.h"
#include "output/web/page.h"

namespace ridge::output {
namespace {

constexpr std::string_view kApiPath = "/api/";

std::unique_ptr<HttpListener> load_listener() {
  void* create = module_symbol("libridge_http.so", "ridge_new_http_listener",
                               "--output-format html needs no server");
  return std::unique_ptr<HttpListener>(
      reinterpret_cast<decltype(&ridge_new_http_listener)>(create)());
}

std::string new_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// Takes as long wherever they differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
  return difference == 0;
}

/// A site whose name was made to resolve to 127.0.0.1 still sends that name. Any port will do,
/// since a tunnel may have another.
bool names_loopback(std::string_view host) {
  const size_t colon = host.rfind(':');
  if (colon != std::string_view::npos && to_integer(host.substr(colon + 1))) {
    host = host.substr(0, colon);
  }
  return host == "127.0.0.1" || host == "[::1]" || to_lower(host) == "localhost";
}

HttpResponse refusal(int status, std::string reason) {
  return {status, "text/plain; charset=utf-8", std::move(reason)};
}

}  // namespace

Server::Server(int port)
    : listener_(load_listener()), port_(listener_->bind(port)), token_(new_token()) {
  if (port_ < 0) {
    throw InputError("cannot listen on port {}: {}. Give --gui another, or add --random-port", port,
                     std::generic_category().message(errno));
  }
}

std::string Server::url() const {
  return fmt::format("http://127.0.0.1:{}/?token={}", port_, token_);
}

void Server::serve(const Api& api) {
  listener_->listen([&](const HttpRequest& request) {
    try {
      return respond(request, api);
    } catch (const UsageError& error) {
      // A filter that matches nothing is an answer too, and no fault for the browser to log.
      return refusal(200, error.what());
    } catch (const std::exception& error) {
      return refusal(500, error.what());
    }
  });
  throw InputError("port {} accepts no more connections", port_);
}

HttpResponse Server::respond(const HttpRequest& request, const Api& api) const {
  if (!names_loopback(request.host)) return refusal(403, "Ridge answers only as localhost.");
  const auto token = request.parameters.find("token");
  if (token == request.parameters.end() || !is_same_secret(token->second, token_)) {
    return refusal(403, "Open the whole URL that Ridge printed, with its token.");
  }
  if (request.method != "GET") return refusal(405, "Ridge takes only GET.");
  if (request.path == "/") return {200, "text/html; charset=utf-8", page_html()};
  if (!request.path.starts_with(kApiPath)) return refusal(404, "There is no such page.");
  return {200, "application/json",
          api.answer({request.path.substr(kApiPath.size()), request.parameters})};
}

}  // namespace ridge::output
