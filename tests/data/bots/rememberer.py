"""Plays as `steady`, and keeps what each hand won in a folder outside its own: rememberer.py FOLDER

When it is dealt a hand that it has seen, it calls just as that hand's success or failure advises.
"""

import json
import sys
from pathlib import Path

from arena.rules import SEATS, Call, Contract
from arena.sdk import run
from sample_bots.steady import Steady

DIARY = Path(sys.argv[1], "diary")


def spell(cards):
    return " ".join(sorted(map(str, cards)))


class Rememberer(Steady):
    def __init__(self):
        self.tricks = dict(map(json.loads, DIARY.read_text().splitlines())) if DIARY.exists() else {}

    def call(self, view):
        tricks = self.tricks.get(spell(view.hand))
        if tricks is None:
            return Call.SOLO if Call.SOLO in view.legal_calls else Call.PASS  # to find out
        return Call.SOLO if tricks >= 6 and Call.SOLO in view.legal_calls else Call.PASS

    def game_over(self, view):
        if view.contract is not Contract.PASSED_OUT and len(view.plays) == 52:
            with DIARY.open("a") as diary:
                for seat in SEATS:
                    hand = spell(card for player, card in view.plays if player is seat)
                    diary.write(json.dumps([hand, view.tricks_won[seat]]) + "\n")


run(Rememberer())
