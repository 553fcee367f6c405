# This family holds the Ryzen AI APUs. Its figures are from a profile of a Radeon 8050S. A chip id
# covers products with different CU counts and clocks, so the models give neither.
name: rdna35
extends: rdna3
architectures: [gfx1151, gfx1150, gfx1152, gfx1153]
facts:
  pipes: 2
  lds_banks: 32
  max_waves_per_cu: 32
  max_waves_per_simd: 16
  l1_kib: 32
  # Until February 2026, aqlprofile read 4 of the 8 L2 channels. This release is recorded whole.
  l2_counted_whole_since_rocm: 714
models:
  - name: Strix Halo
    aliases: [RDNA35_HALO]
    chip_ids: [0x1586]
    facts: {l2_channels: 8, l2_kib: 2048}
