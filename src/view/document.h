#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "model/column.h"
#include "model/inline_stack.h"
#include "model/note.h"
#include "report/description/describe.h"
#include "view/diagrams.h"
#include "view/tone.h"

namespace ridge::view {

// A document is what a front end shows, with every word chosen and nothing yet laid out. A terminal
// and the page both draw any document, so neither can leave out what the other says. Its text may
// hold the user's names, which a front end must escape.

struct Paragraph {
  static constexpr std::string_view element = "paragraph";
  std::string text;
  Tone tone = Tone::kPlain;
  /// This stands before the text, and further lines hang clear of it: "Caveat:".
  std::string label;
  /// This says which flags show more. The page has its own controls, and leaves it out.
  std::string flags;
};
RIDGE_DESCRIBE(Paragraph, element, text, (tone, kIfPresent), (label, kIfPresent));

/// These are warnings about the data, which must stand out.
struct NoteList {
  static constexpr std::string_view element = "notes";
  std::vector<std::string> messages;
};
RIDGE_DESCRIBE(NoteList, element, messages);

struct Fact {
  std::string label;
  std::string text;
};
RIDGE_DESCRIBE(Fact, label, text);

struct FactList {
  static constexpr std::string_view element = "facts";
  std::vector<Fact> facts;
};
RIDGE_DESCRIBE(FactList, element, facts);

/// A break sets apart two parts of one section.
struct Break {
  static constexpr std::string_view element = "break";
};
RIDGE_DESCRIBE(Break, element);

/// The kind says what a column holds, from which a front end chooses how to draw it.
enum class Kind : uint8_t {
  kText,
  kNumber,
  /// The number is a percentage, which may be drawn as a bar.
  kShare,
  /// The number is a speed-up, which may be drawn as a bar to either side of 1.
  kSpeedup,
  /// The text may be drawn in the colour of its row's category.
  kBadge,
  /// The text is a line of bars, whose characters must be equally wide.
  kSparkline,
  /// Names from the user's code, and phrases, are cut short if the table is too wide.
  kName,
  kPhrase,
  /// Only the last column may hold sentences, which wrap.
  kProse,
};
BOOST_DESCRIBE_ENUM(Kind, kText, kNumber, kShare, kSpeedup, kBadge, kSparkline, kName, kPhrase,
                    kProse)

/// The fit says when a column gives way.
enum class Fit : uint8_t {
  kAlways,
  /// It is left out only if the table is too wide even with its cuts.
  kSpare,
  /// It is left out before anything is cut.
  kOptional,
  /// It is for a browser's window, and a terminal always leaves it out.
  kExtra,
  /// If the table is too wide even with its cuts, its cells get a line above their row.
  kAbove,
};
BOOST_DESCRIBE_ENUM(Fit, kAlways, kSpare, kOptional, kExtra, kAbove)

/// A column whose cells are all empty is not drawn.
struct Column {
  std::string heading;
  Kind kind = Kind::kText;
  Fit fit = Fit::kAlways;
  /// In a terminal, this lines it up with the same column of other tables.
  size_t least_width = 0;
  /// Unless empty, this replaces the heading in a narrow terminal.
  std::string short_heading;
};
RIDGE_DESCRIBE(Column, heading, (kind, kIfPresent), (fit, kIfPresent));

struct Cell {
  std::string text;
  Tone tone = Tone::kPlain;
  /// This is what the text stands for, for sorting and for bars.
  double number = kAbsent;
};
RIDGE_DESCRIBE(Cell, text, (tone, kIfPresent), (number, kIfPresent));

/// A link leads to an instruction of a kernel's listing, to a line of the user's code, or to both.
struct CodeLink {
  std::string text;
  std::optional<size_t> instruction;
  std::string file;
  int64_t line = kUnknown;
};
RIDGE_DESCRIBE(CodeLink, text, (instruction, kIfPresent), (file, kIfPresent), (line, kIfPresent));

struct Row {
  std::vector<Cell> cells;
  /// This is what choosing the row selects: an entry's id, a pair's place or a metric's key.
  std::string key;
  /// A limit or an outcome gives the row's badge its colour.
  std::string category;
  /// The text of each is that of a cell.
  std::vector<CodeLink> links;
};
RIDGE_DESCRIBE(Row, cells, (key, kIfPresent), (category, kIfPresent), (links, kIfPresent));

struct Table {
  static constexpr std::string_view element = "table";
  std::vector<Column> columns;
  std::vector<Row> rows;
  /// Unless empty, these say the same in a terminal that is too narrow for the columns.
  std::vector<std::string> sentences;

