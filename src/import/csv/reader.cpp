#include "import/csv/reader.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "import/csv/cell.h"
#include "import/csv/last_row.h"
#include "import/runs/run_builder.h"

namespace ridge::import {
namespace {

/// Small enough to be parsed while the read has left it in the core's cache.
constexpr size_t kChunkBytes = size_t{256} << 10;
constexpr size_t kMaxRowBytes = size_t{16} << 20;
constexpr size_t kMaxLinesAboveHeader = 30;
constexpr size_t kMaxSmallFileColumns = 1024;
constexpr size_t kMaxSmallFileCells = size_t{1} << 20;
constexpr std::string_view kSeparators = ",;\t|";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

/// Text with the padding that RowSplitter and plain_count need.
// NOLINTNEXTLINE(misc-use-internal-linkage): CsvReader::Chunk, which the header names, holds one.
class PaddedText {
 public:
  PaddedText() = default;
  explicit PaddedText(size_t capacity)
      : storage_(std::make_unique_for_overwrite<char[]>(capacity + 1 + 2 * kCsvPadding)) {
    std::memset(storage_.get(), 0, kCsvPadding);
  }

  char* data() { return storage_.get() + kCsvPadding; }
  std::string_view view() const { return {storage_.get() + kCsvPadding, size_}; }

  /// Ends the text after `size` bytes, and with a line break.
  void finish(size_t size) {
    size_ = size;
    if (size > 0 && data()[size - 1] != '\n' && data()[size - 1] != '\r') data()[size_++] = '\n';
    std::memset(data() + size_, 0, kCsvPadding);
  }

