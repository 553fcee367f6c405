#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <string>
#include <vector>

#include "base/csv_text.h"
#include "base/text.h"
#include "import/csv/cell.h"
#include "import/csv/row_splitter.h"

namespace ridge {
namespace {

const std::string kPadding(import::kCsvPadding, '7');

TEST(Csv, RowsReadBackAsWritten) {
  EXPECT_TRUE(rc::check([] {
    const auto cell =
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab,\"\n\r;")));
    auto rows = *rc::gen::resize(20, rc::gen::container<std::vector<std::vector<std::string>>>(
                                         rc::gen::container<std::vector<std::string>>(cell)));
    CsvText csv;
    for (auto& row : rows) {
      row.emplace_back("not blank");
      for (const std::string& text : row) csv.cell(text);
      csv.end_row();
    }
    const std::string padded = csv.text() + kPadding;
    import::RowSplitter splitter(std::string_view(padded).substr(0, csv.text().size()), ',');
    for (const auto& row : rows) {
      RC_ASSERT(splitter.next());
      RC_ASSERT(splitter.size() == row.size());
      for (size_t i = 0; i < row.size(); ++i) RC_ASSERT(import::cell_text(splitter[i]) == row[i]);
    }
    RC_ASSERT(!splitter.next());
    RC_ASSERT(import::whole_rows_length(csv.text() + "\"open\nquote") == csv.text().size());
  }));
}

TEST(Csv, TheFastCountEqualsTheLibrarysOrDeclines) {
  EXPECT_TRUE(rc::check([] {
    const auto cell = *rc::gen::container<std::string>(
        *rc::gen::inRange<size_t>(0, 18),
        rc::gen::elementOf(std::string("00123456789012345678./:")));
    const std::string padded = kPadding + ',' + cell;
    const int64_t count = import::plain_count(std::string_view(padded).substr(kPadding.size() + 1));
    const bool is_plain = !cell.empty() && cell.size() <= 15 &&
                          cell.find_first_not_of("0123456789") == std::string::npos;
    const bool sound = count >= 0 ? to_double(cell) == static_cast<double>(count) : !is_plain;
    RC_ASSERT(sound);
  }));
}

TEST(Csv, TheFastTimestampEqualsTheLibrarysUpToEighteenDigits) {
  EXPECT_TRUE(rc::check([] {
    const auto cell = *rc::gen::container<std::string>(
        *rc::gen::inRange<size_t>(1, 21), rc::gen::elementOf(std::string("0123456789")));
    const std::string padded = kPadding + ',' + cell;
    const std::string_view text = std::string_view(padded).substr(kPadding.size() + 1);
    RC_ASSERT(import::plain_long_count(text) == (cell.size() <= 18 ? *to_integer(cell) : -1));
  }));
}

}  // namespace
}  // namespace ridge
