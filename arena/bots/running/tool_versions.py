"""The oldest toolchains with which the starters work, for naming one that is too old."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from arena.bots.running.toolchains import SYSTEM_PATH, toolchains

# By the file that marks such a project: the language, how to ask for its version, and the least.
LEAST_VERSIONS = {
    "package.json": ("Node", ("node", "--version"), "18"),
    "go.mod": ("Go", ("go", "version"), "1.22"),
    "pom.xml": ("Java", ("java", "-version"), "17"),
    "Cargo.toml": ("Rust", ("cargo", "--version"), "1.85"),
    "reuse_objects.py": ("g++", ("g++", "--version"), "7"),
}


def outdated_tools(bot: Path) -> list[str]:
    """A sentence for each of a bot's languages in which this machine is behind the starter."""
    sentences = []
    for file, (language, command, least) in LEAST_VERSIONS.items():
        found = _version(*command) if (bot / file).exists() else None
        if found and _numbers(found) < _numbers(least):
            sentences.append(
                f"This machine has {language} {found}, and the starter needs {least} or later. "
                "Put a newer one first on the PATH."
            )
    return sentences


def version_for(project_file: str) -> str | None:
    """This machine's version of the language that such a file marks."""
    if project_file not in LEAST_VERSIONS:
        return None
    _, command, _ = LEAST_VERSIONS[project_file]
    return _version(*command)


def _version(tool: str, question: str) -> str | None:
    program = shutil.which(tool, path=os.pathsep.join([*toolchains(True).folders, *SYSTEM_PATH]))
    with suppress(OSError, subprocess.TimeoutExpired):
        said = subprocess.run(
            [program or tool, question], capture_output=True, text=True, cwd="/", timeout=30
        )
        number = re.search(r"\d+(\.\d+)+", said.stdout + said.stderr)
        if number:
            return number[0]
    return None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
