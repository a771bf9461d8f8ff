"""Fetches single wheels for another machine, with pip and whatever index pip is set to use."""

import re
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from email import message_from_bytes
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import parse_wheel_filename
from packaging.version import Version

from arena.bots.packaging.package import WHEELS
from arena.errors import ArenaError


@dataclass(frozen=True)
class Wheel:
    name: str
    version: Version
    path: Path

    def dependencies(self) -> list[Requirement]:
        with zipfile.ZipFile(self.path) as archive:
            metadata = next(name for name in archive.namelist() if re.fullmatch(r"[^/]+-info/METADATA", name))
            lines = message_from_bytes(archive.read(metadata)).get_all("Requires-Dist", [])
        try:
            return [Requirement(line) for line in lines]
        except InvalidRequirement as error:
            raise ArenaError(
                f"{self.path.name} has a requirement that cannot be read. Ask for another version. {error}"
            ) from None


class Downloader:
    """`bot` is a copy that may be written in, and `options` are lines from its file `requirements`."""

    def __init__(self, bot: Path, requirements: Path, options: list[str], offered: dict[str, Any]) -> None:
        self._bot = bot
        # It lies beside the original, so that the paths in the options mean the same.
        self._request = requirements.with_name(f".{requirements.name}")
        self._options = options
        self._offered = offered
        self._answers: dict[str, Wheel | None] = {}
        self.complaints: dict[str, str] = {}  # what pip said of each line that it could not fetch

    def fetch(self, line: str) -> Wheel | None:
        """The best wheel for one line of a list of requirements, without what it depends on."""
        if line not in self._answers:
            self._answers[line] = self._download(line)
        return self._answers[line]

    def fetched(self, name: str) -> list[Wheel]:
        """The wheels of a package that are here already, latest first."""
        wheels = {wheel.version: wheel for wheel in self._answers.values() if wheel and wheel.name == name}
        return [wheels[version] for version in sorted(wheels, reverse=True)]

    def _download(self, line: str) -> Wheel | None:
        self._request.write_text("\n".join([*self._options, line]) + "\n", "utf-8-sig")
        into = Path(tempfile.mkdtemp(dir=self._bot.parent))
        command = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
        command += ["--no-deps", "--only-binary=:all:", f"--dest={into}", f"--requirement={self._request}"]
        command.append(f"--python-version={self._offered['python']}")
        command += [f"--platform={tag}" for tag in self._offered["platforms"]]
        if (self._bot / WHEELS).is_dir():
            command.append(f"--find-links={WHEELS}")
        done = subprocess.run(command, cwd=self._bot, capture_output=True, text=True, errors="replace")
        path = next(into.glob("*.whl"), None)
        if done.returncode or path is None:
            self.complaints[line] = done.stderr.strip()
            return None
        name, version, _, _ = parse_wheel_filename(path.name)
        return Wheel(name, version, path)
