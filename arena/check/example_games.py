"""Test games, against which authors can check the rules that they have written in another language."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import Any

from arena.records.formats.jsonl import as_json
from arena.records.record import GameRecord
from arena.rules import (
    CARDS,
    SEATS,
    SUITS,
    AllPass,
    Call,
    Card,
    Contract,
    Deal,
    Dealing,
    FinishedGame,
    Game,
    HouseRules,
    Phase,
    make_deal,
)

# Within each of the last two, the amounts all differ, so that one cannot pass for another.
_RULES = (
    HouseRules(),
    HouseRules(unit=7, solo_stake=10, overtrick=2, undertrick=3, all_pass=AllPass.MOST_TRICKS),
    HouseRules(
        unit=11, solo_stake=4, overtrick=5, undertrick=1, all_pass=AllPass.LAST_TRICK, dealing=Dealing.SINGLY
    ),
)
_GAMES_OF_EACH_KIND = 4
_GAMES_WHEN_ALL_PASS = 24
_CALLED = [contract for contract in Contract if contract >= Contract.PROP_AND_COP]
# The higher calls have a weight of 1. With these, auctions are long, and proposals get their last chances.
_WEIGHTS = {Call.PASS: 24, Call.PROPOSE: 16, Call.ACCEPT: 6}
_ANY_DEAL = make_deal(SEATS[0], CARDS[0], [CARDS[13 * seat : 13 * (seat + 1)] for seat in SEATS])


def example_games() -> Iterator[dict[str, Any]]:
    """Each is a record as in an export, with `steps` added. They are the same every time."""
    for board, game in enumerate(_games(Random(1)), start=1):
        yield as_json(GameRecord(game, board=board)) | {"steps": _steps(game)}


def _games(random: Random) -> Iterator[FinishedGame]:
    for rules in _RULES:
        all_passed = Contract.PASSED_OUT if rules.all_pass is AllPass.REDEAL else Contract.GENERAL_MISERE
        for _ in range(_GAMES_WHEN_ALL_PASS):
            yield _game(all_passed, rules, random)
        for contract, is_made, _ in product(_CALLED, (True, False), range(_GAMES_OF_EACH_KIND)):
            game = _game(contract, rules, random)
            while game.made != is_made:
                game = _game(contract, rules, random)
            yield game


def _game(contract: Contract, rules: HouseRules, random: Random) -> FinishedGame:
    """A game of random moves. The auction comes first, so that the cards can favour whoever wins it."""
    auction = _auction(rules, random)
    while auction.view(auction.turn).contract is not contract:
        auction = _auction(rules, random)
    seen = auction.view(auction.turn)
    pack = _pack_for(contract, random)
    seats = sorted(SEATS, key=lambda seat: seat not in seen.declarers)
    hands = {seat: pack[13 * place : 13 * (place + 1)] for place, seat in enumerate(seats)}
    turn_up = random.choice(hands[seen.dealer])
    game = Game(make_deal(seen.dealer, turn_up, [hands[seat] for seat in SEATS]), rules)
    for _, call in seen.calls:
        game.apply(call)
    while not game.is_over:
        game.apply(random.choice(game.view(game.turn).legal))
    return game.finished()


def _auction(rules: HouseRules, random: Random) -> Game:
    dealer = random.choice(SEATS)
    game = Game(Deal(dealer, _ANY_DEAL.hand(dealer)[0], _ANY_DEAL.masks), rules)
    while game.phase is Phase.CALL:
        calls = game.view(game.turn).legal_calls
        (call,) = random.choices(calls, [_WEIGHTS.get(call, 1) for call in calls])
        game.apply(call)
    return game


def _pack_for(contract: Contract, random: Random) -> list[Card]:
    """The cards that suit the contract tend to come first, in some packs much more than in others."""
    long_suit = random.choice(SUITS)
    luck = random.uniform(1, 30)

    def worth(card: Card) -> float:
        if contract.is_misere:
            return random.gauss(-card.rank, luck)
        return random.gauss(card.rank + (8 if card.suit is long_suit else 0), luck)

    return sorted(CARDS, key=worth, reverse=True)


def _steps(finished: FinishedGame) -> list[dict[str, Any]]:
    game = Game(finished.deal, finished.rules)
    steps = []
    for seat, move in finished.moves:
        view = game.view(seat)
        legal = [str(choice) for choice in view.legal]
        steps.append({"seat": str(seat), "phase": str(view.phase), "legal": legal, "move": str(move)})
        game.apply(move)
    return steps
