#include "numerics/operands.h"

#include "base/error.h"
#include "base/text.h"
#include "numerics/granularity.h"

namespace ridge::numerics {
namespace {

using ShapeTest = std::function<bool(const Tensor&)>;

Extents without_ones(Extents shape) {
  std::erase(shape, 1);
  return shape;
}

/// The reading that has this shape, or that is flat and has as many elements.
Tensor fit_to(const std::vector<Tensor>& readings, const Extents& shape, std::string_view whose) {
  for (Tensor reading : readings) {
    const bool is_linear =
        reading.packing == Packing::kBytes || reading.packing == Packing::kStream;
    const bool has_same_rows = reading.rows() == 1 || reading.columns() == shape.back();
    if (reading.size() == element_count(shape) &&
        (has_same_rows || (is_linear && without_ones(reading.shape) == without_ones(shape)))) {
      if (reading.rows() == 1 && !is_linear) reading.packing = Packing::kStream;
      reading.shape = shape;
      return reading;
    }
  }
  const Tensor& likeliest = readings.front();
  throw InputError("{} has {} elements of {}, but {} has {}", likeliest.dump.name,
                   shape_text(likeliest.shape), likeliest.format->name, whose, shape_text(shape));
}

Tensor tensor_of_number(const std::string& text, double number) {
  const auto value = std::make_shared<const float>(static_cast<float>(number));
  const std::string_view bytes(reinterpret_cast<const char*>(value.get()), sizeof(float));
  return numbers_of({text, {1}, &format_named("fp32"), 32, bytes, value});
}

class Opener {
 public:
  Opener(const ValidationRequest& request, std::string_view fp8_encoding)
      : request_(request), encoding_(fp8_encoding) {}

  Operands open() && {
    const bool is_gemm = !request_.b.codes.empty() && !request_.result.codes.empty();
    if (!request_.a.codes.empty()) {
      all_.a = open_input("A", request_.a, "--format", [](const Tensor&) { return true; });
      add_scales(*all_.a, request_.a, is_gemm ? SummedAxis::kColumns : SummedAxis::kUnknown);
    }
    if (!request_.b.codes.empty()) open_b(is_gemm);
    if (!request_.reference.empty()) {
      all_.reference = numbers_of(open_dump(request_.reference, nullptr, encoding_));
    }
    if (!request_.result.codes.empty()) open_result();
    return std::move(all_);
  }

 private:
  const FloatFormat* stated_format(const std::string& name) const {
    return name.empty() ? nullptr : &format_named(name, encoding_);
  }

  /// In the stated format, or else the file's own, or else `usual`.
  std::vector<Tensor> readings(const std::string& argument, const FloatFormat* stated,
                               const FloatFormat* usual, std::string_view flag) const {
    const Dump dump = open_dump(argument, stated != nullptr ? stated : usual, encoding_);
    for (const FloatFormat* format : {stated, dump.format, usual}) {
      if (format != nullptr) return readings_of(dump, *format);
    }
    throw UsageError("{} does not say what format its bits are in; give {}", argument, flag);
  }

  Operand open_input(std::string role, const OperandRequest& asked, std::string_view flag,
                     const ShapeTest& is_possible) const {
    const auto all = readings(asked.codes, stated_format(asked.format),
                              all_.a ? all_.a->codes.format : nullptr, flag);
    std::optional<Tensor> source;
    if (!asked.source.empty()) source = numbers_of(open_dump(asked.source, nullptr, encoding_));
    const auto possible = std::ranges::find_if(all, is_possible);
    const Tensor codes = source                  ? fit_to(all, source->shape, asked.source)
                         : possible != all.end() ? *possible
                                                 : all.front();
    return {std::move(role), codes, Scales(codes), request_.rounding, source};
  }

  void open_b(bool is_gemm) {
    const size_t k = all_.a->codes.columns();
    const auto is_kn = [&](const Tensor& b) { return request_.layout_b != "nk" && b.rows() == k; };
    const auto is_nk = [&](const Tensor& b) {
      return request_.layout_b != "kn" && b.columns() == k;
    };
    all_.b = open_input("B", request_.b, "--format-b", [&](const Tensor& b) {
      // Bare FP4 is more likely packed along K than along N.
      const bool is_packed_along_rows =
          b.format->bits() == 4 && b.dump.format == nullptr &&
          (b.packing == Packing::kStream || b.packing == Packing::kPaddedRows);
      return is_nk(b) || (is_kn(b) && !is_packed_along_rows);
    });
    if (!is_gemm) return add_scales(*all_.b, request_.b, SummedAxis::kUnknown);

    const Tensor& b = all_.b->codes;
    if (without_ones(b.shape).size() > 2 || (!is_kn(b) && !is_nk(b))) {
      throw InputError("A is {}, so B must be {}, but {} is {}", shape_text(all_.a->codes.shape),
                       request_.layout_b == "kn"   ? fmt::format("{}xN", k)
                       : request_.layout_b == "nk" ? fmt::format("Nx{}", k)
                                                   : fmt::format("{0}xN or Nx{0}", k),
                       b.dump.name, shape_text(b.shape));
    }
    const bool is_square = b.rows() == b.columns() || (!all_.b->source && b.format->bits() == 4 &&
                                                       b.dump.shape == Extents{k / 2, k / 2});
    if (is_square && request_.layout_b.empty() && k > 1) {
      throw UsageError("B is square; give --layout-b kn for A @ B, or --layout-b nk for A @ B.T");
    }
    all_.b_is_transposed = is_nk(b);
    add_scales(*all_.b, request_.b, is_nk(b) ? SummedAxis::kColumns : SummedAxis::kRows);
  }

  Extents product_shape() const {
    Extents shape = all_.a->codes.shape;
    shape.back() = all_.b_is_transposed ? all_.b->codes.rows() : all_.b->codes.columns();
    return shape;
  }

  void open_result() {
    const OperandRequest& asked = request_.result;
    const auto all = readings(asked.codes, stated_format(asked.format), nullptr, "--result-format");
    const Tensor codes = all_.reference ? fit_to(all, all_.reference->shape, request_.reference)
                                        : fit_to(all, product_shape(), "the product of A and B");
    all_.result = {"result", codes, Scales(codes), request_.result_rounding};
    add_scales(*all_.result, asked, SummedAxis::kUnknown);
  }

  Tensor open_scales(const std::string& argument) const {
    if (const auto number = to_double(argument)) return tensor_of_number(argument, *number);
    const FloatFormat* stated = stated_format(request_.scale_format);
    const Dump dump = open_dump(argument, stated, encoding_);
    if (dump.format != nullptr) return numbers_of(dump);
    if (stated == nullptr && dump.item_bits != 8) {
      throw UsageError("{} does not say what format its bits are in; give --scale-format",
                       argument);
    }
    return readings_of(dump, stated != nullptr ? *stated : format_named("e8m0")).front();
  }

  void add_scales(Operand& operand, const OperandRequest& asked, SummedAxis summed) const {
    if (asked.scale.empty()) return;
    const Tensor values = open_scales(asked.scale);
    operand.scales = {operand.codes,
                      find_scale_block(operand.codes, values, asked.granularity, summed), values};
  }

  const ValidationRequest& request_;
  std::string_view encoding_;
  Operands all_;
};

}  // namespace

Operands open_operands(const ValidationRequest& request, std::string_view fp8_encoding) {
  return Opener(request, fp8_encoding).open();
}

}  // namespace ridge::numerics
