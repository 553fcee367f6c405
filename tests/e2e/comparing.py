"""Writes pairs of runs, and reads what ridge compare makes of them."""

import json

from synthetic import dispatch, write_workload

STATUS = {"accept": 0, "reject": 1, "inconclusive": 4}


def dispatches(name="kernel", ns=100_000, count=21, spread=0.005, **columns):
    """Their times lie evenly within `spread` of their median, `ns`."""
    steps = [2 * i / (count - 1) - 1 if count > 1 else 0 for i in range(count)]
    return [dispatch(name, ns * (1 + spread * step), **columns) for step in steps]


class Runs:
    """Writes the workloads `old` and `new`, and returns their paths."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, before, after, before_system=None, after_system=None):
        return (
            write_workload(self.folder / "old", before, **(before_system or {})),
            write_workload(self.folder / "new", after, **(after_system or {})),
        )


def compare(ridge, *arguments, status=0):
    result = ridge.run("compare", *arguments, "--output-format", "json")
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def decide(ridge, answer, *arguments):
    """Checks the answer on the screen, in the JSON and in the status. Returns the reasons."""
    text = ridge.run("compare", *arguments)
    assert text.returncode == STATUS[answer], text.stdout + text.stderr
    assert f"Decision: {answer.upper()}" in text.stdout
    result = compare(ridge, *arguments, status=STATUS[answer])
    assert result["decision"] == answer
    return " ".join(ruling["message"] for ruling in result["rulings"])


def only_pair(ridge, *arguments):
    (pair,) = compare(ridge, *arguments)["pairs"]
    return pair


def conflicts(percent):
    """The counters of this share of LDS bank conflicts."""
    return {"SQ_LDS_BANK_CONFLICT": round(1e6 * percent), "SQ_LDS_IDX_ACTIVE": 10**8}
