#pragma once

#include <boost/describe/class.hpp>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace ridge::inline base {

/// A range selects the dispatch ids from `first` to `last`, both included.
struct IdRange {
  int64_t first = 0;
  int64_t last = std::numeric_limits<int64_t>::max();

  bool contains(int64_t id) const { return id >= first && id <= last; }
  bool operator==(const IdRange&) const = default;
};
BOOST_DESCRIBE_STRUCT(IdRange, (), (first, last))

/// Reads ids as users type them: 7, 3-9, 3:9, >7 or <7. Throws a UsageError for anything else.
IdRange parse_id_range(std::string_view word);
/// Returns text that parses back to the range.
std::string to_string(const IdRange& range);

}  // namespace ridge::inline base
