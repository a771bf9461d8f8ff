"""Spends all of `view.seconds` on every decision, and sends that as a metric."""

from time import process_time

from arena.sdk import run
from sample_bots.novice import Novice


class Spender(Novice):
    def decide(self, view):
        until = process_time() + view.seconds
        view.metrics["seconds"] = view.seconds
        while process_time() < until:
            pass
        return super().decide(view)


run(Spender())
