#pragma once

// These functions find the texts of a result that --anonymize must look at. They walk a struct's
// members, not its description, so that a member is private until a description says otherwise.

#include <boost/pfr/core.hpp>
#include <string>
#include <type_traits>
#include <utility>

#include "model/inline_stack.h"
#include "report/description/describe.h"

namespace ridge::inline report {

enum class TextKind { kRidgeWord, kRidgeSentence, kSourceFile, kUsers };

/// Gives what the description of `object` declares of its member at this address.
template <class T>
TextKind declared_kind([[maybe_unused]] const T& object, [[maybe_unused]] const void* member) {
  TextKind kind = TextKind::kUsers;
  if constexpr (Described<T>) {
    for_each_field<T>([&]<class Field>(const Field& field) {
      if constexpr (Field::kIsData && Field::has(kPublic | kSentence)) {
        if (&(object.*field.member) != member) return;
        kind = Field::has(kPublic) ? TextKind::kRidgeWord : TextKind::kRidgeSentence;
      }
    });
  }
  return kind;
}

/// Calls `use` with each string in `value` that is not public, and its kind. What is declared of a
/// member holds for the strings in it, but not for those of a struct in it.
template <class T>
void for_each_private_text([[maybe_unused]] T& value, [[maybe_unused]] const auto& use,
                           [[maybe_unused]] TextKind kind = TextKind::kUsers) {
  if constexpr (std::is_trivially_copyable_v<T> || Named<T>) {
    return;
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (kind != TextKind::kRidgeWord) use(value, kind);
  } else if constexpr (std::is_same_v<T, SourceLine>) {
    use(value.file, TextKind::kSourceFile);
  } else if constexpr (Indirect<T>) {
    if (value) for_each_private_text(*value, use, kind);
  } else if constexpr (Dictionary<T>) {
    // The names of a declared dictionary are Ridge's. Those of a map cannot be changed in place.
    T entries;
    for (auto& [old_name, item] : value) {
      std::string name = old_name;
      if (kind == TextKind::kUsers) use(name, kind);
      for_each_private_text(item, use, kind);
      entries.insert(entries.end(), {std::move(name), std::move(item)});
    }
    value = std::move(entries);
  } else if constexpr (std::ranges::range<T>) {
    for (auto& item : value) for_each_private_text(item, use, kind);
  } else {
    boost::pfr::for_each_field(value, [&](auto& member) {
      for_each_private_text(member, use, declared_kind(value, &member));
    });
  }
}

}  // namespace ridge::inline report
