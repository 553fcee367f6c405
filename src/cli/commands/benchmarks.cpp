#include "cli/commands/benchmarks.h"

#include <list>

#include "base/error.h"
#include "base/io/staged_output.h"
#include "cli/destination.h"
#include "collect/roofs/roofs.h"
#include "collect/scratch_folder.h"
#include "collect/workload_folder.h"
#include "import/rocprof_compute/sysinfo.h"
#include "output/plan_output.h"

namespace ridge {
namespace {

void check_folder(const fs::path& folder, const Device& gpu, bool overwrite) {
  check_workload_target(folder, overwrite || !fs::exists(folder / kRoofsFile));
  if (!fs::exists(folder / kSysinfoFile)) return;
  Notes ignored;
  if (read_device(folder, ignored).kind() != gpu.kind()) {
    throw UsageError("{} is a workload of another kind of GPU, which these roofs do not fit",
                     folder.native());
  }
}

/// A workload that is there keeps all else, its description of the GPU included.
void write_roofs(const Device& gpu, const fs::path& folder) {
  const ScratchFolder scratch;
  write_device(gpu, scratch.path());
  std::list<StagedOutput> outputs;
  for (const std::string_view name : {kSysinfoFile, kRoofsFile}) {
    if (name == kSysinfoFile && fs::exists(folder / name)) continue;
    write_file(outputs.emplace_back(folder / name).path(), read_file(scratch.path() / name));
  }
  for (StagedOutput& output : outputs) output.commit();
}

}  // namespace

void run_benchmarks(Device gpu, int64_t number, const TargetChoice& target) {
  fs::path folder;
  std::optional<WorkloadFolder> claim;
  if (!target.name.empty() || !target.folder.empty()) {
    target.check();
    folder = target.folder_for(gpu);
    check_writable(folder / kRoofsFile);
    claim.emplace(folder);
    check_folder(folder, gpu, target.overwrite);
  }
  Notes notes;
  gpu.roofs = {find_roofs(gpu, number, RoofCache::kRenew, notes)};
  warn_of(notes);
  print(roofs_text(gpu, Terminal::of_standard_output()));
  if (folder.empty()) return;
  write_roofs(gpu, folder);
  warn(fmt::format("wrote {}", (folder / kRoofsFile).native()));
}

}  // namespace ridge
