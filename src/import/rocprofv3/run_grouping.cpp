#include "import/rocprofv3/run_grouping.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/ranges.h"
#include "base/text.h"
#include "import/runs/run_merging.h"
#include "import/trace/trace.h"

namespace ridge::import {
namespace {

/// A dispatch's id, and what identifies it in any run.
using DispatchKey = std::pair<int64_t, std::tuple<std::string_view, int64_t, int64_t, int64_t>>;

std::vector<DispatchKey> dispatches_of(const Run& run) {
  std::vector<DispatchKey> dispatches;
  for (const auto& [process, dispatch, queue] : all_samples(run)) {
    const Shape& shape = run.shapes[dispatch.shape];
    dispatches.push_back({dispatch.id,
                          {run.shapes.kernel_name(dispatch.shape), shape.gpu, shape.launch.grid,
                           shape.launch.workgroup}});
  }
  std::ranges::sort(dispatches);
  return dispatches;
}

bool is_same_sequence(const std::vector<DispatchKey>& a, const std::vector<DispatchKey>& b) {
  return std::ranges::equal(a, b, {}, &DispatchKey::second, &DispatchKey::second);
}

std::set<std::string> counters_of(const std::vector<Run>& runs) {
  std::set<std::string> names;
  for (const Run& run : runs) {
    for (const SampleTable& table : run.tables) {
      for (const Counter& counter : table.counters) names.insert(counter.name);
    }
  }
  return names;
}

bool complements(const std::vector<Run>& group, const std::vector<Run>& runs) {
  const std::set<std::string> known = counters_of(group);
  const std::set<std::string> more = counters_of(runs);
  return !known.empty() && !more.empty() &&
         std::ranges::none_of(more, [&](const auto& c) { return known.contains(c); }) &&
         is_same_sequence(dispatches_of(group.front()), dispatches_of(runs.front()));
}

void add_to_group(RunGroup& to, RunGroup from) {
  move_to_end(to.prefixes, std::move(from.prefixes));
  move_to_end(to.runs, std::move(from.runs));
  to.agents.merge(from.agents);
}

/// All pass folders are one recording, and the files in each are the processes of one run.
RunGroup group_passes(std::vector<PrefixContent>& outputs) {
  RunGroup passes;
  for (auto output = outputs.begin(); output != outputs.end();) {
    const fs::path pass = output->pass;
    std::vector<Run> processes;
    std::vector<Run> repeats;
    for (; output != outputs.end() && output->pass == pass; ++output) {
      if (pass.empty()) continue;
      RawFile file = std::exchange(output->content, {});
      // Counting serialises even the kernels that a filter skips.
      if (file.runs.empty() && file.trace) {
        drop_timeline(file.runs.emplace_back(std::move(*file.trace)));
      }
      for (Run& run : file.runs) {
        (&run == &file.runs.front() ? processes : repeats).push_back(std::move(run));
      }
      passes.agents.merge(file.agents);
    }
    if (!processes.empty()) passes.runs.push_back(merge_processes(std::move(processes)));
    move_to_end(passes.runs, std::move(repeats));
  }
  return passes;
}

std::vector<RunGroup> group_counters(std::vector<PrefixContent>& outputs) {
  std::vector<RunGroup> groups;
  for (auto& [prefix, pass, file] : outputs) {
    if (file.runs.empty()) continue;
    const auto fitting = std::ranges::find_if(groups, [&runs = file.runs](const RunGroup& group) {
      return complements(group.runs, runs);
    });
    add_to_group(fitting == groups.end() ? groups.emplace_back() : *fitting,
                 {{prefix}, std::move(file.runs), file.agents});
  }
  return groups;
}

/// Sorts the outputs that `run_of` gives a run for into executions. Processes of one run at the
/// same time, and their prefixes differ only in numbers, as pids and ranks do.
std::vector<std::set<size_t>> find_executions(const std::vector<PrefixContent>& outputs,
                                              const auto& run_of) {
  struct Process {
    std::string pattern;
    Interval span;
    size_t output;
  };
  std::vector<Process> processes;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (const Run* run = run_of(outputs[i].content)) {
      // A sole process needs no times, which take long to go through.
      processes.push_back(
          {outputs[i].prefix, outputs.size() > 1 ? time_span(*run) : Interval(), i});
      std::erase_if(processes.back().pattern, is_digit);
    }
  }
  std::ranges::sort(processes, {}, [](const Process& one) {
    return std::tie(one.pattern, one.span.first, one.output);
  });

