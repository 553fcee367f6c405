#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ridge::inline model {

/// This names the user's code inside a kernel of Kokkos or RAJA, whose own names are all alike.
struct LaunchedBody {
  /// The functor, or the function and the number of its lambda: "Solver::step#2".
  std::string name;
  /// The work tag and the body's template arguments, in angle brackets, or empty.
  std::string arguments;
};

/// `function` is a demangled name without its parameters. Other libraries' kernels give nothing.
std::optional<LaunchedBody> launched_body(std::string_view function);

}  // namespace ridge::inline model
