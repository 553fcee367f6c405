#include "import/runs/recording_builder.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/ranges.h"
#include "import/runs/dispatch_times.h"
#include "import/runs/pass_merging.h"
#include "import/runs/run_merging.h"
#include "import/runs/time_checks.h"

namespace ridge::import {
namespace {

/// What identifies a dispatch in every run. Registers and LDS are left out: tools report them
/// differently in traces and in counter files.
using Signature = std::tuple<uint32_t, int64_t, int64_t, int64_t>;

struct Incoming {
  Sample* sample = nullptr;
  /// Where to store the index of the dispatch that it turns out to be.
  uint32_t* dispatch = nullptr;
};

class Joiner {
 public:
  explicit Joiner(Device device) { recording_.device = std::move(device); }

  /// Starts from the dispatches of another recording, which later runs may count only in part.
  Joiner(const Recording& known, JoinBy join_by) : join_by_(join_by), has_timing_run_(true) {
    recording_.shapes = known.shapes;
    for (const Dispatch& dispatch : known.dispatches) add_dispatch(dispatch);
  }

  void add(Run run) {
    check_times(run);
    auto dispatches_of_table = mapped(run.tables, [](const SampleTable& table) {
      return std::vector<uint32_t>(table.samples.size(), kNoRow);
    });
    const bool is_first = recording_.dispatches.empty();
    match(run, dispatches_of_table);
    if (run.timeline && is_first) take_timeline(std::move(*run.timeline), dispatches_of_table[0]);
    if (recording_.listings.kernels.empty()) recording_.listings = std::move(run.listings);
    for (size_t i = 0; i < run.tables.size(); ++i) {
      times_.add(run, run.tables[i], dispatches_of_table[i], recording_);
      add_pass(run.name, std::move(run.tables[i]), std::move(dispatches_of_table[i]));
    }
    for (Note& note : run.notes) add_note(std::move(note), run.name);
  }

  Recording finish() && {
    times_.settle(recording_);
    for (const auto& [code, files] : more_files_with_note_) {
      std::ranges::find(recording_.notes, code, &Note::code)->message +=
          fmt::format(" Likewise {}.", list_some(files));
    }
    return std::move(recording_);
  }

 private:
  void take_timeline(Timeline timeline, const std::vector<uint32_t>& dispatch_of_sample) {
    for (Timeline::Kernel& kernel : timeline.kernels) {
      kernel.dispatch = dispatch_of_sample[kernel.dispatch];
    }
    std::erase_if(timeline.kernels, [](const auto& kernel) { return kernel.dispatch == kNoRow; });
    recording_.timeline = std::move(timeline);
  }

  /// One fault often spoils every file. It is told once.
  void add_note(Note note, const std::string& file) {
    if (!has_note(recording_.notes, note.code)) {
      recording_.notes.push_back(std::move(note));
    } else if (auto& files = more_files_with_note_[note.code]; !contains(files, file)) {
      files.push_back(file);
    }
  }

  /// The run's samples then name the recording's shapes and processes.
  std::vector<Incoming> in_dispatch_order(Run& run,
                                          std::vector<std::vector<uint32_t>>& dispatches_of_table) {
    if (recording_.shapes.size() == 0) {
      recording_.shapes = std::move(run.shapes);
    } else {
      const std::vector<uint32_t> shapes = merge_shapes(recording_.shapes, run.shapes);
      for (Sample& one : all_samples(run)) one.dispatch.shape = shapes[one.dispatch.shape];
    }
    std::vector<Incoming> incoming;
    incoming.reserve(count_samples(run));
    for (size_t table = 0; table < run.tables.size(); ++table) {
      uint32_t* dispatch = dispatches_of_table[table].data();
      for (Sample& sample : run.tables[table].samples) incoming.emplace_back(&sample, dispatch++);
    }
    const auto order = [](const Incoming& one) {
      return std::pair(one.sample->process, one.sample->dispatch.id);
    };
    if (!std::ranges::is_sorted(incoming, {}, order)) std::ranges::stable_sort(incoming, {}, order);
    for (size_t i = 1; i < incoming.size(); ++i) {
      const Sample& previous = *incoming[i - 1].sample;
      Sample& sample = *incoming[i].sample;
      sample.dispatch.process =
          previous.dispatch.process + (sample.process == previous.process ? 0 : 1);
    }
    return incoming;
  }

  size_t signature_of(uint32_t shape_index) {
    while (signature_of_shape_.size() <= shape_index) {
      const Shape& shape = recording_.shapes[signature_of_shape_.size()];
      const Launch launch = join_by_ == JoinBy::kGrid ? shape.launch : Launch();
      const Signature signature{shape.kernel, shape.gpu, launch.grid, launch.workgroup};
      signature_of_shape_.push_back(
          signatures_.try_emplace(signature, signatures_.size()).first->second);
    }
    return signature_of_shape_[shape_index];
  }

