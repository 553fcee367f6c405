#include "store/file_parts.h"

#include "base/error.h"

namespace ridge::store {

std::vector<FilePart> parts_of(const WorkloadArchive& archive, size_t part_bytes) {
  std::vector<FilePart> parts;
  for (const auto& [path, content] : archive.entries) {
    for (size_t i = 0; i <= content.size() / part_bytes; ++i) {
      parts.push_back({path, i, std::string_view(content).substr(i * part_bytes, part_bytes)});
    }
  }
  return parts;
}

void PartJoiner::add(std::string_view path, std::string_view content) {
  if (!stays_below(path)) throw InputError("{} holds the unsafe path '{}'", stored_.label(), path);
  if (archive_.entries.empty() || archive_.entries.back().path != path) {
    archive_.entries.push_back({std::string(path)});
  }
  archive_.entries.back().content += content;
}

WorkloadArchive PartJoiner::finish(std::string_view digest) && {
  if (archive_.digest() != digest) {
    throw InputError("the files of {} are not those that were imported", stored_.label());
  }
  return std::move(archive_);
}

}  // namespace ridge::store