  Table() = default;
  explicit Table(std::vector<Column> all) : columns(std::move(all)) {}

  /// Cells fill the rows from left to right.
  Table& add(Cell cell);
  Table& add(std::string_view text, Tone tone = Tone::kPlain) {
    return add(Cell{std::string(text), tone});
  }
  /// Adds a cell that is a link to a line, unless that is unknown.
  Table& add_place(std::string text, const SourceLine& source);
};
RIDGE_DESCRIBE(Table, element, columns, rows);

/// A load says how near one unit came to its limit.
struct Load {
  std::string label;
  /// Without a number, the text says why there is none.
  Cell percent;
  std::string detail;
};
RIDGE_DESCRIBE(Load, label, percent, detail);

struct LoadList {
  static constexpr std::string_view element = "loads";
  std::vector<Load> loads;
};
RIDGE_DESCRIBE(LoadList, element, loads);

/// A step is one thing to do. Any part but the action may be empty.
struct Step {
  std::string action;
  std::string evidence;
  /// This sentence says where in the code.
  std::string place;
  std::string command;
  Cell gain;
  std::string check;
  /// Their texts are parts of `place`, in order.
  std::vector<CodeLink> links;
};
RIDGE_DESCRIBE(Step, action, (evidence, kIfPresent), (place, kIfPresent), (command, kIfPresent),
               gain, (check, kIfPresent), (links, kIfPresent));

struct StepList {
  static constexpr std::string_view element = "steps";
  std::vector<Step> steps;
};
RIDGE_DESCRIBE(StepList, element, steps);

/// A strip shows how busy something was in each of many equal parts of a span of time.
struct Strip {
  static constexpr std::string_view element = "strip";
  std::vector<double> percents;
  /// This is the length of the span.
  std::string end;
};
RIDGE_DESCRIBE(Strip, element, (percents, kFinite, kRounded), end);

using Element = std::variant<Paragraph, NoteList, FactList, Break, Table, LoadList, StepList, Strip,
                             MemoryChart, Plot>;

/// A status is what a section comes to: "faster", "Limited by memory".
struct Status {
  std::string text;
  Tone tone = Tone::kPlain;
  /// With a category it is a badge, which a terminal writes in capitals.
  std::string category;
};
RIDGE_DESCRIBE(Status, (text, kIfPresent), (tone, kIfPresent), (category, kIfPresent));

enum class Rank : uint8_t {
  /// The title says what the section holds: "Top Kernels".
  kTopic,
  /// The title says what the section is about: "Whole run".
  kSubject,
  /// The title is a subject with so long a name that it may be cut to fit its line.
  kName,
};
BOOST_DESCRIBE_ENUM(Rank, kTopic, kSubject, kName)

struct Section {
  /// This is the number by which -b knows it: "12.1".
  std::string id;
  std::string title;
  Rank rank = Rank::kTopic;
  Status status;
  /// This stands beside the title.
  std::string aside;
  /// A terminal indents the elements under the title unless this is set.
  bool is_flush = false;
  std::vector<Element> elements;

  Section& add(Element element);
  /// These add nothing if they have nothing to say.
  Section& say(std::string_view text, Tone tone = Tone::kPlain);
  Section& warn(const Notes& notes);
  /// Adds an aside, such as how many rows a list left out.
  Section& remark(std::string text, std::string flags = "");
};
RIDGE_DESCRIBE(Section, (id, kIfPresent), title, (rank, kIfPresent), status, (aside, kIfPresent),
               elements);

using Document = std::vector<Section>;

void append(Document& document, Document more);

/// Makes a section that holds one table.
Section table_section(std::string id, std::string title, Table table);

}  // namespace ridge::view
