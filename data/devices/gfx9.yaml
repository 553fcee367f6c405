# This family holds Vega GPUs, such as the MI50, and the counters that Instinct GPUs took over from
# them.
name: gfx9
extends: amd
pattern: gfx90[02469c]
