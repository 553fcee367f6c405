#include "output/text/memory_chart_parts.h"

namespace ridge {

const ChartParts& memory_chart_parts() {
  // clang-format off
  static const ChartParts parts = {
    .core = {
      {.title = "Dispatch",
       .box = {.others = {{"Workgroups", "dispatcher.workgroups"},
                          {"Waves", "dispatcher.waves"},
                          {"VGPRs", "launch.vgprs"},
                          {"SGPRs", "launch.sgprs"},
                          {"LDS size", "launch.lds_bytes"},
                          {"Scratch", "launch.scratch_bytes"}}}},
      {.title = "Issue",
       .box = {.counts = {{"VALU", "vector.issued_instructions"},
                          {"Matrix", "matrix.instructions"},
                          {"VMEM", "vmem.issued_instructions"},
                          {"LDS", "lds.instructions"},
                          {"SALU", "scalar.instructions"},
                          {"SMEM", "smem.instructions"},
                          {"Branch", "branch.instructions"},
                          {"GDS", "gds.instructions"}}}},
      {.title = "Compute units",
       .box = {.others = {{"Active", "cu.active"},
                          {"Present", "gpu.compute_units"},
                          {"Occupancy", "wave.per_active_cu"},
                          {"Life", "wave.lifetime"}}}}},
    .caches = {
      {.title = "LDS",
       .in  = {.counts = {{"Issued", "lds.instructions"}}},
       .box = {.others = {{"Busy", "lds.utilization"},
                          {"Latency", "lds.latency"}}}},
      {.title = "Vector L1",
       .in  = {.counts = {{"Reads", "l1.reads"},
                          {"Writes", "l1.writes"},
                          {"Atomics", "l1.atomics"}}},
       .box = {.others = {{"Hits", "l1.hit_rate"},
                          {"Latency", "l1.latency"},
                          {"Coalesced", "l1.lane_merging"},
                          {"L2 stall", "l1.l2_request_stall_share"}}},
       .out = {.counts = {{"Reads", "l1.l2_reads"},
                          {"Writes", "l1.l2_writes"},
                          {"Atomics", "l1.l2_atomics"}}}},
      {.title = "Scalar cache",
       .in  = {.counts = {{"Requests", "scache.requests"}}},
       .box = {.others = {{"Hits", "scache.hit_rate"},
                          {"Latency", "scache.latency"}}},
       .out = {.counts = {{"Reads", "scache.l2_reads"},
                          {"Writes", "scache.l2_writes"},
                          {"Atomics", "scache.l2_atomics"}}}},
      {.title = "Instruction cache",
       .in  = {.counts = {{"Fetches", "icache.requests"}}},
       .box = {.others = {{"Hits", "icache.hit_rate"},
                          {"Latency", "icache.latency"}}},
       .out = {.counts = {{"Reads", "icache.l2_requests"}}}}},
    .memory = {
      {.title = "L2",
       .box = {.counts = {{"Reads", "l2.reads"},
                          {"Writes", "l2.writes"},
                          {"Atomics", "l2.atomics"}},
               .others = {{"Hits", "l2.hit_rate"},
                          {"Read latency", "l1.l2_read_latency"},
                          {"Write latency", "l1.l2_write_latency"}}},
       .out = {.counts = {{"Reads", "memory.reads"},
                          {"Writes", "memory.writes"},
                          {"Atomics", "memory.atomics"}}}},
      {.title = "Fabric",
       .box = {.others = {{"Read latency", "memory.read_latency"},
                          {"Write latency", "memory.write_latency"},
                          {"Atomic latency", "memory.atomic_latency"}}}},
      {.title = "HBM",
       .box = {.counts = {{"Reads", "memory.dram_reads"},
                          {"Writes", "memory.dram_writes"}}}}}};
  // clang-format on
  return parts;
}

}  // namespace ridge
