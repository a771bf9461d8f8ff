"""Awkward text, and a terminal to print it on."""

import json
import os
import pty
import subprocess
import termios
from contextlib import suppress

from tests.commands import ARENA

FORMULA = "=SUM(A1)"
NOTE = "a\x1b]0;b\x07c\x9bd\re\nf\u202eg"
SPELLED = r"a\x1b]0;b\x07c\x9bd\re\nf\u202eg"


def read_log(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def on_a_terminal(*arguments, status=0):
    """What a command prints in 80 columns. It has no colours, so any escape is someone else's."""
    screen, line = pty.openpty()
    termios.tcsetwinsize(line, (24, 80))
    env = os.environ | {"TERM": "dumb", "COLUMNS": "80", "PYTHONUTF8": "1"}
    with subprocess.Popen([*ARENA, *map(str, arguments)], stdout=line, stderr=line, env=env) as process:
        os.close(line)
        printed = b""
        with suppress(OSError), open(screen, "rb", buffering=0) as file:  # Linux ends it with an error
            while chunk := file.read(65_536):
                printed += chunk
    text = printed.decode().replace("\r\r\n", "\n").replace("\r\n", "\n")
    assert process.returncode == status, text
    assert text.replace("\n", "").isprintable()
    return text


def widest(text):
    return max(len(line) for line in text.splitlines() if "arena show" not in line)
