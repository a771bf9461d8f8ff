"""A real Dask cluster on loopback, started with Dask's own commands."""

import json
import os
import sys
from pathlib import Path

from tests.commands import wait_until
from tests.processes import start

DASK = Path(sys.executable).with_name("dask")
QUIET = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        found = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", found)
        wait_until(lambda: found.exists() and found.read_text().endswith("}"))
        self.address = json.loads(found.read_text())["address"]

    def add_worker(self, name, **variables):
        """It has a folder and a cache of its own."""
        folder = self.folder / name
        folder.mkdir()
        variables["ARENA_CACHE"] = folder / "cache"
        worker = self._start(
            "worker", self.address, "--nthreads", "1", "--no-nanny", folder=folder, **variables
        )
        wait_until(lambda: "Registered to" in (folder / "log").read_text())
        return worker

    def _start(self, *arguments, folder=None, **variables):
        folder = folder or self.folder
        env = os.environ | {name: str(value) for name, value in variables.items()}
        with (folder / "log").open("w") as log:
            return start([DASK, *arguments, *QUIET], cwd=folder, env=env, stderr=log)
