#pragma once

#include "base/io/file.h"
#include "output/web/api.h"
#include "report/report.h"

namespace ridge::output {

/// The app with its answers inside: every kernel's time and verdict, and tables for the top ones.
void write_html_report(const Api& api, File& out);

/// The app with the roofline as its only view. `query` is what gave the report.
void write_html_roofline(const Report& report, const Query& query, File& out);

}  // namespace ridge::output
