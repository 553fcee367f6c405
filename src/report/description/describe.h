#pragma once

// A result struct is described once, beside its definition. Its JSON (json_writer.h), its JSON
// Schema (json_schema.h), the page's types and what --anonymize does to it all follow from that:
//
//   RIDGE_DESCRIBE(Roof, (name, kPublic), value, (is_measured, "measured"));
//
// An entry is a member's name, alone or in brackets with options and with its name in JSON. The
// member may be data, a static constant, or a const function that derives the value. Such a
// function may take the WorkloadReport that the struct is part of. A member that is not listed is
// not in the JSON.

#include <boost/preprocessor/punctuation/remove_parens.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string_view>
#include <type_traits>

#include "model/launch.h"
#include "model/note.h"
#include "report/description/enum_names.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, not expressions.
#define RIDGE_DESCRIBE(Struct, ...)                                                            \
  std::string_view describe(::ridge::Tag<Struct>, const auto& visit) {                         \
    BOOST_PP_SEQ_FOR_EACH(RIDGE_DESCRIBE_ENTRY, Struct, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) \
    return #Struct;                                                                            \
  }                                                                                            \
  static_assert(true)
#define RIDGE_DESCRIBE_ENTRY(_, Struct, entry) \
  RIDGE_DESCRIBE_SPREAD(Struct, BOOST_PP_REMOVE_PARENS(entry))
#define RIDGE_DESCRIBE_SPREAD(...) RIDGE_DESCRIBE_MEMBER(__VA_ARGS__)
#define RIDGE_DESCRIBE_MEMBER(Struct, member, ...) \
  visit(#member, &Struct::member __VA_OPT__(, ) __VA_ARGS__);
// NOLINTEND(bugprone-macro-parentheses)

namespace ridge::inline report {

struct WorkloadReport;

/// Each document states this as its `schema`. It rises only if a field goes or changes meaning.
inline constexpr int kJsonSchema = 1;

template <unsigned Bit>
using FieldOption = std::integral_constant<unsigned, 1U << Bit>;

/// An absent value (see is_absent) is null. An optional or a double needs no option for that.
inline constexpr FieldOption<0> kOrNull;
/// An absent value is left out.
inline constexpr FieldOption<1> kIfPresent;
/// The fields of this struct count as those of its owner.
inline constexpr FieldOption<2> kInline;
/// Its numbers are never kAbsent. A member that starts as a number needs no option for that.
inline constexpr FieldOption<3> kFinite;
/// Its numbers are only for drawing, so two decimals are enough.
inline constexpr FieldOption<4> kRounded;
/// This list may be huge, so it is written on all cores and its text is never whole in memory.
inline constexpr FieldOption<5> kStreamed;
/// It is not in the JSON, and is listed only for one of the two options below.
inline constexpr FieldOption<6> kNotInJson;
/// Ridge chose this text, so --anonymize leaves it alone. Other text is taken for the user's.
inline constexpr FieldOption<7> kPublic;
/// Ridge wrote this text, but it may quote a path or a name.
inline constexpr FieldOption<8> kSentence;
/// The items of a streamed list refer to the same inline struct, so its text is made only once.
inline constexpr FieldOption<9> kShared;

template <class T>
struct Tag {};

/// A DescribedField is one entry of a description.
template <class Member, unsigned Options>
struct DescribedField {
  static constexpr unsigned kOptions = Options;
  static constexpr bool kIsConstant = std::is_pointer_v<Member>;
  static constexpr bool kIsData = std::is_member_object_pointer_v<Member>;

  std::string_view name;
  Member member;

  static constexpr bool has(unsigned option) { return (Options & option) != 0; }

  /// `workload` is nullptr outside a workload, where a field that needs one does not compile.
  decltype(auto) of(const auto& object, auto workload) const {
    if constexpr (kIsConstant) {
      return *member;
    } else if constexpr (std::is_invocable_v<Member, decltype(object)>) {
      return std::invoke(member, object);
    } else {
      return std::invoke(member, object, *workload);
    }
  }
};

struct IgnoreFields {
  void operator()(const auto&...) const {}
};

template <class T>
concept Described = requires { describe(Tag<T>(), IgnoreFields()); };

/// Calls `use` with each DescribedField of T, in order.
template <Described T>
void for_each_field(const auto& use) {
  describe(Tag<T>(), [&]<class Member, class... Options>(std::string_view name, Member member,
                                                         Options... options) {
    [[maybe_unused]] const auto rename = [&]<class Option>([[maybe_unused]] Option option) {
      if constexpr (std::is_pointer_v<Option>) name = option;
    };
    (rename(options), ...);
    constexpr unsigned kOptions =
        (0U | ... | std::conditional_t<std::is_pointer_v<Options>, unsigned, Options>());
    use(DescribedField<Member, kOptions>{name, member});
  });
}

/// An Indirect is an optional, a Box, or any pointer but that to text.
template <class T>
concept Indirect = !std::is_convertible_v<T, std::string_view> && requires(T value) {
  *value;
  !value;
};

/// A Dictionary is a list of pairs whose first is a name. In JSON it is an object.
template <class T>
concept Dictionary = requires(T entries) { std::string_view(std::begin(entries)->first); };

/// JSON gives a value of a closed set, such as an enum, by its name.
template <class T>
concept Named = requires(T value) { std::string_view(to_string(value)); };

template <class T>
concept MayBeAbsent =
    Indirect<T> || std::is_enum_v<T> || std::is_floating_point_v<T> || std::is_same_v<T, bool> ||
    std::is_same_v<T, int64_t> || requires(T value) { value.empty(); };

/// Says whether it is null, false, kAbsent, kUnknown, empty, or the first value of its enum.
template <class T>
bool is_absent([[maybe_unused]] const T& value) {
  if constexpr (!MayBeAbsent<T>) {
    return false;
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(value);
  } else if constexpr (std::is_same_v<T, int64_t>) {
    return value == kUnknown;
  } else if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else {
    return !static_cast<bool>(value);
  }
}

// Many results hold these two types of model/.
RIDGE_DESCRIBE(Note, code, (message, kSentence));
RIDGE_DESCRIBE(Launch, (grid, kOrNull), (workgroup, kOrNull), (lds, kOrNull), (scratch, kOrNull),
               (vgprs, kOrNull), (agprs, kOrNull), (sgprs, kOrNull));

}  // namespace ridge::inline report
