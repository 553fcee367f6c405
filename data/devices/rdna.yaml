# Radeon GPUs. They have no peak rates here: memory and caches vary from product to product.
name: rdna
extends: amd
pattern: gfx101[0-3]|gfx103[0-6]|gfx110[0-3]|gfx11[57][0-9]
facts:
  xcds: 1
  simds_per_cu: 2
  wave_size: 32  # The default of HIP. A kernel may be compiled for 64.
