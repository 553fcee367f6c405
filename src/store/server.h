// These types say which database server to use, and keep its password out of messages.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace ridge::store {

/// How long a server has to answer a new connection.
inline constexpr int kConnectSeconds = 5;

/// Where a store is, and who asks. None of it may be shown: options in a URL can be secret too.
struct DatabaseServer {
  enum class Kind { kPostgres, kMongo };

  Kind kind = Kind::kPostgres;
  /// Without the password that follows the user.
  std::string url;
  /// Replaces the URL's, unless empty.
  std::string user;
  std::string password;
  /// Called if a password is needed and there is none.
  std::function<std::string()> ask_password;

  /// These throw a UsageError that repeats nothing of their arguments.
  static DatabaseServer at_url(std::string_view url);
  /// Returns what rocprof-compute means by -H and -P. An empty port is its default.
  static DatabaseServer at_host(std::string_view host, std::string_view port);
};

/// Returns a message without any URL among `words` that could hold a password. A slip of the hand
/// can give the server's URL to any command or flag, whose error would repeat it.
std::string without_secret_urls(std::string message, std::span<char* const> words);

}  // namespace ridge::store
