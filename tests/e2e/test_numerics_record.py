"""The record of `ridge numerics`, and what `analyze` and `compare` make of a stored one."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from low_precision import E4M3, E4M3_FNUZ, Numerics, Quantised, sample
from support import REPOSITORY, notes

BEFORE = REPOSITORY / "examples/workloads/synthetic-before"
SOURCE = sample("normal", (8, 64))
RIGHT = {"source": SOURCE, "packed": E4M3_FNUZ.encode(SOURCE), "format": "fp8", "arch": "gfx942"}
WRONG = {**RIGHT, "packed": E4M3.encode(SOURCE)}


@pytest.fixture
def numerics(ridge, tmp_path):
    return Numerics(ridge, tmp_path)


@pytest.fixture
def after(tmp_path):
    return shutil.copytree(REPOSITORY / "examples/workloads/synthetic-after", tmp_path / "after")


def decision(ridge, *arguments):
    result = ridge.run("compare", *arguments, "--output-format", "json")
    return result.returncode, json.loads(result.stdout)["decision"]


def test_the_record_states_the_whole_setting(numerics):
    a, b = Quantised(SOURCE, E4M3, "mx"), Quantised(sample("normal", (5, 64)), E4M3, "row")
    result = (a.values() @ b.values().T).astype("f2")
    flags = {**a.flags(), **b.flags("_b"), "source": SOURCE, "result": result, "arch": "gfx950"}
    record = numerics.passes(**flags)
    assert (record["schema"], record["cause"]) == (1, None)
    assert (record["arch"], record["accumulator"], record["reduction"]) == ("gfx950", "fp32", 64)
    assert [list(tensor.values()) for tensor in record["tensors"]] == [
        ["A", [8, 64], "fp8-e4m3-ocp", "e8m0", "block 1x32", True],
        ["B", [5, 64], "fp8-e4m3-ocp", "fp32", "row", False],
        ["result", [8, 5], "fp16", None, None, False],
    ]
    assert [check["stage"] for check in record["checks"]] == [
        "conversion",
        "scale",
        "scale",
        "math",
    ]
    math = record["checks"][-1]
    assert 0 < math["relative_error"] < math["relative_tolerance"] < 2**-10

    text = numerics.ridge.ok(*numerics.arguments(**flags))
    for fact in ("PASSED", "gfx950", "accumulator fp32", "e8m0 per block 1x32", "9.5e-06"):
        assert fact in text


def test_a_failed_validation_is_shown_and_rejects_the_speed_up(ridge, numerics, after):
    assert decision(ridge, BEFORE, after) == (0, None)
    record = numerics.record(**WRONG, path=after)
    assert ridge.workload(after)["numerics"] == [record]
    assert "FAILED the conversion check" in ridge.ok("analyze", "-p", after)
    assert decision(ridge, BEFORE, after) == (1, "reject")
    assert decision(ridge, BEFORE, after, "--check", "true") == (1, "reject")
    assert decision(ridge, after, BEFORE) == (0, None)

    numerics.passes(**RIGHT, path=after)
    assert "fp8-e4m3-fnuz" in notes(ridge.workload(after))["numerics_passed"]
    assert decision(ridge, BEFORE, after) == (0, None)
    assert decision(ridge, BEFORE, after, "--check", "true") == (0, "accept")


def test_no_other_test_hides_a_failure(ridge, numerics, after):
    numerics.record(**RIGHT, result=SOURCE + 1, reference=SOURCE, reduction=1, path=after)
    numerics.passes(**RIGHT, path=after)
    numerics.passes(**RIGHT, result=SOURCE, reference=SOURCE, reduction=1, path=after, name="other")
    assert [one["passed"] for one in ridge.workload(after)["numerics"]] == [False, True, True]
    assert decision(ridge, BEFORE, after) == (1, "reject")


@pytest.mark.parametrize("text", ["", '{"schema": 1, "records": [{}]}', "[" * 100_000], ids=len)
def test_a_damaged_record_is_no_pass(ridge, numerics, after, text):
    (after / "MI300X/numerics.json").write_text(text)
    assert "numerics_unreadable" in notes(ridge.workload(after))
    assert decision(ridge, BEFORE, after) == (4, "inconclusive")
    assert "delete it" in numerics.refuses(3, **RIGHT, path=after)


def test_a_report_does_not_replace_the_record(ridge, numerics, after):
    numerics.passes(**RIGHT, path=after)
    output = ("--output-format", "json", "-o", after / "MI300X/numerics.json")
    assert "part of the input" in ridge.fails(2, "analyze", "-p", after, *output)


def test_validations_at_once_are_all_stored(ridge, numerics, after):
    words, names = numerics.arguments(**WRONG, path=after), [f"case {i}" for i in range(16)]
    with ThreadPoolExecutor(len(names)) as pool:
        results = list(pool.map(lambda name: ridge.run(*words, "--name", name), names))
    assert {result.returncode for result in results} == {1}
    assert {record["name"] for record in ridge.workload(after)["numerics"]} == set(names)
