"""A unit test to copy. Run it with a Python that has the SDK: python -m unittest"""

import unittest

from bot import MyBot

from arena.sdk import Call, Card
from arena.sdk.practice import Table


class TestMyBot(unittest.TestCase):
    def test_it_wins_a_trick_as_cheaply_as_it_can(self) -> None:
        hands = ["AJ87.6.T7653.K98", "9532.T42.98.AJ32", "KQ.AQ975.AQ.QT64", "T64.KJ83.KJ42.75"]
        table = Table.from_hands(hands, turn_up=Card.H3)
        table.step(Call.PASS, Call.PASS, Call.SOLO, Call.PASS, Card.DT, Card.D8)
        assert MyBot().play(table.view()) is Card.DQ
