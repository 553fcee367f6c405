#include "numerics/tensor.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "numerics/rounding.h"

namespace ridge::numerics {
namespace {

template <class Item, class Decode>
void read_items(const char* bytes, size_t first, std::span<double> values, Decode decode) {
  for (size_t i = 0; i < values.size(); ++i) {
    Item item;
    std::memcpy(&item, bytes + (first + i) * sizeof item, sizeof item);
    values[i] = decode(item);
  }
}

void read_bytes(const Tensor& tensor, size_t first, std::span<double> values) {
  const char* bytes = tensor.dump.bytes.data();
  const int bits = tensor.format->bits();
  const auto itself = [](auto number) { return number; };
  if (bits == 64) return read_items<double>(bytes, first, values, itself);
  if (bits == 32) return read_items<float>(bytes, first, values, itself);
  const auto look_up = [table = tensor.format->values()](size_t code) { return table[code]; };
  if (bits == 16) return read_items<uint16_t>(bytes, first, values, look_up);
  read_items<uint8_t>(bytes, first, values, look_up);
}

/// Reads every `stride`th nibble.
void read_nibbles(const Tensor& tensor, size_t nibble, size_t stride, std::span<double> values) {
  const std::span<const float> table = tensor.format->values();
  const size_t swap = tensor.nibbles_are_swapped ? 1 : 0;
  for (double& value : values) {
    const auto byte = static_cast<uint8_t>(tensor.dump.bytes[nibble / 2]);
    value = table[(byte >> (4 * ((nibble ^ swap) % 2))) & 0xf];
    nibble += stride;
  }
}

void read_sextets(const Tensor& tensor, size_t first, std::span<double> values) {
  const std::span<const float> table = tensor.format->values();
  const std::string_view bytes = tensor.dump.bytes;
  size_t bit = first * 6;
  for (double& value : values) {
    const auto low = static_cast<uint8_t>(bytes[bit / 8]);
    const auto high = static_cast<uint8_t>(bytes[(bit + 5) / 8]);
    value = table[((low | high << 8) >> (bit % 8)) & 0x3f];
    bit += 6;
  }
}

void read_rows_of_nibbles(const Tensor& tensor, size_t first, std::span<double> values) {
  const size_t columns = tensor.columns();
  for (size_t row = first / columns, column = first % columns; !values.empty(); ++row, column = 0) {
    const std::span run = values.first(std::min(values.size(), columns - column));
    if (tensor.packing == Packing::kPaddedRows) {
      read_nibbles(tensor, row * (columns + 1) + column, 1, run);
    } else {
      read_nibbles(tensor, (row / 2 * columns + column) * 2 + row % 2, 2, run);
    }
    values = values.subspan(run.size());
  }
}

bool fits_low_bits(std::string_view bytes, size_t bits) {
  return std::ranges::all_of(bytes,
                             [&](char byte) { return static_cast<uint8_t>(byte) >> bits == 0; });
}

std::vector<Tensor> readings_of_bits(const Dump& dump, const FloatFormat& format) {
  const auto bits = static_cast<size_t>(format.bits());
  const size_t row_bits = dump.shape.back() * dump.item_bits;
  std::vector<Tensor> readings;
  const auto add = [&](Packing packing, size_t columns) {
    readings.push_back({dump, dump.shape, &format, packing});
    readings.back().shape.back() = columns;
  };
  if (bits < 8 && dump.item_bits == 8 && fits_low_bits(dump.bytes, bits)) {
    add(Packing::kBytes, dump.shape.back());
  }
  if (row_bits % bits == 0) add(bits < 8 ? Packing::kStream : Packing::kBytes, row_bits / bits);
  if (bits == 4) add(Packing::kPaddedRows, row_bits / bits - 1);
  if (bits == 4 && dump.item_bits == 8 && dump.shape.size() == 2) {
    add(Packing::kRowPairs, dump.shape.back());
    readings.back().shape.front() *= 2;
  }
  if (readings.empty()) {
    throw InputError("{}: its rows of {} hold no whole number of {} elements", dump.name,
                     count_of(row_bits / 8, "byte"), format.name);
  }
  return readings;
}

}  // namespace

void Tensor::read(size_t first, std::span<double> values) const {
  if (packing == Packing::kBytes) return read_bytes(*this, first, values);
  if (packing != Packing::kStream) return read_rows_of_nibbles(*this, first, values);
  if (format->bits() == 4) return read_nibbles(*this, first, 1, values);
  read_sextets(*this, first, values);
}

double Tensor::at(size_t index) const {
  double value = 0;
  read(index, {&value, 1});
  return value;
}

std::string Tensor::place(size_t index) const {
  std::vector<std::string> indexes(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    indexes[axis] = std::to_string(index % shape[axis]);
  }
  return '[' + join(indexes, ", ") + ']';
}

std::vector<Tensor> readings_of(const Dump& dump, const FloatFormat& format) {
  if (dump.format == nullptr) return readings_of_bits(dump, format);
  // The other encoding is a fault to report, not a mistake in the command.
  if (dump.format != &format && dump.format != format.other_encoding()) {
    throw InputError("{} holds {}, not {}; dump the bits that the kernel read or wrote", dump.name,
                     dump.format->name, format.name);
  }
  if (format.bits() < 8 && dump.item_bits == 8 &&
      !fits_low_bits(dump.bytes, static_cast<size_t>(format.bits()))) {
    throw InputError("{} has a byte for each element, but some hold more than the {} bits of {}",
                     dump.name, format.bits(), format.name);
  }
  return {{dump, dump.shape, &format, dump.item_bits < 8 ? Packing::kStream : Packing::kBytes}};
}

Tensor numbers_of(const Dump& dump) {
  if (dump.format == nullptr) {
    throw InputError("{} holds integers or bare bits; say what they are, as in FILE.npy:bf16",
                     dump.name);
  }
  return readings_of(dump, *dump.format).front();
}

void for_batches(size_t count, size_t part, const std::function<void(size_t, size_t)>& work) {
  const size_t end = std::min(count, (part + 1) * kPartSize);
  for (size_t first = part * kPartSize; first < end; first += kBatch) {
    work(first, std::min(kBatch, end - first));
  }
}

}  // namespace ridge::numerics
