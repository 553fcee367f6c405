#include "output/web/api_request.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"
#include "base/text.h"

namespace ridge::output {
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

}  // namespace

ApiRequest ApiRequest::with(std::string_view name, std::string value) const {
  ApiRequest changed = *this;
  changed.parameters[std::string(name)] = std::move(value);
  return changed;
}

std::string ApiRequest::url() const {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : parameters) pairs.push_back(name + '=' + value);
  return topic + '?' + join(pairs, "&");
}

std::string ApiRequest::text(std::string_view name, std::string_view if_absent) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? std::string(if_absent) : found->second;
}

size_t ApiRequest::number(std::string_view name, size_t limit) const {
  const auto value = to_integer(text(name));
  if (!value || *value < 0 || static_cast<size_t>(*value) >= limit) {
    throw UsageError("there is no {} '{}'", name, text(name));
  }
  return static_cast<size_t>(*value);
}

Query ApiRequest::filter(Query query) const {
  for (const auto& [name, value] : parameters) {
    if (name == "kernel") {
      query.selection.kernels =
          parse_list(value, kKernelSeparator, [](auto word) { return std::string(word); });
    } else if (name == "dispatch") {
      query.selection.dispatches = parse_list(value, ',', parse_id_range);
    } else if (name == "gpu") {
      query.selection.gpus = parse_list(value, ',', parse_gpu);
    } else if (name == "norm") {
      query.metrics.normalization = normalization_named(value);
    } else if (name == "top") {
      query.selection.top = std::max<size_t>(number(name), 1);
    }
  }
  return query;
}

ApiRequest filters_of(const Query& query) {
  const auto list = [](const auto& items) {
    using std::to_string;
    std::vector<std::string> words;
    for (const auto& item : items) words.push_back(to_string(item));
    return join(words, ",");
  };
  return {.parameters = {{"kernel", join(query.selection.kernels, {&kKernelSeparator, 1})},
                         {"dispatch", list(query.selection.dispatches)},
                         {"gpu", list(query.selection.gpus)},
                         {"norm", std::string(query.metrics.normalization.name)},
                         {"top", std::to_string(query.selection.top)}}};
}

}  // namespace ridge::output
