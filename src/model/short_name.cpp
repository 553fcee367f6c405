#include "model/short_name.h"

#include <algorithm>
#include <cctype>

#include "base/ranges.h"
#include "base/text.h"
#include "model/launched_body.h"

namespace ridge::inline model {
namespace {

constexpr size_t kMaxWidth = 56;

/// Words that the template arguments of most library kernels share, and so tell none apart.
constexpr std::string_view kCommonWords =
    " Array BFloat16 Half HIP Cuda OffsetCalculator ParallelFor ParallelReduce RangePolicy "
    "TensorBase TensorIterator TensorIteratorBase TrivialOffsetCalculator CUDAGeneratorImpl "
    "array bool char const double false float int lambda long operator short signed true "
    "unsigned void gpu_kernel_impl gpu_kernel_impl_nocast AUnaryFunctor BUnaryFunctor "
    "BinaryFunctor LoadWithoutCast StoreWithoutCast ";

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Where the bracket that `text` ends with was opened, or its size if it ends with none.
size_t start_of_final(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return text.size();
  int depth = 0;
  for (size_t at = text.size(); at-- > 1;) {
    if (text[at] == close) ++depth;
    if (text[at] == open && --depth == 0) return at;
  }
  return text.size();
}

/// Some tools cut long names short, and Omniperf 1.x lost brackets as it shortened them. Such a
/// name is kept up to its parameters, with any brackets that are still open there closed.
std::string with_brackets_closed(std::string name) {
  const auto is_left_open = [&](char open, char close) {
    return std::ranges::count(name, open) > std::ranges::count(name, close);
  };
  if (!is_left_open('<', '>') && !is_left_open('(', ')')) return name;
  size_t depth = 0;
  for (size_t at = 1; at < name.size(); ++at) {
    if (name[at] == '(' && depth == 0 && name[at - 1] != ' ') return name.substr(0, at);
    if (name[at] == '<') ++depth;
    if (name[at] == '>' && depth > 0) --depth;
  }
  return depth == 0 ? name : name + "…" + std::string(depth, '>');
}

/// Drops namespaces, and spaces that separate no words.
std::string compact(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("::") && !result.empty() && is_word_character(result.back())) {
      while (!result.empty() && is_word_character(result.back())) result.pop_back();
      ++at;
    } else if (text[at] != ' ' || (!result.empty() && is_word_character(result.back()) &&
                                   at + 1 < text.size() && is_word_character(text[at + 1]))) {
      result += text[at];
    }
  }
  return result;
}

/// As many of the words that are particular to this kernel as fit: "<FillFunctor,…>".
std::string telling_arguments(std::string_view arguments, size_t room) {
  std::string kept;
  while (!arguments.empty()) {
    const std::string word(arguments.begin(),
                           std::ranges::find_if_not(arguments, is_word_character));
    arguments.remove_prefix(std::min(word.size() + 1, arguments.size()));
    if (word.size() < 3 || is_digit(word.front()) ||
        kCommonWords.find(' ' + word + ' ') != std::string_view::npos ||
        kept.find(word + ',') != std::string::npos) {
      continue;
    }
    if (!kept.empty() && kept.size() + word.size() > room) break;
    kept += word + ',';
  }
  return '<' + kept + "…>";
}

/// Compilers name a lambda after its source file, whose folders say nothing and may be private.
std::string without_source_folders(std::string_view name) {
  constexpr std::string_view kBeforePath = " at ";
  std::string result;
  for (size_t at = name.find(kBeforePath); at != std::string::npos; at = name.find(kBeforePath)) {
    result += name.substr(0, at + kBeforePath.size());
    name.remove_prefix(at + kBeforePath.size());
    const std::string_view path = name.substr(0, name.find_first_of(":>"));
    result += path.substr(path.rfind('/') + 1);
    name.remove_prefix(path.size());
  }
  return result.append(name);
}

std::string with_arguments_that_fit(std::string_view function, const std::string& arguments) {
  constexpr size_t kPunctuation = 4;
  const size_t room = kMaxWidth - std::min(kMaxWidth, function.size() + kPunctuation);
  const bool fits = arguments.empty() || function.size() + arguments.size() <= kMaxWidth;
  return elide(std::string(function) + (fits ? arguments : telling_arguments(arguments, room)),
               kMaxWidth);
}

}  // namespace

std::string short_kernel_name(std::string_view name) {
  const std::string full =
      without_source_folders(replace_all(demangled(trim(name)), "(anonymous namespace)::", ""));
  // Omniperf 1.x left this of the symbol's ".kd".
  const std::string closed = with_brackets_closed(replace_all(full, ") (kd)", ")"));
  std::string_view head =
      trim(std::string_view(closed).substr(0, start_of_final(closed, '(', ')')));
  if (const auto body = launched_body(head)) {
    return with_arguments_that_fit(body->name, compact(body->arguments));
  }
  const std::string arguments = compact(head.substr(start_of_final(head, '<', '>')));
  head = head.substr(0, start_of_final(head, '<', '>'));

  const std::string_view function(
      std::find_if_not(head.rbegin(), head.rend(), is_word_character).base(), head.end());
  const std::string_view before = head.substr(0, head.size() - function.size());
  const bool is_cpp =
      !function.empty() && (before.empty() || before.ends_with("::") || before == "void ");
  return is_cpp ? with_arguments_that_fit(function, arguments) : elide(full, kMaxWidth);
}

std::vector<std::string> distinct_short_names(const std::vector<std::string_view>& names) {
  StringMap<size_t> uses;
  return mapped(names, [&](std::string_view name) {
    const std::string short_name = short_kernel_name(name);
    const size_t use = ++uses[short_name];
    return use > 1 ? short_name + '~' + std::to_string(use) : short_name;
  });
}

}  // namespace ridge::inline model
