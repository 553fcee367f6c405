#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "import/json/reader.h"
#include "import/rocprofv3/raw_file_builder.h"

namespace ridge::import {

/// The readers of counters and of traces in rocprofv3's JSON share this state and these functions.
struct JsonProcess {
  int64_t id = 0;
  std::unordered_map<int64_t, KernelSymbol> kernels;
};

// Each of these stores the values at a path in a field, which must outlive the reading.

void store_integer(JsonPath& path, int64_t& field);
void store_text(JsonPath& path, std::string& field);
/// A handle may use all 64 bits. Only equality matters, so it may come out negative.
void store_handle(JsonPath& path, int64_t& field);
/// Stores the part that counter records and the records of a kernel trace have in common.
void store_dispatch(JsonPath& path, RawDispatch& dispatch);

}  // namespace ridge::import
