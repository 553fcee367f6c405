# What `ridge compare` reports if it moves: causes of a change in time, not the rates that follow
# from it.
comparison:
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

# What a launch did, in terms that mean the same on every chip.
comparison_work:
  - memory.read_bytes
  - memory.write_bytes
  - work.flops
  - work.int_ops
