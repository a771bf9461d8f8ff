"""New bots from an installed wheel. Each language's libraries are built once in a whole run."""

import shutil

import pytest

from arena.bots.packaging.starters import STRATEGY_FILES
from tests.installing import installed_wheel, run
from tests.sharing import once

TOOLS = {
    "python": [],
    "node": ["node", "npm"],
    "go": ["go"],
    "java": ["javac", "mvn"],
    "rust": ["cargo", "cc"],
    "cpp": ["g++", "make", "pkg-config", "protoc", "grpc_cpp_plugin"],
    "shell": ["jq"],
}
every_language = pytest.mark.parametrize("language", STRATEGY_FILES)


def missing_tools(language):
    return [tool for tool in TOOLS[language] if not shutil.which(tool)]


def starter(shared, language):
    """The folder of a new bot, whose libraries have been fetched."""
    if missing := missing_tools(language):
        pytest.skip(f"the {language} starter needs {', '.join(missing)}")

    def make(folder):
        run(installed_wheel(shared), "new", language, folder)
        run(installed_wheel(shared), "cache", "fill", language, "--sandbox", "on")

    return once(shared / language, make)
