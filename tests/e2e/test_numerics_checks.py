"""Correct kernels pass `ridge numerics`, planted faults fail, and only true causes are named."""

import shutil

import numpy as np
import pytest
from low_precision import (
    BF16,
    DISTRIBUTIONS,
    E2M1,
    E2M3,
    E4M3,
    E4M3_FNUZ,
    E5M2,
    E5M2_FNUZ,
    NARROW_FORMATS,
    Numerics,
    Quantised,
    sample,
    spread,
)
from support import REPOSITORY, notes

# torch._scaled_mm of PyTorch 2.11 on an H100, with use_fast_accum off ("slow") and on ("fast").
H100 = REPOSITORY / "tests/data/h100_scaled_mm.safetensors"
SHAPES = [(64, 64), (33, 100), (150, 1056)]
EITHER = "other_fp8_encoding or scale_off_by_one"


@pytest.fixture
def numerics(ridge, tmp_path):
    return Numerics(ridge, tmp_path)


@pytest.fixture(params=DISTRIBUTIONS)
def distribution(request):
    return request.param


@pytest.fixture(params=SHAPES, ids=str)
def source(request, distribution):
    return sample(distribution, request.param)


@pytest.mark.parametrize("format", NARROW_FORMATS, ids=lambda format: format.name)
def test_correct_quantisers_pass(numerics, format, distribution):
    source = sample(distribution, (40, 200))
    for granularity in ("tensor", "row", "mx", (16, 64)):
        record = numerics.passes(source=source, **Quantised(source, format, granularity).flags())
        expected = {"mx": "block 1x32", (16, 64): "block 16x64"}.get(granularity, granularity)
        assert record["tensors"][0]["granularity"] == expected
        assert [check["stage"] for check in record["checks"]] == ["conversion", "scale"]


def test_other_correct_recipes_pass(numerics):
    source = BF16.decode(BF16.encode(sample("normal", (64, 256)))).astype(np.float32)
    source[3] = 0
    mx = Quantised(source, E2M1, "mx")
    peaks = np.abs(source).reshape(64, -1, 32).max(2)
    rounded_up = 2 ** np.ceil(np.log2(np.maximum(peaks, 1e-4) / 6))
    codes = E2M1.encode(source / mx.per_element(rounded_up))
    numerics.passes(source=source, packed=codes, format="mxfp4", scale=mx.stored(rounded_up))

    flags = {"source": BF16.encode(source).view("V2"), "format": E4M3.name, "scale": 0.013}
    numerics.passes(**flags, packed=E4M3.encode(BF16.decode(BF16.encode(source / 0.013))))
    numerics.passes(**flags, packed=E4M3.encode(source / 0.013, True), rounding="truncate")
    noisy = E4M3.encode(source / 0.013 * (1 + sample("positive", source.shape) / 17), True)
    numerics.passes(**flags, packed=noisy, rounding="stochastic")
    assert numerics.fault(**flags, packed=noisy) == ("conversion", None)

    clipped = {**flags, "scale": 0.005, "packed": E4M3.encode(source / 0.005)}
    assert numerics.fault(**clipped) == ("scale", None)
    numerics.passes(**clipped, static_scales=True)


def test_a_quantiser_that_forgets_to_clamp_fails(numerics):
    source = sample("normal", (64, 256))
    right = Quantised(source, E4M3, "mx")
    quotients = source / right.per_element(right.scales)
    codes = np.where(np.abs(quotients) > 470, 0x7F, E4M3.encode(quotients)).astype(np.uint8)
    assert numerics.fault(source=source, **right.flags() | {"packed": codes}) == (
        "conversion",
        None,
    )


def test_one_scale_copied_to_every_block_fails(numerics):
    source = sample("normal", (64, 256)) * np.geomspace(1, 1e-3, 64, dtype=np.float32)[:, None]
    right = Quantised(source, E2M1, "mx")
    same = np.full_like(right.scales, right.scales.max())
    codes = E2M1.pack(E2M1.encode(source / right.per_element(same)))
    flags = {"packed": codes, "format": E2M1.name, "scale": right.stored(same)}
    assert numerics.fault(source=source, **flags) == ("scale", None)


def test_what_proves_nothing_or_is_ambiguous_is_refused(ridge, tmp_path):
    def refusal(*flags, **tensors):
        for name, tensor in tensors.items():
            np.save(tmp_path / name, tensor)
            flags += (f"--{name}", tmp_path / f"{name}.npy")
        return ridge.fails(3, "numerics", *flags)

    source = sample("normal", (64, 256))
    mx = Quantised(source, E2M1, "mx").flags()
    assert "transposed" in refusal(
        "--format", "mxfp4", source=source, packed=mx["packed"], scale=mx["scale"].T
    )
    loose = ("--rtol", "0", "--atol", "100", "--format", E4M3.name)
    assert "proves nothing" in refusal(*loose, result=0 * source, reference=source)


