#pragma once

#include <boost/json/value.hpp>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::inline catalog {

/// A node reads one place of a YAML file, and says where that is when its content is wrong.
class Node {
 public:
  using Json = boost::json::value;

  Node(const Json& json, std::string_view name, const Node* parent = nullptr)
      : json_(json), name_(name), parent_(parent) {}

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError("{}: {}", place(), problem);
  }

  std::string name() const { return std::string(name_); }
  std::string file() const { return parent_ == nullptr ? name() : parent_->file(); }
  bool is_text() const { return json_.is_string(); }
  bool is_map() const { return json_.is_object(); }
  bool is_absent() const { return json_.is_null(); }

  /// Refuses other fields, because a misspelt one would otherwise be ignored.
  void allow(std::initializer_list<std::string_view> fields) const {
    each_field([&](const Node& field) {
      if (!contains(fields, field.name_)) field.fail("unknown field");
    });
  }

  Node operator[](std::string_view field) const {
    static const Json kNothing;
    const Json* found = json_.is_object() ? json_.get_object().if_contains(field) : nullptr;
    return {found == nullptr ? kNothing : *found, field, this};
  }

  std::string text() const {
    if (!is_text()) fail(is_absent() ? "is required" : "must be text");
    return std::string(trim(json_.get_string()));
  }

  std::string optional_text() const { return is_absent() ? "" : text(); }

  int64_t integer() const {
    const auto value = hex_or_decimal(text());
    if (!value) fail("must be a whole number");
    return *value;
  }

  bool flag() const {
    return !optional_text().empty() && one_of(false, {{"true", true}, {"false", false}});
  }

  /// Returns the value that is paired with this node's word, or `usual` if there is no word.
  template <class T>
  T one_of(T usual, std::initializer_list<std::pair<std::string_view, T>> choices) const {
    if (is_absent()) return usual;
    std::vector<std::string> words;
    for (const auto& [word, value] : choices) {
      if (word == text()) return value;
      words.emplace_back(word);
    }
    fail("must be " + join(words, " or "));
  }

  void each_field(const std::function<void(const Node&)>& visit) const {
    if (is_absent()) return;
    if (!is_map()) fail("must be a map");
    for (const auto& [name, content] : json_.get_object()) visit(Node(content, name, this));
  }

  /// Adds to `pairs` the name of each field and what `read` makes of it.
  void fill(auto& pairs, auto read) const {
    each_field([&](const Node& f) { pairs.insert(pairs.end(), {f.name(), std::invoke(read, f)}); });
  }

  template <class Read>
  auto list(Read read) const {
    std::vector<std::invoke_result_t<Read, const Node&>> items;
    if (is_absent()) return items;
    if (!json_.is_array()) fail("must be a list");
    for (const Json& item : json_.get_array()) {
      const std::string position = std::to_string(items.size() + 1);
      items.push_back(std::invoke(read, Node(item, position, this)));
    }
    return items;
  }

  std::vector<std::string> texts() const { return list(&Node::text); }

 private:
  std::string place() const {
    return parent_ == nullptr ? name() : parent_->place() + " > " + name();
  }

  const Json& json_;
  std::string_view name_;
  const Node* parent_;
};

}  // namespace ridge::inline catalog
