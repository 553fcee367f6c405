#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/compression.h"
#include "import/csv/digit_groups.h"
#include "import/csv/faults.h"
#include "import/csv/row_splitter.h"

namespace ridge::import {

/// This class streams a CSV file, plain or compressed, as people save it: with any usual separators
/// and line ends, a byte order mark, lines above the header, empty rows, and names in any case.
class CsvReader {
 public:
  /// The header is the first row that has a column of one of these names.
  CsvReader(const fs::path& path, std::initializer_list<std::string_view> telltale_columns);

  /// Returns the file's name without its folder, for notes.
  const std::string& name() const { return name_; }
  const std::vector<std::string>& header() const { return header_; }
  char separator() const { return separator_; }

  /// Returns the column of the first of these names that the header has.
  std::optional<size_t> find_column(std::span<const std::string_view> names) const;
  std::optional<size_t> find_column(std::initializer_list<std::string_view> names) const {
    return find_column(std::span(names.begin(), names.size()));
  }
  /// Throws an InputError if the header lacks the column.
  size_t required_column(std::string_view name) const;

  /// A block holds some whole rows of the file.
  class Block : public RowSplitter {
   public:
    Block(std::string_view text, char separator, size_t columns)
        : RowSplitter(text, separator), columns_(columns) {}

    /// Moves to the next row that has a cell for every column. Others become faults.
    bool next_whole();
    CsvFaults& faults() { return faults_; }

   private:
    size_t columns_;
    CsvFaults faults_;
  };

  /// Stores what was parsed from one block.
  using Store = std::function<void()>;

  /// Calls `parse` for the blocks on all cores, and its results one at a time in the file's order.
  /// Returns notes on what could not be read.
  Notes read(const std::function<Store(Block&)>& parse);

  /// Does the same for a `parse` of single rows. `store` gets a block's results as a vector.
  Notes read_rows(const auto& parse, const auto& store) {
    return read([&](Block& row) -> Store {
      std::vector<decltype(parse(row))> parsed;
      while (row.next_whole()) parsed.push_back(parse(row));
      return [&, parsed = std::move(parsed)] { store(parsed); };
    });
  }

  /// Called during a Store, this returns how many of the file's own bytes its block stands for.
  uint64_t block_file_bytes() const { return block_file_bytes_; }

  /// Called during a Store, this makes room for `more` items, and for as many as the rest of the
  /// file is likely to add. Growing by doubling would copy each item once more.
  template <class T>
  void make_room(std::vector<T>& items, size_t more) const {
    const size_t needed = items.size() + more;
    if (needed > items.capacity()) items.reserve(likely_total(needed));
  }

  /// Called after read(), this returns the last row if it looks whole but lacks a line break.
  std::optional<Block> open_row() const;

  /// Returns all rows of a small file as text. Throws an InputError unless all are whole.
  std::vector<std::vector<std::string>> read_small();

 private:
  struct Chunk;

  size_t likely_total(size_t so_far) const;
  Chunk next_chunk();
  /// Returns a chunk below the header, without thousands separators or a last row that was cut.
  Chunk next_rows();
  void find_header(std::span<const std::string_view> telltale_columns);

  fs::path path_;
  std::string name_;
  std::unique_ptr<ByteSource> source_;
  /// Read from the source, but not yet given out.
  std::string unread_;
  bool source_ended_ = false;
  bool ends_open_ = false;
  bool ends_within_row_ = false;
  /// Padded on both sides.
  std::string open_row_;
  uint64_t file_bytes_given_out_ = 0;
  uint64_t block_file_bytes_ = 0;
  uint64_t file_bytes_stored_ = 0;
  size_t rows_passed_ = 0;
  char separator_ = ',';
  std::optional<DigitGroups> digit_groups_;
  std::vector<std::string> header_;
  std::vector<std::string> lower_case_header_;
};

}  // namespace ridge::import
