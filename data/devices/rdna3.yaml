# This family holds the Radeon RX 7000 series and the APUs of its generation.
name: rdna3
extends: rdna
pattern: gfx110[0-3]|gfx11[57][0-9]
performance_levels:
  accepted: [profile_standard, profile_peak, profile_min_sclk, profile_min_mclk]
  otherwise: at which most of its counters read zero
  advised: stable_std
