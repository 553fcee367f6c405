"""Completion, by the program and in real shells."""

import os
import shutil
from contextlib import closing

import pytest
from support import REPOSITORY
from terminal import Terminal

SCRIPTS = REPOSITORY / "packaging/completions"


def offered(ridge, line):
    lines = ridge.ok("complete", "ridge", *line.split(" ")).splitlines()
    return [line.partition("\t")[0] for line in lines]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("an", ["analyze"]),
        ("-q c", ["compare"]),
        ("analyze --list-k", ["--list-kernels"]),
        ("analyze --save", []),
        ("analyze -p x --output-format js", ["json"]),
        ("analyze --output-format=js", ["--output-format=json"]),
        ("analyze --group-by gpu,ra", ["gpu,rank"]),
        ("analyze -b 2 memc", ["memchart"]),
        ("analyze --value lds.conflict_s", ["lds.conflict_share"]),
        ("analyze -R BF", ["BF16"]),
        ("analyze -p ", []),
        ("explain --arch gfx942 lds.conflict_s", ["lds.conflict_share"]),
        ("compare before ", []),
        ("profile --replay ", ["application", "auto", "kernel"]),
        ("profile --set v", ["verdict"]),
        ("profile -n x -- ./app --", []),
        ("--list-metrics gfx95", ["gfx950"]),
    ],
)
def test_words_offered(ridge, line, words):
    assert offered(ridge, line) == words


def test_every_format_flag_offers_its_choices(ridge):
    for command in ("analyze", "compare", "profile", "resources", "numerics", "database", "doctor"):
        assert "json" in offered(ridge, f"{command} --output-format "), command


def test_blocks_come_before_keys(ridge):
    words = offered(ridge, "analyze -b ")
    assert "lds" in words
    assert not any("." in word for word in words)


SHELLS = {
    "bash": (["bash", "--norc"], f"source {SCRIPTS}/ridge.bash"),
    "zsh": (["zsh", "-f"], "fpath+=(~); autoload compinit; compinit -uD"),
    "fish": (["fish", "--no-config"], f"source {SCRIPTS}/ridge.fish"),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_in_a_shell(ridge, tmp_path, shell):
    command, setup = SHELLS[shell]
    if not shutil.which(shell):
        pytest.skip(f"{shell} is absent")
    shutil.copy(SCRIPTS / "ridge.zsh", tmp_path / "_ridge")
    (tmp_path / "two words").mkdir()
    env = {"HOME": tmp_path, "PATH": f"{ridge.binary.parent}:{os.environ['PATH']}"}
    with closing(Terminal(tmp_path, command, size=(160, 24), env=env)) as terminal:
        terminal.press(f"cd; {setup}; echo is' 'ready", "Enter", until="^is ready")
        for typed, completed in [
            ("ridge an", "ridge analyze"),
            ("--output-f", "--output-format"),
            ("js", "--output-format json"),
            ("--time-unit=u", "--time-unit=us"),
            ("-b sol,lds.conflict_s", "-b sol,lds.conflict_share"),
            ("--path=tw", r"--path=two\\ words/"),
        ]:
            terminal.tmux("send-keys", "-l", "--", typed)
            terminal.press("Tab", until=completed)
