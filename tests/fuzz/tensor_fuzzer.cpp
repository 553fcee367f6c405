// Folders of tensors (.npy, safetensors and raw), with a file "request" that says how to check
// them.

#include <algorithm>
#include <map>

#include "base/text.h"
#include "harness.h"
#include "numerics/validate.h"

namespace ridge {
namespace {

/// Each line has one of the command's flags, without its dashes, and a value.
numerics::ValidationRequest read_request(const fs::path& folder) {
  const std::string text = read_file(folder / "request");
  std::map<std::string_view, std::string> values;
  for (const std::string_view line : split(text, '\n')) {
    const size_t gap = std::min(line.find(' '), line.size());
    values[line.substr(0, gap)] = replace_all(trim(line.substr(gap)), "/", "");
  }
  const auto file = [&](const std::string& name) -> std::string {
    const auto found = values.find(name);
    return found == values.end() ? "" : folder / found->second;
  };
  const auto word = [&](const std::string& name) -> std::string {
    const auto found = values.find(name);
    return found == values.end() ? "" : found->second;
  };
  const auto input = [&](const std::string& suffix) {
    return numerics::OperandRequest{file("packed" + suffix), word("format" + suffix),
                                    file("source" + suffix), file("scale" + suffix),
                                    word("granularity" + suffix)};
  };
  return {.a = input(""),
          .b = input("-b"),
          .result = {file("result"), word("result-format"), "", file("result-scale")},
          .scale_format = word("scale-format"),
          .layout_b = word("layout-b") == "kn" ? "kn" : "nk",
          .reference = file("reference"),
          .reduction = values.contains("reference") ? std::optional<size_t>(8) : std::nullopt};
}

}  // namespace

void fuzz(std::string_view input) {
  const numerics::ValidationRequest request = read_request(as_folder(input));
  // The command line refuses the rest.
  const bool has_a = !request.a.codes.empty();
  const bool has_b = !request.b.codes.empty();
  const bool has_expectation = has_b || !request.reference.empty();
  if ((has_b && !has_a) || (!request.result.codes.empty() && !has_expectation)) return;
  numerics::validate(request);
}

}  // namespace ridge
