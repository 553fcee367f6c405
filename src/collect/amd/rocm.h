#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "base/io/file.h"

namespace ridge::collect::amd {

/// The part of a version that decides what a release can do: `release >= Release{7, 0}`.
struct Release {
  int major = 0;
  int minor = 0;

  auto operator<=>(const Release&) const = default;
};

/// Counter groups can take turns from the first of these releases, and Ridge attach from the
/// second.
inline constexpr Release kFirstWithRotation{7, 0};
inline constexpr Release kFirstWithAttach{7, 1};

/// From the start of "6.4.1-83" or "7.13.0rc2".
std::optional<Release> parse_release(std::string_view version);

/// An installation of ROCm. What was not found is empty.
struct Rocm {
  /// The one that ROCPROF names; otherwise the first in ROCM_PATH, on PATH or in /opt/rocm.
  fs::path rocprofv3;
  /// The folder with bin/ and lib/ that this rocprofv3 belongs to, if that can be told.
  fs::path root;
  /// "6.4.1-83".
  std::string version;
  /// That of rocprofiler-sdk: "0.6.0".
  std::string sdk_version;
  /// From `version`, or failing that the first release with this SDK.
  std::optional<Release> release;
};

/// Reads files, and runs nothing.
Rocm find_rocm();

/// The program that ROCPROF names, or empty if it leaves the choice to Ridge.
std::string_view requested_rocprofv3();

}  // namespace ridge::collect::amd
