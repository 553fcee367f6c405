#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "query/query.h"

namespace ridge::output {

/// A request holds what the page wants to know, as its URL says it: "tables?entry=3&workload=0".
struct ApiRequest {
  std::string topic;
  std::map<std::string, std::string, std::less<>> parameters;

  ApiRequest with(std::string_view name, std::string value) const;
  /// The parameters are in order and unescaped.
  std::string url() const;

  std::string text(std::string_view name, std::string_view if_absent = "") const;
  /// Throws a UsageError unless the parameter is a number below `limit`.
  size_t number(std::string_view name, size_t limit = kNoLimit) const;
  /// Replaces those filters of `query` that the parameters name. Throws a UsageError.
  Query filter(Query query) const;
};

/// Gives the parameters that stand for the filters of `query`.
ApiRequest filters_of(const Query& query);

}  // namespace ridge::output
