#include "model/copy_kind.h"

#include <algorithm>
#include <array>

namespace ridge::inline model {
namespace {

using CopyKind = Timeline::CopyKind;

/// In the order of CopyKind.
constexpr auto kCopyKindNames = std::to_array<std::string_view>(
    {"HOST_TO_DEVICE", "DEVICE_TO_HOST", "DEVICE_TO_DEVICE", "HOST_TO_HOST", "FILL", "OTHER"});

}  // namespace

std::string_view copy_kind_name(CopyKind kind) { return kCopyKindNames[static_cast<size_t>(kind)]; }

CopyKind copy_kind_named(std::string_view name) {
  const auto* known =
      std::ranges::find_if(kCopyKindNames, [&](auto kind) { return name.ends_with(kind); });
  return known == kCopyKindNames.end() ? CopyKind::kOther
                                       : static_cast<CopyKind>(known - kCopyKindNames.begin());
}

}  // namespace ridge::inline model
