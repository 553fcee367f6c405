// These sums hold the time of a program's families, operators and chains, over all its ranks.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/checks/device_check.h"
#include "analysis/program/launch_choice.h"
#include "catalog/program_definitions.h"
#include "model/inline_stack.h"
#include "model/recording.h"

namespace ridge::analysis {

/// Sites that differ only in the values of arguments are one use.
struct UseKey {
  std::string name;
  std::string shapes;
  std::string modules;
  SourceLine source;
  bool is_backward = false;

  auto operator<=>(const UseKey&) const = default;
};

struct UseSums {
  double calls = 0;
  double ns = 0;
  std::map<uint32_t, double> ns_by_family;
  /// The key is an index of ProgramSums::kernels, and the entry of the dispatches.
  std::map<std::pair<uint32_t, uint32_t>, double> ns_by_kernel;

  /// These are of the calls whose work could be modelled.
  struct Modelled {
    double calls = 0;
    double ns = 0;
    double flops = 0;
    double bytes = 0;
    const ElementType* type = nullptr;
  } modelled;
  /// This is its part of what fusing its chains would save.
  double fusion_saves_ns = 0;
};

/// These are the chains of one module, or of one function where no module is known.
struct ChainSums {
  double calls = 0;
  double ns = 0;
  double saves_ns = 0;
  double bytes = 0;
  double fused_bytes = 0;
  /// These are the operators and the place of the chain that takes longest.
  std::vector<std::string> example;
  SourceLine source;
  double example_ns = 0;
};

/// These sums are over the timed steps, or over all where the program has no steps.
struct StepSums {
  size_t steps = 0;
  std::map<uint32_t, double> ns_by_family;
  double attributed_ns = 0;
  std::map<UseKey, UseSums> uses;
  /// The key is the module's name, or else the function's place, if either is known.
  std::map<std::string, ChainSums> chains;
};

struct ProgramSums {
  struct Total {
    size_t calls = 0;
    double ns = 0;
  };

  /// These are by the operator's name, and over the whole trace.
  std::map<std::string, Total> totals;
  StepSums per_step;
  Names kernels;
  bool uses_pytorch = false;

  void add(const Recording& recording, const LaunchChoice& choice,
           std::span<const uint32_t> entry_of_dispatch, const Selection& selection,
           const CheckedDevice& device);
};

}  // namespace ridge::analysis
