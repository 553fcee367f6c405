#include "numerics/safetensors.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/ranges.h"
#include "base/small_json.h"
#include "base/text.h"
#include "resources/bytes.h"

namespace ridge {
namespace {

/// The format's own limit.
constexpr uint64_t kLargestHeader = 100'000'000;

const nlohmann::json& choose_tensor(const nlohmann::json& header, const std::string& name) {
  std::vector<std::string> names;
  for (const auto& item : header.items()) {
    if (item.key() != "__metadata__") names.push_back(item.key());
  }
  if (names.empty()) throw InputError("it holds no tensor");
  if (name.empty() && names.size() == 1) return header.at(names.front());
  if (contains(names, name)) return header.at(name);
  throw UsageError("name one of its tensors, as in FILE:NAME; it has {}", list_some(names, 12));
}

void set_type(Dump& dump, const std::string& type) {
  const auto formats = float_formats();
  const auto format = std::ranges::find(formats, type, &FloatFormat::safetensors_type);
  if (format != formats.end()) {
    dump.format = &*format;
    dump.item_bits = static_cast<size_t>(format->bits());
    return;
  }
  for (const size_t bits : {8U, 16U, 32U, 64U}) {
    dump.item_bits = bits;
    if (type == fmt::format("U{}", bits) || type == fmt::format("I{}", bits)) return;
  }
  throw InputError("it holds neither floating-point numbers nor their bits, but '{}'",
                   elide(printable(type), 20));
}

}  // namespace

bool is_safetensors(std::string_view file) {
  return file.size() > 9 && file.substr(8, 2) == "{\"" &&
         FieldReader(file, 0).read<uint64_t>() <= kLargestHeader;
}

Dump read_safetensors(std::string_view file, const std::string& name) {
  FieldReader reader(file, 0);
  const auto header_size = reader.read<uint64_t>();
  if (header_size > kLargestHeader) throw InputError("it does not start as safetensors do");
  try {
    const nlohmann::json header =
        nlohmann::json::parse(small_json(reader.take(header_size), "its header"));
    const nlohmann::json& tensor = choose_tensor(header, name);
    const uint64_t begin = json_count(tensor.at("data_offsets").at(0));
    const uint64_t end = json_count(tensor.at("data_offsets").at(1));
    Dump dump{.bytes = part_of(file.substr(reader.position()), begin, end - begin)};
    for (const auto& extent : tensor.at("shape")) dump.shape.push_back(json_count(extent));
    set_type(dump, tensor.at("dtype").get<std::string>());
    dump.check_size();
    return dump;
  } catch (const nlohmann::json::exception&) {
    throw InputError("its header is damaged");
  }
}

}  // namespace ridge
