#include "view/document.h"

#include <algorithm>
#include <iterator>

namespace ridge::view {

Table& Table::add(Cell cell) {
  if (rows.empty() || rows.back().cells.size() == columns.size()) {
    rows.emplace_back().cells.reserve(columns.size());
  }
  rows.back().cells.push_back(std::move(cell));
  return *this;
}

Table& Table::add_place(std::string text, const SourceLine& source) {
  add(text);
  if (source.line) {
    rows.back().links.push_back({std::move(text), std::nullopt, source.file, *source.line});
  }
  return *this;
}

Section& Section::add(Element element) {
  elements.push_back(std::move(element));
  return *this;
}

Section& Section::say(std::string_view text, Tone tone) {
  return text.empty() ? *this : add(Paragraph{std::string(text), tone});
}

Section& Section::warn(const Notes& notes) {
  NoteList list;
  for (const Note& note : notes) list.messages.push_back(note.message);
  return notes.empty() ? *this : add(std::move(list));
}

Section& Section::remark(std::string text, std::string flags) {
  return add(Paragraph{.text = std::move(text), .tone = Tone::kMuted, .flags = std::move(flags)});
}

void append(Document& document, Document more) {
  std::ranges::move(more, std::back_inserter(document));
}

Section table_section(std::string id, std::string title, Table table) {
  Section section{.id = std::move(id), .title = std::move(title)};
  section.add(std::move(table));
  return section;
}

}  // namespace ridge::view