 private:
  std::unique_ptr<char[]> storage_;
  size_t size_ = 0;
};

struct CsvReader::Chunk {
  PaddedText text;
  uint64_t file_bytes = 0;
};

CsvReader::CsvReader(const fs::path& path, std::initializer_list<std::string_view> telltale_columns)
    : path_(path), name_(path.filename()), source_(ByteSource::open(path)) {
  find_header({telltale_columns.begin(), telltale_columns.size()});
}

CsvReader::Chunk CsvReader::next_chunk() {
  while (true) {
    // After a row longer than a chunk, doubling keeps the copying linear.
    const size_t wanted = source_ended_ ? 0 : std::max(kChunkBytes, unread_.size());
    PaddedText text(unread_.size() + wanted);
    std::ranges::copy(unread_, text.data());
    const size_t got = source_->read({text.data() + unread_.size(), wanted});
    source_ended_ |= got < wanted;

    const std::string_view all(text.data(), unread_.size() + got);
    const bool ends_whole = source_ended_ && !source_->cut_short();
    const size_t length = ends_whole ? all.size() : whole_rows_length(all);
    unread_ = source_ended_ ? "" : all.substr(length);
    if (length > 0 || source_ended_) {
      ends_open_ |= ends_whole && length > 0 && !all.ends_with('\n') && !all.ends_with('\r');
      text.finish(length);
      const uint64_t before = std::exchange(file_bytes_given_out_, source_->position());
      return {std::move(text), file_bytes_given_out_ - before};
    }
    if (unread_.size() > kMaxRowBytes) {
      throw InputError("{} has a row of more than {} MiB, or a quote that is never closed",
                       path_.native(), kMaxRowBytes >> 20);
    }
  }
}

CsvReader::Chunk CsvReader::next_rows() {
  Chunk chunk = next_chunk();
  if (digit_groups_) {
    const std::string plain = digit_groups_->remove_from(chunk.text.view());
    chunk.text = PaddedText(plain.size());
    std::ranges::copy(plain, chunk.text.data());
    chunk.text.finish(plain.size());
  }
  if (!ends_open_) return chunk;
  const auto [row, is_cut] = examine_open_row(chunk.text.view(), separator_, lower_case_header_);
  ends_within_row_ = is_cut;
  if (is_cut) {
    chunk.text.finish(chunk.text.view().size() - row.size());
  } else if (!row.empty()) {
    open_row_ = fmt::format("{0}{1}{0}", std::string(kCsvPadding, '\0'), row);
  }
  return chunk;
}

size_t CsvReader::likely_total(size_t so_far) const {
  constexpr double kMargin = 1.1;
  constexpr double kLeastGrowth = 1.5;
  // The first rows say little of the rest, and a file that cannot fit is yet to be refused.
  constexpr double kMostGrowth = 32;
  std::error_code unknown;
  const auto size = static_cast<double>(fs::file_size(path_, unknown));
  const double growth = unknown ? 2 : kMargin * size / static_cast<double>(file_bytes_stored_ + 1);
  return static_cast<size_t>(static_cast<double>(so_far) *
                             std::clamp(growth, kLeastGrowth, kMostGrowth));
}

std::optional<CsvReader::Block> CsvReader::open_row() const {
  if (open_row_.empty()) return std::nullopt;
  Block row(std::string_view(open_row_).substr(kCsvPadding, open_row_.size() - 2 * kCsvPadding),
            separator_, header_.size());
  return row.next_whole() ? std::optional(std::move(row)) : std::nullopt;
}

void CsvReader::find_header(std::span<const std::string_view> telltale_columns) {
  const Chunk chunk = next_chunk();
  std::string_view rest = chunk.text.view();
  if (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());
  if (trim(rest).empty()) throw InputError("{} is empty", path_.native());

  while (!rest.empty() && rows_passed_++ < kMaxLinesAboveHeader) {
    const size_t end = rest.find_first_of("\r\n");
    const std::string_view line =
        rest.substr(0, end + (rest.substr(end).starts_with("\r\n") ? 2 : 1));
    rest.remove_prefix(line.size());
    separator_ = *std::ranges::max_element(kSeparators, {},
                                           [&](char c) { return std::ranges::count(line, c); });
    RowSplitter row(line, separator_);
    if (!row.next()) continue;
    if (row.size() > kMaxCounters) {
      throw InputError("{} has more than {} columns", path_.native(), kMaxCounters);
    }
    header_.clear();
    lower_case_header_.clear();
    for (size_t i = 0; i < row.size(); ++i) {
      header_.emplace_back(trim(cell_text(row[i])));
      lower_case_header_.push_back(to_lower(header_.back()));
    }
    if (find_column(telltale_columns)) {
      digit_groups_ = DigitGroups::find(rest, separator_, lower_case_header_);
      unread_.insert(0, rest);
      file_bytes_given_out_ = 0;
      return;
    }
  }
  throw InputError("{} is not the UTF-8 table that was expected: no header has a column {}",
                   path_.native(), telltale_columns.front());
}

std::optional<size_t> CsvReader::find_column(std::span<const std::string_view> names) const {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(lower_case_header_, to_lower(name));
    if (found != lower_case_header_.end()) return found - lower_case_header_.begin();
  }
  return std::nullopt;
}

size_t CsvReader::required_column(std::string_view name) const {
  if (const auto column = find_column({name})) return *column;
  throw InputError("{} has no column {}", name_, name);
}

bool CsvReader::Block::next_whole() {
  while (next()) {
    // Some writers end rows with a separator that the header lacks.
    size_t cells = size();
    while (cells > columns_ && unquoted((*this)[cells - 1]).empty()) --cells;
    if (cells == columns_) return true;
    faults_.add_row(rows_passed(),
                    fmt::format("has {} where the header has {}{}", count_of(cells, "cell"),
                                columns_, cells < columns_ ? ", as if it was cut short" : ""));
  }
  return false;
}

Notes CsvReader::read(const std::function<Store(Block&)>& parse) {
  struct Parsed {
    Store store;
    CsvFaults faults;
    size_t rows = 0;
    uint64_t file_bytes = 0;
  };
  CsvFaults faults;
  const auto take = [&] {
    return source_ended_ && unread_.empty() ? std::nullopt : std::optional(next_rows());
  };
  const auto parse_chunk = [&](const Chunk& chunk) {
    Block block(chunk.text.view(), separator_, header_.size());
    Store store = parse(block);
    return Parsed{std::move(store), block.faults(), block.rows_passed(), chunk.file_bytes};
  };
  const auto store = [&](const Parsed& parsed) {
    block_file_bytes_ = parsed.file_bytes;
    file_bytes_stored_ += parsed.file_bytes;
    parsed.store();
    faults.append(parsed.faults, rows_passed_);
    rows_passed_ += parsed.rows;
  };
  if (source_ended_) {  // Starting threads would take longer than the work.
    store(parse_chunk(next_rows()));
  } else {
    run_pipeline(take, parse_chunk, store);
  }

  Notes notes = faults.notes(name_);
  if (source_->cut_short() || ends_within_row_) {
    notes.push_back(
        {NoteCode::file_cut_short, fmt::format("{} is cut short. Its first {} were read.", name_,
                                               count_of(rows_passed_, "row"))});
  }
  return notes;
}

std::vector<std::vector<std::string>> CsvReader::read_small() {
  if (header_.size() > kMaxSmallFileColumns) {
    throw InputError("{} has more than {} columns", path_.native(), kMaxSmallFileColumns);
  }
  std::vector<std::vector<std::string>> rows;
  const Notes notes = read([&](Block& block) -> Store {
    std::vector<std::vector<std::string>> parsed;
    while (block.next_whole()) {
      auto& row = parsed.emplace_back();
      for (size_t i = 0; i < header_.size(); ++i) row.emplace_back(trim(cell_text(block[i])));
    }
    return [&, parsed = std::move(parsed)] {
      rows.insert(rows.end(), parsed.begin(), parsed.end());
      if (rows.size() * header_.size() > kMaxSmallFileCells) {
        throw InputError("{} has more than {} cells", path_.native(), kMaxSmallFileCells);
      }
    };
  });
  if (!notes.empty()) {
    throw InputError("{}/{}", path_.parent_path().native(), notes.front().message);
  }
  if (rows.empty()) throw InputError("{} has a header but no rows", path_.native());
  return rows;
}

}  // namespace ridge::import
