"""How strong `champion` and `scholar` are, among the house bots and among strong strangers."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from arena.bots.packaging.package import MANIFEST_NAME
from arena.bots.packaging.starters import write_starter
from benchmarks.clones import RELEASE, clone
from benchmarks.measure import Bench, Row
from benchmarks.strength import Trial

HOUSE_BOARDS, STRANGERS_BOARDS, TABLE_BOARDS = 2_000, 1_200, 2_000
# The sparring partners, and the starters that they were written on. Train and tune nothing on them.
PARTNERS = {"sampler": "rust", "reckoner": "cpp"}

_RELEASED_MANIFEST = """
build = ["python", "-m", "sample_bots.champion.build"]
run = ["python", "-m", "sample_bots.champion"]
"""


def rows(bench: Bench) -> Iterator[Row]:
    partners = [f"{name}={sparring_partner(name, bench.new_path())}" for name in PARTNERS]
    entrants = "champion", f"released={_released_champion(bench)}", "scholar", "steady"
    for company, boards, field in (
        ("house bots", HOUSE_BOARDS, ["steady", "bold", "novice"]),
        ("strangers", STRANGERS_BOARDS, partners),
    ):
        gauntlet = Trial(bench, boards, *entrants, "--field", *field)
        for row in _gauntlet_rows(gauntlet):
            yield row._replace(measure=f"Among {company}: {row.measure}")
    table = Trial(bench, TABLE_BOARDS, "champion", *partners, "steady")
    for name in PARTNERS:
        lead = table.lead("champion", name)
        yield Row(f"At one table: champion over {name}", str(lead), "above 0", lead.low > 0)


def sparring_partner(name: str, folder: Path) -> Path:
    """Only the files in which it differs from its starter are kept here."""
    write_starter(PARTNERS[name], folder)
    shutil.copytree(Path(__file__).with_name("sparring") / name, folder, dirs_exist_ok=True)
    return folder


def _released_champion(bench: Bench) -> Path:
    bench.release = bench.release or clone(bench, RELEASE)
    folder = bench.new_path()
    shutil.copytree(bench.release / "sample_bots", folder / "sample_bots")
    (folder / MANIFEST_NAME).write_text(_RELEASED_MANIFEST)
    return folder


def _gauntlet_rows(gauntlet: Trial) -> Iterator[Row]:
    lead = gauntlet.lead("champion", "released")
    yield Row(
        f"champion over that of {RELEASE}", str(lead), "at least 0.75", lead.pence >= 0.75 and lead.low > 0
    )
    lead = gauntlet.lead("champion", "steady")
    yield Row("champion over steady", str(lead), "4, as a goal", lead.pence >= 4)
    yield Row("champion over scholar", str(gauntlet.lead("champion", "scholar")))
    cost = gauntlet.milliseconds("champion")
    yield Row("champion's CPU a game", f"{cost:.0f} ms", "at most 100 ms", cost <= 100)
    lead = gauntlet.lead("scholar", "released")
    yield Row(f"scholar over the champion of {RELEASE}", str(lead), "above 0, as a goal", lead.low > 0)
    yield Row("scholar over steady", str(gauntlet.lead("scholar", "steady")))
    cost = gauntlet.milliseconds("scholar")
    yield Row("scholar's CPU a game", f"{cost:.1f} ms", "at most 5 ms", cost <= 5)
