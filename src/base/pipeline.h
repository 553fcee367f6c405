#pragma once

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <optional>
#include <type_traits>

namespace ridge::inline base {

/// Calls `take` until it gives nothing, `make` with each item on all cores, and `use` with the
/// results in order. Only a few items exist at a time. The failure of the earliest is rethrown.
template <class Take, class Make, class Use>
void run_pipeline(const Take& take, const Make& make, const Use& use) {
  using Taken = std::invoke_result_t<Take>::value_type;
  using Made = std::invoke_result_t<Make, const Taken&>;
  // A failure travels with its item, since oneTBB never frees those on their way if a stage throws.
  struct Input {
    std::optional<Taken> value;
    std::exception_ptr failure;
  };
  struct Output {
    std::optional<Made> value;
    std::exception_ptr failure;
  };
  std::atomic<bool> has_failed = false;
  const auto attempt = [&](std::exception_ptr& failure, const auto& stage) {
    try {
      if (!failure) stage();
    } catch (...) {
      failure = std::current_exception();
      has_failed = true;
    }
  };

  const auto first = [&](tbb::flow_control& control) {
    Input input;
    if (!has_failed) attempt(input.failure, [&] { input.value = take(); });
    if (!input.value && !input.failure) control.stop();
    return input;
  };
  const auto second = [&](const Input& input) {
    Output output{.failure = input.failure};
    attempt(output.failure, [&] { output.value = make(*input.value); });
    return output;
  };
  std::exception_ptr failure;
  const auto third = [&](const Output& output) {
    if (!failure) failure = output.failure;
    attempt(failure, [&] { use(*output.value); });
  };
  tbb::parallel_pipeline(
      2 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()),
      tbb::make_filter<void, Input>(tbb::filter_mode::serial_in_order, first) &
          tbb::make_filter<Input, Output>(tbb::filter_mode::parallel, second) &
          tbb::make_filter<Output, void>(tbb::filter_mode::serial_in_order, third));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ridge::inline base
