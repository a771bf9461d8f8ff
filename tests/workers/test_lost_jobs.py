"""A job that the arena loses is tried again, but not for ever."""

import pytest

from arena.errors import ArenaError
from arena.processes import Lost
from arena.records.record import GameRecord
from arena.review.pool import ReviewPool
from arena.rules import Game, HouseRules, deal_board
from arena.workers.jobs import Checked, Refused
from arena.workers.run_jobs import run_jobs

LOST = Lost("a worker died.")
DONE = Checked(None)


class Scripted:
    """A pool whose jobs end with these outcomes, oldest job first."""

    def __init__(self, outcomes, size=1):
        self.outcomes = list(outcomes)
        self.size = size
        self.running = {}

    def submit(self, job):
        self.running[job] = 0.0

    def collect(self, seconds):
        job = next(iter(self.running))
        del self.running[job]
        return [(job, self.outcomes.pop(0))]


class ScriptedReviews(Scripted, ReviewPool):
    def __init__(self, outcomes):
        ReviewPool.__init__(self, 1)
        Scripted.__init__(self, outcomes)


def test_losses_are_forgotten_once_a_job_is_done():
    pool = Scripted([LOST, LOST, DONE, LOST, LOST, DONE])
    assert list(run_jobs(pool, ["first", "second"])) == [("first", DONE), ("second", DONE)]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_arena_gives_up_after_three_losses_in_a_row_for_each_worker(workers):
    pool = Scripted([LOST] * 3 * workers, workers)
    with pytest.raises(ArenaError, match="keeps failing, and no bot is to blame: a worker died"):
        list(run_jobs(pool, ["job"]))
    assert pool.outcomes == []


def test_a_refused_job_is_not_tried_again():
    with pytest.raises(ArenaError, match="the disk is full"):
        list(run_jobs(Scripted([Refused("the disk is full.")]), ["job"]))


def reviews_after(outcomes):
    record = GameRecord(game=Game(deal_board("lost", 7), HouseRules()), board=7)
    batches = ScriptedReviews(outcomes).reviewed([[record]])
    return [game.review for _, games in batches for game in games]


def test_a_board_whose_reviewer_dies_is_reviewed_again():
    assert reviews_after([LOST, LOST, ["the review"]]) == ["the review"]


def test_reviewers_that_keep_dying_stop_the_review_with_advice():
    with pytest.raises(ArenaError, match=r"board 7 was being reviewed, a worker died.*fewer --workers"):
        reviews_after([LOST] * 3)
