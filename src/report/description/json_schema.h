#pragma once

#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <typeindex>
#include <variant>
#include <vector>

#include "base/json.h"
#include "report/description/describe.h"

namespace ridge::inline report {

/// A JsonSchema builds the JSON Schema (draft 7) of what JsonWriter makes of some described
/// structs. Each struct is a definition under its own name, which is also that of its TypeScript
/// type.
class JsonSchema {
 public:
  /// A valid document is one of those that were added.
  template <Described... Documents>
  void add() {
    (documents_.push_back(schema_of<Documents, 0>()), ...);
  }

  std::string text(std::string_view title) const;

 private:
  using Value = json::value;

  struct Fields {
    json::object properties;
    json::array required;
  };

  static Value of_type(std::string_view type);
  static Value one_of_names(const std::vector<std::string>& names);
  static Value any_of(json::array choices);
  static Value or_null(Value schema);
  static Value dictionary_of(Value item);
  /// A size of 0 stands for any.
  static Value list_of(const Value& item, size_t size);
  /// A struct with a name is defined once and then referred to.
  Value object_of(std::string_view name, std::type_index type, void (JsonSchema::*fill)(Fields&));

  template <class Qualified, unsigned Options>
  Value schema_of() {
    using T = std::remove_cvref_t<Qualified>;
    if constexpr (std::is_same_v<T, bool>) {
      return of_type("boolean");
    } else if constexpr (std::is_integral_v<T>) {
      return of_type("integer");
    } else if constexpr (std::is_floating_point_v<T>) {
      return (Options & (kFinite | kIfPresent)) != 0 ? of_type("number")
                                                     : or_null(of_type("number"));
    } else if constexpr (DescribedEnum<T>) {
      return one_of_names(names_of<T>());
    } else if constexpr (std::is_convertible_v<T, std::string_view> || Named<T>) {
      return of_type("string");
    } else if constexpr (Indirect<T>) {
      Value schema = schema_of<decltype(*std::declval<T>()), Options & kFinite>();
      return (Options & kIfPresent) != 0 ? schema : or_null(std::move(schema));
    } else if constexpr (Described<T>) {
      return object_of(describe(Tag<T>(), IgnoreFields()), typeid(T), &JsonSchema::add_fields<T>);
    } else if constexpr (Dictionary<T>) {
      return dictionary_of(schema_of<typename T::value_type::second_type, Options & kFinite>());
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      return list_of(schema_of<typename T::value_type, Options & kFinite>(), std::tuple_size_v<T>);
    } else if constexpr (std::ranges::range<T>) {
      return list_of(schema_of<std::ranges::range_value_t<T>, Options & kFinite>(), 0);
    } else {
      return choices_of(Tag<T>());
    }
  }

  template <class... Choices>
  Value choices_of(Tag<std::variant<Choices...>>) {
    json::array choices;
    (choices.push_back(schema_of<Choices, 0>()), ...);
    return any_of(std::move(choices));
  }

  template <class T>
  void add_fields(Fields& fields) {
    for_each_field<T>([&]<class Field>(const Field& field) {
      if constexpr (!Field::has(kNotInJson)) add_field<T>(field, fields);
    });
  }

  template <class Owner, class Field>
  void add_field(const Field& field, Fields& fields) {
    using T = std::remove_cvref_t<decltype(field.of(std::declval<Owner>(),
                                                    std::declval<const WorkloadReport*>()))>;
    if constexpr (Field::has(kInline) && Indirect<T>) {
      const size_t required = fields.required.size();
      add_fields<std::remove_cvref_t<decltype(*std::declval<T>())>>(fields);
      fields.required.resize(required);
    } else if constexpr (Field::has(kInline)) {
      add_fields<T>(fields);
    } else {
      Value schema = schema_of<T, Field::kOptions&(kFinite | kIfPresent)>();
      if constexpr (Field::kIsConstant) {
        schema.as_object()["const"] = *field.member;
      } else if constexpr (Field::kIsData && std::is_floating_point_v<T> && !Field::has(kOrNull)) {
        if (!std::isnan(Owner().*field.member)) schema = of_type("number");
      } else if constexpr (Field::has(kOrNull) && MayBeAbsent<T>) {
        schema = or_null(std::move(schema));
      }
      fields.properties[field.name] = std::move(schema);
      if (!Field::has(kIfPresent)) fields.required.emplace_back(field.name);
    }
  }

  json::array documents_;
  json::object definitions_;
  std::map<std::string_view, std::type_index> types_;
};

}  // namespace ridge::inline report
