#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace ridge::inline base {

/// Every run of the program ends with one of these statuses, which the errors below carry.
enum class Status {
  kDone = 0,
  kCheckFailed = 1,
  kUsage = 2,
  kBadInput = 3,
  kInconclusive = 4,
  kInterrupted = 130,
};

/// The user can act on an error. Its message is one sentence or two, without a prefix.
class Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}

  Status status() const { return status_; }

 private:
  Status status_;
};

template <Status kStatus>
class ErrorWithStatus : public Error {
 public:
  template <class... Args>
  explicit ErrorWithStatus(fmt::format_string<Args...> format, Args&&... args)
      : Error(kStatus, fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The command line asks for something that does not exist or makes no sense.
using UsageError = ErrorWithStatus<Status::kUsage>;

/// Something could not be read, written or measured.
using InputError = ErrorWithStatus<Status::kBadInput>;

}  // namespace ridge::inline base
