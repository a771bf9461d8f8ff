"""The first step of a build that has `requirements`. It runs inside the build's sandbox.

Usage: python -m arena.bots.building.install REQUIREMENTS [THE BOT'S OWN BUILD COMMAND...]
"""

import json
import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from arena.bots.packaging.package import INSTALLED, WHEELS
from arena.bots.packaging.requirements import (
    advice_on_another_system,
    read_requirements,
    require_places_exist,
    write_clean_copy,
)
from arena.errors import ArenaError

_NOT_FOUND = re.compile(r"No matching distribution found for ([^;\s]+)")


def install(requirements: Path) -> None:
    """With --target, pip fetches even what the arena's Python has. So it is first asked what is missing."""
    listed = read_requirements(requirements, is_to_send=False)
    require_places_exist(listed.wanted, requirements, Path(WHEELS))
    report = Path.home() / "pip-report.json"
    clean_copy = write_clean_copy(requirements, Path(WHEELS))
    _pip("--dry-run", "--report", str(report), "--requirement", str(clean_copy))
    missing = json.loads(report.read_bytes())["install"]
    if missing:
        _pip("--target", INSTALLED, "--no-deps", *(_source(item["download_info"]) for item in missing))


def _source(place: dict[str, Any]) -> str:
    url = str(place["url"])
    repository = place.get("vcs_info")
    if repository:
        url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
    return f"{url}#subdirectory={place['subdirectory']}" if "subdirectory" in place else url


def _pip(*arguments: str) -> None:
    options = ["--quiet", "--disable-pip-version-check", "--root-user-action=ignore", "--no-cache-dir"]
    if os.path.isdir(WHEELS):
        options += ["--find-links", WHEELS]
    command = [sys.executable, "-P", "-m", "pip", "install", *options, *arguments]
    environment = os.environ | {"PIP_BREAK_SYSTEM_PACKAGES": "1"}
    done = subprocess.run(command, env=environment, stderr=subprocess.PIPE, errors="replace")
    sys.stderr.write(done.stderr)
    if done.returncode:
        for requirement in _NOT_FOUND.findall(done.stderr):
            print(advice_on_another_system(requirement, platform.system()), file=sys.stderr)
        sys.exit(done.returncode)


if __name__ == "__main__":
    try:
        install(Path(sys.argv[1]))
        build = sys.argv[2:]
        if build:
            os.execvp(build[0], build)
    except (ArenaError, OSError) as error:
        sys.exit(str(error))
