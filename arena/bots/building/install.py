"""The first step of a build that has `requirements`. It runs inside the build's sandbox.

Usage: python -m arena.bots.building.install REQUIREMENTS [THE BOT'S OWN BUILD COMMAND...]
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from arena.bots.packaging.package import INSTALLED, WHEELS
from arena.bots.packaging.requirements import write_clean_copy
from arena.errors import ArenaError


def install(requirements: Path) -> None:
    """With --target, pip fetches even what the arena's Python has. So it is first asked what is missing."""
    report = Path.home() / "pip-report.json"
    _pip("--dry-run", "--report", str(report), "--requirement", str(write_clean_copy(requirements)))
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
    status = subprocess.run(command, env=os.environ | {"PIP_BREAK_SYSTEM_PACKAGES": "1"}).returncode
    if status:
        sys.exit(status)


if __name__ == "__main__":
    try:
        install(Path(sys.argv[1]))
        build = sys.argv[2:]
        if build:
            os.execvp(build[0], build)
    except (ArenaError, OSError) as error:
        sys.exit(str(error))
