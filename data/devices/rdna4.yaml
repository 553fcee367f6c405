# This family holds the Radeon RX 9000 series. On an RX 9070 XT, a read of 256 MiB makes 1,048,578
# requests of memory, which gives the size of a line.
name: rdna4
extends: rdna3
pattern: gfx120[01]
facts:
  l2_line_bytes: 256
