"""What a tuning was asked to do. Its folder keeps that and the bots, so that it can be resumed."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from arena.bots.packaging.locate import open_kept
from arena.bots.packaging.package import Package, Param, keep_package
from arena.errors import ArenaError
from arena.records.formats.export import replacing
from arena.records.results_folder import STORED_BOTS, TUNING_NAME
from arena.referee.conditions import PlayConditions
from arena.tuning.ranges import Range


class _KeptBot(BaseModel):
    name: str
    content_hash: str
    params: dict[str, Param]
    is_sample: bool


class Study(BaseModel):
    """`bots` are the one to be tuned, at its starting values, and then its companions."""

    format: Literal[1] = 1
    bots: list[_KeptBot]
    ranges: list[Range]
    boards: int  # the budget
    secret: str
    conditions: PlayConditions

    @classmethod
    def create(
        cls,
        folder: Path,
        packages: Sequence[Package],
        ranges: list[Range],
        boards: int,
        secret: str,
        conditions: PlayConditions,
    ) -> Self:
        for package in packages:
            keep_package(package, folder / STORED_BOTS)
        bots = [
            _KeptBot(name=p.name, content_hash=p.content_hash, params=p.params, is_sample=p.origin is None)
            for p in packages
        ]
        study = cls(bots=bots, ranges=ranges, boards=boards, secret=secret, conditions=conditions)
        with replacing(folder / TUNING_NAME) as draft:
            draft.write_text(study.model_dump_json(indent=1), "utf-8")
        return study

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / TUNING_NAME).read_bytes())
        except ValidationError:
            raise ArenaError(
                f"{folder / TUNING_NAME} is damaged, or is from a newer arena. Upgrade, or tune again."
            ) from None

    @property
    def start(self) -> dict[str, Param]:
        """The values that the tuned parameters began with."""
        return {range_.key: self.bots[0].params[range_.key] for range_ in self.ranges}

    def packages(self, folder: Path) -> list[Package]:
        kept = folder / STORED_BOTS
        return [open_kept(kept, bot.name, bot.content_hash, json.dumps(bot.params)) for bot in self.bots]
