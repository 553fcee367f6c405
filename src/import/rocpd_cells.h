#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "import/raw_file_builder.h"
#include "import/sqlite/database.h"

namespace ridge {

inline constexpr const char* kKernelSymbols =
    "SELECT guid, id, display_name, arch_vgpr_count, accum_vgpr_count, sgpr_count "
    "FROM rocpd_info_kernel_symbol";

/// Takes the cells of a row of a rocpd database from left to right.
class Cells {
 public:
  explicit Cells(const Database::Rows& row, int first = 0) : row_(row), next_(first) {}

  bool is_next_integer() const { return row_.integer(next_).has_value(); }

  std::string_view text() { return row_.text(next_++); }
  int64_t integer() { return row_.integer(next_++).value_or(kUnknown); }
  std::optional<double> number() { return row_.number(next_++); }

  // Between braces, unlike parentheses, the order of evaluation is fixed.
  KernelSymbol kernel() {
    return {
        .name = std::string(text()), .vgprs = integer(), .agprs = integer(), .sgprs = integer()};
  }
  RawDispatch dispatch() {
    return {.process = integer(),
            .id = integer(),
            .agent = integer(),
            .kernel = integer(),
            .start = integer(),
            .end = integer(),
            .lds = integer(),
            .scratch = integer(),
            .grid = {integer(), integer(), integer()},
            .workgroup = {integer(), integer(), integer()}};
  }

 private:
  const Database::Rows& row_;
  int next_;
};

}  // namespace ridge
