"""The stages of the champion's training. It copies the simple sample bots, and then the expert practises."""

from collections.abc import Callable

import numpy as np

from sample_bots.champion.call_features import CALL_ROWS, FIRST_CALL_OUTPUT
from sample_bots.champion.card_features import CARD_ROWS, FIRST_CARD_OUTPUT, SITUATIONS
from sample_bots.champion.network import WEIGHT_STEP, Weights
from sample_bots.champion.styles import SHARPNESS_OF_A_COPY, calls_of, cards_of
from training.champion.lessons import Lessons, room_for
from training.champion.practice import practise_calls, practise_cards
from training.champion.student import Aim, Student, learn, new_student, random_weights, rounded
from training.champion.watching import calls_seen, cards_seen
from training.checkpoints import State

_CALL_OUTPUTS = np.arange(CALL_ROWS) >= FIRST_CALL_OUTPUT
_CARD_OUTPUTS = np.tile(np.arange(CARD_ROWS) >= FIRST_CARD_OUTPUT, SITUATIONS)

_COPYING = Aim(copies=True, sharpness=SHARPNESS_OF_A_COPY)
_CALLING, _PLAYING = Aim(copies=False, sharpness=5.0), Aim(copies=False, sharpness=15.0)

_COPYING_RATE, _COPYING_BATCH, _PASSES = 0.02, 512, 6
_HELD_OUT = 0.02  # of the moves that were watched, to measure the copies on
# The expert begins as the copy of `steady`, scaled down, since a copy's scores are far apart.
_CALLS_INHERITED, _CARDS_INHERITED = 1.0, 0.3
_CALLING_RATE, _PLAYING_RATE = 0.008, 0.004
_CALLS_IN_A_STEP, _CARDS_IN_A_STEP = 512, 2048


def copy_calls(weights: Weights, moves: int, seed: int) -> dict[str, float]:
    """Returns how often each copy agrees with its bot, in moves that it has not learned from."""
    return _copy(weights, calls_of, _CALL_OUTPUTS, calls_seen(moves, f"calls {seed}"), seed)


def copy_cards(weights: Weights, moves: int, seed: int) -> dict[str, float]:
    return _copy(weights, cards_of, _CARD_OUTPUTS, cards_seen(moves, f"cards {seed}"), seed)


def _copy(
    weights: Weights,
    rows_of: Callable[[str], slice],
    outputs: np.ndarray,
    seen: dict[str, Lessons],
    seed: int,
) -> dict[str, float]:
    rng, agreement = np.random.default_rng(seed), {}
    for bot, lessons in seen.items():
        student, own = new_student(random_weights(outputs, rng)), weights[rows_of(bot)]
        own[:] = rounded(student)
        learned = int(len(lessons.choices) * (1 - _HELD_OUT))
        order = np.concatenate([rng.permutation(learned) for _ in range(_PASSES)])
        for start in range(0, len(order), _COPYING_BATCH):
            rate = _COPYING_RATE * (1 - start / len(order))
            learn(student, own, lessons, order[start : start + _COPYING_BATCH], _COPYING, rate)
        _forget_the_unseen(student, own)
        agreement[bot] = learn(
            student, own.copy(), lessons, np.arange(learned, len(lessons.choices)), _COPYING, 0.0
        )
    return agreement


def practise(state: State, steps: range, all_steps: int, seed: int) -> None:
    weights = state["weights"]
    for_calls, for_cards = weights[calls_of("expert")], weights[cards_of("expert")]
    if steps.start == 0:
        state["caller"] = new_student(weights[calls_of("steady")] * WEIGHT_STEP * _CALLS_INHERITED)
        state["player"] = new_student(weights[cards_of("steady")] * WEIGHT_STEP * _CARDS_INHERITED)
        for_calls[:], for_cards[:] = rounded(state["caller"]), rounded(state["player"])
    calls, cards = room_for(_CALLS_IN_A_STEP), room_for(_CARDS_IN_A_STEP)
    for step in steps:
        calls_seed, cards_seed = np.random.SeedSequence([seed, step]).generate_state(2).tolist()
        left = 1 - step / all_steps
        practise_calls(weights, calls_seed, calls)
        learn(state["caller"], for_calls, calls, np.arange(_CALLS_IN_A_STEP), _CALLING, _CALLING_RATE * left)
        practise_cards(weights, cards_seed, cards)
        learn(state["player"], for_cards, cards, np.arange(_CARDS_IN_A_STEP), _PLAYING, _PLAYING_RATE * left)
    if steps.stop == all_steps:
        _forget_the_unseen(state["caller"], for_calls)
        _forget_the_unseen(state["player"], for_cards)


def _forget_the_unseen(student: Student, weights: Weights) -> None:
    """Most combinations of facts never occur. As zeros, their rows take no room in the file."""
    weights[student.steps == 0] = 0
