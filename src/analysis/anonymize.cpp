#include "analysis/anonymize.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "analysis/redaction.h"
#include "base/text.h"

namespace ridge {
namespace {

using SystemField = std::pair<std::string, std::string>;

/// A field of the system information is left out if its name holds one of these.
constexpr auto kNamingFields = std::to_array<std::string_view>({"host", "node", "user"});
constexpr auto kOtherPrivateFields = std::to_array<std::string_view>(
    {"command", "path", "folder", "uuid", "serial", "workload_name"});

bool is_among(const SystemField& field, std::span<const std::string_view> kinds) {
  return std::ranges::any_of(
      kinds, [&](std::string_view part) { return field.first.find(part) != std::string::npos; });
}

/// Learns the folders, users and hosts that the workload gives away.
Redaction redaction_for(const WorkloadReport& workload) {
  Redaction redaction;
  redaction.add_folder(workload.path);
  redaction.add_folder(workload.name.substr(0, workload.name.find('/')));
  for (const SystemField& field : workload.device.fields) {
    redaction.add_users_in(field.second);
    if (!is_among(field, kNamingFields)) continue;
    redaction.add_name(field.second);
    redaction.add_name(field.second.substr(0, field.second.find('.')));
  }
  for (const KernelReport& kernel : workload.kernels) {
    redaction.add_users_in(kernel.name);
    redaction.add_users_in(kernel.marker);
  }
  if (workload.timeline) {
    for (const MarkerReport& marker : workload.timeline->markers) {
      redaction.add_users_in(marker.name);
    }
  }
  return redaction;
}

/// Visits every text of a report that comes from outside Ridge, or can quote what does.
class Anonymizer {
 public:
  explicit Anonymizer(const WorkloadReport& workload) : redaction_(redaction_for(workload)) {}

  void clean(WorkloadReport& workload) const {
    for (SystemField& field : workload.device.fields) sentences(field.second);
    for (Validation& validation : workload.validations) clean(validation, workload.notes);
    clean(workload.notes);
    clean(workload.timeline);
    clean(workload.pc_samples);
    clean(workload.kernels);
    // These may be from a --catalog file, as may a verdict's texts.
    for (QuantityInfo& quantity : workload.quantities) sentences(quantity.about, quantity.caveat);
  }

 private:
  template <class... Texts>
  void names(Texts&... texts) const {
    ((texts = redaction_.apply(std::move(texts), Redaction::Author::kUser)), ...);
  }

  template <class... Texts>
  void sentences(Texts&... texts) const {
    ((texts = redaction_.apply(std::move(texts), Redaction::Author::kRidge)), ...);
  }

  template <class T>
  void clean(std::vector<T>& items) const {
    for (T& item : items) clean(item);
  }

  template <class T>
  void clean(std::optional<T>& item) const {
    if (item) clean(*item);
  }

  void clean(Note& note) const { sentences(note.message); }

  /// One of the workload's notes is its summary, which quotes its name.
  void clean(Validation& validation, Notes& notes) const {
    const auto told = std::ranges::find(notes, validation.summary(), &Note::message);
    names(validation.name);
    if (told != notes.end()) told->message = validation.summary();
    clean(validation.notes);
  }

  void clean(KernelReport& kernel) const {
    // Compilers name a lambda after its source file.
    names(kernel.name, kernel.short_name, kernel.group, kernel.marker);
    clean(kernel.notes);
    clean(kernel.verdict);
  }

  void clean(Verdict& verdict) const {
    sentences(verdict.title, verdict.summary, verdict.evidence);
    for (Finding& finding : verdict.findings) {
      sentences(finding.evidence, finding.remedy, finding.check);
    }
  }

  void clean(TimelineReport& timeline) const {
    for (GpuTimeline& gpu : timeline.gpus) {
      for (GapReport& gap : gpu.gaps) names(gap.call, gap.marker, gap.before, gap.after);
      for (CauseReport& cause : gpu.steady.causes) names(cause.call);
    }
    for (TimelineFinding& finding : timeline.verdict.findings) names(finding.call);
    for (CallReport& call : timeline.calls) names(call.name);
    for (MarkerReport& marker : timeline.markers) {
      names(marker.name);
      for (MarkerKernel& kernel : marker.kernels) names(kernel.name, kernel.short_name);
    }
  }

  void clean(PcSampleReport& samples) const {
    for (SampledKernel& kernel : samples.kernels) {
      names(kernel.name, kernel.short_name);
      for (InstructionReport& instruction : kernel.instructions) places(instruction.source);
      for (SourceLineReport& line : kernel.lines) places(line.source);
    }
  }

  void places(InlineStack& source) const {
    for (SourceLine& frame : source.frames) sentences(frame.file = std::string(frame.file_name()));
  }

  Redaction redaction_;
};

}  // namespace

void anonymize(WorkloadReport& workload, size_t number) {
  const Anonymizer anonymizer(workload);
  workload.path = workload.name = fmt::format("workload {}", number);
  std::erase_if(workload.device.fields, [](const SystemField& field) {
    return is_among(field, kNamingFields) || is_among(field, kOtherPrivateFields);
  });
  anonymizer.clean(workload);
}

}  // namespace ridge
