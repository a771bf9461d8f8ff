"""The solver against DDS, and on solos and misères. Each has one thread, and starts every deal afresh."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from statistics import median
from typing import TypeVar

from arena.rules import SEATS, SUITS, Contract, deal_board
from arena.solver.position import Position, make_position
from arena.solver.solver import Solver
from benchmarks.dds import dds_card_values, full_deals
from benchmarks.measure import Bench, Row
from sample_bots.steady import MISERE_RISK, SOLO_TRICKS
from sample_bots.valuation import expected_tricks, misere_risk

DEALS = 200
_T = TypeVar("_T")


def rows(bench: Bench) -> Iterator[Row]:
    ours, theirs, agreed = 0.0, 0.0, 0
    for position in full_deals(Contract.PROP_AND_COP, DEALS, "bench"):
        seconds, tricks = _timed(partial(Solver().tricks, position))
        dds_seconds, values = _timed(partial(dds_card_values, position))
        ours, theirs, agreed = ours + seconds, theirs + dds_seconds, agreed + (tricks == min(values.values()))
    yield Row("full deals on which DDS agrees", f"{agreed} of {DEALS}", "all", agreed == DEALS)
    yield Row("mean time, and DDS's", f"{1000 * ours / DEALS:.0f} ms, {1000 * theirs / DEALS:.0f} ms")
    yield Row("time against DDS", f"{ours / theirs:.2f}×", "at most 5×", ours <= 5 * theirs)
    for contract in (Contract.SOLO, Contract.MISERE):
        times = [
            _timed(partial(Solver().tricks, position))[0] for position in islice(_called(contract), DEALS)
        ]
        yield Row(
            f"{DEALS} {contract}s: median, worst",
            f"{1000 * median(times):.1f} ms, {1000 * max(times):,.0f} ms",
        )


def _timed(solve: Callable[[], _T]) -> tuple[float, _T]:
    began = time.process_time()
    found = solve()
    return time.process_time() - began, found


def _called(contract: Contract) -> Iterator[Position]:
    """Hands on which `steady` would make this call."""
    for board in count(1):
        deal = deal_board("bench", board)
        hands = list(map(deal.hand, SEATS))
        trumps = None if contract.is_misere else deal.turn_up.suit
        for seat in SEATS:
            suits = [[card for card in hands[seat] if card.suit is suit] for suit in SUITS]
            if (
                misere_risk(suits) <= MISERE_RISK
                if trumps is None
                else expected_tricks(suits, trumps) >= SOLO_TRICKS
            ):
                yield make_position(contract, [seat], trumps, hands, deal.dealer.left)
