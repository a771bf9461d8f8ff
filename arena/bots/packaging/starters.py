"""The starter bots that `arena new` writes."""

import json
from importlib.resources import files
from pathlib import Path

from arena.bots.packaging.package import MANIFEST_NAME
from arena.errors import ArenaError, suggest

# Each language, and the file in which its strategy goes.
STRATEGY_FILES = {
    "python": "bot.py",
    "node": "strategy.js",
    "go": "strategy.go",
    "java": "src/main/java/bot/Strategy.java",
    "rust": "src/strategy.rs",
    "cpp": "strategy.cpp",
    "shell": "strategy.jq",
}
_OTHER_NAMES = {
    "js": "node",
    "javascript": "node",
    "golang": "go",
    "c++": "cpp",
    "sh": "shell",
    "bash": "shell",
}
_READS_A_FIXTURE = ("node", "go", "cpp")  # the shell starter has its own, with what the bridge adds
_PROTO = "proto/soloarena/v1/arena.proto"


def language_named(text: str) -> str:
    language = _OTHER_NAMES.get(text.lower(), text.lower())
    if language not in STRATEGY_FILES:
        raise ArenaError(f"there is no starter for '{text}'. {suggest(text, STRATEGY_FILES)}")
    return language


def starter_folder(language: str) -> Path:
    return Path(str(files("arena") / "starters" / language))


def starter_files(language: str, bot_name: str | None = None) -> dict[str, bytes]:
    source = starter_folder(language)
    contents = {
        # Packaging tools leave out files whose names begin with a dot.
        path.relative_to(source).as_posix().replace("gitignore", ".gitignore"): path.read_bytes()
        for path in source.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    if language != "python":
        contents[_PROTO] = (files("arena.protocol") / "arena.proto").read_bytes()
    # A position for `arena ask`, and what that prints for it, which some unit tests read.
    for name in ("position.json", *["fixture.json"] * (language in _READS_A_FIXTURE)):
        contents[name] = (starter_folder("common") / name).read_bytes()
    if bot_name is not None:
        heading = f"name = {json.dumps(bot_name, ensure_ascii=False)}\n"
        contents[MANIFEST_NAME] = heading.encode() + contents[MANIFEST_NAME]
    return contents


def write_starter(language: str, folder: Path) -> None:
    from arena.bots.packaging.manifest import name_problem  # slow to load, and workers seldom need it

    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file. A new bot needs a new or empty folder.")
    if folder.is_dir() and any(path.name != ".git" for path in folder.iterdir()):
        raise ArenaError(
            f"{folder} already has files in it, and none was changed. Name a new or empty folder."
        )
    name = folder.resolve().name
    contents = starter_files(language, language if name_problem(name) else name)
    for relative, data in contents.items():
        (folder / relative).parent.mkdir(parents=True, exist_ok=True)
        with (folder / relative).open("xb") as file:
            file.write(data)
