#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace ridge::analysis {

/// A Redaction takes out of texts what tells who ran a program, and where. A path is cut to its
/// file name, and all else that goes is replaced by an ellipsis.
class Redaction {
 public:
  enum class Author {
    /// In Ridge's sentences a slash is more often a unit's or a formula's than a path's.
    kRidge,
    /// In a marker's or a kernel's name, whatever could be a path or an address is taken for one.
    kUser,
  };

  /// Adds a folder, which is then found even if its path is relative or has spaces.
  void add_folder(std::string folder);
  /// Adds the name of a user or a host, which then goes wherever it stands as a word.
  void add_name(std::string_view name);
  /// Adds the users that a text shows by their home folders.
  void add_users_in(std::string_view text);

  std::string apply(std::string text, Author author) const;

 private:
  bool is_path(std::string_view word, Author author) const;
  std::string without_paths(std::string_view text, Author author) const;
  std::string without_names(std::string text) const;

  /// Each ends in a slash.
  std::set<std::string> folders_;
  /// A name comes before those that it starts with.
  std::set<std::string, std::greater<>> names_;
};

}  // namespace ridge::analysis
