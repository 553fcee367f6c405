"""The commands of the README and the manual, typed as they stand on a synthetic MI300X."""

import re
import shutil

import numpy as np
import pytest
from amd_machine import write_program
from database_servers import PASSWORD, mongo_server, postgres_server
from documented_commands import (
    CONTRIBUTOR_PAGES,
    DOCS,
    NOT_TYPED,
    USER_PAGES,
    Shell,
    commands_of,
    dispatches_of,
    name_of,
)
from example_model import BEFORE
from hip_kernels import code_object, kernel
from low_precision import E2M1, E4M3, E4M3_FNUZ, Quantised, sample, write_safetensors
from stand_in_hip import Gpus
from support import REPOSITORY
from synthetic import dispatch, write_workload

# Two ranks, however many are asked for.
MPIRUN = """#!/bin/sh
shift 2
for rank in 0 1; do OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=$rank "$@" || exit; done
"""


def needs_server(command):
    return command.startswith("ridge database")


@pytest.fixture(scope="module")
def compiled_kernel(tmp_path_factory):
    path = tmp_path_factory.mktemp("compiled") / "app.co"
    code_object(path, kernel("gemm", body="p[n] = 1;"), "gfx942", "-g")
    return path


@pytest.fixture
def shell(ridge, tmp_path, compiled_kernel):
    """Has the programs and workloads that the pages name without making them."""
    shell = Shell(Gpus(ridge, tmp_path))
    shell.env["PREFIX"] = str(ridge.binary.parents[1])
    for program in ("app", "vcopy", shell.bin / "APP"):
        shell.program(program, dispatches_of(BEFORE))
    (shell.folder / "train.py").write_text("import os\nos.execv('app', ['app'])\n")
    write_program(shell.bin / "mpirun", MPIRUN)
    write_program(shell.bin / "ssh", '#!/bin/sh\nshift 2\nexec "$@"')
    write_program(shell.bin / "pytest", "#!/bin/sh\n")
    write_workload(shell.folder / "RUN", [dispatch("naive", 400_000), dispatch("tiled")] * 10)
    for example, names in {
        "synthetic-before": ["DIR", "BEFORE", "base", "before", "job/0", "job/1"],
        "synthetic-after": ["AFTER", "after", "tuned", "workloads/app"],
    }.items():
        for name in names:
            shutil.copytree(shell.folder / "examples/workloads" / example, shell.folder / name)
    for name in ("build/app", "old/app", ".triton/cache/gemm.hsaco"):
        (shell.folder / name).parent.mkdir(parents=True)
        shutil.copy(compiled_kernel, shell.folder / name)
    return shell


@pytest.mark.parametrize(
    "page",
    [page for page in USER_PAGES if commands_of(page) and page.stem != "numerics"],
    ids=name_of,
)
def test_commands_run_and_print_what_the_page_quotes(shell, page):
    assert shell.follow(page, wanted=lambda command: not needs_server(command))


@pytest.mark.parametrize("page", USER_PAGES + CONTRIBUTOR_PAGES, ids=name_of)
def test_no_command_escapes_in_a_block_of_another_kind(page):
    for language, text in re.findall(r"^ *```(\w*)\n(.*?)^ *```$", page.read_text(), re.M | re.S):
        assert language, text
        assert language == "sh" or not re.search(r"(?m)^(ridge \w|python3 |bench/)", text), text


def test_only_a_gpu_excuses_a_users_command():
    assert [name_of(page) for page in USER_PAGES if NOT_TYPED in page.read_text()] == []


def test_the_readme_quotes_the_line_that_its_verdict_names():
    readme = (REPOSITORY / "README.md").read_text()
    (number,) = re.findall(r"Measured at kernels.py:(\d+)", readme)
    line = (REPOSITORY / "examples/triton/kernels.py").read_text().splitlines()[int(number) - 1]
    assert f"```python\n{line}\n```" in readme


def type_database_commands(ridge, shell, page):
    with postgres_server(ridge) as server:
        shell.env |= {"RIDGE_DATABASE": server.address[0], "RIDGE_DATABASE_PASSWORD": PASSWORD}
        outcomes = shell.type_all(list(filter(needs_server, commands_of(DOCS / page))))
        return outcomes, server.imports()


def test_keeping_a_teams_history(ridge, shell):
    outcomes, left = type_database_commands(ridge, shell, "share-results.md")
    assert outcomes["ridge database --list"].stdout.count("softmax") == 2
    assert ridge.kernel(shell.folder / "latest")["verdict"]["limit"] == "memory"
    assert left == []


def test_moving_from_mongodb_to_postgresql(ridge, shell, tmp_path_factory):
    with mongo_server(ridge, tmp_path_factory.mktemp("mongo")) as old:
        old.add(shell.folder / "before", "-t", "asw", "--name", "vcopy")
        shell.env |= {"MONGO_HOST": "127.0.0.1", "MONGO_PORT": str(old.port)}
        _, (moved,) = type_database_commands(ridge, shell, "migrate.md")
    assert moved["team"] == "asw"


def test_only_those_two_pages_need_a_server():
    pages = [page.name for page in USER_PAGES if any(map(needs_server, commands_of(page)))]
    assert pages == ["migrate.md", "share-results.md"]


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
    shell.follow(DOCS / "reference/numerics.md")
    assert list(shell.folder.glob("workloads/gemm/**/numerics.json"))
