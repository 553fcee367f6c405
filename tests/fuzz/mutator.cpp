// Changes of single bytes seldom turn a number in text into one at the edge of its type.

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr auto kEdges = std::to_array<std::string_view>(
    {"", "0", "1", "-1", "0.5", "1023", "2147483648", "4294967295", "4294967296",
     "1152921504606846976", "4611686018427380000", "9223372036854775807", "-9223372036854775808",
     "18446744073709551615", "1e308", "1e-320"});

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer sets these names.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  constexpr unsigned kMutationsPerEdge = 3;
  std::minstd_rand random(seed);
  if (random() % kMutationsPerEdge != 0) return LLVMFuzzerMutate(data, size, max_size);

  std::string text(data, data + size);
  const size_t digit = text.find_first_of(kDigits, random() % (size + 1));
  if (digit == std::string::npos) return LLVMFuzzerMutate(data, size, max_size);
  const size_t start = text.find_last_not_of(kDigits, digit) + 1;
  text.replace(start, text.find_first_not_of(kDigits, digit) - start,
               kEdges[random() % kEdges.size()]);
  text.resize(std::min(text.size(), max_size));
  std::ranges::copy(text, data);
  return text.size();
}
// NOLINTEND(readability-identifier-naming)
