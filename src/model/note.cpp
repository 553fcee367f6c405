#include "model/note.h"

#include <array>

#include "base/ranges.h"

namespace ridge::inline model {
namespace {

constexpr std::string_view kInput = "Files and ranks";
constexpr std::string_view kTimes = "Times and traces";
constexpr std::string_view kGpu = "The GPU";
constexpr std::string_view kRoofs = "Roofs";
constexpr std::string_view kCounters = "Counters and metrics";
constexpr std::string_view kBinaries = "Registers and binaries";
constexpr std::string_view kProfile = "Profiling";
constexpr std::string_view kNvidia = "Profiling on NVIDIA GPUs";
constexpr std::string_view kComparison = "Comparisons";
constexpr std::string_view kNumerics = "Numerics";
constexpr std::string_view kCauses = "Causes of a failed validation";

constexpr auto kNoteTable = std::to_array<NoteDefinition>({
#define RIDGE_NOTE(name, topic, effect, meaning) {#name, topic, NoteDefinition::effect, meaning},
#include "model/note_codes.def"
#undef RIDGE_NOTE
});

}  // namespace

NoteCode NoteCode::named(std::string_view name) {
  const auto* const row = std::ranges::find(kNoteTable, name, &NoteDefinition::name);
  if (row != kNoteTable.end()) return static_cast<Known>(row - kNoteTable.begin());
  NoteCode foreign;
  foreign.code_ = std::string(name);
  return foreign;
}

std::string_view NoteCode::name() const {
  const Known* known = std::get_if<Known>(&code_);
  return known != nullptr ? kNoteTable[*known].name : std::get<std::string>(code_);
}

bool NoteCode::is_damage() const {
  const Known* known = std::get_if<Known>(&code_);
  return known != nullptr && kNoteTable[*known].effect == NoteDefinition::kDamage;
}

bool has_note(const Notes& notes, const NoteCode& code) {
  return contains(notes, code, &Note::code);
}

void add_new_notes(Notes& notes, Notes more) {
  for (Note& note : more) {
    if (!has_note(notes, note.code)) notes.push_back(std::move(note));
  }
}

std::span<const NoteDefinition> note_definitions() { return kNoteTable; }

}  // namespace ridge::inline model
