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
    if missing := json.loads(report.read_bytes())["install"]:
        _pip("--target", INSTALLED, "--no-deps", *(_source(item["download_info"]) for item in missing))


def _source(place: dict[str, Any]) -> str:
    url, repository = str(place["url"]), place.get("vcs_info")
    url = f"{repository['vcs']}+{url}@{repository['commit_id']}" if repository else url
    return f"{url}#subdirectory={place['subdirectory']}" if "subdirectory" in place else url


def _pip(*arguments: str) -> None:
    options = ["--quiet", "--disable-pip-version-check", "--root-user-action=ignore", "--no-cache-dir"]
    options += ["--find-links", WHEELS] if os.path.isdir(WHEELS) else []
    command = [sys.executable, "-P", "-m", "pip", "install", *options, *arguments]
    if status := subprocess.run(command, env=os.environ | {"PIP_BREAK_SYSTEM_PACKAGES": "1"}).returncode:
        sys.exit(status)


if __name__ == "__main__":
    try:
        install(Path(sys.argv[1]))
        if build := sys.argv[2:]:
            os.execvp(build[0], build)
    except (ArenaError, OSError) as error:
        sys.exit(str(error))
