#pragma once

#include <cstddef>

#include "report/source.h"
#include "view/document.h"

namespace ridge::view {

// These views say where in a kernel's code its time goes.

struct SourceOptions {
  /// Otherwise only the first kernel is shown, and the others are named.
  bool every_kernel = false;
  bool every_instruction = false;
};

/// Gives what `ridge source` prints.
Document source_report(const SourceReport& report, const SourceOptions& options);

/// Says what was measured, and what the shares mean.
Section source_heading(const KernelSource& kernel);

/// Gives the costliest code, the account of cycles and all loops.
Document source_summaries(const KernelSource& kernel);

/// Gives the hot loop, the lines, the account of cycles and the loops.
Document kernel_source(const KernelSource& kernel, bool every_instruction);

/// Gives a few rows for the first screen, or nothing if nothing was measured.
Document source_summary(const KernelSource& kernel, size_t most_rows);

}  // namespace ridge::view
