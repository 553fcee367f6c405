#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ridge::inline model {

/// A note warns the reader about the data, and its code says of what. A code is a row of
/// note_codes.def, or a name that another version of Ridge stored.
class NoteCode {
 public:
  enum Known {
#define RIDGE_NOTE(name, ...) name,
#include "model/note_codes.def"
#undef RIDGE_NOTE
  };

  NoteCode() = default;
  NoteCode(Known code) : code_(code) {}
  /// Reads a stored name. One that the table lacks is kept, so that it is shown and stored again.
  static NoteCode named(std::string_view name);

  std::string_view name() const;
  /// Returns whether dispatches, times or counts were lost or cannot be trusted.
  bool is_damage() const;
  auto operator<=>(const NoteCode&) const = default;

 private:
  std::variant<std::string, Known> code_;
};

inline std::string_view to_string(const NoteCode& code) { return code.name(); }

/// Something about the data that a reader of the numbers must know. It travels with the result.
struct Note {
  NoteCode code;
  std::string message;

  bool operator==(const Note&) const = default;
};

using Notes = std::vector<Note>;

bool has_note(const Notes& notes, const NoteCode& code);

/// Appends those of `more` whose codes `notes` does not have yet.
void add_new_notes(Notes& notes, Notes more);

/// A row of note_codes.def. Its meaning is in Markdown, for the manual.
struct NoteDefinition {
  std::string_view name;
  std::string_view topic;
  enum Effect { kCaveat, kDamage } effect;
  std::string_view meaning;
};

std::span<const NoteDefinition> note_definitions();

}  // namespace ridge::inline model
