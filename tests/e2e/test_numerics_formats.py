"""Number formats against ml_dtypes, and the files that tensors come in."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from low_precision import (
    BF16,
    E2M1,
    E2M3,
    E4M3,
    E4M3_FNUZ,
    E5M2,
    NARROW_FORMATS,
    Numerics,
    sample,
    write_safetensors,
)
from support import REPOSITORY

ALL_FORMATS = [*(one.name for one in NARROW_FORMATS), "e8m0", "fp16", "bf16"]
SOURCE = sample("normal", (6, 40))


@pytest.fixture
def numerics(ridge, tmp_path):
    return Numerics(ridge, tmp_path)


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    python = REPOSITORY / "build/conda/ml_dtypes/bin/python"
    if not python.exists():
        pytest.skip("ml_dtypes is absent: make test needs micromamba or conda to install it")
    folder = tmp_path_factory.mktemp("ml_dtypes")
    subprocess.run([python, Path(__file__).with_name("ml_dtypes_cases.py"), folder], check=True)
    return lambda name, kind: folder / f"{name}.{kind}.npy"


@pytest.mark.parametrize("name", ALL_FORMATS)
def test_every_code_decodes_as_in_ml_dtypes(numerics, cases, name):
    values = np.load(cases(name, "values"))
    flags = {"result": cases(name, "codes"), "result_format": name, "rtol": 0}
    assert numerics.passes(**flags, reference=values)["checks"][0]["checked"] == len(values)
    others = np.nextafter(np.where(np.isfinite(values), values, 1), np.inf)
    assert numerics.record(**flags, reference=others)["checks"][0]["failed"] == len(values)


@pytest.mark.parametrize("name", ALL_FORMATS)
def test_every_boundary_rounds_as_in_ml_dtypes_and_in_no_other_way(numerics, cases, name):
    numerics.passes(source=cases(name, "source"), packed=cases(name, "rounded"), format=name)

    values, source, codes = (np.load(cases(name, kind)) for kind in ("values", "source", "bits"))
    for step in (-1, 1):
        others = ((codes.astype(int) + step) % len(values)).astype(codes.dtype)
        # Overflow may also saturate, and a format with no NaN may store anything for one.
        kept = np.isfinite(values[codes]) & ~np.isnan(source) & (values[others] != values[codes])
        if (
            name == "e8m0"
        ):  # Just above its smallest value, ml_dtypes rounds up; nearest passes too.
            kept &= (source <= 2.0**-127) | (source >= 1.5 * 2.0**-127)
        record = numerics.record(source=source[kept], packed=others[kept], format=name)
        assert record["checks"][0]["failed"] == kept.sum() > 0


def test_the_chip_settles_the_encoding_and_the_record_spells_it_out(numerics):
    for arch, asked, format in [
        ("gfx942", "fp8-e4m3", E4M3_FNUZ),
        ("GFX942:xnack-", "FP8", E4M3_FNUZ),
        ("gfx950", "fp8", E4M3),
        ("sm_90", "bf8", E5M2),
        ("gfx90a", "torch.float8_e4m3fn", E4M3),
    ]:
        flags = {"source": SOURCE, "packed": format.encode(SOURCE), "format": asked, "arch": arch}
        assert numerics.passes(**flags)["tensors"][0]["format"] == format.name
        assert format.name in numerics.ridge.ok(*numerics.arguments(**flags))


@pytest.mark.parametrize("arch", [{}, {"arch": "gfx90a"}])
@pytest.mark.parametrize("name", ["fp8", "fp8-e4m3", "e5m2"])
def test_an_unsettled_encoding_is_refused(numerics, name, arch):
    message = numerics.refuses(2, source=SOURCE, packed=E4M3.encode(SOURCE), format=name, **arch)
    assert "-ocp" in message and "-fnuz" in message


def test_an_encoding_that_the_chip_lacks_is_pointed_out(numerics):
    flags = {"source": SOURCE, "packed": E4M3.encode(SOURCE), "format": E4M3.name}
    assert numerics.passes(**flags, arch="gfx942")["notes"][0]["code"] == "foreign_encoding"


def test_packing_is_that_of_amds_headers(numerics):
    numerics.passes(source=np.float32([0.5, -6]), packed=np.uint8([0xF1]), format="fp4")
    # The codes 0x01, 0x08, 0x1f and 0x28, from the lowest bit up.
    packed = np.uint8([0x01, 0xF2, 0xA1])
    numerics.passes(source=np.float32([0.125, 1, 7.5, -1]), packed=packed, format=E2M3.name)


@pytest.mark.parametrize("dtype", ["<f4", ">f4", ">f8", "<f2", ">f2"])
@pytest.mark.parametrize("order", "CF")
def test_npy_in_any_order(numerics, dtype, order):
    source = sample("normal", (3, 70, 5, 67)).astype(dtype, order=order)
    numerics.passes(source=source, packed=E4M3.encode(source).copy("C"), format=E4M3.name)


def test_bits_in_any_container(numerics):
    codes = E2M1.encode(SOURCE)
    for packed in (
        codes,
        codes.view("V1"),
        E2M1.pack(codes).view(np.int8),
        E2M1.pack(codes).view(np.uint32),
        E2M1.pack(codes).ravel(),
        E2M1.pack(codes.T).T,
    ):
        numerics.passes(source=SOURCE, packed=packed, format="fp4")
    numerics.passes(source=SOURCE[:, :39], packed=E2M1.pack(codes[:, :39]), format="fp4")

    halves = BF16.encode(SOURCE)
    flags = {"packed": E4M3.encode(BF16.decode(halves)), "format": E4M3.name}
    numerics.passes(source=halves.view("V2"), **flags)
    assert "FILE.npy:bf16" in numerics.refuses(3, source=halves, **flags)
    numerics.passes(source=f"{numerics.folder}/source.npy:bf16", **flags)


def test_safetensors(numerics, tmp_path):
    path = write_safetensors(
        tmp_path / "a:b.safetensors",
        **{"layer:0.x": ("F32", SOURCE.shape, SOURCE)},
        q=("F8_E4M3", SOURCE.shape, E4M3.encode(SOURCE)),
        nibbles=("F4", SOURCE.shape, E2M1.pack(E2M1.encode(SOURCE))),
    )
    source = f"{path}:layer:0.x"
    numerics.passes(source=source, packed=f"{path}:q")
    numerics.passes(source=source, packed=f"{path}:nibbles")
    assert "nibbles, q" in numerics.refuses(2, source=source, packed=path)
    assert "holds fp8-e4m3-ocp" in numerics.refuses(
        3, source=source, packed=f"{path}:q", format="fp4"
    )
    fault = numerics.fault(source=source, packed=f"{path}:q", format="fp8", arch="gfx942")
    assert fault == ("conversion", "other_fp8_encoding")


def test_raw_files(numerics, tmp_path):
    SOURCE.tofile(tmp_path / "x")
    E2M3.pack(E2M3.encode(SOURCE)).tofile(tmp_path / "q")
    flags = {"packed": f"{tmp_path}/q:6x40", "format": E2M3.name}
    numerics.passes(source=f"{tmp_path}/x:fp32:6,40", **flags)
    assert "FILE:fp32:128x64" in numerics.refuses(3, source=tmp_path / "x", **flags)
    assert "984 bytes, and it has 960" in numerics.refuses(
        3, source=f"{tmp_path}/x:fp32:6x41", **flags
    )


def test_wrong_shapes_are_named(numerics):
    codes = E4M3.encode(SOURCE)
    flags = {"source": SOURCE, "format": E4M3.name}
    for wrong, text in [(codes.T, "40x6"), (codes[:5], "5x40"), (codes[:0], "no elements")]:
        assert text in numerics.refuses(3, **flags, packed=wrong)
    assert "has 7 scales" in numerics.refuses(3, **flags, packed=codes, scale=np.ones(7))
    assert "need 6x2" in numerics.refuses(
        3, **flags, packed=codes, scale=np.ones(6), granularity="mx"
    )
    gemm = {"packed": codes, "format": E4M3.name, "result": SOURCE}
    assert "40xN or Nx40" in numerics.refuses(3, **gemm, packed_b=codes[:, :39])
    assert "product of A and B has 6x6" in numerics.refuses(3, **gemm, packed_b=codes)
    assert "--layout-b" in numerics.refuses(2, **gemm, packed_b=np.zeros((40, 40), np.uint8))


@pytest.mark.parametrize("name", ["x.npy", "x.safetensors"])
def test_cut_and_damaged_files_get_one_line(numerics, tmp_path, name):
    np.save(tmp_path / "x.npy", SOURCE)
    write_safetensors(tmp_path / "x.safetensors", x=("F32", SOURCE.shape, SOURCE))
    path = tmp_path / name
    whole = path.read_bytes()
    arguments = numerics.arguments(source=path, packed=E4M3.encode(SOURCE), format=E4M3.name)
    for size in (7, 9, 50, 140, len(whole) - 1):
        path.write_bytes(whole[:size])
        message = numerics.ridge.fails(3, *arguments)
        assert name in message and "cut short" in message
    random = np.random.default_rng(1)
    for place in range(0, 110, 3):
        path.write_bytes(whole[:place] + random.bytes(1) + whole[place + 1 :])
        result = numerics.ridge.run(*arguments)
        assert result.returncode in (0, 1, 2, 3) and "internal" not in result.stderr


def test_commands_that_would_check_less_than_meant_are_refused(numerics):
    codes = {"packed": E4M3.encode(SOURCE), "format": E4M3.name}
    assert "nothing to check" in numerics.refuses(2, **codes)
    assert "empty" in numerics.refuses(2, **codes, source=SOURCE, scale="")
    assert "--reference" in numerics.refuses(2, **codes, result=SOURCE)
    assert "--reduction" in numerics.refuses(2, result=SOURCE, reference=SOURCE)
    assert "--result" in numerics.refuses(2, **codes, source=SOURCE, output=SOURCE)
