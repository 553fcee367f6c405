#include "import/runs/run_merging.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

#include "base/ranges.h"

namespace ridge::import {
namespace {

/// The indices in `to` of the items of `from`, which are added where they are new.
template <class T>
std::vector<uint32_t> merge_items(std::vector<T>& to, const std::vector<T>& from,
                                  std::map<T, uint32_t>& places) {
  if (places.empty()) {
    for (uint32_t i = 0; i < to.size(); ++i) places.emplace(to[i], i);
  }
  return mapped(from, [&](const T& item) {
    const auto [place, added] = places.try_emplace(item, static_cast<uint32_t>(to.size()));
    if (added) to.push_back(item);
    return place->second;
  });
}

void shift(uint32_t& index, size_t by) {
  if (index != kNoRow) index += static_cast<uint32_t>(by);
}

void append_timeline(Timeline& to, Timeline from, size_t samples_before, TimelinePlaces& places) {
  const std::vector<uint32_t> threads = merge_items(to.threads, from.threads, places.threads);
  const std::vector<uint32_t> streams = merge_items(to.streams, from.streams, places.streams);
  const auto names =
      mapped(from.names.all(), [&](const auto& name) { return to.names.intern(name); });

  for (Timeline::Kernel& kernel : from.kernels) {
    kernel.stream = streams[kernel.stream];
    shift(kernel.dispatch, samples_before);
    shift(kernel.call, to.calls.size());
    shift(kernel.range, to.ranges.size());
  }
  for (Timeline::Copy& copy : from.copies) {
    copy.stream = streams[copy.stream];
    shift(copy.call, to.calls.size());
  }
  for (const auto spans : {&Timeline::calls, &Timeline::ranges}) {
    for (Timeline::Span& span : from.*spans) {
      span.name = names[span.name];
      span.thread = threads[span.thread];
    }
    move_to_end(to.*spans, std::move(from.*spans));
  }
  move_to_end(to.kernels, std::move(from.kernels));
  move_to_end(to.copies, std::move(from.copies));
}

/// Gives the run's processes the numbers from `first` on, and returns the next free one.
int64_t renumber_processes(Run& run, int64_t first) {
  std::map<int64_t, int64_t> numbers;
  for (const Sample& sample : all_samples(run)) numbers.try_emplace(sample.process);
  for (auto& [process, number] : numbers) number = first++;
  for (Sample& sample : all_samples(run)) sample.process = numbers[sample.process];
  return first;
}

std::pair<int64_t, int64_t> process_and_id(const Sample* sample) {
  return {sample->process, sample->dispatch.id};
}

/// `traced` is sorted by process and id, and is not empty.
const Sample* find_traced(const std::vector<const Sample*>& traced, const Sample& counted) {
  // A kernel trace in CSV does not name its process, so the number that it was given may differ.
  const int64_t first = traced.front()->process;
  const std::pair wanted(first == traced.back()->process ? first : counted.process,
                         counted.dispatch.id);
  const auto found = std::ranges::lower_bound(traced, wanted, {}, process_and_id);
  return found != traced.end() && process_and_id(*found) == wanted ? *found : nullptr;
}

}  // namespace

size_t count_samples(const Run& run) {
  return std::transform_reduce(run.tables.begin(), run.tables.end(), size_t{0}, std::plus(),
                               [](const SampleTable& table) { return table.samples.size(); });
}

std::vector<uint32_t> merge_shapes(Shapes& to, const Shapes& from) {
  std::vector<uint32_t> indices(from.size());
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = to.intern(from, i);
  return indices;
}

void append_run(Run& to, Run from) {
  TimelinePlaces places;
  append_run(to, std::move(from), places);
}

void append_run(Run& to, Run from, TimelinePlaces& places) {
  const std::vector<uint32_t> shapes = merge_shapes(to.shapes, from.shapes);
  for (Sample& sample : all_samples(from)) sample.dispatch.shape = shapes[sample.dispatch.shape];
  if (to.timeline && from.timeline) {
    std::vector<Sample>& samples = to.tables.front().samples;
    append_timeline(*to.timeline, std::move(*from.timeline), samples.size(), places);
    move_to_end(samples, std::move(from.tables.front().samples));
  } else {
    to.role = Run::Role::kCounting;
    to.timeline.reset();
    move_to_end(to.tables, std::move(from.tables));
  }
  to.listings.add(std::move(from.listings));
  move_to_end(to.notes, std::move(from.notes));
}

Run merge_processes(std::vector<Run> runs) {
  if (runs.empty()) return {};
  Run whole = std::move(runs.front());
  int64_t processes = runs.size() > 1 ? renumber_processes(whole, 0) : 0;
  TimelinePlaces places;
  for (Run& run : std::span(runs).subspan(1)) {
    processes = renumber_processes(run, processes);
    append_run(whole, std::move(run), places);
  }
  return whole;
}

void add_traced_dispatches(Run& counted, const Run& traced) {
  if (count_samples(traced) == 0) return;
  const std::vector<Sample>& dispatches = traced.tables.front().samples;
  auto index = mapped(dispatches, [](const Sample& sample) { return &sample; });
  std::ranges::stable_sort(index, {}, process_and_id);
  // The trace has a replayed dispatch once for each pass. The first stands for it.
  const auto replays = std::ranges::unique(index, {}, [](const Sample* sample) {
    return std::pair(process_and_id(sample), sample->dispatch.shape);
  });
  index.erase(replays.begin(), replays.end());

  std::vector<std::pair<Sample*, const Sample*>> pairs;
  for (Sample& sample : all_samples(counted)) {
    const Sample* partner = find_traced(index, sample);
    if (partner == nullptr || traced.shapes.kernel_name(partner->dispatch.shape) !=
                                  counted.shapes.kernel_name(sample.dispatch.shape)) {
      counted.notes.push_back(
          {NoteCode::trace_differs, fmt::format("{} lacks dispatch {} of {}, so it was not used.",
                                                traced.name, sample.dispatch.id, counted.name)});
      return;
    }
    pairs.emplace_back(&sample, partner);
  }

  Shapes shapes;
  std::vector<bool> is_counted(dispatches.size());
  const auto place = [&](const Sample* sample) {
    return static_cast<size_t>(sample - dispatches.data());
  };
  for (const auto& [sample, partner] : pairs) {
    Shape shape = counted.shapes[sample->dispatch.shape];
    const int64_t whole_grid = traced.shapes[partner->dispatch.shape].launch.grid;
    if (shape.launch.grid == static_cast<uint32_t>(whole_grid) && whole_grid >= 0) {
      shape.launch.grid = whole_grid;
    }
    sample->dispatch.shape =
        shapes.intern(counted.shapes.kernels()[shape.kernel], shape.gpu, shape.launch);
    sample->process = partner->process;
    if (sample->dispatch.start == kUnknown) {
      sample->dispatch.start = partner->dispatch.start;
      sample->dispatch.duration = partner->dispatch.duration;
    }
    is_counted[place(partner)] = true;
  }
  SampleTable uncounted;
  for (const Sample* sample : index) {
    if (is_counted[place(sample)]) continue;
    uint32_t& shape = uncounted.samples.emplace_back(*sample).dispatch.shape;
    shape = shapes.intern(traced.shapes, shape);
  }
  counted.shapes = std::move(shapes);
  if (!uncounted.samples.empty()) counted.tables.push_back(std::move(uncounted));
  counted.notes.insert(counted.notes.end(), traced.notes.begin(), traced.notes.end());
}

}  // namespace ridge::import
