#include "import/tables/last_count.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "import/tables/counter_file.h"
#include "import/tables/dispatch_columns.h"

namespace ridge::import {
namespace {

/// A lost digit leaves at most a tenth. On a scale of ratios, this is halfway there.
constexpr double kPlausibleShare = 0.32;

bool may_have_lost_digits(std::string_view cell) {
  if (cell.empty() || cell == "0") return false;
  const size_t mark = cell.find_first_not_of("0123456789");
  if (mark == std::string_view::npos) return true;
  // After one digit, a fraction may have been followed by an exponent.
  return mark == 1 && (cell[1] == '.' || cell[1] == ',') && cell[0] != '0' &&
         cell.find_first_not_of('0', 2) != std::string_view::npos &&
         cell.find_first_of("eE") == std::string_view::npos;
}

/// One value of a counter.
struct Place {
  const Run* run;
  const Sample* sample;
  Counter* counter;
  size_t row;

  double value() const { return counter->values[row]; }
  auto work() const {
    const uint32_t shape = sample->dispatch.shape;
    return std::tie(run->shapes.kernel_name(shape), run->shapes[shape].launch);
  }
};

std::vector<Place> places_of(std::string_view name, std::vector<Run>& runs) {
  std::vector<Place> places;
  for (Run& run : runs) {
    for (SampleTable& table : run.tables) {
      const auto counter = std::ranges::find(table.counters, name, &Counter::name);
      if (counter == table.counters.end()) continue;
      for (size_t row = 0; row < table.samples.size(); ++row) {
        if (std::isnan(counter->values[row])) continue;
        places.push_back({&run, &table.samples[row], &*counter, row});
      }
    }
  }
  return places;
}

/// What the like dispatch that is nearest in time counted; without one, the most that any dispatch
/// did.
std::optional<double> expected_count(const Place& last, const std::vector<Place>& places) {
  const auto distance = [&](const Place& place) {
    return std::abs(place.sample->dispatch.duration - last.sample->dispatch.duration);
  };
  const Place* nearest = nullptr;
  std::optional<double> most;
  for (const Place& place : places) {
    if (&place == &last) continue;
    most = std::max(most.value_or(0), place.value());
    if (place.work() != last.work()) continue;
    if (nearest == nullptr || !(distance(place) > distance(*nearest))) nearest = &place;
  }
  return nearest == nullptr ? most : nearest->value();
}

}  // namespace

std::optional<LastCount> LastCount::of(const CsvReader& reader) {
  std::optional<CsvReader::Block> row = reader.open_row();
  const size_t last = reader.header().size() - 1;
  if (!row || row->size() > last + 1 || !may_have_lost_digits((*row)[last])) return std::nullopt;
  const std::string name =
      is_long_table(reader) ? counter_of_cell(reader, *row, last) : reader.header()[last];
  auto record = DispatchColumns(reader).read(*row);
  if (!record || DispatchColumns::is_bookkeeping(name)) return std::nullopt;
  return LastCount{std::move(*record), name};
}

std::optional<Note> LastCount::leave_out_if_doubtful(std::vector<Run>& runs) const {
  const std::vector<Place> places = places_of(counter, runs);
  const auto last = std::find_if(places.rbegin(), places.rend(), [&](const Place& place) {
    const auto& [process, other, queue] = *place.sample;
    return process == dispatch.process && other.id == dispatch.id && other.start == dispatch.start;
  });
  if (last == places.rend()) return std::nullopt;
  const double value = last->value();
  const std::optional<double> expected = expected_count(*last, places);
  if (expected && value >= kPlausibleShare * *expected) return std::nullopt;
  last->counter->values.set_absent(last->row);
  last->counter->damaged = true;
  return Note{
      NoteCode::last_line_open,
      fmt::format("{} ends in a count with no line break, as if it was cut short, and {}. "
                  "Its {} of {} is left out. If the file is whole, end it with a line break.",
                  last->run->name,
                  expected ? fmt::format("another dispatch counted {}", *expected)
                           : "no other dispatch shows what to expect",
                  elide(counter, 60), value)};
}

}  // namespace ridge::import
