# This file names lists of metrics, which -b takes. `ridge profile --set` offers those that have a
# title.

compute_thruput_util:
  title: Utilization of the scalar, vector, memory and branch units
  metrics: [scalar.utilization, vector.utilization, vmem.utilization, branch.utilization]

compute_thruput_flops:
  title: Rates of the matrix cores, by type
  metrics: [matrix.*_flops_rate, matrix.int8_ops_rate]

mem_thruput:
  title: LDS bandwidth and conflicts, and utilization of L1 and L2
  metrics: [lds.bandwidth, lds.conflicts_per_access, l1.utilization, l2.utilization]

launch_stats:
  title: Sizes, registers, LDS and scratch of each dispatch
  metrics: [launch.*, dispatcher.waves]

# `ridge compare` reports these if they move. They are causes of a change in time, not the rates
# that follow from it.
comparison:
  metrics:
    - cu.utilization
    - wave.occupancy_share
    - wave.count
    - wave.instructions
    - wave.dependency_wait_share
    - wave.issue_wait_share
    - vector.utilization
    - vector.active_lanes
    - matrix.utilization
    - work.flops
    - lds.utilization
    - lds.conflict_share
    - lds.instructions
    - vmem.instructions
    - l1.hit_rate
    - l1.l2_requests_per_instruction
    - l2.hit_rate
    - l2.bytes
    - memory.read_bytes
    - memory.write_bytes

# These say what a dispatch did, in terms that mean the same on every chip.
comparison_work:
  metrics:
    - memory.read_bytes
    - memory.write_bytes
    - work.flops
    - work.int_ops
