#include "numerics/checks/conversion_check.h"

#include <fmt/core.h>

#include <atomic>
#include <limits>

#include "base/parallel.h"
#include "base/text.h"
#include "numerics/checks/scale_check.h"
#include "numerics/checks/suspects.h"

namespace ridge::numerics {
namespace {

struct Misses {
  size_t wrong = 0;
  size_t out_of_range = 0;
  size_t first = std::numeric_limits<size_t>::max();

  void add(const Misses& other) {
    wrong += other.wrong;
    out_of_range += other.out_of_range;
    first = std::min(first, other.first);
  }
};

/// Sums what `judge(first, size)` finds in each batch, or stops at a miss if that is all one needs.
Misses count_misses(size_t count, bool one_is_enough,
                    const std::function<Misses(size_t, size_t)>& judge) {
  std::vector<Misses> parts(divide_up(count, kPartSize));
  std::atomic<bool> is_settled = false;
  parallel_for(parts.size(), [&](size_t part) {
    if (is_settled) return;
    Misses misses;
    for_batches(count, part, [&](size_t first, size_t size) { misses.add(judge(first, size)); });
    if (one_is_enough && misses.wrong > 0) is_settled = true;
    parts[part] = misses;
  });
  Misses all;
  for (const Misses& part : parts) all.add(part);
  return all;
}

/// How far a kernel's quotient of source and scale may be from the exact one, relatively. It may
/// multiply by a reciprocal in FP32, and may round the quotient to the source's format.
double quotient_error(const Operand& operand) {
  if (operand.scales.are_powers_of_two()) return 0;
  return 0x1p-22 + std::ldexp(0.5, -operand.source->format->mantissa_bits);
}

RIDGE_ALSO_AVX2 Misses judge_batch(const Operand& operand, double error, size_t first,
                                   size_t size) {
  RoundedBatch batch;
  batch.size = size;
  Batch source;
  Batch scales;
  operand.codes.read(first, {batch.stored.data(), size});
  operand.source->read(first, {source.data(), size});
  operand.scales.read(first, {scales.data(), size});
  for (size_t i = 0; i < size; ++i) {
    // A block of zeros may have a scale of zero.
    const double quotient = source[i] / (source[i] == 0 ? 1 : scales[i]);
    batch.low[i] = std::min(quotient * (1 - error), quotient * (1 + error));
    batch.high[i] = std::max(quotient * (1 - error), quotient * (1 + error));
  }
  if (operand.source->format->bits() > 32) {
    // GPUs, and most libraries, convert FP64 by way of FP32.
    for (size_t i = 0; i < size; ++i) {
      batch.low[i] = std::min<double>(batch.low[i], static_cast<float>(batch.low[i]));
      batch.high[i] = std::max<double>(batch.high[i], static_cast<float>(batch.high[i]));
    }
  }
  const auto counts = batch.judge(*operand.codes.format, operand.rounding);
  Misses misses{counts.wrong, counts.out_of_range};
  if (misses.wrong > 0) {
    misses.first =
        first + static_cast<size_t>(std::ranges::find(batch.wrong, 1) - batch.wrong.begin());
  }
  return misses;
}

Misses find_misses(const Operand& operand, bool one_is_enough) {
  const double error = quotient_error(operand);
  return count_misses(operand.codes.size(), one_is_enough, [&](size_t first, size_t size) {
    return judge_batch(operand, error, first, size);
  });
}

std::string tolerance_text(const Operand& operand) {
  const double error = quotient_error(operand);
  if (error == 0) return fmt::format("exact, {}", to_string(operand.rounding));
  return fmt::format("{}, from within {:.1e} of source / scale", to_string(operand.rounding),
                     error);
}

std::string miss_text(const Operand& operand, size_t index) {
  double scale = 1;
  operand.scales.read(index, {&scale, 1});
  const double quotient = operand.source->at(index) / scale;
  return fmt::format("The first is at {}: {:.9g}{} is stored as {:.9g}.",
                     operand.codes.place(index), quotient, scale == 1 ? "" : " (source / scale)",
                     operand.codes.at(index));
}

/// Fewer misses than this say too little of the scales that made them.
constexpr size_t kLeastMissesToBlameScales = 8;

void diagnose(const Operand& operand, Checked& result) {
  bool blames_conversion = false;
  for (const Suspect& suspect : suspects_of(operand)) {
    if (find_misses(suspect.operand, true).wrong > 0) continue;
    add_cause(result.causes, suspect.cause,
              fmt::format("with {} in {}", suspect.change, operand.role));
    blames_conversion |= !concerns_scales(suspect.cause);
  }
  if (!result.causes.empty()) {
    if (!blames_conversion) result.check.stage = "scale";
    return;
  }
  if (result.check.failed < kLeastMissesToBlameScales || !fits_other_scales(operand)) return;
  if (operand.scales.format() == nullptr) {
    result.check.finding += " All would be right with some scale, and none was given.";
  } else {
    result.check.stage = "scale";
    result.check.finding += " All would be right with other scales.";
  }
}

/// Codes that are NaN or infinite. With a source, only those whose source is not.
Misses find_specials(const Tensor& codes, const Tensor* source) {
  return count_misses(codes.size(), false, [&](size_t first, size_t size) {
    Batch values;
    Batch origins;
    codes.read(first, {values.data(), size});
    if (source != nullptr) source->read(first, {origins.data(), size});
    Misses found;
    for (size_t i = 0; i < size; ++i) {
      if (!std::isfinite(values[i]) && (source == nullptr || std::isfinite(origins[i]))) {
        found.add({.wrong = 1, .first = first + i});
      }
    }
    return found;
  });
}

}  // namespace

Checked check_conversion(const Operand& operand) {
  const Misses misses = find_misses(operand, false);
  Checked result{
      {"conversion", operand.role, operand.codes.size(), misses.wrong, tolerance_text(operand)}};
  if (misses.wrong > 0) {
    result.check.finding = miss_text(operand, misses.first);
    diagnose(operand, result);
  } else if (misses.out_of_range > 0 && operand.scales.format() != nullptr) {
    // A bare cast may overflow so, but a quantiser has scales in order not to.
    const Misses overflows = find_specials(operand.codes, &*operand.source);
    result.check.failed = overflows.wrong;
    if (overflows.wrong > 0) {
      result.check.finding = miss_text(operand, overflows.first) + " Clamp before converting.";
    }
  } else if (misses.out_of_range > 0) {
    result.notes.push_back(
        {NoteCode::out_of_range,
         fmt::format("The source of {} has {} that {} cannot hold: too large, or NaN.",
                     operand.role, count_of(misses.out_of_range, "number"),
                     operand.codes.format->name)});
  }
  return result;
}

std::optional<Checked> object_to_encoding(const Operand& operand) {
  const Tensor& codes = operand.codes;
  if (codes.dump.format == nullptr || codes.dump.format == codes.format) return std::nullopt;
  Checked result{{"conversion", operand.role, codes.size(), codes.size(), "the same encoding",
                  fmt::format("Its file says that it is {}.", codes.dump.format->name)}};
  add_cause(result.causes, NoteCode::other_fp8_encoding,
            fmt::format("with {} read as {}", operand.role, codes.dump.format->name));
  return result;
}

std::optional<Checked> object_to_specials(const Operand& operand) {
  const Tensor& codes = operand.codes;
  const Misses misses = find_specials(codes, nullptr);
  if (misses.wrong == 0) return std::nullopt;
  std::string finding = fmt::format("The first is at {}.", codes.place(misses.first));
  if (codes.format->specials == Specials::kNegativeZeroIsNan) {
    finding += " FNUZ's NaN is OCP's negative zero, so check the encoding.";
  }
  return Checked{{"conversion", operand.role, codes.size(), misses.wrong,
                  "no NaN or infinity in the input of a GEMM", finding}};
}

}  // namespace ridge::numerics
