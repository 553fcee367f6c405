#include "catalog/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace ridge::inline catalog {
namespace {

constexpr size_t kMaxYamlFileBytes = size_t{4} << 20;
constexpr size_t kMaxYamlTextBytes = size_t{16} << 20;

/// Writes JSON as the parser goes, so that a limit stops it before any tree has been built.
class JsonWriter final : public YAML::EventHandler {
 public:
  std::vector<std::string> documents() && { return std::move(documents_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {
    document_start_ = text_.size();
    anchors_.clear();
  }

  void OnDocumentEnd() override { documents_.push_back(text_.substr(document_start_)); }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    begin(mark, anchor, "null");
    end();
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    begin(mark, anchor, json_text(json::string_view(value)));
    end();
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::Exception(mark, "an alias names what it is part of");
    const Extent& original = found->second;
    begin(mark, YAML::NullAnchor, text_.substr(original.start, original.bytes), original.nodes,
          original.height);
    end();
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    begin(mark, anchor, "[");
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    begin(mark, anchor, "{");
  }

  void OnSequenceEnd() override { end("]"); }
  void OnMapEnd() override { end("}"); }

 private:
  /// An alias repeats this.
  struct Extent {
    size_t start = 0;
    size_t bytes = 0;
    size_t nodes = 0;
    size_t height = 0;
  };

  struct OpenNode {
    YAML::anchor_t anchor;
    size_t start;
    size_t nodes_before;
    size_t height;
    /// In a map, keys and values count alike.
    size_t children = 0;
    std::set<std::string> keys;
  };

  void begin(const YAML::Mark& mark, YAML::anchor_t anchor, const std::string& json,
             size_t nodes = 1, size_t height = 0) {
    const bool is_key = !open_.empty() && add_child(open_.back(), mark, json);
    if (nodes_ + nodes > kMaxYamlNodes || open_.size() + height > kMaxYamlDepth ||
        text_.size() + json.size() > kMaxYamlTextBytes) {
      throw YAML::Exception(
          mark, fmt::format("more than {} values, {} levels of nesting or {} MiB of text",
                            kMaxYamlNodes, kMaxYamlDepth, kMaxYamlTextBytes >> 20));
    }
    open_.push_back({anchor, text_.size(), nodes_, height});
    text_ += json;
    nodes_ += is_key ? 0 : nodes;
  }

  /// Returns whether the child is a key.
  bool add_child(OpenNode& parent, const YAML::Mark& mark, const std::string& json) {
    const bool is_map = text_[parent.start] == '{';
    const bool is_key = is_map && parent.children % 2 == 0;
    if (parent.children++ > 0) text_ += is_map && !is_key ? ':' : ',';
    if (is_key && !json.starts_with('"')) throw YAML::Exception(mark, "a key must be text");
    if (is_key && !parent.keys.insert(json).second) {
      const std::string key = elide(json::parse(json).as_string(), 60);
      throw YAML::Exception(mark, fmt::format("'{}' is given twice", key));
    }
    return is_key;
  }

  void end(std::string_view bracket = "") {
    text_ += bracket;
    const OpenNode node = std::move(open_.back());
    open_.pop_back();
    if (!open_.empty()) open_.back().height = std::max(open_.back().height, node.height + 1);
    if (node.anchor == YAML::NullAnchor) return;
    anchors_[node.anchor] = {node.start, text_.size() - node.start,
                             std::max<size_t>(nodes_ - node.nodes_before, 1), node.height};
  }

  /// This counts over all documents, since the limits are the file's.
  std::string text_;
  size_t document_start_ = 0;
  std::vector<std::string> documents_;
  size_t nodes_ = 0;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, Extent> anchors_;
};

}  // namespace

std::vector<std::string> yaml_documents_as_json(const fs::path& path) {
  const std::string content = read_file(path);
  if (content.size() > kMaxYamlFileBytes) {
    throw InputError("{} is larger than {} MiB", path.native(), kMaxYamlFileBytes >> 20);
  }
  try {
    std::istringstream stream(content);
    JsonWriter writer;
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(writer)) {
    }
    return std::move(writer).documents();
  } catch (const YAML::Exception& error) {
    throw InputError("{}, line {}: {}", path.native(), error.mark.line + 1, error.msg);
  }
}

std::string yaml_as_json(const fs::path& path) {
  std::vector<std::string> documents = yaml_documents_as_json(path);
  if (documents.size() > 1) throw InputError("{} has several YAML documents", path.native());
  return documents.empty() ? "null" : std::move(documents.front());
}

}  // namespace ridge::inline catalog
