#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <type_traits>
#include <utility>

#include "task_arena.h"

namespace tbb {

enum class filter_mode { parallel, serial_in_order };

class flow_control {
 public:
  void stop() { stopped = true; }

  bool stopped = false;
};

namespace stand_in {

/// Lets the items through one stage, in the order of their numbers if it is serial.
template <class Body>
class Stage {
 public:
  Stage(filter_mode mode, Body body) : mode_(mode), body_(std::move(body)) {}

  /// Calls `run` with the body. Every number must come, even after a failure.
  void pass(size_t number, const auto& run) {
    if (mode_ == filter_mode::parallel) return run(body_);
    std::unique_lock lock(mutex_);
    turn_.wait(lock, [&] { return next_ == number; });
    run(body_);
    ++next_;
    turn_.notify_all();
  }

 private:
  filter_mode mode_;
  Body body_;
  std::mutex mutex_;
  std::condition_variable turn_;
  size_t next_ = 0;
};

/// An item on its way. It has no value once the input has ended or a stage has failed.
struct Token {
  size_t number = 0;
  std::shared_ptr<void> value;
  std::exception_ptr failure;
};

struct Filters {
  std::vector<std::function<void(Token&)>> all;

  Filters operator&(const Filters& later) const {
    Filters both = *this;
    both.all.insert(both.all.end(), later.all.begin(), later.all.end());
    return both;
  }
};

template <class In, class Out>
std::shared_ptr<void> next_value(const auto& body, const std::shared_ptr<void>& value) {
  if constexpr (std::is_void_v<In>) {
    flow_control control;
    auto first = std::make_shared<Out>(body(control));
    return control.stopped ? nullptr : first;
  } else if constexpr (std::is_void_v<Out>) {
    body(std::move(*static_cast<In*>(value.get())));
    return value;
  } else {
    return std::make_shared<Out>(body(std::move(*static_cast<In*>(value.get()))));
  }
}

}  // namespace stand_in

template <class In, class Out, class Body>
stand_in::Filters make_filter(filter_mode mode, Body body) {
  const auto stage = std::make_shared<stand_in::Stage<Body>>(mode, std::move(body));
  const auto ended = std::make_shared<bool>(false);
  return {{[=](stand_in::Token& token) {
    stage->pass(token.number, [&](const Body& own) {
      const bool is_serial = mode == filter_mode::serial_in_order;
      const auto value = std::exchange(token.value, nullptr);
      if (is_serial && *ended) return;
      try {
        if (value || std::is_void_v<In>) token.value = stand_in::next_value<In, Out>(own, value);
      } catch (...) {
        token.failure = std::current_exception();
      }
      if (is_serial) *ended = !token.value;
    });
  }}};
}

/// Each thread takes every nth item through all stages. The last stage must be serial.
inline void parallel_pipeline(size_t tokens, const stand_in::Filters& filters) {
  std::vector<stand_in::Token> last(tokens);
  stand_in::on_threads(tokens, [&](size_t thread) {
    stand_in::Token& token = last[thread];
    for (token.number = thread;; token.number += tokens) {
      for (const auto& filter : filters.all) filter(token);
      if (!token.value) return;
    }
  });
  for (const stand_in::Token& token : last) {
    if (token.failure) std::rethrow_exception(token.failure);
  }
}

}  // namespace tbb
