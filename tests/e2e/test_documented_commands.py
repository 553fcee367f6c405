"""The commands of the README and the manual, typed as they stand on a synthetic MI300X."""

import re
import shutil

import numpy as np
import pytest
from amd_machine import write_program
from documented_commands import Shell, commands_of, dispatches_of
from example_model import BEFORE
from low_precision import E2M1, E4M3, E4M3_FNUZ, Quantised, sample, write_safetensors
from stand_in_hip import Gpus
from support import REPOSITORY
from synthetic import dispatch, write_workload

PAGES = ["analyzing", "exploring", "kernel-names", "migrating", "profiling", "roofline", "tui"]
# Two ranks, however many are asked for.
MPIRUN = """#!/bin/sh
shift 2
for rank in 0 1; do OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=$rank "$@" || exit; done
"""


@pytest.fixture
def shell(ridge, tmp_path):
    """Has the programs and workloads that the pages name without making them."""
    shell = Shell(Gpus(ridge, tmp_path))
    for program in ("app", "vcopy", shell.bin / "APP"):
        shell.program(program, dispatches_of(BEFORE))
    write_program(shell.bin / "mpirun", MPIRUN)
    write_program(shell.bin / "ssh", '#!/bin/sh\nshift 2\nexec "$@"')
    (shell.folder / "build").symlink_to(ridge.binary.parents[1])
    for example, names in {
        "synthetic-before": ["DIR", "BEFORE", "base", "before", "job/0", "job/1"],
        "synthetic-after": ["AFTER", "after", "tuned", "workloads/after"],
    }.items():
        for name in names:
            shutil.copytree(shell.folder / "examples/workloads" / example, shell.folder / name)
    return shell


def test_readme(shell):
    shutil.rmtree(shell.folder / "workloads/after")
    shell.type("ridge profile -n after -- ./app")
    outcomes = shell.type_all(commands_of(REPOSITORY / "README.md"))
    assert any("LIMITED BY LDS BANK CONFLICTS" in one.stdout for one in outcomes.values())


@pytest.mark.parametrize("page", PAGES)
def test_manual(shell, page):
    """Lines that do not call Ridge are its benchmarks, and `database` has tests with servers."""
    shutil.copytree(shell.folder / "before", shell.folder / "workloads/app")
    commands = commands_of(REPOSITORY / f"docs/{page}.md")
    shell.type_all(
        [command for command in commands if re.search(r"\bridge (?!database)\w", command)]
    )


def test_comparing(shell):
    write_workload(shell.folder / "RUN", [dispatch("naive", 400_000), dispatch("tiled")] * 10)
    write_program(shell.bin / "pytest", "#!/bin/sh\n")
    outcomes = shell.type_all(commands_of(REPOSITORY / "docs/comparing.md"))
    assert "Decision: ACCEPT" in list(outcomes.values())[-1].stdout


def test_numerics(shell):
    source = sample("normal", (8, 64))
    mx = Quantised(source, E2M1, "mx").flags()
    a, b = (Quantised(sample("normal", (rows, 64), rows), E4M3, "row") for rows in (8, 16))
    product = a.values().astype(np.float64) @ b.values().T
    arrays = {"x": source, "q": E4M3_FNUZ.encode(source), "q4": mx["packed"], "s": mx["scale"]}
    for name, array in (arrays | {"out": product.astype(np.float32), "ref": product}).items():
        np.save(shell.folder / f"{name}.npy", array)
    floats = {"a_scale": a.scales, "b_scale": b.scales, "out": product}
    write_safetensors(
        shell.folder / "d.safetensors",
        **{name: ("F8_E4M3", one.codes.shape, one.codes) for name, one in {"a": a, "b": b}.items()},
        **{name: ("F32", one.shape, one.astype(np.float32)) for name, one in floats.items()},
    )
    shutil.copytree(shell.folder / "before", shell.folder / "workloads/gemm")
    shell.type_all(commands_of(REPOSITORY / "docs/numerics.md"))
    assert list(shell.folder.glob("workloads/gemm/**/numerics.json"))
