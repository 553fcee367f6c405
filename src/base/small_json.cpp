#include "base/small_json.h"

#include "base/error.h"

namespace ridge {

std::string_view small_json(std::string_view text, std::string_view subject) {
  constexpr int64_t kMaxDepth = 64;
  constexpr size_t kMaxValues = size_t{1} << 20;
  int64_t depth = 0;
  size_t values = 0;
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char mark = text[at];
    if (mark == '\\') ++at;
    is_quoted ^= mark == '"';
    if (is_quoted) continue;
    if (mark == ']' || mark == '}') --depth;
    if (mark == '[' || mark == '{') ++depth;
    if (mark == '[' || mark == '{' || mark == ',') ++values;
    if (depth > kMaxDepth || values > kMaxValues) {
      throw InputError("{} has more than {} values or {} levels of nesting", subject, kMaxValues,
                       kMaxDepth);
    }
  }
  return text;
}

}  // namespace ridge
