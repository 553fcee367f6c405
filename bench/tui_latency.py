#!/usr/bin/env python3
"""Times `ridge analyze --tui` at 80x24: the first view, and the effect of each key."""

import argparse
import ctypes
import os
import pty
import select
import subprocess
import termios
import time
from pathlib import Path

KEYS = {
    "j": "next kernel in the list",
    "2": "verdict",
    "3": "memory chart",
    "4": "roofline",
    "5": "tables",
    "]": "next kernel's tables",
    "u": "normalisation",
    "/l": "search",
}
QUIET_SECONDS = 0.5


class Session:
    def __init__(self, command: list[str]) -> None:
        self.terminal, own_end = pty.openpty()
        termios.tcsetwinsize(own_end, (24, 80))
        environment = {**os.environ, "TERM": "xterm-256color"}
        self.process = subprocess.Popen(command, stdin=own_end, stdout=own_end, env=environment)
        os.close(own_end)
        self.cpu_clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(self.cpu_clock))

    def cpu_seconds(self) -> float:
        return time.clock_gettime(self.cpu_clock.value)

    def time(self, label: str, keys: str) -> None:
        """Prints the time until the last byte is drawn, and then waits for background work."""
        start, cpu_start = time.monotonic(), self.cpu_seconds()
        drawn, cpu_drawn = start, cpu_start
        os.write(self.terminal, keys.encode())
        while True:
            cpu_before = self.cpu_seconds()
            if select.select([self.terminal], [], [], QUIET_SECONDS)[0]:
                os.read(self.terminal, 1 << 16)
                drawn, cpu_drawn = time.monotonic(), self.cpu_seconds()
            elif self.cpu_seconds() - cpu_before < QUIET_SECONDS / 100:
                break
        wall_ms, cpu_ms = 1000 * (drawn - start), 1000 * (cpu_drawn - cpu_start)
        print(f"{label:24}{wall_ms:8.0f} ms{cpu_ms:8.0f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="+", help="of several, the first is the baseline")
    parser.add_argument("--ridge", default=str(Path(__file__).parents[1] / "build/bin/ridge"))
    arguments = parser.parse_args()
    session = Session([arguments.ridge, "analyze", "--tui", "-q", "-p", *arguments.workloads])
    try:
        session.time("first view", "")
        for keys, label in KEYS.items():
            session.time(label, keys)
    finally:
        session.process.kill()


if __name__ == "__main__":
    main()
