"""Runs the program while a test does something to it."""

import contextlib
import os
import signal
import subprocess

INTERRUPTS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def as_in_a_terminal():
    """Whatever started the tests may ignore these."""
    for number in INTERRUPTS:
        signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def started(ridge, *arguments, cwd=None, env=None, prepare=as_in_a_terminal):
    """Gives the command its own process group, as a shell does, and leaves none of it alive."""
    with subprocess.Popen(
        [ridge.binary, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=prepare,
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def finish(process):
    stdout, stderr = process.communicate(timeout=120)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def hidden_in(folder):
    return sorted(path.name for path in folder.rglob(".ridge-*"))
