from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from arena.tournament.backlog import Backlog


def test_a_block_has_the_earliest_boards_of_one_pod():
    backlog = Backlog(iter([("a", [1, 3, 5]), ("b", [2, 4])]), 5)
    assert [backlog.take(9), backlog.take(1), backlog.take(9)] == [
        dict.fromkeys([1, 3, 5], "a"),
        {2: "b"},
        {4: "b"},
    ]
    assert not backlog


def test_a_block_may_span_pods():
    backlog = Backlog(iter([("a", [1, 3]), ("b", [2, 4]), ("c", [5, 6])]), 6)
    assert list(backlog.take(5, spans_pods=True)) == [1, 2, 3, 4, 5]


def test_boards_that_are_put_back_come_first():
    backlog = Backlog(iter([(0, [1, 2, 3]), (0, [4, 5, 6])]), 6)
    backlog.put_back(backlog.take(4), [3, 4])
    assert len(backlog) == 4
    assert list(backlog.take(3)) == [3, 4, 5]


def test_it_reads_ahead_only_as_far_as_the_block_needs():
    boards = count(1)
    Backlog(((0, [board]) for board in boards), 10**9).take(10)
    assert next(boards) == 11


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 6))), st.randoms())
def test_every_board_is_played_once_however_blocks_are_cut_short(sizes, random):
    numbers = count()
    groups = [(pod, [next(numbers) for _ in range(size)]) for pod, size in sizes]
    expected = [(board, pod) for pod, boards in groups for board in boards]
    backlog, played = Backlog(iter(groups), len(expected)), []
    while backlog:
        taken = backlog.take(random.randint(1, 8), random.random() < 0.5)
        done = random.randint(1, len(taken))
        played += list(taken.items())[:done]
        backlog.put_back(taken, list(taken)[done:])
    assert sorted(played) == expected