  /// Rows with one id and the same times to the nanosecond are one dispatch.
  void drop_repeated_rows(const std::string& file, std::vector<Incoming>& incoming) {
    const auto repeats = std::ranges::unique(incoming, {}, [](const Incoming& one) {
      const Dispatch& dispatch = one.sample->dispatch;
      // A duration of NaN equals no other: without times, two processes may look alike.
      return std::tuple(one.sample->process, dispatch.id, dispatch.shape, dispatch.start,
                        dispatch.duration > 0 ? dispatch.duration : kAbsent);
    });
    if (repeats.empty()) return;
    add_note({NoteCode::repeated_rows,
              fmt::format("{}: left out {} with the id and times of an earlier one.", file,
                          count_of(repeats.size(), "row"))},
             file);
    incoming.erase(repeats.begin(), repeats.end());
  }

  /// Only a later run needs these lists, and a trace has none.
  void list_known_dispatches() {
    signature_of(static_cast<uint32_t>(recording_.shapes.size() - 1));
    known_.resize(signatures_.size());
    for (; listed_ < recording_.dispatches.size(); ++listed_) {
      known_[signature_of(recording_.dispatches[listed_].shape)].push_back(listed_);
    }
  }

  void match_by_signature(const std::vector<Incoming>& incoming) {
    list_known_dispatches();
    std::vector<std::vector<const Incoming*>> by_signature(signatures_.size());
    for (const Incoming& one : incoming) {
      by_signature[signature_of(one.sample->dispatch.shape)].push_back(&one);
    }
    for (size_t i = 0; i < by_signature.size(); ++i) match_dispatches(known_[i], by_signature[i]);
  }

  void match(Run& run, std::vector<std::vector<uint32_t>>& dispatches_of_table) {
    std::vector<Incoming> incoming = in_dispatch_order(run, dispatches_of_table);
    if (incoming.empty()) return;
    drop_repeated_rows(run.name, incoming);
    bool is_rematched = false;
    if (recording_.dispatches.empty()) {
      recording_.dispatches.reserve(incoming.size());
    } else {
      match_by_signature(incoming);
      is_rematched = rematch_if_dispatches_were_lost(incoming);
      note_uneven_ids(run.name, incoming);
    }

    const size_t known = recording_.dispatches.size();
    size_t extra = 0;
    for (const Incoming& one : incoming) {
      if (*one.dispatch != kNoRow) continue;
      ++extra;
      if (run.role != Run::Role::kSupplement) *one.dispatch = add_dispatch(one.sample->dispatch);
    }
    // A dispatch that other runs lost may have come before others of its kind.
    if (is_rematched) sort_known_dispatches();
    const size_t lacking = known - (incoming.size() - extra);
    // After a timing run it is normal to count only some dispatches.
    if (known > 0 && (extra > 0 || (lacking > 0 && !has_timing_run_))) {
      add_note({NoteCode::launches_differ,
                fmt::format("{} lacks {} of the {} that other passes have, and has {} that they "
                            "lack. Each metric uses the dispatches that have its counters.",
                            run.name, lacking, count_of(known, "dispatch"), extra)},
               run.name);
    }
    has_timing_run_ |= run.role == Run::Role::kTiming;
  }

  /// Runs that lost equally many dispatches, but different ones, look like runs that number them
  /// differently. The ids are believed if none names another dispatch than before, and that is no
  /// accident: the run has most dispatches, and its ids fit several kernels or come back into step.
  bool rematch_if_dispatches_were_lost(const std::vector<Incoming>& incoming) {
    if (2 * incoming.size() <= recording_.dispatches.size()) return false;
    const auto is_out_of_step = [&](const Incoming& one) {
      return *one.dispatch != kNoRow &&
             recording_.dispatches[*one.dispatch].id != one.sample->dispatch.id;
    };
    const auto first_shifted = std::ranges::find_if(incoming, is_out_of_step);
    if (first_shifted == incoming.end()) return false;
    const bool comes_back = std::any_of(first_shifted, incoming.end(), [&](const Incoming& one) {
      return *one.dispatch != kNoRow && !is_out_of_step(one);
    });

    const auto key = [](const Dispatch& one) { return std::pair(one.process, one.id); };
    std::map<std::pair<uint32_t, int64_t>, uint32_t> unmatched;
    for (uint32_t i = 0; i < recording_.dispatches.size(); ++i) {
      if (!unmatched.emplace(key(recording_.dispatches[i]), i).second) return false;
    }
    std::vector<uint32_t> matches;
    std::set<size_t> signatures;
    for (const Incoming& one : incoming) {
      const auto same = unmatched.extract(key(one.sample->dispatch));
      matches.push_back(same ? same.mapped() : kNoRow);
      if (!same) continue;
      const size_t signature = signature_of(one.sample->dispatch.shape);
      if (signature_of(recording_.dispatches[same.mapped()].shape) != signature) return false;
      signatures.insert(signature);
    }
    if (!comes_back && signatures.size() < 2) return false;
    for (size_t i = 0; i < incoming.size(); ++i) *incoming[i].dispatch = matches[i];
    return true;
  }

