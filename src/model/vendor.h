#pragma once

#include <cctype>
#include <string>
#include <string_view>

namespace ridge::inline model {

/// Ridge knows these makers of GPUs. Each has its own way to find GPUs and to collect counters.
enum class Vendor { kAmd, kNvidia };

/// Returns the name that data/devices and JSON use.
constexpr std::string_view name_of(Vendor vendor) {
  return vendor == Vendor::kAmd ? "amd" : "nvidia";
}

/// A vendor's words for the parts of its GPUs, for the labels that the program itself adds. Each is
/// singular, is written as in the middle of a sentence, and makes its plural with an s.
struct Terms {
  std::string wave;
  std::string workgroup;
  std::string compute_unit;
  /// This is the short form of `compute_unit`.
  std::string cu;
  std::string simd;
  std::string lds;
  std::string l1;
  std::string l2_channel;
};

/// Returns a term as it begins a label.
inline std::string capitalized(std::string term) {
  term.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(term.front())));
  return term;
}

}  // namespace ridge::inline model
