"""What a server's terms mean for one bot, worked out at home from the facts that the server gives."""

from dataclasses import asdict
from typing import Any

from arena.bots.limits import MIB, Limits
from arena.bots.packaging.archives import pack
from arena.bots.packaging.date_order import authors_files
from arena.bots.packaging.imports import lacking_imports
from arena.bots.packaging.package import Package
from arena.bots.packaging.wheels import with_wheels
from arena.check.report import Mark, Step
from arena.errors import ArenaError
from arena.records.wording import listed
from arena.tournament.plan import RunOptions

_NO_BANK_FOR_WAITING = 1_000_000
_FILES_NAMED = 3
_EXCLUDE = "List what the bot does not need under 'exclude' in bot.toml."


def options_of(facts: dict[str, Any]) -> RunOptions:
    known = asdict(Limits())
    limits = {key: value for key, value in facts.get("more_limits", {}).items() if key in known}
    limits["wait_factor"] = limits.get("wait_factor") or _NO_BANK_FOR_WAITING
    return RunOptions(
        rules=facts["rules"], limits=facts["limits"] | limits, build_network=facts["build_network"]
    )


def packed_for(package: Package, facts: dict[str, Any]) -> bytes:
    """The upload, with any wheels that the server will need. It is within the server's limits."""
    if package.manifest.requirements and "offers" not in facts:
        raise ArenaError(
            "the server's arena is too old to know `requirements`. Ask the organiser to upgrade it."
        )
    if package.manifest.requirements and not facts["build_network"]:
        package = with_wheels(package, facts["offers"])
    archive, limits = pack(package), facts["regulations"]
    sizes = [path.stat().st_size for path in authors_files(package.folder)]
    for amount, setting, what in (
        (len(archive) / MIB, "upload_mib", "MiB when packed"),
        (sum(sizes) / MIB, "unpacked_mib", "MiB"),
        (len(sizes), "upload_files", "files"),
    ):
        if amount > limits[setting]:
            remedies = _EXCLUDE if what == "files" else _how_to_be_smaller(package, setting)
            raise ArenaError(
                f"the bot has {amount:,.4g} {what}, and the server's limit is {limits[setting]:g}. {remedies}"
            )
    return archive


def _how_to_be_smaller(package: Package, setting: str) -> str:
    """Names its largest files. Wheels are packages that it needs, so `exclude` is no remedy for them."""
    sizes = {path: path.stat().st_size for path in authors_files(package.folder)}
    by_size = sorted(sizes, key=sizes.__getitem__, reverse=True)
    largest = [path for path in by_size[:_FILES_NAMED] if sizes[path] >= sizes[by_size[0]] / 10]
    wheels = [path for path in largest if path.suffix == ".whl"]
    named = []
    for path in largest:
        name = " ".join(path.name.split("-")[:2]) if path in wheels else path.relative_to(package.folder)
        named.append(f"{name} has {sizes[path] / MIB:.3g} MiB")
    sentences = [f"Before packing, {listed(named)}."]
    if wheels:
        sentences.append(
            "A package is sent unless the server has it in a version that the requirements allow. Do without "
            "it, since NumPy can run a trained model (docs/training.md), or ask the organiser to offer it "
            "in a runtime."
        )
    if wheels != largest:
        sentences.append(_EXCLUDE)
    sentences.append(f"The organiser can also raise {setting}.")
    return " ".join(sentences)


def what_the_server_lacks(package: Package, facts: dict[str, Any]) -> list[Step]:
    """Warnings, since a bot may never reach the import."""
    offered = facts.get("offers")
    if offered is None:
        return []
    problems = []
    runtime = package.manifest.runtime
    if runtime and runtime not in offered["runtimes"]:
        problems.append(f"the server has no runtime '{runtime}'. Ask the organiser for it")
    try:
        lacking = lacking_imports(with_wheels(package, offered), offered)
    except ArenaError:  # a server with the network can build a package that has no wheel
        lacking = {}
    for module, file in lacking.items():
        remedy = (
            "It is hidden there"
            if module == "sample_bots"
            else "List it under `requirements`, or exclude the file"
        )
        problems.append(f"{file} imports '{module}', which the server lacks. {remedy}")
    return [Step("On the server", Mark.WARNING, problem) for problem in problems]
