#include "collect/nvidia/process_log.h"

#include <algorithm>
#include <fstream>
#include <tuple>

#include "base/error.h"
#include "base/text.h"

namespace ridge::nvidia {
namespace {

void add_record(const nlohmann::json& record, ProcessLog& log) {
  const std::string& kind = record.begin().key();
  const nlohmann::json& fields = record.front();
  if (kind == protocol::Launch::kKind) {
    log.launches.push_back(fields.get<protocol::Launch>());
  } else if (kind == protocol::Kernel::kKind) {
    const auto kernel = fields.get<protocol::Kernel>();
    log.kernels[kernel.id] = demangled(kernel.symbol);
  } else if (kind == protocol::Sample::kKind) {
    const auto sample = fields.get<protocol::Sample>();
    log.samples[sample.call] = sample;
  } else if (kind == protocol::Gpu::kKind) {
    const auto gpu = fields.get<protocol::Gpu>();
    log.gpus[gpu.ordinal] = gpu;
  } else if (kind == protocol::Problem::kKind) {
    log.problems.push_back(fields.get<protocol::Problem>());
  } else if (kind == protocol::End::kKind) {
    log.complete = true;
  }
}

ProcessLog read_process_log(const fs::path& path) {
  std::ifstream stream(path);
  if (!stream) throw InputError("cannot read the records of a process in {}", path.string());
  ProcessLog log;
  // A last line with no newline was cut off when the process ended.
  for (std::string line; std::getline(stream, line) && !stream.eof();) {
    try {
      add_record(nlohmann::json::parse(line), log);
    } catch (const nlohmann::json::exception& error) {
      throw InputError("the records of a profiled process are damaged: {}", error.what());
    }
  }
  // CUPTI keeps a buffer for each thread, and delivers them in any order.
  std::ranges::stable_sort(log.launches, {}, [](const protocol::Launch& launch) {
    return std::tuple(launch.call, launch.start_ns);
  });
  return log;
}

}  // namespace

const std::string& ProcessLog::kernel_of(const protocol::Launch& launch) const {
  const auto found = kernels.find(launch.kernel);
  if (found == kernels.end()) throw InputError("a profiled process recorded a nameless launch");
  return found->second;
}

const protocol::Sample* ProcessLog::sample_of(const protocol::Launch& launch) const {
  const auto found = samples.find(launch.call);
  return found != samples.end() ? &found->second : nullptr;
}

std::vector<ProcessLog> read_process_logs(const fs::path& folder) {
  std::vector<ProcessLog> logs;
  for (const fs::path& path : list_folder(folder)) {
    if (path.extension() == protocol::kRecordExtension) logs.push_back(read_process_log(path));
  }
  return logs;
}

}  // namespace ridge::nvidia
