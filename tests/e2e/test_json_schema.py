"""`ridge reference schema`. support.py checks the JSON of all other tests against it."""

import json

import fastjsonschema
import pytest
from support import REPOSITORY
from synthetic import write_table

EXAMPLE = REPOSITORY / "examples/workloads/synthetic-before"


@pytest.fixture(scope="module")
def validate(ridge):
    """The whole schema, as a user would apply it."""
    return fastjsonschema.compile(json.loads(ridge.ok("reference", "schema")))


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda kernel: kernel.pop("dispatches"), id="missing field"),
        pytest.param(lambda kernel: kernel.update(colour="red"), id="unknown field"),
        pytest.param(lambda kernel: kernel.update(dispatches=1.5), id="fraction"),
        pytest.param(lambda kernel: kernel.update(name=None), id="null name"),
        pytest.param(lambda kernel: kernel["duration_ns"].update(total=None), id="null time"),
        pytest.param(lambda kernel: kernel["verdict"].update(limit="luck"), id="unknown limit"),
        pytest.param(lambda kernel: kernel["metrics"][-1].update(value="1"), id="text value"),
        pytest.param(lambda kernel: kernel["metrics"][-1].update(range=[1]), id="half a range"),
    ],
)
def test_a_spoilt_report_is_refused(ridge, validate, spoil):
    report = ridge.json("-p", EXAMPLE, "-b", 2)
    validate(report)
    spoil(report["workloads"][0]["kernels"][0])
    for check in (validate, ridge.schema.check):
        with pytest.raises(fastjsonschema.JsonSchemaValueException):
            check(report)


def test_another_version_is_refused(ridge, validate):
    plan = json.loads(ridge.ok("profile", "--dry-run", "--arch=gfx942", "--output-format", "json"))
    validate(plan)
    with pytest.raises(fastjsonschema.JsonSchemaValueException):
        validate(plan | {"schema": 2})


def test_limits_and_confidences_are_those_of_the_manual(ridge):
    verdict = ridge.schema.definitions["Verdict"]["properties"]
    limits = "memory cache lds matrix vector latency underfilled too_short undecided"
    assert verdict["limit"]["enum"] == limits.split()
    assert verdict["confidence"]["enum"] == ["low", "medium", "high"]


def test_any_text_survives_in_ascii(ridge, tmp_path):
    text = 'a"\\\t\x01\x1b\x7f\u00e9\u2026\U0001f600z'
    sample = {"Dispatch_Id": 1, "Correlation_Id": 1, "Instruction_Comment": ""}
    table = tmp_path / "1_pc_sampling_host_trap.csv"
    write_table(table, [sample | {"Instruction": f"{text}BYTE"}])
    table.write_bytes(table.read_bytes().replace(b"BYTE", b"\xff"))
    printed = ridge.ok("analyze", "-p", tmp_path, "--output-format", "json")
    assert all(" " <= letter <= "~" for letter in printed.replace("\n", ""))
    (kernel,) = json.loads(printed)["workloads"][0]["pc_samples"]["kernels"]
    assert kernel["instructions"][0]["text"] == f"{text}\ufffd"
