#include "catalog/yaml.h"

#include <yaml-cpp/yaml.h>

#include <nlohmann/json.hpp>

#include "base/error.h"

namespace ridge {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const YAML::Node& node, size_t depth, size_t& nodes) {
  if (++nodes > kMaxYamlNodes || depth > kMaxYamlDepth) {
    throw YAML::Exception(node.Mark(), fmt::format("more than {} values or {} levels of nesting",
                                                   kMaxYamlNodes, kMaxYamlDepth));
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

std::string yaml_as_json(const fs::path& path) {
  try {
    size_t nodes = 0;
    const Json json = to_json(YAML::Load(read_file(path)), 0, nodes);
    return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  } catch (const YAML::Exception& error) {
    throw InputError("{}, line {}: {}", path.native(), error.mark.line + 1, error.msg);
  }
}

}  // namespace ridge
