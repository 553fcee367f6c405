"""Runs the commands of a document as a reader would type them."""

import fcntl
import os
import re
import shutil
import signal
import subprocess
import tempfile
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from amd_profiling import kernel_dispatch
from support import REPOSITORY
from terminal import Terminal

DOCS = REPOSITORY / "docs"
CONTRIBUTOR_PAGES = [
    REPOSITORY / "CONTRIBUTING.md",
    DOCS / "performance.md",
    *sorted(DOCS.glob("internals/*.md")),
    *sorted(REPOSITORY.glob("bench/**/*.md")),
]
# test_manual.py has the commands of the one left out.
USER_PAGES = [
    path
    for path in [REPOSITORY / "README.md", *sorted(DOCS.rglob("*.md"))]
    if path not in CONTRIBUTOR_PAGES and path.name != "commands.md"
]

# A block of commands, and the block of their output if one follows at once.
SH_BLOCK = re.compile(r"^( *)```sh\n(.*?)^\1```$(?:\n\n```text\n(.*?)^```$)?", re.M | re.S)
# A command goes on after a backslash, a pipe or an operator, and over indented lines.
COMMAND = re.compile(r"^[^#\s](?:.*(?:\\|\||&&)\n|.*\n(?=[ \t]+\S|done\b|fi\b|\}))*.*", re.M)
INSTALLS = re.compile(r"(sudo )?(make|cmake|apt|apt-get|dpkg|tar|git clone)\b")
# Either of these, as the first line of a block, keeps it from being typed.
ON_A_GPU, NOT_TYPED = "# On a GPU", "# Not typed by the tests, since "
STATUS = re.compile(r"#.*\bexits (?:with )?(\d+)")

# Each command has a shell of its own, which leaves its folder and variables for the next.
SCRIPT = """
set -ao pipefail
. "$0"
trap '{{ declare -px; printf "cd %q\\n" "$PWD"; }} > "$0"' EXIT
{command}
"""


@dataclass
class Block:
    commands: list[str]
    quoted_output: str

    def check(self, output):
        """A line of three dots in the quotation stands for any lines."""
        rest = output
        for part in re.split(r"(?m)^\.\.\.\n", self.quoted_output):
            assert part in rest, f"The manual quotes\n{part}but the commands print\n{output}"
            rest = rest[rest.index(part) + len(part) :]


def name_of(page):
    return str(page.relative_to(REPOSITORY))


def blocks_of(path):
    """Leaves out blocks that are marked, and commands that build or install."""
    blocks = []
    for indent, text, output in SH_BLOCK.findall(Path(path).read_text()):
        if not text.lstrip().startswith((ON_A_GPU, NOT_TYPED)):
            commands = COMMAND.findall(re.sub(f"(?m)^{indent}", "", text))
            blocks.append(Block([line for line in commands if not INSTALLS.match(line)], output))
    return blocks


def commands_of(path):
    return [command for block in blocks_of(path) for command in block.commands]


def events_in(kernel):
    events = {name.removesuffix("_sum"): n for name, n in kernel.counters(kernel.ns).items()}
    cycles = events["GRBM_GUI_ACTIVE"]
    return events | {
        "GRBM_COUNT": cycles,
        "SQ_BUSY_CYCLES": 4 * cycles,
        "SQ_LEVEL_WAVES_ACCUM": 4 * events["SQ_WAVE_CYCLES"],
    }


def dispatches_of(kernels, times=30):
    """Dispatches with the counters of `kernels`, which maps names to model_kernel.Kernel."""
    return [
        kernel_dispatch(
            name,
            round(kernel.ns),
            grid=256 * kernel.workgroups,
            values=events_in(kernel),
            others=0,
            vgprs=kernel.vgprs,
            lds=kernel.lds_bytes,
        )
        for name, kernel in kernels.items()
    ] * times


@dataclass
class Outcome:
    """Of a server, `stdout` is its page, and of the terminal UI its first screen."""

    stdout: str
    stderr: str = ""


class Shell:
    """A prompt in `folder`, on the machine of an amd_profiling.Bench, with `examples` at hand.

    Stand-ins for other tools go in `bin`.
    """

    def __init__(self, bench):
        self.bench = bench
        self.folder = bench.folder / "home"
        self.bin = bench.folder / "bin"
        self.state = bench.folder / "shell-state"
        self.folder.mkdir()
        self.bin.mkdir()
        self.state.write_text(f"cd '{self.folder}'\n")
        shutil.copytree(REPOSITORY / "examples", self.folder / "examples")
        programs = bench.ridge.binary.parent
        path = f"{self.bin}:{programs}:{programs.parent}/lib/ridge/compat:{os.environ['PATH']}"
        self.env = bench.env | {"PATH": path, "HOME": str(self.folder), "COLUMNS": "100"}

    def program(self, path, dispatches):
        """Writes a program that makes these dispatches, whatever its arguments."""
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"#!/bin/sh\n{self.bench.dispatches(dispatches, file.name)}\n")
        file.chmod(0o755)

    def type(self, command):
        """The command must succeed, unless its comment says, for example, "exits 1"."""
        words = ["bash", "-c", SCRIPT.format(command=command), str(self.state)]
        flags = command.split(" #")[0].split()
        if "--tui" in flags:
            return self.first_screen(words)
        if "--gui" in flags or "--random-port" in flags:
            return self.served_page(words)
        # Attaching lasts until Enter is pressed, so it needs a terminal.
        keyboard, terminal = os.openpty()
        with open(keyboard), open(terminal) as typed:
            result = subprocess.run(
                words,
                env=os.environ | self.env,
                stdin=typed if "--attach-pid" in flags else subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
                check=False,
            )
        expected = int(match[1]) if (match := STATUS.search(command)) else 0
        assert result.returncode == expected, f"{command}\n{result.stdout}{result.stderr}"
        return Outcome(result.stdout, result.stderr)

    def type_all(self, commands):
        """The outcome of each command, by its text."""
        assert commands
        return {command: self.type(command) for command in commands}

    def follow(self, path, wanted=lambda command: True):
        """Types a page's commands, and checks the output that it quotes. Returns all output."""
        outputs = []
        for block in blocks_of(path):
            outputs.append("".join(self.type(one).stdout for one in block.commands if wanted(one)))
            block.check(outputs[-1])
        return "".join(outputs)

    def served_page(self, words):
        # Documents name fixed ports, and tests run side by side.
        with open(Path(tempfile.gettempdir(), f"ridge-test-ports-{os.getuid()}"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            environment = os.environ | self.env
            with subprocess.Popen(words, env=environment, process_group=0, **pipes) as server:
                url = server.stdout.readline().strip()
                assert url, server.stderr.read()
                try:
                    assert url.startswith("http://127.0.0.1:"), url
                    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                    with direct.open(url, timeout=60) as page:
                        return Outcome(page.read().decode())
                finally:
                    os.killpg(server.pid, signal.SIGINT)
                    server.communicate()

    def first_screen(self, words):
        with tempfile.TemporaryDirectory() as folder:
            terminal = Terminal(Path(folder), words, size=(100, 30), env=self.env)
            try:
                screen = terminal.wait_for("q quit")
                terminal.press("q", until="status 0, modes kept")
            finally:
                terminal.close()
        return Outcome(screen)
