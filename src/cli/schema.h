#pragma once

// These functions give the JSON Schemas that `ridge reference` prints.

#include <string>

namespace ridge::cli {

/// It covers every document that a command prints.
std::string output_schema();

/// It covers what the browser's page is sent. The page's TypeScript types are made from it.
std::string page_schema();

}  // namespace ridge::cli