def test_faults_of_conversion(numerics, source):
    def fault(format, packed):
        return numerics.fault(source=source, packed=packed, format=format.name)

    for meant, used in [(E4M3_FNUZ, E4M3), (E4M3, E4M3_FNUZ), (E5M2, E5M2_FNUZ)]:
        assert fault(meant, used.encode(source)) == ("conversion", "other_fp8_encoding")
    for format in (E4M3, E2M3, E2M1):
        assert fault(format, format.pack(format.encode(source, True))) == (
            "conversion",
            "truncation",
        )
    packed = E2M1.pack(E2M1.encode(source))
    assert fault(E2M1, packed << 4 | packed >> 4) == ("conversion", "swapped_nibbles")

    codes = E4M3.encode(source)
    codes[-1, -2] ^= 1
    record = numerics.record(source=source, packed=codes, format=E4M3.name)
    assert (record["stage"], record["cause"], record["checks"][0]["failed"]) == (
        "conversion",
        None,
        1,
    )
    assert str([len(codes) - 1, codes.shape[1] - 2]) in record["checks"][0]["finding"]


@pytest.mark.parametrize(("format", "granularity"), [(E4M3, "row"), (E2M1, "mx")])
def test_faults_of_scales(numerics, source, format, granularity):
    right = Quantised(source, format, granularity)

    def fault(stored, used):
        codes = format.encode(source / right.per_element(used))
        flags = {"packed": format.pack(codes), "scale": right.stored(stored)}
        return numerics.fault(source=source, format=format.name, **flags)

    scales = right.scales
    assert fault(1 / scales, scales) == fault(scales, 1 / scales) == ("scale", "scale_inverted")
    # Read as FNUZ these codes would be halved too, and only a negative zero would rule that out.
    is_unclear = format is E4M3 and 0x80 not in right.codes
    expected = ("conversion", EITHER) if is_unclear else ("scale", "scale_off_by_one")
    assert fault(2 * scales, scales) == expected
    assert fault(scales / 2, scales) == ("scale", "scale_off_by_one")
    assert fault(4 * scales, scales) == ("scale", None)
    # The codes agree with these scales, which themselves are wrong.
    assert fault(scales / 2, scales / 2) == ("scale", "scale_off_by_one")
    assert fault(1 / scales, 1 / scales) == ("scale", "scale_inverted")
    # That is headroom, which E8M0 allows only where another recipe would round the scale up.
    peaks = np.maximum.reduceat(np.abs(source), np.arange(0, source.shape[1], 32), 1)
    is_wrong = right.is_mx and (peaks / scales)[peaks > 0].min() < 6
    expected = ("scale", "scale_off_by_one") if is_wrong else (None, None)
    assert fault(2 * scales, 2 * scales) == expected


