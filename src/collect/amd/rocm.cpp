#include "collect/amd/rocm.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>
#include <vector>

#include "base/ranges.h"
#include "base/text.h"
#include "collect/system_files.h"

namespace ridge::collect::amd {
namespace {

constexpr std::string_view kLauncher = "bin/rocprofv3";
constexpr std::string_view kWheel = "rocm_sdk_core";

/// Each SDK, from the newest, with the first ROCm that had it.
constexpr auto kFirstReleaseOfSdk = std::to_array<std::pair<Release, Release>>({
    {{1, 3}, {7, 13}},
    {{1, 1}, {7, 1}},
    {{1, 0}, {7, 0}},
    {{0, 6}, {6, 4}},
    {{0, 5}, {6, 3}},
    {{0, 4}, {6, 2}},
});

/// What follows `prefix` in the last such name of a folder, which is that of the highest version.
std::string last_name_after(const fs::path& folder, std::string_view prefix) {
  std::string rest;
  for (const fs::path& entry : list_if_present(folder)) {
    const std::string name = entry.filename();
    if (name.starts_with(prefix)) rest = name.substr(prefix.size());
  }
  return rest;
}

/// From ROCm 7.11 on, the packages install into core/ or core-VERSION/ below the usual folder.
std::vector<fs::path> roots_in(const fs::path& folder) {
  if (folder.empty()) return {};
  return {folder, folder / "core", folder / ("core-" + last_name_after(folder, "core-"))};
}

/// The folders to try when no rocprofv3 points at one.
std::vector<fs::path> usual_roots() {
  std::vector<fs::path> roots = roots_in(environment("ROCM_PATH"));
  std::ranges::copy(roots_in(system_path("/opt/rocm")), std::back_inserter(roots));
  return roots;
}

fs::path launcher_in(const fs::path& folder) {
  for (const fs::path& root : roots_in(folder)) {
    if (fs::path path = find_program((root / kLauncher).native()); !path.empty()) return path;
  }
  return {};
}

fs::path find_rocprofv3() {
  if (!requested_rocprofv3().empty()) return find_program(requested_rocprofv3());
  fs::path path = launcher_in(environment("ROCM_PATH"));
  if (path.empty()) path = find_program("rocprofv3");
  return path.empty() ? launcher_in(system_path("/opt/rocm")) : path;
}

/// Where pip put ROCm in the Python environment at `prefix`.
fs::path wheel_root(const fs::path& prefix) {
  for (const fs::path& python : list_if_present(prefix / "lib")) {
    for (const char* packages : {"site-packages", "dist-packages"}) {
      fs::path root = python / packages / ("_" + std::string(kWheel));
      if (is_present(root / kLauncher)) return root;
    }
  }
  return {};
}

std::string sdk_library_version(const fs::path& root) {
  return last_name_after(root / "lib", "librocprofiler-sdk.so.");
}

bool is_installation(const fs::path& root) {
  return is_present(root / ".info/version") || !sdk_library_version(root).empty();
}

fs::path find_root(const fs::path& rocprofv3) {
  std::vector<fs::path> roots = usual_roots();
  if (!rocprofv3.empty()) {
    const fs::path prefix = fs::canonical(rocprofv3).parent_path().parent_path();
    // A wheel's command is a stub that names the package with the real one.
    const bool is_stub = read_if_present(rocprofv3).find(kWheel) != std::string::npos;
    if (fs::path root = is_stub ? wheel_root(prefix) : ""; !root.empty()) return root;
    roots.insert(roots.begin(), prefix);
  }
  const auto root = std::ranges::find_if(roots, is_installation);
  return root == roots.end() ? fs::path() : fs::canonical(*root);
}

std::string first_version(const std::vector<std::string>& candidates) {
  const auto found = std::ranges::find_if(
      candidates, [](const std::string& text) { return parse_release(text).has_value(); });
  return found == candidates.end() ? "" : *found;
}

void read_versions(Rocm& rocm) {
  // From 7.0 on the launcher holds what --version prints, in lines such as `"version": "1.0.0",`.
  Properties launcher = read_properties(rocm.root / kLauncher, ':');
  const auto stated = [&](const std::string& name) {
    return replace_all(replace_all(launcher['"' + name + '"'], "\"", ""), ",", "");
  };
  const std::string wheel = last_name_after(rocm.root.parent_path(), std::string(kWheel) + "-");
  rocm.version = first_version({read_if_present(rocm.root / ".info/version"),
                                stated("rocm_version"), replace_all(wheel, ".dist-info", "")});
  rocm.sdk_version = first_version({stated("version"), sdk_library_version(rocm.root)});
}

std::optional<Release> first_release_with(std::string_view sdk_version) {
  const auto sdk = parse_release(sdk_version);
  for (const auto& [known, release] : kFirstReleaseOfSdk) {
    if (sdk >= known) return release;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Release> parse_release(std::string_view version) {
  const std::vector<std::string_view> parts = split(version, '.');
  const auto read = [](std::string_view digits, int& number) {
    return std::from_chars(digits.data(), digits.data() + digits.size(), number).ec == std::errc();
  };
  Release release;
  const bool is_sound =
      parts.size() >= 2 && read(parts[0], release.major) && read(parts[1], release.minor);
  return is_sound ? std::optional(release) : std::nullopt;
}

std::string_view requested_rocprofv3() {
  // rocprof-compute also takes these names of its back ends.
  constexpr auto kBackEnds =
      std::to_array<std::string_view>({"rocprof", "rocprofv2", "rocprofv3", "rocprofiler-sdk"});
  const std::string_view name = environment("ROCPROF");
  return contains(kBackEnds, name) ? "" : name;
}

Rocm find_rocm() {
  Rocm rocm{.rocprofv3 = find_rocprofv3()};
  rocm.root = find_root(rocm.rocprofv3);
  if (!rocm.root.empty()) read_versions(rocm);
  rocm.version = first_version({rocm.version, std::string(environment("ROCM_VER"))});
  rocm.release =
      rocm.version.empty() ? first_release_with(rocm.sdk_version) : parse_release(rocm.version);
  return rocm;
}

}  // namespace ridge::collect::amd
