#pragma once

// What the kernels and the host agree on. Every kernel is one loop of `trips` turns, and each turn
// does the same work on every chip, so the host can credit it without knowing the instructions.
namespace ridge::kernels {

inline constexpr unsigned kWorkgroupSize = 256;

/// What one thread loads or stores at once.
inline constexpr unsigned kAccessBytes = 16;
/// What one access of a whole workgroup covers.
inline constexpr unsigned kTileBytes = kWorkgroupSize * kAccessBytes;

// The work of one thread in one turn. A multiply-add is two operations.
inline constexpr unsigned kGlobalAccesses = 4;
inline constexpr unsigned kLdsAccesses = 8;
inline constexpr unsigned kVectorOperations = 512;
inline constexpr unsigned kMatrixOperations = 16384;

}  // namespace ridge::kernels
