#pragma once

#include <memory>
#include <utility>

namespace ridge::inline base {

/// A Box is an optional that keeps its value on the heap, for a large one that is mostly absent.
template <class T>
class Box {
 public:
  Box() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): A value converts to it, as to an optional.
  Box(T value) : value_(std::make_unique<T>(std::move(value))) {}
  Box(const Box& other) : value_(other ? std::make_unique<T>(*other) : nullptr) {}
  Box(Box&&) noexcept = default;
  Box& operator=(Box other) noexcept {
    value_ = std::move(other.value_);
    return *this;
  }
  ~Box() = default;

  explicit operator bool() const { return value_ != nullptr; }
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return value_.get(); }
  const T* operator->() const { return value_.get(); }

 private:
  std::unique_ptr<T> value_;
};

}  // namespace ridge::inline base
