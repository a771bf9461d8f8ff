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
from arena.tournament.plan import RunOptions

_NO_BANK_FOR_WAITING = 1_000_000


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
    for amount, limit, what in (
        (len(archive) / MIB, limits["upload_mib"], "MiB when packed"),
        (sum(sizes) / MIB, limits["unpacked_mib"], "MiB"),
        (len(sizes), limits["upload_files"], "files"),
    ):
        if amount > limit:
            wheels = " Its requirements count too, unless the server has them in a version that they allow."
            raise ArenaError(
                f"the bot has {amount:,.4g} {what}, and the server's limit is {limit:g}. "
                "List what it does not need under 'exclude' in bot.toml."
                + (wheels if package.manifest.requirements else "")
            )
    return archive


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
