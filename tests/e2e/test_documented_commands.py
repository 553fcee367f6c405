"""The commands of the README and the manual, typed as they stand on a synthetic MI300X."""

import re
import shutil

import numpy as np
import pytest
from amd_machine import write_program
from documented_commands import Shell, commands_of, launches_of
from example_model import BEFORE
from hip_kernels import bundle, code_object, kernel, run
from low_precision import E4M3_FNUZ, sample
from stand_in_hip import Gpus
from support import REPOSITORY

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
        shell.program(program, launches_of(BEFORE))
    write_program(shell.bin / "mpirun", MPIRUN)
    write_program(shell.bin / "ssh", '#!/bin/sh\nshift 2\nexec "$@"')
    (shell.folder / "build").symlink_to(ridge.binary.parents[1])
    for example, names in {
        "synthetic-before": ["DIR", "before", "job/0", "job/1"],
        "synthetic-after": ["after", "workloads/after"],
    }.items():
        for name in names:
            shutil.copytree(shell.folder / "examples/workloads" / example, shell.folder / name)
    return shell


def compile_app(shell):
    """Turns ./app into a binary that holds a kernel's code and makes the same launches."""
    work = shell.bench.folder
    script = (shell.folder / "app").rename(work / "app.sh")
    code_object(work / "kernel.co", kernel("attention_forward", vgprs=128))
    image = (work / "kernel.co").read_bytes()
    (work / "bundle").write_bytes(bundle([("hipv4-amdgcn-amd-amdhsa--gfx942", image)]))
    (work / "app.c").write_text(
        f'#include <unistd.h>\nint main() {{ return execl("{script}", "app", NULL); }}\n'
    )
    run("cc", work / "app.c", "-o", work / "host")
    run("objcopy", f"--add-section=.hip_fatbin={work}/bundle", work / "host", shell.folder / "app")


def test_readme(shell):
    compile_app(shell)
    source = sample("normal", (8, 64))
    np.save(shell.folder / "x.npy", source)
    np.save(shell.folder / "q.npy", E4M3_FNUZ.encode(source))
    outcomes = shell.type_all(commands_of(REPOSITORY / "README.md"))
    assert any("LIMITED BY LDS BANK CONFLICTS" in one.stdout for one in outcomes.values())


@pytest.mark.parametrize("page", PAGES)
def test_manual(shell, page):
    """Lines that do not call Ridge are its benchmarks."""
    shutil.copytree(shell.folder / "before", shell.folder / "workloads/app")
    commands = commands_of(REPOSITORY / f"docs/{page}.md")
    shell.type_all([command for command in commands if re.search(r"\bridge \w", command)])
