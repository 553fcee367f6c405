#include "analysis/redaction.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/ranges.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kRedacted = "…";
constexpr std::string_view kSlashes = "/\\";
/// What may come before a path, and after it. Inside one, '=' and ',' are common.
constexpr std::string_view kBeforePath = " \t\n'\"`<>)]}([{,;=|";
constexpr std::string_view kAfterPath = " \t\n'\"`<>)]}";

constexpr auto kHomeFolders =
    std::to_array<std::string_view>({"/home/", "/homes/", "/users/", "/Users/", "\\Users\\"});
/// Only their ends tell the names of hosts from those of modules, such as "encoder.attention".
constexpr auto kDomains = std::to_array<std::string_view>(
    {"com",  "org",      "net", "edu",   "gov",         "mil", "io", "ai", "cloud",
     "corp", "internal", "lan", "local", "localdomain", "eu",  "uk", "de", "fr",
     "ch",   "fi",       "cn",  "jp",    "kr",          "ca",  "au"});

bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }
bool is_alphabetic(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }
bool may_be_in_host(char c) { return is_alphanumeric(c) || c == '.' || c == '-' || c == '_'; }

std::string_view last_part(std::string_view path) {
  return path.substr(path.find_last_of(kSlashes) + 1);
}

bool has_extension(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot != kNowhere && dot + 1 < name.size() && is_alphabetic(name[dot + 1]);
}

/// A URL, or a login such as "alice@node7".
bool is_address(std::string_view word) {
  const size_t at = word.find('@');
  return word.find("://") != kNowhere ||
         (at != kNowhere && at > 0 && at + 1 < word.size() && is_alphanumeric(word[at - 1]));
}

/// "/data", "./data", "~/data", "node7:/data" or "C:\data", but not the "/2" of a formula.
bool is_rooted(std::string_view word) {
  const size_t slash = word.find_first_of(kSlashes);
  if (slash == kNowhere || word.size() == 1) return false;
  if (slash == 0) return std::ranges::any_of(word, is_alphabetic);
  return word.front() == '~' || word[slash - 1] == '.' || word[slash - 1] == ':';
}

/// "GB/s", "3/10" or "operator/".
bool is_quotient(std::string_view word) {
  const bool is_rate = word.ends_with("/s") && word.find_first_of(kSlashes) == word.size() - 2;
  return is_rate || std::ranges::none_of(word, is_alphabetic) || word.ends_with("operator/");
}

/// A path may have spaces, so it goes on to the last of the following words that has a slash.
size_t end_of_spaced_path(std::string_view text, size_t end) {
  const size_t limit = std::min(text.find_first_of(kAfterPath.substr(1), end), text.size());
  const size_t slash = text.substr(0, limit).find_last_of(kSlashes);
  return slash < end ? end : std::min(text.find_first_of(kAfterPath, slash), text.size());
}

bool is_host(std::string_view word) {
  const std::vector<std::string_view> labels = split(word, '.');
  const auto is_byte = [](std::string_view label) { return to_integer(label).value_or(256) < 256; };
  return (labels.size() == 4 && std::ranges::all_of(labels, is_byte)) ||
         (labels.size() > 1 && contains(kDomains, labels.back()));
}

std::string without_hosts(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    std::string_view word(text.begin(), std::ranges::find_if_not(text, may_be_in_host));
    word = word.substr(0, word.find_last_not_of('.') + 1);
    result.append(is_host(word) ? kRedacted : word).append(text.substr(word.size(), 1));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return result;
}

}  // namespace

void Redaction::add_folder(std::string folder) {
  add_users_in(folder);
  if (!folder.ends_with('/')) folder += '/';
  folders_.insert(std::move(folder));
}

void Redaction::add_name(std::string_view name) {
  // Anything shorter, and a number, would also match units and figures.
  constexpr size_t kShortestName = 3;
  // A hostile trace must not make each text cost a search for each marker.
  constexpr size_t kMostNames = 256;
  if (name.size() >= kShortestName && std::ranges::any_of(name, is_alphabetic) &&
      names_.size() < kMostNames) {
    names_.emplace(name);
  }
}

void Redaction::add_users_in(std::string_view text) {
  for (const std::string_view home : kHomeFolders) {
    for (size_t at = text.find(home); at != kNowhere; at = text.find(home, at + 1)) {
      const std::string_view rest = text.substr(at + home.size());
      add_name({rest.begin(), std::ranges::find_if_not(rest, may_be_in_host)});
    }
  }
}

bool Redaction::is_path(std::string_view word, Author author) const {
  if (word.find_first_of(kSlashes) == kNowhere) return false;
  if (is_rooted(word) || has_extension(last_part(word))) return true;
  if (is_quotient(word)) return false;
  const std::string as_folder = std::string(word) + '/';
  const auto holds_it = [&](const std::string& folder) { return as_folder.starts_with(folder); };
  return author == Author::kUser || std::ranges::any_of(folders_, holds_it);
}

std::string Redaction::without_paths(std::string_view text, Author author) const {
  constexpr std::string_view kSigns = "/\\@";
  std::string result;
  for (size_t at = text.find_first_of(kSigns); at != kNowhere; at = text.find_first_of(kSigns)) {
    const size_t start = text.find_last_of(kBeforePath, at) + 1;
    size_t end = std::min(text.find_first_of(kAfterPath, at), text.size());
    if (author == Author::kUser && is_rooted(text.substr(start, end - start))) {
      end = end_of_spaced_path(text, end);
    }
    end = text.find_last_not_of(".,;:", end - 1) + 1;
    std::string_view word = text.substr(start, end - start);
    if (is_address(word)) {
      word = kRedacted;
    } else if (is_path(word, author)) {
      word = has_extension(last_part(word)) ? last_part(word) : kRedacted;
    }
    result.append(text.substr(0, start)).append(word);
    text.remove_prefix(end);
  }
  return result.append(text);
}

std::string Redaction::without_names(std::string text) const {
  for (const std::string& name : names_) {
    std::string result;
    size_t done = 0;
    for (size_t at = text.find(name); at != kNowhere; at = text.find(name, at + name.size())) {
      const size_t end = at + name.size();
      if ((at > 0 && is_alphanumeric(text[at - 1])) || is_alphanumeric(text[end])) continue;
      result.append(text, done, at - done).append(kRedacted);
      done = end;
    }
    if (done > 0) text = result.append(text, done);
  }
  return text;
}

std::string Redaction::apply(std::string text, Author author) const {
  for (const std::string& folder : folders_) {
    if (folder.find_first_of(kBeforePath) != kNowhere) text = replace_all(text, folder, "/");
  }
  text = without_paths(text, author);
  return without_names(author == Author::kUser ? without_hosts(text) : std::move(text));
}

}  // namespace ridge::analysis
