"""Writes what ml_dtypes makes of every code and every rounding boundary into a folder.

It runs in the Python that scripts/install-ml-dtypes installs.
"""

import sys
from pathlib import Path

import ml_dtypes
import numpy as np

TYPES = {
    "fp8-e4m3-ocp": ml_dtypes.float8_e4m3fn,
    "fp8-e4m3-fnuz": ml_dtypes.float8_e4m3fnuz,
    "fp8-e5m2-ocp": ml_dtypes.float8_e5m2,
    "fp8-e5m2-fnuz": ml_dtypes.float8_e5m2fnuz,
    "fp6-e2m3": ml_dtypes.float6_e2m3fn,
    "fp6-e3m2": ml_dtypes.float6_e3m2fn,
    "fp4-e2m1": ml_dtypes.float4_e2m1fn,
    "e8m0": ml_dtypes.float8_e8m0fnu,
    "fp16": np.float16,
    "bf16": ml_dtypes.bfloat16,
}


def boundaries(values):
    """Each value, each tie (also the one to overflow), and the FP32 numbers on either side."""
    sizes = np.unique(np.abs(values[np.isfinite(values)]))
    beyond = 2 * sizes[-1] - sizes[-2] if sizes[0] == 0 else 2 * sizes[-1]
    ties = (sizes + np.append(sizes[1:], beyond)) / 2
    points = np.concatenate([sizes, ties, [beyond, np.inf, np.nan]]).astype(np.float32)
    points = np.concatenate([points, np.nextafter(points, 0), np.nextafter(points, np.inf)])
    return np.concatenate([points, -points])


def write_cases(folder, name, dtype):
    bits = np.dtype(f"u{np.dtype(dtype).itemsize}")
    codes = np.arange(2 ** ml_dtypes.finfo(dtype).bits).astype(bits).view(dtype)
    source = boundaries(codes.astype(float))
    arrays = {"codes": codes, "values": codes.astype(float), "source": source}
    for kind, array in {**arrays, "rounded": source.astype(dtype)}.items():
        np.save(folder / f"{name}.{kind}.npy", array)
    np.save(folder / f"{name}.bits.npy", source.astype(dtype).view(bits))


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        for item in TYPES.items():
            write_cases(Path(sys.argv[1]), *item)
