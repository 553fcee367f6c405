// These functions open the files in which users dump tensors: .npy, safetensors or raw bytes.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "numerics/format.h"

namespace ridge::numerics {

using Extents = std::vector<size_t>;

/// Returns "128x64".
std::string shape_text(const Extents& shape);
/// Returns the extents in "128x64" or "128,64". Empty if it is no such list.
Extents parse_shape(std::string_view text);
/// Throws an InputError if there are no elements, or more than any file holds.
size_t element_count(const Extents& shape);

/// An array as a file has it, but little-endian and in C order.
struct Dump {
  /// As the user named it.
  std::string name;
  Extents shape;
  /// Null for integers and NumPy's void types, whose bits may mean anything.
  const FloatFormat* format = nullptr;
  size_t item_bits = 8;
  std::string_view bytes;
  /// Keeps the bytes alive.
  std::shared_ptr<const void> owner;

  /// Throws an InputError unless there are just the bytes that the shape needs.
  void check_size() const;
};

/// Returns the part of an argument of open_dump that names a file, if any does.
std::optional<std::string> file_of_dump(const std::string& argument);

/// Opens FILE.npy, FILE.safetensors[:NAME] or the raw FILE[:FORMAT]:SHAPE, by its content. A raw
/// file has `raw_format`, unless it states its own. :FORMAT also says what an .npy file's bits are.
Dump open_dump(const std::string& argument, const FloatFormat* raw_format,
               std::string_view fp8_encoding);

bool is_npy(std::string_view file);
/// The result points into `file`, unless the order of bytes or axes made a copy necessary.
Dump read_npy(std::string_view file);

bool is_safetensors(std::string_view file);
/// The result points into `file`. `name` may be empty if the file has only one tensor.
Dump read_safetensors(std::string_view file, const std::string& name);

}  // namespace ridge::numerics
