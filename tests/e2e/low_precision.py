"""Low-precision tensors for the tests of `ridge numerics`, made by table look-up."""

import json
import struct
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Format:
    name: str
    exponent_bits: int
    mantissa_bits: int
    bias: int
    largest: float

    @property
    def bits(self):
        return 1 + self.exponent_bits + self.mantissa_bits

    @property
    def magnitudes(self):
        """Of the finite codes without a sign, in order."""
        exponent, mantissa = np.divmod(np.arange(1 << self.bits - 1), 1 << self.mantissa_bits)
        fraction = mantissa / (1 << self.mantissa_bits) + (exponent > 0)
        values = fraction * 2.0 ** (np.maximum(exponent, 1) - self.bias)
        return values[values <= self.largest]

    def encode(self, values, truncate=False):
        """Saturates."""
        table = self.magnitudes
        size = np.minimum(np.abs(np.asarray(values, float)), self.largest)
        code = np.searchsorted(table, size, "right") - 1
        if not truncate:
            middle = (table[code] + table[np.minimum(code + 1, len(table) - 1)]) / 2
            code += ((size > middle) | (size == middle) & (code % 2 == 1)) & (size < self.largest)
        negative = np.signbit(values) & ((code > 0) | (not self.name.endswith("fnuz")))
        return (code | negative << self.bits - 1).astype(np.uint16 if self.bits > 8 else np.uint8)

    def decode(self, codes):
        negative, code = np.divmod(codes.astype(int), 1 << self.bits - 1)
        table = np.concatenate([self.magnitudes, np.full(1 << self.bits - 1, np.nan)])
        values = np.where(negative, -table[code], table[code])
        return np.where(negative & (code == 0) & self.name.endswith("fnuz"), np.nan, values)

    def pack(self, codes):
        """Each row as one stream of bits, the lowest first."""
        if self.bits >= 8:
            return codes
        bits = np.unpackbits(codes[..., None], axis=-1, count=self.bits, bitorder="little")
        return np.packbits(bits.reshape(*codes.shape[:-1], -1), axis=-1, bitorder="little")


E4M3 = Format("fp8-e4m3-ocp", 4, 3, 7, 448)
E4M3_FNUZ = Format("fp8-e4m3-fnuz", 4, 3, 8, 240)
E5M2 = Format("fp8-e5m2-ocp", 5, 2, 15, 57344)
E5M2_FNUZ = Format("fp8-e5m2-fnuz", 5, 2, 16, 57344)
E2M3 = Format("fp6-e2m3", 2, 3, 1, 7.5)
E3M2 = Format("fp6-e3m2", 3, 2, 3, 28)
E2M1 = Format("fp4-e2m1", 2, 1, 1, 6)
BF16 = Format("bf16", 8, 7, 127, 2.0**128 - 2.0**120)
NARROW_FORMATS = [E4M3, E4M3_FNUZ, E5M2, E5M2_FNUZ, E2M3, E3M2, E2M1]
DISTRIBUTIONS = ["normal", "positive", "heavy", "sparse", "uneven"]


def sample(distribution, shape, seed=1):
    random = np.random.default_rng(seed)
    normal = random.normal(size=shape)
    values = {
        "normal": normal,
        "positive": random.uniform(size=shape),
        "heavy": normal * random.lognormal(0, 1.5, shape),
        "sparse": np.maximum(normal - 0.5, 0),
        "uneven": (normal + 0.5) * random.lognormal(0, 2, (*shape[:-1], 1)),
    }
    return values[distribution].astype(np.float32)


def spread(scales, shape, block):
    """The scale of each element of a matrix."""
    return scales.repeat(block[0], 0).repeat(block[1], 1)[: shape[0], : shape[1]]


class Quantised:
    """A matrix with scales per "tensor", "row", "mx" block or block of (rows, columns)."""

    def __init__(self, source, format, granularity):
        self.source, self.format, self.is_mx = source, format, granularity == "mx"
        named = {"tensor": source.shape, "row": (1, source.shape[1]), "mx": (1, 32)}
        self.block = named.get(granularity, granularity)
        peaks = np.abs(source)
        for axis in (0, 1):
            starts = np.arange(0, source.shape[axis], self.block[axis])
            peaks = np.maximum.reduceat(peaks, starts, axis)
        peaks = np.maximum(peaks, np.float32(1e-12))
        if self.is_mx:
            self.scales = 2 ** (np.floor(np.log2(peaks)) - int(np.log2(format.largest)))
        else:
            self.scales = peaks / np.float32(format.largest)
        self.codes = format.encode(source * (1 / self.per_element()))

    def per_element(self, scales=None):
        return spread(self.scales if scales is None else scales, self.source.shape, self.block)

    def stored(self, scales):
        return (np.log2(scales) + 127).astype(np.uint8) if self.is_mx else scales

    def values(self, scales=None):
        return self.format.decode(self.codes) * self.per_element(scales)

    def flags(self, suffix=""):
        return {
            f"packed{suffix}": self.format.pack(self.codes),
            f"format{suffix}": self.format.name,
            f"scale{suffix}": self.stored(self.scales),
        }


def write_safetensors(path, **tensors):
    """Each tensor is (type, shape, array of its bytes)."""
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, (dtype, shape, array) in tensors.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": dtype, "shape": list(shape), "data_offsets": offsets}
        data += array.tobytes()
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)
    return path


class Numerics:
    """Runs the command. Keywords are its flags, and arrays are saved for it."""

    def __init__(self, ridge, folder):
        self.ridge, self.folder = ridge, folder

    def arguments(self, **flags):
        words = ["numerics"]
        for name, value in flags.items():
            if isinstance(value, np.ndarray):
                np.save(self.folder / f"{name}.npy", value)
                value = self.folder / f"{name}.npy"
            words += ["--" + name.replace("_", "-"), *([] if value is True else [value])]
        return words

    def record(self, **flags):
        result = self.ridge.run(*self.arguments(**flags, output_format="json"))
        assert result.returncode in (0, 1, 4), result.stderr
        record = json.loads(result.stdout)
        assert record["passed"] == (result.returncode == 0) == (record["stage"] is None)
        assert record["undecided"] == (result.returncode == 4)
        return record

    def passes(self, **flags):
        record = self.record(**flags)
        assert record["passed"], record
        return record

    def fault(self, **flags):
        """The stage that fails, and the cause."""
        record = self.record(**flags)
        return record["stage"], record["cause"]

    def refuses(self, status, **flags):
        return self.ridge.fails(status, *self.arguments(**flags))
