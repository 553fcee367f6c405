"""Runs a command in a tmux server of its own, types at it, and reads its screen."""

import os
import re
import subprocess
import time

# The shell outlives Ctrl-C, and says whether the terminal's modes are as they were.
SCRIPT = """
trap : INT
modes=$(stty -g)
echo earlier text
"$@"
status=$?
[ "$modes" = "$(stty -g)" ] && same=kept || same=changed
echo "status $status, modes $same"
exec cat
"""
PATIENCE_SECONDS = 30


class Terminal:
    def __init__(self, folder, command, size=(80, 24), env=None):
        self.socket = folder / "tmux"
        settings = folder / "tmux.conf"
        settings.write_text("set -g status off\nset -g default-terminal screen-256color\n")
        variables = [f"{name}={value}" for name, value in (env or {}).items()]
        session = ["new-session", "-d", "-x", size[0], "-y", size[1]]
        program = ["sh", "-c", SCRIPT, "sh", "env", "-u", "NO_COLOR", *variables, *command]
        self.tmux("-f", settings, *session, *program)

    def tmux(self, *arguments):
        return subprocess.run(
            ["tmux", "-u", "-S", self.socket, *map(str, arguments)],
            env={name: value for name, value in os.environ.items() if name != "TMUX"},
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def close(self):
        self.tmux("kill-server")

    def state(self, template):
        """A tmux format, such as "#{alternate_on}", filled in."""
        return self.tmux("display-message", "-p", template).strip()

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def wait_for(self, pattern):
        """The screen, once it matches and has stopped changing."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        last = None
        while (screen := self.screen()) != last or not re.search(pattern, screen, re.M):
            assert time.monotonic() < deadline, f"{pattern!r} is not in:\n{screen}"
            last = screen
            time.sleep(0.01)
        return screen

    def press(self, *keys, until):
        """Keys have tmux's names; any other word is typed."""
        self.tmux("send-keys", *keys)
        return self.wait_for(until)

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)
