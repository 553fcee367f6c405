#pragma once

#include <string>

#include "base/error.h"

namespace ridge::inline query {

/// These are the choices with which a user can mend a failure.
enum class Choice { kPaths, kFewerMetrics, kOtherMetrics, kCorrections };

/// Marks a failure that another choice would mend. Only a front end knows how its user makes that
/// choice, so the message names no flag.
struct Mendable {
  Choice choice;
};

/// This is caught as the UsageError or InputError that it is.
template <class Kind>
class ChoiceError : public Kind, public Mendable {
 public:
  ChoiceError(Choice mend, const std::string& message) : Kind("{}", message), Mendable{mend} {}
};

}  // namespace ridge::inline query
