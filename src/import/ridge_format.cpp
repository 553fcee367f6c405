#include "import/ridge_format.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/parallel.h"
#include "base/small_json.h"
#include "import/counter_file.h"
#include "import/dispatch_columns.h"
#include "import/ridge_traces.h"
#include "import/sysinfo.h"
#include "import/wide_table.h"

namespace ridge {
namespace {

constexpr std::string_view kFormatName = "ridge-workload";
constexpr uint64_t kFormatVersion = 1;

struct PassEntry {
  std::string name;
  size_t rows = 0;
  std::set<std::string> damaged_counters;
};

struct Manifest {
  size_t dispatches = 0;
  std::vector<PassEntry> passes;
  std::optional<TimelineSize> timeline;
  std::optional<int64_t> pc_samples;
};

Manifest read_manifest(const fs::path& path, Recording& recording) {
  using Json = nlohmann::json;
  const auto count = [](const Json& object, const char* key) { return json_count(object.at(key)); };
  try {
    const Json json = Json::parse(small_json(read_file(path), path.native()));
    if (const uint64_t version = count(json, "version"); version != kFormatVersion) {
      throw InputError("{} has format version {}, and this Ridge reads version {}; use a newer one",
                       path.native(), version, kFormatVersion);
    }
    if (!json.at("rank").is_null()) recording.rank = static_cast<int64_t>(count(json, "rank"));
    recording.hand_picked_counters = json.at("hand_picked_counters");
    for (const Json& note : json.at("notes")) {
      recording.notes.push_back(
          {NoteCode::named(note.at("code").get<std::string>()), note.at("message")});
    }
    Manifest manifest{.dispatches = count(json, "dispatches")};
    for (const Json& pass : json.at("passes")) {
      manifest.passes.push_back(
          {pass.at("name"), count(pass, "rows"), pass.at("damaged_counters")});
    }
    if (const Json size = json.value("timeline", Json()); !size.is_null()) {
      manifest.timeline = {count(size, "kernels"), count(size, "copies"), count(size, "calls"),
                           count(size, "ranges")};
    }
    if (const Json samples = json.value("pc_samples", Json()); !samples.is_null()) {
      manifest.pc_samples = static_cast<int64_t>(json_count(samples));
    }
    return manifest;
  } catch (const Json::exception& error) {
    throw InputError("{} is damaged: {}", path.native(), error.what());
  }
}

/// Ridge writes these files whole, so any fault means that the copy is bad.
Run read_whole_table(const fs::path& path, size_t rows, const ReadContext& context) {
  CsvReader reader = DispatchColumns::open(path);
  Run run = read_wide_table(reader, context);
  const size_t found = run.tables.front().samples.size();
  if (!run.notes.empty()) {
    throw InputError("{} is damaged. {}", path.native(), run.notes.front().message);
  }
  if (found != rows) {
    throw InputError("{} has {} rows, and its manifest says {}", path.native(), found, rows);
  }
  return run;
}

Pass to_pass(SampleTable table, const PassEntry& entry, const fs::path& path, size_t dispatches) {
  Pass pass{.name = entry.name, .counters = std::move(table.counters)};
  for (const Sample& sample : table.samples) {
    if (static_cast<uint64_t>(sample.dispatch.id) >= dispatches) {
      throw InputError("{} names a dispatch that {} lacks", path.native(), kDispatchesFile);
    }
    pass.dispatches.push_back(static_cast<uint32_t>(sample.dispatch.id));
    pass.durations.push_back(sample.dispatch.duration);
  }
  for (Counter& counter : pass.counters) {
    counter.damaged = entry.damaged_counters.contains(counter.name);
  }
  return pass;
}

}  // namespace

std::string pass_file_name(size_t pass) { return fmt::format("pass_{}.csv.zst", pass); }

std::string manifest_text(const Recording& recording) {
  using Json = nlohmann::ordered_json;
  Json json = {{"format", kFormatName},
               {"version", kFormatVersion},
               {"rank", recording.rank ? Json(*recording.rank) : Json()},
               {"hand_picked_counters", recording.hand_picked_counters},
               {"dispatches", recording.dispatches.size()},
               {"passes", Json::array()},
               {"notes", Json::array()}};
  for (const Pass& pass : recording.passes) {
    Json damaged = Json::array();
    for (const Counter& counter : pass.counters) {
      if (counter.damaged) damaged.push_back(counter.name);
    }
    json["passes"].push_back(
        {{"name", pass.name}, {"rows", pass.dispatches.size()}, {"damaged_counters", damaged}});
  }
  if (const auto& timeline = recording.timeline) {
    json["timeline"] = {{"kernels", timeline->kernels.size()},
                        {"copies", timeline->copies.size()},
                        {"calls", timeline->calls.size()},
                        {"ranges", timeline->ranges.size()}};
  }
  if (recording.pc_samples) json["pc_samples"] = count_pc_samples(*recording.pc_samples);
  for (const Note& note : recording.notes) {
    json["notes"].push_back({{"code", note.code.name()}, {"message", note.message}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

bool is_ridge_workload(const fs::path& folder) {
  return fs::is_regular_file(folder / kManifestFile) &&
         (fs::exists(folder / kDispatchesFile) ||
          (fs::exists(folder / kSysinfoFile) &&
           read_file(folder / kManifestFile).find(kFormatName) != std::string::npos));
}

Recording read_ridge_workload(const fs::path& folder, const ReadOptions& options) {
  Recording recording;
  const Manifest manifest = read_manifest(folder / kManifestFile, recording);
  recording.device = read_device(folder, recording.notes);

  std::vector<fs::path> files;
  files.reserve(manifest.passes.size() + 1);
  for (size_t i = 0; i < manifest.passes.size(); ++i) files.push_back(folder / pass_file_name(i));
  files.push_back(folder / kDispatchesFile);
  std::vector<fs::path> all_files = files;
  for (const std::string_view file : kTimelineFiles) all_files.push_back(folder / file);
  ReadMonitor monitor(total_size(all_files), options.show_progress);
  // Hand-picked counters are all shown, as they are from the raw files.
  const ReadOptions& wanted = recording.hand_picked_counters ? ReadOptions() : options;
  const ReadContext context{wanted.filter_for(recording.device), monitor};

  recording.passes.resize(manifest.passes.size());
  parallel_for(files.size(), [&](size_t i) {
    if (i < manifest.passes.size()) {
      Run run = read_whole_table(files[i], manifest.passes[i].rows, context);
      recording.passes[i] =
          to_pass(std::move(run.tables.front()), manifest.passes[i], files[i], manifest.dispatches);
      return;
    }
    Run run = read_whole_table(files[i], manifest.dispatches, context);
    recording.shapes = std::move(run.shapes);
    recording.dispatches.reserve(manifest.dispatches);
    for (const Sample& sample : run.tables.front().samples) {
      recording.dispatches.emplace_back(sample.dispatch).process =
          static_cast<uint32_t>(sample.process);
    }
  });
  if (recording.dispatches.empty()) throw InputError("{} has no dispatches", folder.native());
  if (manifest.timeline) {
    recording.timeline = read_timeline(folder, *manifest.timeline, recording.dispatches, monitor);
  }
  if (manifest.pc_samples) {
    recording.pc_samples = read_pc_samples(folder, *manifest.pc_samples, monitor);
  }
  return recording;
}

}  // namespace ridge
