#include "import/rocprofv3.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "base/compression.h"
#include "base/parallel.h"
#include "base/text.h"
#include "import/counter_file.h"
#include "import/raw_file.h"
#include "import/raw_json.h"
#include "import/recording_builder.h"
#include "import/rocpd.h"

namespace ridge {
namespace {

struct Format {
  std::string_view ending;
  RawFile (*read)(const fs::path&, const ReadContext&);
};

/// Where one run was written in several formats, the first of these is read. CSV comes last because
/// it leaves out dynamic LDS, and cuts the size of a grid to 32 bits.
constexpr auto kFormats = std::to_array<Format>({
    {"results.db", read_rocpd},
    {"results.json", read_raw_json},
    {"counter_collection.csv", read_raw_csv},
});

/// A file that the user names may have any name, so then its extension decides.
const Format& format_of(const fs::path& file) {
  const fs::path extension = fs::path(uncompressed_name(file)).extension();
  const auto* format = std::ranges::find(kFormats, extension, [](const Format& candidate) {
    return fs::path(candidate.ending).extension();
  });
  return format == kFormats.end() ? kFormats.back() : *format;
}

/// "decode" for "decode_counter_collection.csv".
std::string prefix_of(const fs::path& file) {
  std::string name = uncompressed_name(file);
  if (const auto ending = format_of(file).ending; name.ends_with(ending)) {
    name.resize(name.size() - ending.size());
  }
  if (name.ends_with('_')) name.pop_back();
  return name;
}

/// The files that one run was written to, the best first.
using Copies = std::vector<fs::path>;

std::vector<Copies> copies_of_each_run(std::vector<fs::path> files) {
  std::ranges::stable_sort(files, {}, [](const fs::path& file) { return &format_of(file); });
  std::map<std::string, Copies, decltype(&natural_less)> by_run(natural_less);
  for (const fs::path& file : files) by_run[file.parent_path() / prefix_of(file)].push_back(file);
  std::vector<Copies> runs;
  for (auto& [run, copies] : by_run) runs.push_back(std::move(copies));
  return runs;
}

/// A file without counters may be left from a trace that had the same prefix.
RawFile read_first_with_counters(const Copies& copies, const ReadContext& context) {
  for (const fs::path& path : copies) {
    if (RawFile file = format_of(path).read(path, context); !file.runs.empty()) return file;
  }
  return {};
}

/// The pass folder that holds a file, directly or below a host's folder; else empty.
fs::path pass_folder_of(const fs::path& file) {
  for (const fs::path& folder : {file.parent_path(), file.parent_path().parent_path()}) {
    if (is_pass_folder(folder)) return folder;
  }
  return {};
}

/// Runs that belong to one recording.
struct Group {
  std::vector<std::string> prefixes;
  RawFile content;
};

std::set<std::string> counters_of(const RawFile& file) {
  std::set<std::string> names;
  for (const Run& run : file.runs) {
    for (const SampleTable& table : run.tables) {
      for (const Counter& counter : table.counters) names.insert(counter.name);
    }
  }
  return names;
}

auto launch_sequence(const Run& run) {
  std::vector<std::pair<int64_t, uint32_t>> shapes_by_id;
  for (const SampleTable& table : run.tables) {
    for (const Sample& s : table.samples) {
      shapes_by_id.emplace_back(s.dispatch.id, s.dispatch.shape);
    }
  }
  std::ranges::sort(shapes_by_id);
  std::vector<std::tuple<std::string_view, int64_t, int64_t, int64_t>> sequence;
  for (const auto& [id, index] : shapes_by_id) {
    const Shape& shape = run.shapes[index];
    sequence.emplace_back(run.shapes.kernel_name(index), shape.gpu, shape.launch.grid,
                          shape.launch.workgroup);
  }
  return sequence;
}

bool complements(const RawFile& group, const RawFile& file) {
  const std::set<std::string> known = counters_of(group);
  return std::ranges::none_of(counters_of(file),
                              [&](const auto& c) { return known.contains(c); }) &&
         launch_sequence(group.runs.front()) == launch_sequence(file.runs.front());
}

void add_runs(RawFile& to, RawFile from) {
  std::ranges::move(from.runs, std::back_inserter(to.runs));
  to.agents.merge(from.agents);
}

/// Makes the processes of one pass one run.
void add_process(Run& to, Run from) {
  for (SampleTable& table : from.tables) {
    for (Sample& sample : table.samples) {
      uint32_t& shape = sample.dispatch.shape;
      shape = to.shapes.intern(from.shapes.kernel_name(shape), from.shapes[shape].gpu,
                               from.shapes[shape].launch);
    }
    to.tables.push_back(std::move(table));
  }
  std::ranges::move(from.notes, std::back_inserter(to.notes));
}

std::vector<Group> group_runs(const std::vector<fs::path>& paths, std::vector<RawFile> files) {
  std::vector<Group> groups;
  Group passes;
  fs::path last_pass;
  for (size_t i = 0; i < files.size(); ++i) {
    if (files[i].runs.empty()) continue;
    if (const fs::path pass = pass_folder_of(paths[i]); !pass.empty()) {
      if (pass == std::exchange(last_pass, pass)) {
        for (Run& run : std::exchange(files[i].runs, {})) {
          add_process(passes.content.runs.back(), std::move(run));
        }
      }
      add_runs(passes.content, std::move(files[i]));
      continue;
    }
    const auto fitting = std::ranges::find_if(
        groups, [&](const Group& group) { return complements(group.content, files[i]); });
    Group& group = fitting == groups.end() ? groups.emplace_back() : *fitting;
    group.prefixes.push_back(prefix_of(paths[i]));
    add_runs(group.content, std::move(files[i]));
  }
  if (!passes.content.runs.empty()) groups.push_back(std::move(passes));
  return groups;
}

/// The GPU that the dispatches ran on. Where rocprofv3 was told to number agents in another way,
/// any of the machine's GPUs could be meant.
Device device_used(const RawFile& content) {
  std::vector<const Device*> candidates;
  const Run& run = content.runs.front();
  for (size_t shape = 0; shape < run.shapes.size(); ++shape) {
    const auto agent = content.agents.find(run.shapes[shape].gpu);
    for (const auto& [number, device] : content.agents) {
      if (agent == content.agents.end() || number == agent->first) candidates.push_back(&device);
    }
  }
  if (candidates.empty()) return {.source = run.name};
  if (std::ranges::adjacent_find(candidates, std::not_equal_to(), &Device::kind) !=
      candidates.end()) {
    throw InputError("{} may hold dispatches of different kinds of GPU; profile one kind at a time",
                     run.name);
  }
  return *candidates.front();
}

}  // namespace

bool is_rocprofv3_file(const fs::path& file) {
  const std::string name = uncompressed_name(file);
  return std::ranges::any_of(kFormats, [&](const Format& f) { return name.ends_with(f.ending); });
}

bool is_pass_folder(const fs::path& folder) {
  const std::string name = folder.filename();
  return (name.starts_with("pmc_") || name.starts_with("pass_")) &&
         to_integer(name.substr(name.find('_') + 1));
}

std::vector<Recording> read_rocprofv3(const std::vector<fs::path>& files,
                                      const ReadOptions& options) {
  const std::vector<Copies> copies = copies_of_each_run(files);
  std::vector<fs::path> paths(copies.size());
  std::ranges::transform(copies, paths.begin(), [](const Copies& run) { return run.front(); });
  ReadMonitor monitor(total_size(paths), options.show_progress);
  // All counters are kept: which runs belong together depends on them.
  const ReadContext context{[](std::string_view) { return true; }, monitor};
  std::vector<RawFile> contents(paths.size());
  parallel_for(paths.size(),
               [&](size_t i) { contents[i] = read_first_with_counters(copies[i], context); });

  std::vector<Group> groups = group_runs(paths, std::move(contents));
  std::vector<Recording> recordings;
  for (Group& group : groups) {
    Device device = device_used(group.content);
    Recording& recording =
        recordings.emplace_back(build_recording(std::move(device), std::move(group.content.runs)));
    recording.hand_picked_counters = true;
    if (groups.size() > 1) recording.label = join(group.prefixes, "+");
  }
  return recordings;
}

}  // namespace ridge
