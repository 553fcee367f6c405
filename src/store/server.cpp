#include "store/server.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace ridge::store {
namespace {

constexpr int64_t kRocprofComputePort = 27018;

DatabaseServer::Kind kind_of_scheme(std::string_view scheme) {
  if (scheme == "postgresql" || scheme == "postgres") return DatabaseServer::Kind::kPostgres;
  if (scheme == "mongodb" || scheme == "mongodb+srv") return DatabaseServer::Kind::kMongo;
  throw UsageError("the server's URL must start with postgresql:// or mongodb://");
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t mark = text.find('%'); mark != std::string_view::npos; mark = text.find('%')) {
    const std::string_view digits = text.substr(mark + 1, 2);
    const int64_t code = digits.size() == 2 ? to_integer(digits, 16).value_or(0) : 0;
    if (code <= 0) throw UsageError("write % as %25 in a URL's password");
    decoded.append(text.substr(0, mark)).push_back(static_cast<char>(code));
    text.remove_prefix(mark + 3);
  }
  return decoded.append(text);
}

/// With "@HOST" forgotten, the password stands where the port does, and libpq would name it.
void check_ports(std::string_view hosts) {
  for (std::string_view host : split(hosts.substr(0, hosts.find_first_of("/?")), ',')) {
    host.remove_prefix(host.rfind(']') + 1);
    const size_t colon = host.find(':');
    if (host.find_first_not_of(":0123456789", colon) != std::string_view::npos) {
      throw UsageError("the URL lacks @HOST, or its port is not a number");
    }
  }
}

}  // namespace

// The client libraries would take the tail of a badly escaped password for a host, and then name
// it in their errors. So they never see it.
DatabaseServer DatabaseServer::at_url(std::string_view url) {
  const size_t scheme_end = url.find("://");
  DatabaseServer server{
      kind_of_scheme(url.substr(0, scheme_end == std::string_view::npos ? 0 : scheme_end)),
      std::string(url)};
  const size_t start = scheme_end + 3;
  const size_t at = url.rfind('@');
  if (at == std::string_view::npos) {
    check_ports(url.substr(start));
    return server;
  }
  if (url.find_first_of("/?", start) < at) {
    throw UsageError(
        "write / as %2F and ? as %3F in a URL's password, and @ as %40 after its host");
  }
  if (const size_t colon = url.find(':', start); colon < at) {
    server.password = percent_decoded(url.substr(colon + 1, at - colon - 1));
    server.url.erase(colon, at - colon);
  }
  return server;
}

DatabaseServer DatabaseServer::at_host(std::string_view host, std::string_view port) {
  const bool is_ipv6 = std::ranges::count(host, ':') > 1;
  if (host.find_first_of(is_ipv6 ? "@/?" : "@/?:") != std::string_view::npos) {
    throw UsageError("-H takes a bare host name or address; give a URL without -H");
  }
  const int64_t number = port.empty() ? kRocprofComputePort : to_integer(port).value_or(0);
  if (number < 1 || number > UINT16_MAX) throw UsageError("-P takes a port, from 1 to 65535");
  const std::string name =
      is_ipv6 && !host.starts_with('[') ? fmt::format("[{}]", host) : std::string(host);
  return {Kind::kMongo, fmt::format("mongodb://{}:{}/?authSource=admin", name, number)};
}

std::string without_secret_urls(std::string message, std::span<char* const> words) {
  for (const std::string_view word : words) {
    const std::string_view url = word.substr(std::min(word.find("://"), word.size()));
    if (url.find_first_of("@=") != std::string_view::npos) {
      message = replace_all(message, url, "://...");
    }
  }
  return message;
}

}  // namespace ridge::store
