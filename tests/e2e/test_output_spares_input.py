"""-o never replaces a file that the command reads, and keeps the mode of one that it replaces."""

import os
import shlex
import shutil

import numpy as np
import pytest
import traced_run
from hip_kernels import code_object, kernel
from support import REPOSITORY

NUMERICS = "numerics --result x.npy --reference y.bin:fp32:4 --reduction 1"
CATALOG = "metrics: {}\n"


@pytest.fixture
def folder(tmp_path):
    for name in ["before", "after"]:
        shutil.copytree(REPOSITORY / f"examples/workloads/synthetic-{name}/MI300X", tmp_path / name)
    traced_run.write_csv(tmp_path / "trace")
    code_object(tmp_path / "k.co", kernel("k"))
    np.save(tmp_path / "x.npy", np.ones(4, np.float32))
    np.ones(4, np.float32).tofile(tmp_path / "y.bin")
    (tmp_path / "team.yaml").write_text(CATALOG)
    return tmp_path


def assert_spared(ridge, folder, command, name, **options):
    """By its own name, and through both kinds of link."""
    content = (folder / name).read_bytes()
    (folder / "soft").symlink_to(name)
    os.link(folder / name, folder / "hard")
    for path in [name, "soft", "hard"]:
        assert "input" in ridge.fails(2, *shlex.split(command), "-o", path, cwd=folder, **options)
        assert (folder / path).read_bytes() == content


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("analyze -p before --catalog team.yaml", "team.yaml"),
        ("analyze -p before --catalog team.yaml --output-format db", "team.yaml"),
        ("analyze -p before --catalog team.yaml --output-format html", "team.yaml"),
        ("analyze -p trace --catalog team.yaml --output-format perfetto", "team.yaml"),
        ("compare before after --catalog team.yaml", "team.yaml"),
        ("compare before after", "after/manifest.json"),
        ("analyze -p before --binary k.co", "k.co"),
        ("resources k.co", "k.co"),
        (NUMERICS, "y.bin"),
    ],
)
def test_a_named_input_is_spared(ridge, folder, command, name):
    assert_spared(ridge, folder, command, name)


@pytest.mark.parametrize("ending", ["agent_info.csv", "hip_api_trace.csv"])
def test_a_table_beside_the_named_one_is_spared(ridge, folder, ending):
    (named,) = folder.glob("trace/**/*kernel_trace.csv")
    (beside,) = folder.glob(f"trace/**/*{ending}")
    assert_spared(ridge, folder, f"analyze -p {named}", beside)


def test_a_database_that_a_link_leads_to_is_spared(ridge, folder):
    (folder / "raw").mkdir()
    traced_run.write_rocpd(folder / "raw")
    (database,) = folder.glob("raw/**/*.db")
    database.rename(folder / "kept.sqlite")
    database.symlink_to(folder / "kept.sqlite")
    assert_spared(ridge, folder, "analyze -p raw", "kept.sqlite")


def test_the_file_of_nicknames_is_spared(ridge, folder):
    (folder / "names").write_text("attn=attention\n")
    assert_spared(ridge, folder, "analyze -p before", "names", env={"RIDGE_NICKNAMES": "names"})


def test_output_name_spares_a_catalog_too(ridge, folder):
    (folder / "team.json").write_text('{"metrics": {}}')
    command = "analyze -p before --catalog team.json --output-format json --output-name team"
    assert "input" in ridge.fails(2, *command.split(), cwd=folder)


@pytest.mark.parametrize(
    "command",
    ["analyze -p before", "analyze -p before --output-format db", "compare before after", NUMERICS],
)
def test_a_file_keeps_its_mode_and_a_new_one_follows_the_umask(ridge, folder, command):
    out = folder / "out"
    ridge.ok(*command.split(), "-o", out, cwd=folder, umask=0o027)
    assert out.stat().st_mode & 0o777 == 0o640
    out.write_text("earlier")
    out.chmod(0o600)
    ridge.ok(*command.split(), "-o", out, cwd=folder, umask=0o022)
    assert out.stat().st_mode & 0o777 == 0o600
    assert out.read_bytes() != b"earlier"


def test_the_roofline_on_the_side_replaces_only_an_earlier_one(ridge, folder):
    command = ("analyze", "-p", "before", "-b", "4", "-R", "FP32")
    page = folder / "roofline_before.html"
    ridge.ok(*command, cwd=folder)
    page.chmod(0o600)
    assert "roofline is in" in ridge.run(*command, cwd=folder).stderr
    assert page.stat().st_mode & 0o777 == 0o600
    page.write_text("<title>My notes</title>")
    assert "no interactive roofline" in ridge.run(*command, cwd=folder).stderr
    assert page.read_text() == "<title>My notes</title>"
