"""A network that is learning. Each lesson touches a few of its rows, and only those are changed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sample_bots.champion.network import OUTPUT_SCALE, WEIGHT_STEP, WIDTH, Weights
from sample_bots.champion.table import Integers, Reals
from training.champion.lessons import MOST_MOVES, ROWS_OF_A_MOVE, Lessons
from training.compiling import compiled

Floats = NDArray[np.float32]

_FIRST_SPREAD, _FIRST_OUTPUT_SPREAD = 0.04, 0.25
_LARGEST_WEIGHT = 127 * WEIGHT_STEP
# A row's step is its gradient, divided by the usual size of that. The floor keeps a rare row's steps small.
_MEMORY, _GRADIENT_FLOOR, _DECAY = 0.99, 0.01, 0.01
# In learning what moves earn, those that it would make matter most. But it must not forget the others.
_ATTENTION_TO_ANY = 0.05


class Aim(NamedTuple):
    copies: bool  # whether it learns which move a bot makes, and not what each move earns
    sharpness: float  # a move gets attention in proportion to `exp(sharpness * score)`


class Student(NamedTuple):
    exact: Floats  # the weights before they are rounded
    gradients: Floats
    squares: Floats  # by row: a running mean of its squared gradients
    steps: Integers  # by row: how often it has been changed
    is_touched: NDArray[np.bool_]


def random_weights(is_output: NDArray[np.bool_], rng: np.random.Generator) -> Reals:
    """`is_output` says of each row whether it weighs a layer."""
    spread = np.where(is_output, _FIRST_OUTPUT_SPREAD, _FIRST_SPREAD)[:, None]
    return np.asarray(spread * rng.normal(size=(len(is_output), WIDTH)))


def new_student(first_weights: Reals) -> Student:
    rows = len(first_weights)
    return Student(
        exact=first_weights.clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT).astype(np.float32),
        gradients=np.zeros((rows, WIDTH), np.float32),
        squares=np.zeros(rows, np.float32),
        steps=np.zeros(rows, np.int64),
        is_touched=np.zeros(rows, np.bool_),
    )


def rounded(student: Student) -> Weights:
    return np.asarray(np.rint(student.exact / WEIGHT_STEP), np.int8)


@compiled
def _judge(weights: Weights, rows: NDArray[np.uint16], layer: NDArray[np.int16]) -> float:
    """As `network.score`, but it keeps the layer."""
    layer[:] = 0
    for index in range(ROWS_OF_A_MOVE - 1):
        row = rows[index]
        for unit in range(WIDTH):
            layer[unit] += weights[row, unit]
    total, output = 0, rows[-1]
    for unit in range(WIDTH):
        layer[unit] = max(layer[unit], 0)
        total += layer[unit] * weights[output, unit]
    return total * WEIGHT_STEP * WEIGHT_STEP * OUTPUT_SCALE


@compiled
def _blame(
    student: Student,
    weights: Weights,
    rows: NDArray[np.uint16],
    layer: NDArray[np.int16],
    error: float,
    back: Floats,
) -> None:
    """Adds one move's part to the gradients."""
    scale, output, gradients = np.float32(error * WEIGHT_STEP * OUTPUT_SCALE), rows[-1], student.gradients
    for unit in range(WIDTH):
        gradients[output, unit] += scale * np.float32(layer[unit])
        back[unit] = scale * np.float32(weights[output, unit]) * np.float32(layer[unit] > 0)
    student.is_touched[output] = True
    for index in range(ROWS_OF_A_MOVE - 1):
        row = rows[index]
        student.is_touched[row] = True
        for unit in range(WIDTH):
            gradients[row, unit] += back[unit]


@compiled
def _errors(scores: Floats, wanted: Floats, count: int, aim: Aim, errors: Floats) -> None:
    """Fills `errors` with how the loss grows with each score."""
    copies, sharpness = aim
    best = scores[:count].max()
    total = 0.0
    for choice in range(count):
        errors[choice] = np.exp(sharpness * (scores[choice] - best)) + (0.0 if copies else _ATTENTION_TO_ANY)
        total += errors[choice]
    # The luck of the deal is common to all the moves, so only their differences are fitted.
    luck = 0.0
    for choice in range(count):
        errors[choice] /= total
        luck += errors[choice] * (scores[choice] - wanted[choice])
    for choice in range(count):
        if copies:
            errors[choice] -= wanted[choice]
        else:
            errors[choice] *= scores[choice] - wanted[choice] - luck


@compiled
def _step(student: Student, weights: Weights, rate: float) -> None:
    exact, gradients = student.exact, student.gradients
    for row in np.flatnonzero(student.is_touched):
        square = np.float32(0)
        for unit in range(WIDTH):
            square += gradients[row, unit] * gradients[row, unit]
        student.steps[row] += 1
        student.squares[row] += max(1 - _MEMORY, 1 / student.steps[row]) * (
            square / WIDTH - student.squares[row]
        )
        pace = np.float32(rate / (np.sqrt(student.squares[row]) + _GRADIENT_FLOOR))
        kept, limit = np.float32(1 - rate * _DECAY), np.float32(_LARGEST_WEIGHT)
        for unit in range(WIDTH):
            exact[row, unit] = min(max(kept * exact[row, unit] - pace * gradients[row, unit], -limit), limit)
            weights[row, unit] = np.rint(exact[row, unit] * np.float32(1 / WEIGHT_STEP))
            gradients[row, unit] = 0
    student.is_touched[:] = False


@compiled
def learn(
    student: Student, weights: Weights, lessons: Lessons, batch: Integers, aim: Aim, rate: float
) -> float:
    """Takes one step, and keeps `weights` up to date. Returns the mean that was wanted of its best moves."""
    layers, back = np.empty((MOST_MOVES, WIDTH), np.int16), np.empty(WIDTH, np.float32)
    scores, errors, earned = np.empty(MOST_MOVES, np.float32), np.empty(MOST_MOVES, np.float32), 0.0
    for lesson in batch:
        count = lessons.choices[lesson]
        for choice in range(count):
            scores[choice] = _judge(weights, lessons.rows[lesson, choice], layers[choice])
        earned += lessons.wanted[lesson, scores[:count].argmax()]
        _errors(scores, lessons.wanted[lesson], count, aim, errors)
        for choice in range(count):
            if abs(errors[choice]) > 1e-4:
                _blame(student, weights, lessons.rows[lesson, choice], layers[choice], errors[choice], back)
    _step(student, weights, rate)
    return earned / len(batch)
