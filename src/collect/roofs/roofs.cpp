#include "collect/roofs/roofs.h"

#include "collect/roofs/kernel_program.h"
#include "collect/roofs/protocol.h"

namespace ridge {

MeasuredRoofs find_roofs(const Device& device, int64_t number, RoofCache /*cache*/, Notes& notes) {
  const roofs::KernelJob job(roofs::kMeasureJob, device, number);
  run_to_success(job.command());
  roofs::KernelResults results = job.results();
  for (const std::string& doubt : results.doubts) notes.push_back({"roofs_doubtful", doubt});
  results.roofs.device = number;
  return results.roofs;
}

}  // namespace ridge
