#pragma once

#include <cstdint>
#include <string_view>

namespace ridge {

/// Returns `text` if it is safe to parse into a tree, whose nodes cost far more than their text and
/// are copied by recursion. Otherwise throws an InputError about `subject`.
std::string_view small_json(std::string_view text, std::string_view subject);

/// Unlike the library's own conversion, this throws for a fraction or a negative number.
template <class Json>
uint64_t json_count(const Json& value) {
  return value.template get_ref<const typename Json::number_unsigned_t&>();
}

}  // namespace ridge
