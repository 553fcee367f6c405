#include "resources/metadata.h"

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>

namespace ridge {
namespace {

using Json = nlohmann::json;

/// Real notes are five deep. The parser recurses, so there must be a limit.
constexpr int kMaxDepth = 16;
/// Each kernel gets a copy.
constexpr size_t kLongestTarget = 256;
constexpr uint64_t kMaxCount = std::numeric_limits<uint32_t>::max();

struct CountField {
  std::string_view key;
  int64_t CompiledKernel::* member;
  bool required = false;
};

constexpr auto kCountFields = std::to_array<CountField>({
    {".vgpr_count", &CompiledKernel::vector_registers, true},
    {".agpr_count", &CompiledKernel::agprs},
    {".sgpr_count", &CompiledKernel::sgprs, true},
    {".group_segment_fixed_size", &CompiledKernel::lds, true},
    {".private_segment_fixed_size", &CompiledKernel::scratch, true},
    {".vgpr_spill_count", &CompiledKernel::vgpr_spills},
    {".sgpr_spill_count", &CompiledKernel::sgpr_spills},
    {".wavefront_size", &CompiledKernel::wave_size, true},
    {".max_flat_workgroup_size", &CompiledKernel::max_workgroup, true},
});

/// Picks the fields out as they pass. Most of a note describes arguments, and a tree of those would
/// cost more than all other reading.
class MetadataHandler final : public Json::json_sax_t {
 public:
  explicit MetadataHandler(Metadata& metadata) : metadata_(metadata) {}

  bool saw_kernel_list() const { return saw_kernel_list_; }

  bool key(std::string& text) override {
    if (depth_ == kTop) section_ = text;
    if (depth_ == kKernel) field_ = text;
    return true;
  }

  bool string(std::string& text) override {
    if (depth_ == kTop && section_ == "amdhsa.target") metadata_.target = text;
    if (in_field(".symbol", kKernel)) kernel_.symbol = text;
    return metadata_.target.size() <= kLongestTarget;
  }

  bool boolean(bool value) override {
    if (in_field(".uses_dynamic_stack", kKernel)) kernel_.dynamic_stack = value;
    return true;
  }

  bool number_unsigned(uint64_t value) override {
    if (in_field(".reqd_workgroup_size", kKernel + 1)) return multiply_workgroup(value);
    if (depth_ != kKernel || !in_kernel_list()) return true;
    const auto* field = std::ranges::find(kCountFields, field_, &CountField::key);
    if (field == kCountFields.end()) return true;
    kernel_.*field->member = static_cast<int64_t>(value);
    return value <= kMaxCount;
  }

  bool number_integer(int64_t value) override {
    return number_unsigned(static_cast<uint64_t>(value));
  }

  bool start_object(size_t /*size*/) override { return ++depth_ <= kMaxDepth; }

  bool end_object() override {
    if (depth_ == kKernel && in_kernel_list()) finish_kernel();
    --depth_;
    return true;
  }

  bool start_array(size_t /*size*/) override {
    saw_kernel_list_ |= depth_ == kTop && in_kernel_list();
    return ++depth_ <= kMaxDepth;
  }

  bool end_array() override {
    --depth_;
    return true;
  }

  bool null() override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return true; }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  /// The depths of the note's own fields, and of a kernel's.
  static constexpr int kTop = 1;
  static constexpr int kKernel = 3;

  bool in_kernel_list() const { return section_ == "amdhsa.kernels"; }

  bool in_field(std::string_view name, int depth) const {
    return depth_ == depth && field_ == name && in_kernel_list();
  }

  /// The size is a list of three dimensions, all 0 if any size will do.
  bool multiply_workgroup(uint64_t dimension) {
    if (dimension == 0) return true;
    const auto so_far = static_cast<uint64_t>(std::max<int64_t>(kernel_.required_workgroup, 1));
    kernel_.required_workgroup = static_cast<int64_t>(so_far * dimension);
    return dimension <= kMaxCount / so_far;
  }

  void finish_kernel() {
    for (const CountField& field : kCountFields) {
      if (field.required && kernel_.*field.member == kUnknown) {
        throw InputError("it is damaged: a kernel's metadata lacks {}", field.key);
      }
    }
    if (kernel_.max_workgroup == 0) throw InputError("it is damaged: a kernel allows no workgroup");
    metadata_.kernels.push_back(std::exchange(kernel_, {}));
  }

  Metadata& metadata_;
  CompiledKernel kernel_;
  int depth_ = 0;
  std::string section_;
  std::string field_;
  bool saw_kernel_list_ = false;
};

}  // namespace

Metadata parse_metadata(Bytes note) {
  Metadata metadata;
  MetadataHandler handler(metadata);
  if (!Json::sax_parse(note.begin(), note.end(), &handler, Json::input_format_t::msgpack) ||
      !handler.saw_kernel_list()) {
    throw InputError("it is damaged: a code object's metadata does not parse");
  }
  return metadata;
}

}  // namespace ridge
