# This family stands for the GPU of a raw counter file that does not say which one recorded it. Only
# AMD's tools write such files. A formula applies only if the file has its counters, and those of
# gfx9 mean the same wherever they exist. The exception is FETCH_SIZE, which has its own formula.
name: unknown
extends: gfx9
architectures: [unknown]
