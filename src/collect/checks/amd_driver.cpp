#include "collect/checks/vendor_checks.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <set>

#include "base/text.h"
#include "collect/system_files.h"

namespace ridge::collect::amd {
namespace {

constexpr const char* kContainerRemedy =
    "Start a container with --device=/dev/kfd --device=/dev/dri, and ask a batch system for GPUs";

Check check_module(const Discovery& found) {
  if (!found.gpus.empty() || found.hidden_nodes > 0) {
    // The driver that comes with the kernel states no version.
    const std::string version = read_if_present(system_path("/sys/module/amdgpu/version"));
    return Check::passed("driver", version.empty() ? "amdgpu is loaded"
                                                   : fmt::format("amdgpu {} is loaded", version));
  }
  if (is_present(system_path("/sys/module/amdgpu"))) {
    return Check::failed("driver", "amdgpu is loaded but has set up no GPU for computing",
                         "Look for the cause with: sudo dmesg | grep -iE 'amdgpu|kfd'");
  }
  return Check::failed("driver", "there is an AMD GPU, but the amdgpu driver is not loaded",
                       "Run: sudo modprobe amdgpu");
}

/// /dev/kfd, and then the render nodes that exist. The runtime opens them all.
std::vector<fs::path> device_nodes(const Discovery& found) {
  std::vector<fs::path> nodes = {system_path("/dev/kfd")};
  for (const Gpu& gpu : found.gpus) {
    if (is_present(gpu.render_node)) nodes.push_back(gpu.render_node);
  }
  return nodes;
}

Check check_nodes(const Discovery& found) {
  const std::vector<fs::path> nodes = device_nodes(found);
  if (!is_present(nodes.front())) {
    return Check::failed("device_nodes", "/dev/kfd is missing", kContainerRemedy);
  }
  const size_t usable = nodes.size() - 1;
  if (usable == 0) {
    return Check::failed("device_nodes",
                         found.gpus.empty() ? "every GPU is hidden from this process"
                                            : "no GPU has its render node in /dev/dri",
                         kContainerRemedy);
  }
  const size_t withheld = found.gpus.size() - usable + found.hidden_nodes;
  return Check::passed(
      "device_nodes",
      fmt::format(
          "/dev/kfd and {}{}", count_of(usable, "render node"),
          withheld == 0 ? "" : fmt::format("; {} more withheld from this process", withheld)));
}

/// The group's name, or its number where it has none, as is usual in a container.
std::string group_named(gid_t id) {
  for (const auto& [name, rest] : read_properties(system_path("/etc/group"), ':')) {
    const std::vector<std::string_view> fields = split(rest, ':');
    if (fields.size() > 1 && to_integer(fields[1]) == id) return name;
  }
  return std::to_string(id);
}

Check check_permissions(const Discovery& found) {
  std::vector<std::string> denied;
  std::set<gid_t> groups;
  for (const fs::path& node : device_nodes(found)) {
    if (access(node.c_str(), R_OK | W_OK) == 0) continue;
    denied.push_back(node);
    struct stat status{};
    if (stat(node.c_str(), &status) == 0 && (status.st_mode & S_IWGRP) != 0) {
      groups.insert(status.st_gid);
    }
  }
  if (denied.empty()) return Check::passed("permissions", "this user may open them");
  const std::string finding = "this user may not open " + list_some(denied, 2);
  if (groups.empty()) {
    return Check::failed("permissions", finding,
                         "No group may either; ask for a udev rule that gives them to the group "
                         "render with mode 0660");
  }
  std::vector<std::string> names;
  std::string options;
  for (const gid_t group : groups) {
    names.push_back(group_named(group));
    options += fmt::format(" --group-add {}", group);
  }
  return Check::failed("permissions", finding,
                       fmt::format("Run sudo usermod -aG {} $USER and log in again; start a "
                                   "container with{}",
                                   join(names, ","), options));
}

}  // namespace

std::vector<Check> check_driver(const Discovery& found) {
  std::vector<Check> checks;
  for (const auto check : {check_module, check_nodes, check_permissions}) {
    if (checks.emplace_back(check(found)).outcome == Check::Outcome::kFailed) break;
  }
  return checks;
}

}  // namespace ridge::collect::amd
