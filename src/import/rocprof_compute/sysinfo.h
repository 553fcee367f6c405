// These functions read and write the files that describe a workload's GPU and its roofs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/io/file.h"
#include "model/device.h"
#include "model/note.h"

namespace ridge::import {

inline constexpr std::string_view kSysinfoFile = "sysinfo.csv";
inline constexpr std::string_view kRoofsFile = "roofline.csv";

/// Reads a workload folder's sysinfo.csv, of any release, and its roofline.csv if it has one.
Device read_device(const fs::path& folder, Notes& notes);

/// Writes both files as rocprof-compute does.
void write_device(const Device& device, const fs::path& folder);

/// Finds the fact that is meant by a column of any release's sysinfo.csv, or by a fact's own name.
std::optional<std::string_view> fact_in_column(std::string_view column);

std::vector<std::string> fact_columns();

/// Returns today's column for a fact, or the fact's own name if sysinfo.csv has none for it.
std::string_view column_of_fact(std::string_view fact);

/// Sets what a column of sysinfo.csv describes. A fact that is not a positive number is removed.
void set_sysinfo_field(Device& device, std::string_view column, std::string_view value);

}  // namespace ridge::import
