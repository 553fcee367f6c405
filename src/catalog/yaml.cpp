#include "catalog/yaml.h"

#include <yaml-cpp/yaml.h>

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace ridge {
namespace {

using Json = nlohmann::ordered_json;

// Aliases let a short file expand without end.
constexpr size_t kMaxNodes = 200'000;
constexpr int kMaxDepth = 32;

Json to_json(const YAML::Node& node, int depth, size_t& nodes) {
  if (++nodes > kMaxNodes || depth > kMaxDepth) {
    throw YAML::Exception(node.Mark(), fmt::format("more than {} values or {} levels of nesting",
                                                   kMaxNodes, kMaxDepth));
  }
  Json json;
  if (node.IsScalar()) {
    json = node.Scalar();
  } else if (node.IsSequence()) {
    json = Json::array();
    for (const auto& item : node) json.push_back(to_json(item, depth + 1, nodes));
  } else if (node.IsMap()) {
    json = Json::object();
    for (const auto& entry : node) {
      const auto key = entry.first.as<std::string>();
      if (!json.emplace(key, to_json(entry.second, depth + 1, nodes)).second) {
        throw YAML::Exception(entry.first.Mark(), fmt::format("'{}' is given twice", key));
      }
    }
  }
  return json;
}

}  // namespace

Json read_yaml(const fs::path& path) {
  try {
    size_t nodes = 0;
    return to_json(YAML::Load(read_file(path)), 0, nodes);
  } catch (const YAML::Exception& error) {
    throw InputError("{}, line {}: {}", path.native(), error.mark.line + 1, error.msg);
  }
}

}  // namespace ridge
