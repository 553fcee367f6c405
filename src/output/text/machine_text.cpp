#include "output/text/machine_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "output/text/grid.h"

namespace ridge {
namespace {

using Align = Grid::Align;

struct Spec {
  std::string_view column;
  std::string title;
  std::string_view unit = {};
};

std::vector<Spec> specs_in(const Terms& terms) {
  return {
      {"workload_name", "Workload"},
      {"command", "Command"},
      {"timestamp", "Time"},
      {"hostname", "Host"},
      {"cpu_model", "CPU"},
      {"cpu_memory", "CPU memory", "KiB"},
      {"sbios", "System BIOS"},
      {"linux_distro", "Linux distribution"},
      {"linux_kernel_version", "Linux kernel"},
      {"amd_gpu_kernel_version", "amdgpu driver"},
      {"rocm_version", "ROCm"},
      {"cuda_version", "CUDA of the driver"},
      {"product_name", "GPU product"},
      {"gpu_series", "GPU series"},
      {"gpu_model", "GPU model"},
      {"gpu_arch", "Architecture"},
      {"gpu_chip_id", "Chip id"},
      {"pci_address", "PCI address"},
      {"gpu_uuid", "UUID"},
      {"vbios", "Video BIOS"},
      {"compute_partition", "Compute partition"},
      {"memory_partition", "Memory partition"},
      {"num_xcd", "XCDs"},
      {"se_per_gpu", "Shader engines"},
      {"cu_per_gpu", capitalized(terms.compute_unit) + 's'},
      {"simd_per_cu", capitalized(terms.simd) + "s per " + terms.cu},
      {"pipes_per_gpu", "Scheduler pipes"},
      {"wave_size", capitalized(terms.wave) + " size", "threads"},
      {"workgroup_max_size", "Largest " + terms.workgroup, "threads"},
      {"max_waves_per_cu", "Most " + terms.wave + "s per " + terms.cu},
      {"lds_banks_per_cu", capitalized(terms.lds) + " banks per " + terms.cu},
      {"sqc_per_gpu", "Scalar caches"},
      {"gpu_l1", "Each " + terms.l1 + " cache", "KiB"},
      {"gpu_l2", "Each L2 cache", "KiB"},
      {"total_l2_chan", terms.l2_channel + 's'},
      {"gpu_memory", "GPU memory", "KiB"},
      {"num_hbm_channels", "Memory channels"},
      {"max_sclk", "Top shader clock", "MHz"},
      {"max_mclk", "Top memory clock", "MHz"},
      {"performance_level", "Performance level"},
  };
}

std::string_view field(const DeviceReport& device, std::string_view column) {
  for (const auto& [name, value] : device.fields) {
    if (name == column) return value;
  }
  return {};
}

void draw_specs(Page& page, const DeviceReport& device, const Notes& notes) {
  Grid grid({{"Spec"}, {"Value", Align::kElastic}, {"In sysinfo.csv", Align::kLeft, true}});
  for (const Spec& spec : specs_in(device.terms)) {
    const std::string_view value = field(device, spec.column);
    if (value.empty()) continue;
    grid.add(spec.title);
    grid.add(trim(fmt::format("{} {}", value, spec.unit)));
    grid.add(spec.column, Style::kDim);
  }
  grid.draw(page, 0);
  if (!notes.empty()) page.end_line();
  for (const Note& note : notes) page.paragraph("Note: ", note.message, Style::kWarning);
}

void draw_gpus(Page& page, const std::vector<GpuReport>& gpus) {
  Grid grid({{"Device", Align::kRight},
             {"Node", Align::kRight},
             {"Model"},
             {"Arch", Align::kLeft, true},
             {"CUs", Align::kRight},
             {"Partition"},
             {"PCI address"},
             {"UUID"}});
  for (const GpuReport& gpu : gpus) {
    grid.add(gpu.number ? std::to_string(*gpu.number) : "hidden");
    grid.add(gpu.node ? std::to_string(*gpu.node) : "");
    for (const char* column :
         {"gpu_model", "gpu_arch", "cu_per_gpu", "compute_partition", "pci_address", "gpu_uuid"}) {
      grid.add(field(gpu.device, column));
    }
  }
  grid.draw(page, 0);
}

std::pair<std::string_view, Style> mark_of(Check::Outcome outcome) {
  if (outcome == Check::Outcome::kPassed) return {"ok", Style::kGood};
  if (outcome == Check::Outcome::kWarning) return {"warning", Style::kWarning};
  return {"FAILED", Style::kBad};
}

}  // namespace

std::string specs_text(const DeviceReport& device, const Notes& notes, const Terminal& terminal) {
  Page page(terminal);
  draw_specs(page, device, notes);
  return page.text();
}

std::string specs_text(const MachineReport& machine, const Terminal& terminal) {
  Page page(terminal);
  const GpuReport& first = machine.gpus.front();
  draw_specs(page, first.device, first.notes);
  page.end_line();
  draw_gpus(page, machine.gpus);
  return page.text();
}

std::string checks_text(const std::vector<Check>& checks, const Terminal& terminal) {
  constexpr size_t kMarkWidth = 9;
  size_t name_width = 0;
  for (const Check& check : checks) name_width = std::max(name_width, check.name.size());
  Page page(terminal);
  for (const Check& check : checks) {
    const auto [mark, style] = mark_of(check.outcome);
    const std::string lead = fmt::format("{:{}}{:{}}  ", mark, kMarkWidth,
                                         replace_all(check.name, "_", " "), name_width);
    page.paragraph(lead, check.finding,
                   check.outcome == Check::Outcome::kPassed ? Style::kPlain : style);
    if (!check.remedy.empty()) page.paragraph(std::string(lead.size(), ' '), check.remedy);
  }
  if (count_failures(checks) == 0) {
    page.end_line();
    page.line("This machine is ready to profile.", Style::kGood);
  }
  return page.text();
}

}  // namespace ridge