def test_scales_on_the_wrong_axis(numerics, distribution):
    source = sample(distribution, (96, 96))
    columns = Quantised(source.T, E4M3, "row")
    flags = {"source": source, "packed": columns.codes.T, "format": E4M3.name}
    numerics.passes(**flags, scale=columns.scales.T)
    assert numerics.fault(**flags, scale=columns.scales) == ("scale", "scale_wrong_axis")

    source = sample(distribution, (64, 160)) * np.float32(2) ** (np.arange(160) // 32)
    for planted in (Quantised(source.T, E2M1, "mx"), Quantised(source, E2M1, "mx")):
        codes = planted.codes if planted.source is source else planted.codes.T
        scales = planted.stored(planted.scales).T.reshape(64, 5)
        fault = numerics.fault(source=source, packed=codes, format="fp4", scale=scales)
        assert fault == ("scale", "scale_wrong_axis")


def test_scales_made_for_the_other_encoding(numerics, source):
    flags = Quantised(source, E4M3, "row").flags()
    flags |= {"format": E4M3_FNUZ.name, "packed": E4M3_FNUZ.encode(source / flags["scale"])}
    assert numerics.fault(source=source, **flags) == ("scale", "other_fp8_encoding")


def test_causes_that_look_alike_are_both_named(numerics):
    source = 1 + sample("positive", (8, 64))
    flags = {"source": source, "packed": E4M3.encode(source / 0.125), "scale": 0.125}
    assert numerics.fault(**flags, format=E4M3_FNUZ.name) == ("conversion", EITHER)


def test_nothing_written_and_invalid_scales(numerics):
    right = Quantised(sample("normal", (8, 64)), E4M3, "mx")
    flags = {"source": right.source, **right.flags()}
    assert numerics.fault(**flags | {"packed": 0 * right.codes}) == ("conversion", None)
    flags["scale"][2, 1] = 0xFF
    assert "[2, 32], is nan" in numerics.record(**flags)["checks"][0]["finding"]


class Gemm:
    """A times the transpose of B."""

    def __init__(self, distribution, shape, format, granularity):
        m, n, k = shape
        self.a = Quantised(sample(distribution, (m, k), 1), format, granularity)
        self.b = Quantised(sample(distribution, (n, k), 2), format, granularity)
        self.flags = {**self.a.flags(), **self.b.flags("_b"), "layout_b": "nk"}

    def run(self, a=None, b=None, accumulator=np.float32):
        """A kernel that adds one product at a time."""
        a = self.a.values() if a is None else a
        b = self.b.values() if b is None else b
        total = np.zeros((len(a), len(b)), accumulator)
        for left, right in zip(a.T, b.T, strict=True):
            total = (total + np.outer(left, right)).astype(accumulator)
        return total


def as_bf16(values, truncate=False):
    return BF16.encode(values, truncate).view("V2")


@pytest.mark.parametrize(
    ("shape", "format", "granularity"),
    [
        ((1, 40, 32), E2M3, "mx"),
        ((48, 20, 4096), E4M3_FNUZ, "tensor"),
        ((520, 530, 8), E5M2, "row"),
        ((30, 70, 608), E2M1, "mx"),
    ],
)
def test_correct_gemms_pass_and_small_faults_fail(
    numerics, distribution, shape, format, granularity
):
    gemm = Gemm(distribution, shape, format, granularity)
    result, exact = gemm.run(), gemm.a.values() @ gemm.b.values().T
    with_reference = {"reference": exact, "reduction": shape[2]}
    without_last = exact - gemm.a.values()[:, -8:] @ gemm.b.values()[:, -8:].T
    for flags in (gemm.flags, with_reference):
        numerics.passes(**flags, result=result)
        numerics.passes(**flags, result=as_bf16(result))
        assert numerics.fault(**flags, result=result * np.float32(1.004)) == ("math", None)
        assert numerics.fault(**flags, result=as_bf16(without_last)) == ("math", None)


def test_sums_that_cancel_or_never_vary_pass(numerics):
    a = np.full((16, 8192), 1.1, np.float32)
    b = np.full((20, 8192), 0.7, np.float32)
    b[10:, 4096:] *= -1
    result = np.cumsum(a[:, None] * b, -1, np.float32)[..., -1]
    numerics.passes(packed=a, packed_b=b, result=result)


@pytest.mark.parametrize("size", [1e-15, 1e15])
def test_the_tolerance_does_not_depend_on_the_size_of_the_numbers(numerics, size):
    def tolerance(a, b):
        result = np.cumsum(a[:, None] * b, -1, np.float32)[..., -1]
        return numerics.passes(packed=a, packed_b=b, result=result)["checks"][0][
            "relative_tolerance"
        ]

    a, b = sample("normal", (16, 300), 1), sample("normal", (20, 300), 2)
    scaled = tolerance(a * np.float32(size), b * np.float32(size))
    assert scaled == pytest.approx(tolerance(a, b), rel=0.01)


def test_b_may_be_k_by_n(numerics):
    gemm = Gemm("uneven", (24, 40, 64), E2M1, "mx")
    turned = {name: gemm.flags[name].T for name in ("packed_b", "scale_b")}
    del gemm.flags["layout_b"]
    record = numerics.passes(**gemm.flags | turned, result=gemm.run())
    assert record["tensors"][1]["granularity"] == "block 32x1"
    turned["packed_b"] = E2M1.pack(gemm.b.codes.T)
    numerics.passes(**gemm.flags | turned, result=gemm.run())


def test_a_narrow_accumulator_must_be_stated(numerics, distribution):
    gemm = Gemm(distribution, (24, 40, 256), E4M3, "tensor")
    result = gemm.run(accumulator=np.float16)
    assert numerics.fault(**gemm.flags, result=result) == ("math", None)
    assert numerics.passes(**gemm.flags, result=result, accumulator="fp16")["accumulator"] == "fp16"


@pytest.mark.parametrize("shape", [(32, 48, 64), (70, 20, 320)], ids=str)
def test_faults_of_a_gemm(numerics, distribution, shape):
    def cause(result):
        stage, cause = numerics.fault(**gemm.flags, result=result)
        assert stage == "math"
        return cause

    gemm = Gemm(distribution, shape, E2M1, "mx")
    a, b = gemm.a, gemm.b
    swapped = E2M1.decode(b.codes[:, np.arange(shape[2]) ^ 1]) * b.per_element()
    assert cause(gemm.run(b=swapped)) == "swapped_nibbles"
    assert cause(gemm.run(a=a.values(1 / a.scales))) == "scale_inverted"
    assert cause(gemm.run(a=a.values(2 * a.scales))) == "scale_off_by_one"

    gemm = Gemm(distribution, shape, E4M3, "row")
    a, b = gemm.a, gemm.b
    assert cause(as_bf16(gemm.run(), truncate=True)) == "truncation"
    along_k = spread(np.resize(a.scales, (1, shape[2])), a.codes.shape, (shape[0], 1))
    assert cause(gemm.run(a=E4M3.decode(a.codes) * along_k)) == "scale_wrong_axis"
    misread = [E4M3_FNUZ.decode(one.codes) * one.per_element() for one in (a, b)]
    result = gemm.run(*misread)
    assert cause(result) == ("other_fp8_encoding" if np.isnan(result).any() else EITHER)


def test_a_cause_must_explain_every_part(numerics):
    gemm = Gemm("normal", (520, 16, 32), E4M3, "row")
    result = gemm.run()
    result[:512] *= 2
    assert numerics.fault(**gemm.flags, result=result) == ("math", None)


def test_nan_never_passes_for_a_number(numerics):
    gemm = Gemm("normal", (16, 24, 32), E4M3, "row")
    result = gemm.run()
    for special in (np.nan, np.inf):
        result[5, 7] = special
        assert "[5, 7]" in numerics.record(**gemm.flags, result=result)["checks"][-1]["finding"]
    gemm.flags["packed"][0, 0] = 0x7F
    assert numerics.fault(**gemm.flags, result=gemm.run()) == ("conversion", None)
    for blank in (np.full(4, np.nan), np.zeros(4)):
        assert "proves nothing" in numerics.refuses(3, result=blank, reference=blank, reduction=1)


def test_a_given_reference(numerics):
    exact = np.exp(sample("normal", (50, 60)).astype(float))
    flags = {"reference": exact, "reduction": 1}
    numerics.passes(**flags, result=np.exp(sample("normal", (50, 60))))
    assert numerics.fault(**flags, result=as_bf16(exact / 4)) == ("math", EITHER)
    assert numerics.fault(**flags, result=2 * exact, format="fp4") == ("math", "scale_off_by_one")

    finding = numerics.record(**flags, result=1.5 * exact)["checks"][0]["finding"]
    assert "1.5 times the reference" in finding

    scaled = Quantised(exact.astype(np.float32), E4M3, "row")
    flags |= {"result": scaled.codes, "result_format": E4M3.name}
    numerics.passes(**flags, result_scale=scaled.scales)
    assert numerics.fault(**flags, result_scale=1 / scaled.scales) == ("math", "scale_inverted")

    off = {"reference": exact, "result": exact * 1.01 + 0.5}
    numerics.passes(**off, rtol=0.0101, atol=0.5)
    assert numerics.fault(**off, rtol=0.0099, atol=0.5) == ("math", None)


def h100_flags(case, result):
    names = {"packed": "a", "packed_b": "b", "scale": "a_scale", "scale_b": "b_scale"}
    if case != "long":
        names |= {"source": "a_source", "source_b": "b_source"}
    return {flag: f"{H100}:{case}.{name}" for flag, name in (names | {"result": result}).items()}


@pytest.mark.parametrize("output", ["fp32", "bf16"])
@pytest.mark.parametrize("case", ["tensor", "row", "long"])
def test_real_gemms_of_an_h100(numerics, case, output):
    slow, fast = (h100_flags(case, f"out_{output}_{speed}") for speed in ("slow", "fast"))
    assert numerics.passes(**slow, arch="sm_90")["accumulator"] == "fp22-promoted"
    numerics.passes(**fast, accumulator="fp22")
    assert numerics.fault(**slow, arch="gfx950") == ("math", None)

    assert numerics.record(**slow)["notes"][0]["code"] == "accumulator_assumed"

    unstated = numerics.record(**fast, arch="sm_90")
    # Its 2,048 positive products lose several percent, which is not taken on trust.
    assert (unstated["passed"], unstated["undecided"]) == (case != "long", case == "long")


def test_fast_accumulation_that_was_not_stated_decides_no_comparison(ridge, numerics, tmp_path):
    before = REPOSITORY / "examples/softmax/recordings/v1"
    after = shutil.copytree(before, tmp_path / "after")
    flags = h100_flags("long", "out_fp32_fast") | {"arch": "sm_90", "path": after}
    assert "UNDECIDED" in ridge.run(*numerics.arguments(**flags)).stdout
    assert "--accumulator" in notes(ridge.workload(after))["numerics_undecided"]
    assert ridge.run("compare", before, after).returncode == 4
    for accumulator, status in [("fp22-promoted", 1), ("fp22", 0)]:
        assert not numerics.record(**flags, accumulator=accumulator)["undecided"]
        assert ridge.run("compare", before, after).returncode == status
