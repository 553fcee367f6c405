#include "analysis/resources/binary_join.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/resources/registers.h"
#include "model/short_name.h"

namespace ridge {
namespace {

/// The granule that collectors assume for a chip that they do not know.
constexpr int64_t kDefaultGranule = 4;

using Builds = std::vector<const CompiledKernel*>;

/// Demanglers differ in their spaces.
std::string full_key(std::string_view name) { return replace_all(demangled(name), " ", ""); }

/// What a collector that truncates names leaves of one.
std::string bare_key(std::string_view name) {
  const std::string short_name = short_kernel_name(name);
  return short_name.substr(0, short_name.find('<'));
}

/// The kernels of one architecture, under the names that collectors give them.
class BuildIndex {
 public:
  BuildIndex(std::span<const Binary> binaries, std::string_view arch) {
    for (const Binary& binary : binaries) {
      for (const CompiledKernel& kernel : binary.kernels) {
        architectures_.emplace(arch_of(kernel.target));
        if (arch_of(kernel.target) != arch) continue;
        by_full_name_[full_key(kernel.symbol)].push_back(&kernel);
        by_bare_name_[bare_key(kernel.symbol)].push_back(&kernel);
      }
    }
  }

  const std::set<std::string>& architectures() const { return architectures_; }

  Builds find(std::string_view name) const {
    const std::string key = full_key(name);
    for (const auto* index : {&by_full_name_, &by_bare_name_}) {
      if (const auto found = index->find(key); found != index->end()) return found->second;
    }
    return {};
  }

 private:
  std::set<std::string> architectures_;
  StringMap<Builds> by_full_name_;
  StringMap<Builds> by_bare_name_;
};

/// Collectors give the allocation as VGPRs and AGPRs that add up to it, or as each in full.
bool shows_allocation(const Launch& launch, int64_t allocated) {
  return launch.vgprs == allocated || launch.vgprs + launch.agprs == allocated;
}

/// Why this launch cannot have been of this build, or empty.
std::string contradiction(const CompiledKernel& build, const Launch& launch, const Facts& chip) {
  const auto differ = [](std::string_view what, int64_t ran, int64_t compiled) {
    return fmt::format("it ran with {} {}, and was compiled for {}", ran, what, compiled);
  };
  const auto allocated = allocated_registers(build, chip);
  if (allocated && launch.vgprs > 0 && !shows_allocation(launch, *allocated) &&
      !(launch.agprs <= 0 && launch.vgprs == build.register_granules * kDefaultGranule)) {
    const bool add_up = find_fact(chip, "unified_vgprs") == 1 && launch.agprs > 0;
    return differ("vector registers", launch.vgprs + (add_up ? launch.agprs : 0), *allocated);
  }
  // A launch may add LDS, and scratch for a stack.
  if (launch.lds != kUnknown && launch.lds < build.lds) {
    return differ("bytes of LDS", launch.lds, build.lds);
  }
  if (launch.scratch != kUnknown &&
      (build.dynamic_stack ? launch.scratch < build.scratch : launch.scratch != build.scratch)) {
    return differ("bytes of scratch", launch.scratch, build.scratch);
  }
  if (launch.workgroup > build.max_workgroup) {
    return differ("work-items per workgroup", launch.workgroup, build.max_workgroup);
  }
  return "";
}

std::string contradiction(const CompiledKernel& build, const KernelReport& kernel,
                          const Facts& chip) {
  for (const ShapeReport& shape : kernel.shapes) {
    if (std::string why = contradiction(build, shape.launch, chip); !why.empty()) return why;
  }
  return "";
}

bool spill_alike(const Builds& builds) {
  return std::ranges::all_of(builds, [&](const CompiledKernel* build) {
    return build->vgpr_spills == builds.front()->vgpr_spills &&
           build->sgpr_spills == builds.front()->sgpr_spills;
  });
}

/// The kernels that have one kind of trouble.
class Trouble {
 public:
  void add(const KernelReport& kernel, const std::string& detail = "") {
    if (!seen_.insert(kernel.short_name).second) return;
    items_.push_back(kernel.short_name + (detail.empty() ? "" : " (" + detail + ')'));
  }

  void note(std::string code, std::string_view lead, Notes& notes) const {
    if (items_.empty()) return;
    notes.push_back({std::move(code), fmt::format("{}: {}.", lead, list_some(items_))});
  }

 private:
  std::set<std::string> seen_;
  std::vector<std::string> items_;
};

}  // namespace

void join_binaries(std::span<const Binary> binaries, const Facts& chip, WorkloadReport& workload) {
  const std::string& arch = workload.device.arch;
  const BuildIndex index(binaries, arch);
  if (const auto& present = index.architectures(); !present.contains(arch)) {
    workload.notes.push_back(
        {"binary_mismatch",
         fmt::format("The binary is not used: it has code for {}, and the workload ran on {}.",
                     list_some({present.begin(), present.end()}), arch)});
    return;
  }
  Trouble absent;
  Trouble different;
  Trouble ambiguous;
  Trouble misread;
  for (KernelReport& kernel : workload.kernels) {
    const Builds named = index.find(kernel.name);
    Builds builds;
    std::ranges::copy_if(named, std::back_inserter(builds), [&](const CompiledKernel* build) {
      return contradiction(*build, kernel, chip).empty();
    });
    if (named.empty()) {
      absent.add(kernel);
    } else if (builds.empty()) {
      different.add(kernel, contradiction(*named.front(), kernel, chip));
    } else if (!spill_alike(builds)) {
      ambiguous.add(kernel);
    } else {
      kernel.compiled = *builds.front();
      const Launch& launch = kernel.shapes.front().launch;
      const auto allocated = allocated_registers(*kernel.compiled, chip);
      if (allocated && launch.vgprs > 0 && !shows_allocation(launch, *allocated)) {
        misread.add(kernel, fmt::format("{} for {}", launch.vgprs, *allocated));
      }
    }
  }
  different.note("binary_mismatch",
                 "The binary does not seem to be the one that was profiled, and is not used for",
                 workload.notes);
  absent.note("binary_lacks_kernels",
              "The binary lacks kernels, which came from a library or another build",
              workload.notes);
  ambiguous.note("binary_ambiguous",
                 "The binary has several kernels of one name that spill differently, and is not "
                 "used for",
                 workload.notes);
  misread.note("registers_misread",
               "Either the binary is another build, or the collector counted half the registers, "
               "which overstates the theoretical occupancy",
               workload.notes);
}

}  // namespace ridge
