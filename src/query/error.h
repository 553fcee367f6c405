#pragma once

#include <string>

#include "base/error.h"

namespace ridge::inline query {

/// These are the choices with which a user can mend a failure.
enum class Choice { kPaths, kMetrics, kCorrections };

/// Reports a failure that another choice would mend. Only a front end knows how its user makes that
/// choice, so the message names no flag.
class ChoiceError : public Error {
 public:
  ChoiceError(Status status, Choice choice, const std::string& message)
      : Error(status, message), choice_(choice) {}

  Choice choice() const { return choice_; }

 private:
  Choice choice_;
};

}  // namespace ridge::inline query
