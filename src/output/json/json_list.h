#pragma once

#include <vector>

#include "output/json/json_text.h"

namespace ridge {

/// An array of what `convert` makes of each item.
template <class T, class Convert>
Json json_list(const std::vector<T>& items, const Convert& convert) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace ridge
