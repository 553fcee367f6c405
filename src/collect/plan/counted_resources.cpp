#include "collect/plan/counted_resources.h"

#include <map>
#include <optional>
#include <string_view>
#include <tuple>

namespace ridge::collect {
namespace {

using Key = std::tuple<std::string_view, int64_t, int64_t, int64_t, int64_t>;

Key key_of(const Shapes& shapes, size_t index) {
  const Shape& shape = shapes[index];
  return {shapes.kernel_name(index), shape.gpu, shape.launch.grid, shape.launch.workgroup,
          shape.launch.lds};
}

/// A key has no launch if variants of a kernel share it, since only their registers differ.
std::map<Key, std::optional<Launch>> launches_by_key(const Shapes& shapes) {
  std::map<Key, std::optional<Launch>> launches;
  for (size_t index = 0; index < shapes.size(); ++index) {
    const auto [entry, is_new] = launches.try_emplace(key_of(shapes, index), shapes[index].launch);
    if (!is_new) entry->second.reset();
  }
  return launches;
}

}  // namespace

Shapes with_counted_resources(const Shapes& traced, const Shapes& counted) {
  auto of_trace = launches_by_key(traced);
  auto of_counting = launches_by_key(counted);
  Shapes shapes;
  for (size_t index = 0; index < traced.size(); ++index) {
    const Key key = key_of(traced, index);
    const Launch& own = traced[index].launch;
    shapes.intern(traced.kernel_name(index), traced[index].gpu,
                  of_trace[key] ? of_counting[key].value_or(own) : own);
  }
  return shapes;
}

}  // namespace ridge::collect
