#pragma once

// An enum that Boost.Describe knows has the names that JSON and data/ use: kTooShort is
// "too_short". An overload of to_string gives an enum other names.

#include <algorithm>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ridge::inline report {

template <class T>
concept DescribedEnum = boost::describe::has_describe_enumerators<T>::value;

/// Gives "too_short" for "kTooShort".
std::string snake_case(std::string_view enumerator);

/// Calls `make` with the description of each enumerator, and lists the results.
template <DescribedEnum Enum>
auto map_enumerators(const auto& make) {
  return [&]<template <class...> class List, class... Each>(List<Each...>) {
    return std::vector{make(Each())...};
  }(boost::describe::describe_enumerators<Enum>());
}

template <DescribedEnum Enum>
std::string_view to_string(Enum value) {
  using Entry = std::pair<Enum, std::string>;
  static const std::vector<Entry> names =
      map_enumerators<Enum>([](auto one) { return Entry(one.value, snake_case(one.name)); });
  return std::ranges::find(names, value, &Entry::first)->second;
}

template <DescribedEnum Enum>
std::vector<std::string> names_of() {
  return map_enumerators<Enum>([](auto one) { return std::string(to_string(one.value)); });
}

template <DescribedEnum Enum>
std::optional<Enum> enum_named(std::string_view name) {
  for (const Enum value : map_enumerators<Enum>([](auto one) { return one.value; })) {
    if (to_string(value) == name) return value;
  }
  return std::nullopt;
}

}  // namespace ridge::inline report
