#include "output/web/question.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"
#include "base/text.h"

namespace ridge {
namespace {

/// Kernel names hold commas.
constexpr char kKernelSeparator = '|';

template <class Parse>
auto parse_list(std::string_view text, char separator, const Parse& parse) {
  std::vector<decltype(parse(text))> items;
  for (const std::string_view word : split(text, separator)) {
    if (!trim(word).empty()) items.push_back(parse(trim(word)));
  }
  return items;
}

int64_t parse_gpu(std::string_view word) {
  const auto id = to_integer(word);
  if (!id) throw UsageError("'{}' is no GPU's number", word);
  return *id;
}

Normalization parse_normalization(std::string_view name) {
  const auto* found = std::ranges::find(kNormalizations, name, &Normalization::name);
  if (found == kNormalizations.end()) throw UsageError("'{}' is no normalisation", name);
  return *found;
}

}  // namespace

Question Question::with(std::string_view name, std::string value) const {
  Question changed = *this;
  changed.parameters[std::string(name)] = std::move(value);
  return changed;
}

std::string Question::url() const {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : parameters) pairs.push_back(name + '=' + value);
  return topic + '?' + join(pairs, "&");
}

size_t Question::number(std::string_view name, size_t limit) const {
  const auto found = parameters.find(name);
  const auto value = found == parameters.end() ? std::nullopt : to_integer(found->second);
  if (!value || *value < 0 || static_cast<size_t>(*value) >= limit) {
    throw UsageError("there is no {} '{}'", name, found == parameters.end() ? "" : found->second);
  }
  return static_cast<size_t>(*value);
}

Query Question::filter(Query query) const {
  for (const auto& [name, value] : parameters) {
    if (name == "kernel") {
      query.kernels =
          parse_list(value, kKernelSeparator, [](auto word) { return std::string(word); });
    } else if (name == "dispatch") {
      query.dispatches = parse_list(value, ',', parse_id_range);
    } else if (name == "gpu") {
      query.gpus = parse_list(value, ',', parse_gpu);
    } else if (name == "norm") {
      query.normalization = parse_normalization(value);
    } else if (name == "top") {
      query.measured_entries = std::max<size_t>(number(name), 1);
    }
  }
  return query;
}

Question filters_of(const Query& query) {
  const auto list = [](const auto& items) {
    using std::to_string;
    std::vector<std::string> words;
    for (const auto& item : items) words.push_back(to_string(item));
    return join(words, ",");
  };
  return {.parameters = {{"kernel", join(query.kernels, {&kKernelSeparator, 1})},
                         {"dispatch", list(query.dispatches)},
                         {"gpu", list(query.gpus)},
                         {"norm", std::string(query.normalization.name)},
                         {"top", std::to_string(query.measured_entries)}}};
}

}  // namespace ridge
