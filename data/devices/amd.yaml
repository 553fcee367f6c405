# Any AMD GPU. It has no topology and no peak rates, because none holds for every chip.
name: amd
# GCN and the gfx125x accelerators: the targets of LLVM's AMDGPU back end that no family lists.
pattern: gfx60[0-2]|gfx70[0-5]|gfx80[1-5]|gfx810|gfx90[02469c]|gfx125[01]
facts:
  max_workgroup_size: 1024
