#pragma once

#include "base/io/file.h"
#include "output/web/api.h"
#include "report/report.h"

namespace ridge::output {

/// The HTML file is the page with its answers inside: all verdicts, and the top kernels' tables.
void write_html_report(const Api& api, File& out);

/// Writes the page with the roofline as its only view. `query` is what gave the report.
void write_html_roofline(const Report& report, const Query& query, File& out);

}  // namespace ridge::output
