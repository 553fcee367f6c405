# This family holds the MI100, and what later Instinct GPUs keep of it. In the files of all Instinct
# families, a tag gives the source of each figure:
#   [recorded]  sysinfo.csv and roofline.csv of profiles taken on the chip
#   [reference] rocprof-compute 3.3's chip table and peak formulas
#   [matrix]    gpuopen.com/learn/amd-lab-notes/amd-lab-notes-matrix-cores-readme
#   [compiler]  reproduces clang's -Rpass-analysis=kernel-resource-usage
#   [unconfirmed] widely published or derived, but not checked against an AMD document
name: cdna
extends: gfx9
architectures: [gfx908]
facts:
  # The topology is [recorded].
  xcds: 1
  simds_per_cu: 4
  pipes: 4
  lds_banks: 32
  wave_size: 64
  max_waves_per_cu: 40
  l1_kib: 16
  l2_kib: 8192
  l2_channels_per_xcd: 32
  memory_channels: 32
  max_cus_per_xcd: 120

  accumulators_since_rocm: 7.1.0  # Earlier releases of aqlprofile abort.

  # The limits of occupancy follow the [compiler].
  max_waves_per_simd: 10
  vgprs_per_simd_lane: 256
  max_vgprs: 256  # There are as many AGPRs.
  vgpr_granule: 4
  unified_vgprs: 0
  lds_bytes_per_cu: 65536
  lds_granule: 512
  max_workgroups_per_cu: 16  # It holds for workgroups of more than one wave [unconfirmed].

  # The sizes of lines follow the [reference].
  l1_line_bytes: 64
  l2_line_bytes: 64
  l1_lookup_bytes: 64  # One lookup returns no more, even of a longer line [recorded].

  # One CU, scalar cache or channel moves this many bytes per cycle [reference].
  lds_bytes_per_cycle: 128
  l1_bytes_per_cycle: 64
  scalar_cache_bytes_per_cycle: 64
  l2_bytes_per_cycle: 64
  memory_bytes_per_cycle: 32

  # One CU does this many operations per cycle. A multiply-add is two.
  vector_fp16_per_cycle: 256  # This needs packed instructions [unconfirmed].
  vector_fp32_per_cycle: 128  # [matrix]
  vector_fp64_per_cycle: 64  # [matrix]
  vector_lanes_per_cycle: 64  # One instruction of 64 lanes takes each of four SIMDs four cycles.
  vector_int32_per_cycle: 128  # [reference]
  matrix_fp16_per_cycle: 1024  # [matrix], like the three below
  matrix_bf16_per_cycle: 512
  matrix_fp32_per_cycle: 256
  matrix_int8_per_cycle: 1024
performance_levels:
  accepted: [auto, high, profile_peak]
  otherwise: which may hold its clocks below those of the peak rates
  advised: auto
# One pass can count this many events of each block, says gfx9_block_info.h of AMD's aqlprofile.
counter_slots:
  - {blocks: [SQ, SQC], slots: 8}
  - {blocks: [TA], slots: 2}
  - {blocks: [TD], slots: 2}
  - {blocks: [TCP], slots: 4}
  - {blocks: [TCC], slots: 4}
  - {blocks: [CPC], slots: 2}
  - {blocks: [CPF], slots: 2}
  - {blocks: [SPI], slots: 6}
  - {blocks: [GRBM], slots: 2}
models:
  - name: MI100  # [recorded]
    chip_ids: [0x738C]
    facts:
      compute_units: 120
      shader_engines: 8
      scalar_caches: 64
      clock_mhz: 1502
      memory_clock_mhz: 1200
