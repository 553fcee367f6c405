#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "store/store.h"

namespace ridge::store {

/// Files are stored in parts, so that their size has no limit and a server needs little memory.
struct FilePart {
  std::string_view path;
  /// Parts are counted from 0.
  size_t number = 0;
  std::string_view content;
};

/// The parts point into the archive.
std::vector<FilePart> parts_of(const WorkloadArchive& archive, size_t part_bytes);

/// Joins the parts that a server sends of an import, and trusts none of them.
class PartJoiner {
 public:
  explicit PartJoiner(const StoredImport& stored) : stored_(stored) {}

  /// Takes the parts in the order of parts_of().
  void add(std::string_view path, std::string_view content);
  /// Throws unless the files have the digest with which they were stored.
  WorkloadArchive finish(std::string_view digest) &&;

 private:
  const StoredImport& stored_;
  WorkloadArchive archive_;
};

}  // namespace ridge::store
