# This family holds early MI300 silicon, which differs from gfx942 only in the row ids of table
# 17.6.
name: cdna3_early
extends: cdna3
architectures: [gfx940, gfx941]
