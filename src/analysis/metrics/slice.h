#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "analysis/metrics/binder.h"
#include "model/recording.h"

namespace ridge::analysis {

/// A Slice lays out the dispatches of one recording that are to be measured as rows, so that each
/// entry, and each shape within it, is one stretch. A shape with several WorkSizes counts as
/// several.
class Slice {
 public:
  struct Stretch {
    size_t first = 0;
    size_t size = 0;

    template <class T>
    std::span<T> of(std::span<T> column) const {
      return column.subspan(first, size);
    }
  };

  struct Group {
    size_t entry = 0;
    Stretch rows;
    std::vector<Stretch> shapes;
  };

  /// `launches` has one for each shape. `entry_of_dispatch` holds kNoRow for those to leave out.
  Slice(const Recording& recording, const CounterIndex& counters, std::vector<Launch> launches,
        std::span<const uint32_t> entry_of_dispatch);

  size_t size() const { return dispatches_.size(); }
  const std::vector<Group>& groups() const { return groups_; }

  bool is_in_pass(size_t row, size_t pass) const { return rows_in_pass_[pass][row] != kNoRow; }
  /// Says whether every pass measured every row, as it does where the program was run again.
  bool is_in_every_pass() const { return is_in_every_pass_; }

  /// Gives a launch property, which all rows of a shape share, or kAbsent.
  double launch_value(const Input& input, Stretch shape) const;
  /// Fills `column` with an input's value in each row, or kAbsent.
  void gather(const Input& input, std::span<double> column) const;

  /// Says whether a sum for each shape is much smaller than a column, and so worth keeping.
  bool has_long_shapes() const;
  /// Gives an input's sum over each shape of each group, or nothing if a row lacks it. Many
  /// formulas read the same counters, so the sums are kept. Any thread may ask.
  std::span<const long double> shape_sums(const Input& input) const;

  /// Gives the name of an input's pass, or empty.
  std::string_view source_of(const Input& input) const {
    return input.pass ? std::string_view(counters_.passes()[*input.pass]->name) : "";
  }

  /// Says whether an input's being absent from these rows means that it was spoilt, rather than not
  /// collected for them.
  bool is_damaged(const Input& input, Stretch rows) const;

 private:
  void index_passes();
  void gather_durations(const Input& input, std::span<double> column) const;
  /// These two give the sums of shape_sums(). The first serves only some counters, but is quicker.
  std::vector<long double> sum_in_place(const Input& input) const;
  std::vector<long double> sum_gathered(const Input& input) const;

  const Recording& recording_;
  const CounterIndex& counters_;
  std::vector<Launch> launches_;
  std::vector<uint32_t> dispatches_;
  std::vector<double> durations_;
  std::vector<Group> groups_;
  /// For each pass, this gives each row's row in that pass, or kNoRow.
  std::vector<std::vector<uint32_t>> rows_in_pass_;
  /// For each pass, this gives the shape of each of its own rows, or shape_count_ for those that
  /// are left out. It is empty unless sum_in_place() would pay.
  std::vector<std::vector<uint32_t>> shapes_in_pass_;
  size_t shape_count_ = 0;
  bool is_in_every_pass_ = true;

  struct Sums {
    Input input;
    std::once_flag is_summed;
    std::vector<long double> of_shapes;
  };
  mutable std::mutex sums_mutex_;
  mutable std::deque<Sums> sums_;
};

}  // namespace ridge::analysis
