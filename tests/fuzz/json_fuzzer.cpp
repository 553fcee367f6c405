#include "harness.h"

void ridge::fuzz(std::string_view input) { analyze_path(as_file(input, "results.json"), input); }
