#include "model/vocabulary.h"

#include <algorithm>
#include <cctype>

namespace ridge::inline model {
namespace {

bool is_in_word(std::string_view text, size_t place) {
  const auto is_letter = [&](size_t i) {
    return i < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[i])) != 0 || text[i] == '_');
  };
  return is_letter(place) || (place < text.size() && text[place] == '.' && is_letter(place + 1));
}

std::string replace_terms(std::string_view text, Vocabulary vocabulary, bool is_title) {
  if (vocabulary.empty()) return std::string(text);
  std::string result;
  while (!text.empty()) {
    const auto entry = std::ranges::find_if(vocabulary, [&](const auto& term) {
      return text.starts_with(term.first) && !is_in_word(text, term.first.size());
    });
    if (entry != vocabulary.end()) {
      for (const char letter : entry->second) {
        const bool capital =
            is_title ? result.empty() || result.ends_with(' ') : result.ends_with(". ");
        result += capital ? static_cast<char>(std::toupper(letter)) : letter;
      }
      text.remove_prefix(entry->first.size());
      continue;
    }
    size_t length = 0;
    while (is_in_word(text, length)) ++length;
    result += text.substr(0, length + 1);
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return result;
}

}  // namespace

std::string translate(std::string_view text, Vocabulary vocabulary) {
  return replace_terms(text, vocabulary, /*is_title=*/false);
}

std::string translate_title(std::string_view title, Vocabulary vocabulary) {
  return replace_terms(title, vocabulary, /*is_title=*/true);
}

}  // namespace ridge::inline model
