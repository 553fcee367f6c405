#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "output/tui/line.h"

namespace ridge::output {

/// An item is a line of a pane that the cursor can rest on.
struct Item {
  /// This indexes Document::body.
  size_t line = 0;
  /// This rises down the document, and stays the same when a search hides other items.
  size_t id = 0;
  /// This is the key of the metric that it shows, if any.
  std::string metric;
  /// If set, this gives what to show below the body while the item is chosen.
  std::function<Lines()> detail;
};

/// A document is all that a view has to show.
struct Document {
  /// This stays in place above the body.
  Lines head;
  Lines body;
  /// With none, the body only scrolls.
  std::vector<Item> items;
  /// These rows are kept for the chosen item's detail, which also gets any that the body leaves.
  size_t detail_height = 0;
};

/// A pane shows part of a document, and keeps its place when the document is replaced.
class Pane {
 public:
  void show(Document document, size_t width, size_t height);

  /// Moves the cursor, or else the body. Negative is up, and left.
  void move(std::ptrdiff_t lines);
  void turn_page(int direction);
  void go_to_end(int direction);
  /// Sections are set apart by empty lines.
  void go_to_section(int direction);
  void shift(int direction);
  /// Goes to the first line that matches, or with a direction to the next. False if there is none.
  bool find(std::string_view search, int direction = 0);

  /// Gives null if the document has no items.
  const Item* chosen() const;
  /// Takes effect with the next document.
  void choose(size_t id) { chosen_id_ = id; }

  Lines visible(std::string_view search) const;
  /// Gives "3 of 40" items, or "25%" of the lines, or nothing if all is in sight.
  std::string place() const;

 private:
  size_t room() const;
  size_t body_height() const;
  void go_to_line(size_t line);
  void choose_near(std::ptrdiff_t line, bool downwards);
  void settle();
  Lines detail(size_t height) const;

  Document document_;
  size_t width_ = 0;
  size_t height_ = 0;
  size_t top_ = 0;
  size_t left_ = 0;
  size_t chosen_id_ = 0;
};

}  // namespace ridge::output
