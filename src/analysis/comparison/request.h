#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "analysis/comparison/decision/expectation.h"
#include "query/criteria.h"

namespace ridge::analysis {

/// A ComparisonRequest adds to the user's criteria what a plan derives from them and the query.
struct ComparisonRequest : Criteria {
  /// These are as in Selection::kernels. A place by time is one in the run before.
  std::vector<std::string> kernels;
  /// These are the keys of the metrics that are reported if they move, and that measure work.
  std::vector<std::string> watched;
  std::vector<std::string> work;
  /// These rows of the run before are set side by side: by id, or by key if they have none.
  std::set<std::string> rows;
  bool every_row = false;

  std::vector<Expectation> expectations;

  bool asks_for_decision() const {
    return check || !expectations.empty() || fail_if_slower_percent;
  }
  bool rests_on_time() const {
    return fail_if_slower_percent || expectations.empty() ||
           std::ranges::any_of(expectations, &Expectation::names_speedup);
  }
};

}  // namespace ridge::analysis
