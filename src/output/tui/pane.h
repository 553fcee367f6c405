#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "output/tui/line.h"

namespace ridge::output {

/// A line that the cursor can rest on.
struct Item {
  /// Indexes Document::body.
  size_t line = 0;
  /// Rises down the document, and stays the same when a search hides other items.
  size_t id = 0;
  /// The key of the metric that it shows, if any.
  std::string metric;
  /// What to show below the body while it is chosen. May be empty.
  std::function<Lines()> detail;
};

/// All that a view has to show.
struct Document {
  /// Stays in place above the body.
  Lines head;
  Lines body;
  /// With none, the body only scrolls.
  std::vector<Item> items;
  /// The rows kept for the chosen item's detail, which also gets any that the body leaves.
  size_t detail_height = 0;
};

/// The part of a document that is in sight. It keeps its place when the document is replaced.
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

  /// Null if the document has no items.
  const Item* chosen() const;
  /// Takes effect with the next document.
  void choose(size_t id) { chosen_id_ = id; }

  Lines visible(std::string_view search) const;
  /// "3 of 40" items, or "25%" of the lines, or empty if all is in sight.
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
