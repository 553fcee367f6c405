#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ridge::inline model {

/// The user's code in a kernel of Kokkos or RAJA, whose own names are the same for all kernels.
struct LaunchedBody {
  /// The functor, or the function and the number of its lambda: "Solver::step#2".
  std::string name;
  /// The work tag and the body's template arguments, in angle brackets, or empty.
  std::string arguments;
};

/// `function` is a demangled name without its parameters. Nothing for a kernel of another origin.
std::optional<LaunchedBody> launched_body(std::string_view function);

}  // namespace ridge::inline model
