#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "model/note.h"

namespace ridge {

/// It writes NaN, which is what kAbsent is, as null.
using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

template <class Items, class ToJson>
Json list_json(const Items& items, const ToJson& to_json) {
  Json json = Json::array();
  for (const auto& item : items) json.push_back(std::invoke(to_json, item));
  return json;
}

inline Json notes_json(const Notes& notes) {
  Json json = Json::array();
  for (const Note& note : notes) {
    json.push_back({{"code", note.code.name()}, {"message", note.message}});
  }
  return json;
}

/// In ASCII, so that no name can act on a terminal that shows it.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace ridge
