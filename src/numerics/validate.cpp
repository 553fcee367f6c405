#include "numerics/validate.h"

#include "base/error.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "numerics/checks/conversion_check.h"
#include "numerics/checks/math_check.h"
#include "numerics/checks/scale_check.h"
#include "numerics/operands.h"

namespace ridge::numerics {
namespace {

/// What the chip does with FP8. What is unknown is empty.
struct Fp8Facts {
  std::string arch;
  std::string encoding;
  /// Where it is not FP32.
  std::string accumulator;
};

Fp8Facts facts_of(const std::string& arch) {
  if (arch.empty()) return {};
  const Catalog catalog;
  // A target may name features, as gfx942:xnack- does.
  const Chip& chip = catalog.chip(to_lower(arch.substr(0, arch.find(':'))));
  const auto word = [&](const std::string& fact) {
    const std::string text = chip.with_words(fact);
    return text == fact ? "" : text;
  };
  return {chip.arch(), word("{fp8_encoding}"), word("{fp8_accumulator}")};
}

bool is_fp8(const FloatFormat* format) {
  return format != nullptr && format->other_encoding() != nullptr;
}

class Validator {
 public:
  explicit Validator(const ValidationRequest& request) : request_(request) {
    for (const auto* operand : {&operands_.a, &operands_.b, &operands_.result}) {
      if (*operand) all_.push_back(&**operand);
    }
  }

  Validation run() && {
    describe_tensors();
    const std::optional<MathCheck> math = plan_math();
    if (check_conversions() && check_scales() && math) {
      const CheckedMath checked = check_math(*math);
      record_.accumulator = checked.accumulator->name;
      if (!add(checked) && checked.causes.empty()) note_assumed_accumulator(checked.check);
    }
    return std::move(record_);
  }

 private:
  /// Whether it passed.
  bool add(const Checked& checked) {
    record_.checks.push_back(checked.check);
    record_.causes = checked.causes;
    record_.notes.insert(record_.notes.end(), checked.notes.begin(), checked.notes.end());
    return checked.check.failed == 0;
  }

  bool add(const std::optional<Checked>& objection) { return !objection || add(*objection); }

  void describe(const std::string& role, const FloatFormat& format, const Extents& shape) {
    record_.tensors.push_back({role, shape, std::string(format.name)});
    if (role != "result") input_formats_.push_back(&format);
    if (is_fp8(&format) && !chip_.encoding.empty() &&
        !format.name.ends_with(to_lower(chip_.encoding))) {
      record_.notes.push_back(
          {NoteCode::foreign_encoding,
           fmt::format("{} is {}, but the FP8 instructions of {} take {}. They would misread it.",
                       role, format.name, chip_.arch, chip_.encoding)});
    }
  }

  void describe_tensors() {
    // With a given reference, the inputs' formats may be stated without the inputs.
    for (const auto& [role, asked] : {std::pair("A", &request_.a), std::pair("B", &request_.b)}) {
      if (asked->codes.empty() && !asked->format.empty()) {
        describe(role, format_named(asked->format, chip_.encoding), {});
      }
    }
    for (const Operand* operand : all_) {
      describe(operand->role, *operand->codes.format, operand->codes.shape);
      record_.tensors.back().has_source = operand->source.has_value();
      if (const FloatFormat* format = operand->scales.format()) {
        record_.tensors.back().scale_format = format->name;
        record_.tensors.back().granularity = operand->scales.granularity();
      }
    }
  }

  bool has_fp8_inputs() const {
    return !input_formats_.empty() && std::ranges::all_of(input_formats_, is_fp8);
  }

  void choose_accumulator(MathCheck& math) const {
    if (!request_.accumulator.empty()) {
      math.tolerance.accumulator = &accumulator_named(request_.accumulator);
    } else if (has_fp8_inputs() && !chip_.accumulator.empty() && !math.tolerance.stated) {
      math.tolerance.accumulator = &accumulator_named(chip_.accumulator + "-promoted");
      math.fallback = &accumulator_named(chip_.accumulator);
    } else {
      math.tolerance.accumulator = &accumulator_named("fp32");
    }
  }

  std::optional<MathCheck> plan_math() {
    if (!operands_.result) return std::nullopt;
    MathCheck math{*operands_.result, operands_.reference.value_or(Tensor())};
    Tolerance& tolerance = math.tolerance;
    if (operands_.reference) {
      tolerance.reference_format = operands_.reference->format;
    } else {
      math.reference = Gemm{*operands_.a, *operands_.b, operands_.b_is_transposed};
    }
    if (request_.relative_tolerance || request_.absolute_tolerance) {
      tolerance.stated = {request_.relative_tolerance.value_or(0),
                          request_.absolute_tolerance.value_or(0)};
    }
    record_.reduction = request_.reduction;
    if (operands_.b && !request_.reduction) record_.reduction = operands_.a->codes.columns();
    if (!record_.reduction && !tolerance.stated) {
      throw UsageError(
          "the tolerance depends on how many terms each result sums; give --reduction (1 for "
          "none), or set --rtol and --atol");
    }
    tolerance.reduction = record_.reduction.value_or(1);
    math.may_have_fp8_inputs =
        input_formats_.empty() || std::ranges::any_of(input_formats_, is_fp8);
    choose_accumulator(math);
    record_.accumulator = tolerance.accumulator->name;
    return math;
  }

  bool check_conversions() {
    const bool is_gemm = operands_.result && !operands_.reference;
    return std::ranges::all_of(all_, [&](const Operand* operand) {
      if (!add(object_to_encoding(*operand))) return false;
      if (operand->source) {
        // No conversion can be judged by a scale that is not a number.
        const Checked values = check_scale_values(*operand);
        if (!add(values.check.failed > 0 ? values : check_conversion(*operand))) return false;
      }
      return !is_gemm || operand == all_.back() || add(object_to_specials(*operand));
    });
  }

  bool check_scales() {
    return std::ranges::all_of(all_, [&](const Operand* operand) {
      if (operand->scales.format() == nullptr) return true;
      const bool has_range = operand->source && !request_.static_scales;
      return add(has_range ? check_scale_range(*operand) : check_scale_values(*operand));
    });
  }

  /// Whether the inputs and the chip, as far as they are known, could have had a narrow one.
  bool may_have_narrow_accumulator() const {
    if (input_formats_.empty()) return chip_.arch.empty() || !chip_.accumulator.empty();
    return has_fp8_inputs() && chip_.arch.empty();
  }

  void note_assumed_accumulator(const ValidationCheck& failure) {
    constexpr double kMostErrorOfAccumulators = 0.1;
    const bool is_small = failure.worst_share && failure.relative_error < kMostErrorOfAccumulators;
    const bool was_assumed = request_.accumulator.empty() && !request_.relative_tolerance &&
                             !request_.absolute_tolerance;
    if (!is_small || !was_assumed || !may_have_narrow_accumulator()) return;
    record_.notes.push_back({NoteCode::accumulator_assumed,
                             "The accumulator was taken to be fp32. Some chips sum FP8 in fewer "
                             "bits: give --arch and --format, or --accumulator."});
  }

  const ValidationRequest& request_;
  Fp8Facts chip_ = facts_of(request_.arch);
  Operands operands_ = open_operands(request_, chip_.encoding);
  std::vector<const Operand*> all_;
  std::vector<const FloatFormat*> input_formats_;
  Validation record_{.name = request_.name, .arch = chip_.arch};
};

}  // namespace

Validation validate(const ValidationRequest& request) { return Validator(request).run(); }

}  // namespace ridge::numerics
