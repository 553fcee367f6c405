#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/device_check.h"
#include "analysis/quantities.h"
#include "formula/program.h"

namespace ridge {

/// One kernel's number for each name that rules use, by slot. Those not known are kAbsent.
using RuleValues = std::vector<double>;

/// Text with formulas in braces: "{lds.conflict_share} of its cycles".
class RuleText {
 public:
  struct Field {
    std::string before;
    Program formula;
    /// A unit, or a noun to count.
    std::string unit;
  };

  RuleText() = default;
  RuleText(std::vector<Field> fields, std::string rest)
      : fields_(std::move(fields)), rest_(std::move(rest)) {}

  /// Empty if any of its numbers is not known.
  std::string fill(const RuleValues& values) const;

 private:
  std::vector<Field> fields_;
  std::string rest_;
};

/// Compiles the formulas of rules. Unlike a metric's, they compute on a kernel's finished values,
/// so that one which is missing makes a condition unknown, not impossible to ask.
class RuleFormulas {
 public:
  RuleFormulas(const CheckedDevice& device, Quantities& quantities)
      : device_(device), quantities_(quantities) {}

  /// Makes a name whose value the caller will put into this slot.
  size_t declare(const std::string& name);

  /// These throw an InputError if the text names something that does not exist.
  Program formula(std::string_view text);
  RuleText text(std::string_view text);
  /// The index of a metric's quantity.
  size_t quantity(const std::string& key);

  RuleValues values_of(const KernelReport& kernel) const;

 private:
  Program::Value emit(const Expression& expression, Program& program);
  Program::Value emit_name(const std::string& name, Program& program);

  const CheckedDevice& device_;
  Quantities& quantities_;
  std::map<std::string, size_t, std::less<>> slots_;
  /// For each slot, the quantity that fills it, if it is a metric's.
  std::vector<std::optional<size_t>> quantity_of_slot_;
  size_t terms_expanded_ = 0;
};

}  // namespace ridge