  /// One shift for a whole run is a matter of numbering. Several mean that each run has dispatches
  /// which the other lacks, and nothing tells whether those are the ones that were recorded.
  void note_uneven_ids(const std::string& file, const std::vector<Incoming>& incoming) {
    std::map<int64_t, int64_t> shift_of_process;
    for (const auto& [sample, dispatch] : incoming) {
      if (*dispatch == kNoRow) continue;
      const int64_t shift = sample->dispatch.id - recording_.dispatches[*dispatch].id;
      if (shift_of_process.try_emplace(sample->process, shift).first->second == shift) continue;
      add_note({NoteCode::ids_differ,
                fmt::format("{} numbers its dispatches otherwise than other passes. The nth "
                            "dispatch of each kernel and shape was matched with the nth.",
                            file)},
               file);
      return;
    }
  }

  void sort_known_dispatches() {
    list_known_dispatches();
    for (std::vector<uint32_t>& dispatches : known_) {
      std::ranges::stable_sort(dispatches, {}, [&](uint32_t index) {
        return std::pair(recording_.dispatches[index].process, recording_.dispatches[index].id);
      });
    }
  }

  uint32_t add_dispatch(const Dispatch& dispatch) {
    if (recording_.dispatches.size() == kNoRow) throw InputError("too many dispatches");
    const auto index = static_cast<uint32_t>(recording_.dispatches.size());
    recording_.dispatches.emplace_back(dispatch).duration = kAbsent;
    return index;
  }

  /// Pairs dispatches of one signature. The nth is the nth, as ids may shift between runs; but if a
  /// run has lost some, only the ids can tell which.
  void match_dispatches(const std::vector<uint32_t>& known,
                        const std::vector<const Incoming*>& incoming) {
    const size_t common = std::min(known.size(), incoming.size());
    if (common == 0 || (known.size() != incoming.size() && match_by_id(known, incoming))) return;
    for (size_t i = 0; i < common; ++i) *incoming[i]->dispatch = known[i];
  }

  bool match_by_id(const std::vector<uint32_t>& known,
                   const std::vector<const Incoming*>& incoming) {
    std::multimap<int64_t, uint32_t> unmatched;
    for (const uint32_t index : known) unmatched.emplace(recording_.dispatches[index].id, index);
    for (const Incoming* one : incoming) {
      const auto same = unmatched.lower_bound(one->sample->dispatch.id);
      if (same == unmatched.end() || same->first != one->sample->dispatch.id) continue;
      *one->dispatch = unmatched.extract(same).mapped();
    }
    if (known.size() - unmatched.size() == std::min(known.size(), incoming.size())) return true;
    for (const Incoming* one : incoming) *one->dispatch = kNoRow;
    return false;
  }

  void add_pass(const std::string& name, SampleTable table, std::vector<uint32_t> dispatches) {
    if (table.counters.empty()) return;
    Pass pass{
        .name = name, .dispatches = std::move(dispatches), .counters = std::move(table.counters)};
    for (const Sample& sample : table.samples) {
      pass.durations.push_back(sample.dispatch.duration > 0 ? sample.dispatch.duration : kAbsent);
    }
    merge_pass(std::move(pass), recording_);
  }

  Recording recording_;
  JoinBy join_by_ = JoinBy::kGrid;
  std::map<Signature, size_t> signatures_;
  std::vector<size_t> signature_of_shape_;
  /// The dispatches of each signature, in dispatch order, among the first `listed_`.
  std::vector<std::vector<uint32_t>> known_;
  uint32_t listed_ = 0;
  bool has_timing_run_ = false;
  DispatchTimes times_;
  std::map<NoteCode, std::vector<std::string>> more_files_with_note_;
};

}  // namespace

Recording build_recording(Device device, std::vector<Run> runs) {
  // The runs that say which dispatches exist come first, and among those the fullest.
  const auto precedence = [](const Run& run) {
    return std::tuple(run.role == Run::Role::kSupplement, run.role != Run::Role::kTiming,
                      -static_cast<int64_t>(count_samples(run)));
  };
  std::ranges::stable_sort(runs, {}, precedence);
  Joiner joiner(std::move(device));
  for (Run& run : runs) joiner.add(std::move(run));
  return std::move(joiner).finish();
}

std::vector<Pass> match_run(const Recording& recording, Run run, JoinBy join_by, Notes& notes) {
  Joiner joiner(recording, join_by);
  run.role = Run::Role::kSupplement;
  joiner.add(std::move(run));
  Recording joined = std::move(joiner).finish();
  // Every dispatch is in both runs, so ids that differ mean only that threads took other turns.
  std::erase_if(joined.notes, [](const Note& note) { return note.code == NoteCode::ids_differ; });
  move_to_end(notes, std::move(joined.notes));
  return std::move(joined.passes);
}

}  // namespace ridge::import
