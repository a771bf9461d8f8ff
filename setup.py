"""Compiles the modules that run for every decision. Without a C compiler, the same source runs as it is."""

import os
import sys
import tomllib
from pathlib import Path
from typing import Any

from setuptools import setup
from setuptools.command.build_ext import build_ext

SETTINGS = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["tool"]["solo-arena"]


def go_without(cause: object) -> None:
    print(f"warning: Solo Arena is not compiled, so tournaments will be slower: {cause}", file=sys.stderr)


def extensions() -> list[Any]:
    if os.environ.get("ARENA_COMPILE") == "no":
        return []
    try:
        from mypyc.build import mypycify

        options = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
        modules = mypycify(
            [*options, *SETTINGS["compiled"]],
            group_name="arena.hot_path",
            opt_level="0" if os.environ.get("ARENA_COMPILE") == "quickly" else "3",
            debug_level="0",
        )
        for module in modules:
            # A function that the library exports is never inlined, and is called through a table.
            module.extra_compile_args = [*module.extra_compile_args, "-fvisibility=hidden"]
        return list(modules)
    except (Exception, SystemExit) as error:
        go_without(error)
        return []


class AllOrNone(build_ext):
    """The modules share one library, and cannot be loaded without it."""

    def run(self) -> None:
        try:
            super().run()
        except Exception as error:
            go_without(error)
            for library in Path(self.build_lib).rglob("*.so"):
                library.unlink()
            self.extensions = []


setup(ext_modules=extensions(), cmdclass={"build_ext": AllOrNone})
