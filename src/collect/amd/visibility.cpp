#include "collect/amd/visibility.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <string_view>

#include "base/ranges.h"
#include "base/text.h"

namespace ridge::collect::amd {
namespace {

using Uuids = std::vector<std::string>;
constexpr std::string_view kUuidPrefix = "GPU-";

/// The HSA runtime takes a number in C's notation, or the start of just one UUID, in any case.
std::optional<int64_t> hsa_index(std::string_view entry, const Uuids& uuids) {
  const std::string word = to_upper(trim(entry));
  if (word.starts_with("0X")) return to_integer(word.substr(2), 16);
  if (!word.starts_with('G')) return to_integer(word, word.starts_with('0') ? 8 : 10);
  const auto matches = [&](const std::string& uuid) { return to_upper(uuid).starts_with(word); };
  if (word.size() <= kUuidPrefix.size() || std::ranges::count_if(uuids, matches) != 1) return {};
  return std::ranges::find_if(uuids, matches) - uuids.begin();
}

/// HIP takes a plain decimal number, or the first GPU whose UUID starts with exactly these letters.
std::optional<int64_t> hip_index(std::string_view entry, const Uuids& uuids) {
  if (entry.starts_with(kUuidPrefix)) {
    const auto matches = [&](const std::string& uuid) { return uuid.starts_with(entry); };
    return std::ranges::find_if(uuids, matches) - uuids.begin();
  }
  const auto index = to_integer(entry);
  return index && std::to_string(*index) == entry ? index : std::nullopt;
}

struct Runtime {
  std::optional<int64_t> (*index_of)(std::string_view entry, const Uuids& uuids);
  bool stops_at_repeat;
  bool removes_quotes;
};

constexpr Runtime kHsa = {.index_of = hsa_index, .stops_at_repeat = true, .removes_quotes = false};
constexpr Runtime kHip = {.index_of = hip_index, .stops_at_repeat = false, .removes_quotes = true};

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

/// What is left of the `offered` indexes into `all`. An empty list leaves none.
std::vector<size_t> choose(const std::vector<size_t>& offered, const Uuids& all,
                           const Runtime& runtime, VisibilitySetting& setting) {
  const Uuids uuids = mapped(offered, [&](size_t gpu) { return all[gpu]; });
  const std::string_view list = runtime.removes_quotes ? unquoted(setting.value) : setting.value;
  std::vector<size_t> chosen;
  size_t position = 0;
  for (const std::string_view entry : split(list, ',')) {
    const auto index = static_cast<size_t>(runtime.index_of(entry, uuids).value_or(-1));
    const bool is_repeat = index < offered.size() && contains(chosen, offered[index]);
    if (index >= offered.size() || (is_repeat && runtime.stops_at_repeat)) {
      setting.dropped = list.substr(position);
      break;
    }
    if (!is_repeat) chosen.push_back(offered[index]);
    position += entry.size() + 1;
  }
  return chosen;
}

}  // namespace

Visibility apply_visibility(const Uuids& uuids) {
  Visibility visibility{.order = std::vector<size_t>(uuids.size())};
  std::iota(visibility.order.begin(), visibility.order.end(), 0);
  const auto apply = [&](const char* variable, const Runtime* runtime) {
    // Not environment(), because a variable that is set and empty hides every GPU.
    const char* value = std::getenv(variable);
    if (value == nullptr) return false;
    VisibilitySetting setting{variable, value, runtime != nullptr, visibility.order.size()};
    if (runtime != nullptr) visibility.order = choose(visibility.order, uuids, *runtime, setting);
    setting.left = visibility.order.size();
    visibility.settings.push_back(std::move(setting));
    return true;
  };
  apply("ROCR_VISIBLE_DEVICES", &kHsa);
  const bool hip_is_set = apply("HIP_VISIBLE_DEVICES", &kHip);
  apply("CUDA_VISIBLE_DEVICES", hip_is_set ? nullptr : &kHip);
  apply("GPU_DEVICE_ORDINAL", nullptr);
  return visibility;
}

}  // namespace ridge::collect::amd
