#pragma once

#include "base/io/file.h"
#include "output/text/options.h"
#include "report/report.h"

namespace ridge::output {

/// This writes the blocks of a report as text, kernel by kernel.
void write_tables(const Report& report, const TextOptions& options, File& out);

/// Writes every kernel, under its full name too, and every dispatch.
void write_listing(const Report& report, const TextOptions& options, File& out);

}  // namespace ridge::output
