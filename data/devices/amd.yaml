# Any AMD GPU. It has no topology and no peak rates, because none holds for every chip.
name: amd
# GCN and the gfx125x accelerators: the targets of LLVM's AMDGPU back end that no family lists.
# Also the numbers above those, for chips that do not exist yet.
pattern: gfx60[0-2]|gfx70[0-5]|gfx80[1-5]|gfx810|gfx90[02469c]|gfx12[1-9][0-9]|gfx1[3-9][0-9]{2}
facts:
  max_workgroup_size: 1024
