#include "report/description/json_schema.h"

#include <fmt/core.h>

#include <stdexcept>

namespace ridge::inline report {

std::string JsonSchema::text(std::string_view title) const {
  return json_text(json::object{{"$schema", "http://json-schema.org/draft-07/schema#"},
                                {"title", title},
                                {"anyOf", documents_},
                                {"definitions", definitions_}},
                   2) +
         '\n';
}

JsonSchema::Value JsonSchema::of_type(std::string_view type) {
  return json::object{{"type", type}};
}

JsonSchema::Value JsonSchema::one_of_names(const std::vector<std::string>& names) {
  json::array choices;
  for (const std::string& name : names) {
    // The enumerator without a name is the absent one.
    if (!name.empty()) choices.emplace_back(name);
  }
  return json::object{{"enum", std::move(choices)}};
}

JsonSchema::Value JsonSchema::any_of(json::array choices) {
  return json::object{{"anyOf", std::move(choices)}};
}

JsonSchema::Value JsonSchema::or_null(Value schema) {
  json::object& keywords = schema.as_object();
  if (Value* type = keywords.if_contains("type")) {
    if (type->is_string()) *type = json::array{*type, "null"};
  } else if (Value* names = keywords.if_contains("enum")) {
    names->as_array().emplace_back(nullptr);
  } else {
    return any_of(json::array{of_type("null"), std::move(schema)});
  }
  return schema;
}

JsonSchema::Value JsonSchema::dictionary_of(Value item) {
  return json::object{{"type", "object"}, {"additionalProperties", std::move(item)}};
}

JsonSchema::Value JsonSchema::list_of(const Value& item, size_t size) {
  json::object list{{"type", "array"}, {"items", item}};
  if (size > 0) {
    list["maxItems"] = size;
    list["minItems"] = size;
  }
  return list;
}

JsonSchema::Value JsonSchema::object_of(std::string_view name, std::type_index type,
                                        void (JsonSchema::*fill)(Fields&)) {
  const auto define = [&] {
    Fields fields;
    (this->*fill)(fields);
    return json::object{{"type", "object"},
                        {"properties", std::move(fields.properties)},
                        {"required", std::move(fields.required)},
                        {"additionalProperties", false}};
  };
  if (name.empty()) return define();
  const auto [known, is_new] = types_.emplace(name, type);
  if (known->second != type) throw std::logic_error(fmt::format("two structs are named {}", name));
  if (is_new) definitions_.emplace(name, define());
  return json::object{{"$ref", fmt::format("#/definitions/{}", name)}};
}

}  // namespace ridge::inline report
