#include "output/json/pc_samples_json.h"

namespace ridge {
namespace {

Json with_count(Json json, const SampleCount& count) {
  json["samples"] = count.samples;
  json["percent"] = count.percent;
  json["issued"] = or_null(count.issued);
  json["stalls"] = count.issued ? Json::object() : Json();
  for (const StallReport& stall : count.stalls) json["stalls"][stall.reason] = stall.samples;
  return json;
}

Json with_source(Json json, const InlineStack& source) {
  const std::vector<SourceLine>& frames = source.frames;
  json["source"] = frames.empty() ? Json() : Json(frames.front().text());
  json["inlined_at"] = Json::array();
  for (size_t i = 1; i < frames.size(); ++i) json["inlined_at"].push_back(frames[i].text());
  return json;
}

Json instruction_json(const InstructionReport& instruction) {
  Json json = {{"offset", or_null(instruction.offset)}, {"text", or_null(instruction.text)}};
  return with_count(with_source(std::move(json), instruction.source), instruction.count);
}

Json line_json(const SourceLineReport& line) {
  return with_count(with_source(Json::object(), line.source), line.count);
}

Json sampled_kernel_json(const SampledKernel& kernel) {
  Json json = with_count({{"index", or_null(kernel.index)},
                          {"name", or_null(kernel.name)},
                          {"short_name", or_null(kernel.short_name)}},
                         kernel.count);
  json["instruction_count"] = kernel.instruction_count;
  json["instructions"] = list_json(kernel.instructions, instruction_json);
  json["line_count"] = kernel.line_count;
  json["lines"] = list_json(kernel.lines, line_json);
  return json;
}

}  // namespace

Json pc_samples_json(const PcSampleReport& samples) {
  Json reasons = Json::object();
  for (const auto& [reason, meaning] : samples.reasons) reasons[reason] = meaning;
  return {{"method", samples.method},
          {"samples", samples.samples},
          {"stall_reasons", std::move(reasons)},
          {"kernels", list_json(samples.kernels, sampled_kernel_json)}};
}

}  // namespace ridge
