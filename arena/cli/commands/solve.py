"""The command that gives a deal's result under best play."""

import json
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from arena.cli.console import print_result, print_status
from arena.cli.display.game_text import folded, game_title
from arena.cli.options import Arm, Board, GameSource, Leg
from arena.records.wording import cards_words, counted, move_words, undertaking_words
from arena.rules import Card, Contract
from arena.rules.settlement import is_made
from arena.solver.position import GENERAL_MISERE, Position

if TYPE_CHECKING:
    from arena.review.problems import Problem
    from arena.solver.solver import Solver

_GAMES_OF_A_BOARD = 8


class _Solution(NamedTuple):
    position: Position
    tricks: int
    cards: dict[Card, int] | None


def load_solver() -> "type[Solver]":
    """Importing it compiles it, the first time on a machine."""
    from arena.solver.compiling import CACHE

    if not any(CACHE.rglob("*.nbc")):
        print_status("Compiling the solver. This happens once, and may take a minute.")
    from arena.solver.solver import Solver

    return Solver


def solve(
    source: GameSource,
    board: Board = None,
    leg: Leg = None,
    arm: Arm = None,
    after: Annotated[
        int, typer.Option(metavar="N", min=0, help="Solve the position after this many of the cards played.")
    ] = 0,
    cards: Annotated[bool, typer.Option("--cards", help="Give the value of each legal card too.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each game.")] = False,
) -> None:
    """Find the declarers' tricks under best play, with all cards seen, for each game or position."""
    from arena.review.problems import problems

    # Not loaded until it is needed, so that a bad file is refused at once.
    @cache
    def solver() -> "Solver":
        solver_class = load_solver()
        return solver_class()

    @lru_cache(_GAMES_OF_A_BOARD)
    def solution_of(position: Position) -> _Solution:
        tricks = solver().tricks(position)
        values = solver().card_values(position) if cards else None
        return _Solution(position, tricks, values)

    for problem in problems(source, board, leg, arm):
        solution = solution_of(problem.positions[after]) if after < len(problem.positions) else None
        if as_json:
            print(json.dumps(_as_json(problem, solution)), flush=True)
        else:
            _show_solution(problem, solution, after)


def _reason(problem: "Problem") -> str:
    if problem.positions:
        return f"its play stops after {counted(len(problem.positions) - 1, 'card')}"
    return GENERAL_MISERE if problem.contract is Contract.GENERAL_MISERE else "the game was passed out"


def _taken(problem: "Problem") -> int | None:
    return problem.positions[-1].tricks_won if problem.positions and problem.positions[-1].is_over else None


def _as_json(problem: "Problem", solution: _Solution | None) -> dict[str, Any]:
    first = problem.positions[0] if problem.positions else None
    fields = {
        "board": problem.board,
        "leg": problem.leg,
        "arm": problem.arm,
        "contract": str(problem.contract),
        "declarers": [str(seat) for seat in first.declarers] if first else [],
        "trumps": str(first.trumps) if first and first.trumps else None,
        "tricks": solution.tricks if solution else None,
        "made": is_made(problem.contract, solution.tricks) if solution and problem.is_counted else None,
        "tricks_taken": _taken(problem),
    }
    if solution is None:
        return fields | {"reason": _reason(problem)}
    if solution.cards is None:
        return fields
    turn = str(solution.position.turn) if solution.cards else None
    return fields | {"turn": turn, "cards": {str(card): tricks for card, tricks in solution.cards.items()}}


def _show_solution(problem: "Problem", solution: _Solution | None, after: int) -> None:
    title = game_title(problem)
    if solution is None:
        print_result(f"{title}: {_reason(problem)}.")
        return
    position, taken = solution.position, _taken(problem)
    declarers = " and ".join(seat.name.title() for seat in position.declarers)
    moment = f" after {counted(after, 'card')}" if after else ""
    played = "" if taken is None else f" As played: {_value_words(problem, taken)}."
    print_result(
        f"{title}: {undertaking_words(position.contract, position.trumps)} by {declarers}. "
        f"Best play{moment}: {_value_words(problem, solution.tricks)}.{played}"
    )
    if solution.cards:
        _show_cards(problem, position, solution.cards)


def _show_cards(problem: "Problem", position: Position, values: dict[Card, int]) -> None:
    trick = " ".join(map(move_words, position.trick))
    task = f"play to {trick}" if trick else "lead"
    print_result(f"  {position.turn.name.title()} to {task}, best first:")
    wants_tricks = (position.turn in position.declarers) != position.contract.is_misere
    for value in sorted(set(values.values()), reverse=wants_tricks):
        equals = cards_words([card for card in values if values[card] == value])
        print_result("\n".join(folded(f"    {equals}: {_value_words(problem, value)}", 6)))


def _value_words(problem: "Problem", tricks: int) -> str:
    if problem.contract.is_misere:
        return "caught" if tricks else "made"
    fate = "made" if is_made(problem.contract, tricks) else "lost"
    return f"{fate} with {counted(tricks, 'trick')}" if problem.is_counted else counted(tricks, "trick")