  std::vector<std::set<size_t>> executions;
  Process whole{};
  for (const Process& process : processes) {
    if (process.pattern != whole.pattern || !process.span.meets(whole.span)) {
      executions.emplace_back();
      whole = process;
    }
    executions.back().insert(process.output);
    whole.span.include(process.span);
  }
  return executions;
}

/// Moves the runs that `run_of` gives of each execution's processes into its first output.
void merge_executions(std::vector<PrefixContent>& outputs, const auto& run_of, const auto& clear) {
  for (const std::set<size_t>& members : find_executions(outputs, run_of)) {
    RawFile& first = outputs[*members.begin()].content;
    std::vector<Run> processes;
    for (const size_t member : members) {
      RawFile& file = outputs[member].content;
      processes.push_back(std::move(*run_of(file)));
      if (&file == &first) continue;
      first.agents.insert(file.agents.begin(), file.agents.end());
      clear(file);
    }
    *run_of(first) = merge_processes(std::move(processes));
  }
}

size_t words_in_common(std::string_view a, std::string_view b) {
  const std::vector<std::string_view> words = split(a, '_');
  const std::vector<std::string_view> others = split(b, '_');
  return static_cast<size_t>(std::ranges::mismatch(words, others).in1 - words.begin());
}

/// Zero unless the trace has all the dispatches of the group; else higher the more words their
/// prefixes begin with alike.
size_t affinity(const RunGroup& group, const RunGroup& trace) {
  const std::vector<DispatchKey> counted = dispatches_of(group.runs.front());
  const std::vector<DispatchKey> traced = dispatches_of(trace.runs.front());
  if (!is_same_sequence(counted, traced) && !std::ranges::includes(traced, counted)) return 0;
  size_t most = 0;
  for (const std::string& prefix : group.prefixes) {
    most = std::max(most, words_in_common(prefix, trace.prefixes.front()));
  }
  return 1 + most;
}

/// Joins each trace with the group that is its best match, if it is that group's best match too.
/// Two builds of one program launch alike, so a tie joins nothing. Other traces become groups.
void add_traces(std::vector<RunGroup>& groups, std::vector<RunGroup> traces) {
  const auto scores = mapped(traces, [&](const RunGroup& trace) {
    return mapped(groups, [&](const RunGroup& group) { return affinity(group, trace); });
  });
  for (size_t t = 0; t < traces.size(); ++t) {
    const auto best = std::ranges::max_element(scores[t]);
    const auto g = static_cast<size_t>(best - scores[t].begin());
    const bool is_clear =
        best != scores[t].end() && *best > 0 && std::ranges::count(scores[t], *best) == 1 &&
        std::ranges::count_if(scores, [&](const auto& row) { return row[g] >= *best; }) == 1;
    if (!is_clear) {
      groups.push_back(std::move(traces[t]));
      continue;
    }
    Run& run = traces[t].runs.front();
    if (!run.timeline) run.role = Run::Role::kSupplement;
    traces[t].prefixes.clear();
    add_to_group(groups[g], std::move(traces[t]));
  }
}

}  // namespace

std::vector<RunGroup> group_runs(std::vector<PrefixContent> outputs) {
  RunGroup passes = group_passes(outputs);
  merge_executions(
      outputs, [](auto& file) { return file.trace ? &*file.trace : nullptr; },
      [](RawFile& file) { file.trace.reset(); });
  // On their own, counter files stay apart; but a trace has all processes, so they must too.
  if (std::ranges::any_of(outputs, [](const auto& one) { return one.content.trace.has_value(); })) {
    merge_executions(
        outputs, [](auto& file) { return file.runs.size() == 1 ? file.runs.data() : nullptr; },
        [](RawFile& file) { file.runs.clear(); });
  }
  std::vector<RunGroup> groups = group_counters(outputs);
  if (!passes.runs.empty()) groups.push_back(std::move(passes));

  std::vector<RunGroup> timed;
  std::vector<RunGroup> sampled;
  for (auto& [prefix, pass, file] : outputs) {
    if (!file.trace) continue;
    RunGroup& group =
        (file.trace->timeline ? timed : sampled).emplace_back(RunGroup{{prefix}, {}, file.agents});
    group.runs.push_back(std::move(*file.trace));
  }
  add_traces(groups, std::move(timed));
  add_traces(groups, std::move(sampled));
  return groups;
}

}  // namespace ridge::import
