#pragma once

#include <span>
#include <string>

#include "output/format.h"
#include "output/text/page.h"
#include "report/comparison.h"

namespace ridge {

/// Draws tables that have a column for each run of a comparison, under the run's name.
class SideBySide {
 public:
  SideBySide(Page& page, const Comparison& comparison, const NumberFormat& numbers);

  /// By key, with three digits.
  void draw_brief(std::string heading, std::span<const MetricChange> changes) const;
  void draw_roofs(std::span<const RoofShare> roofs) const;
  /// By id and name, with the user's decimals.
  void draw_table(const TableChange& table) const;
  void draw_system(std::span<const FieldChange> fields) const;

 private:
  Page& page_;
  NumberFormat numbers_;
  Both<std::string> names_;
};

}  // namespace ridge
