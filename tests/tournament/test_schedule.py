from collections import Counter
from itertools import combinations
from math import comb

import pytest

from arena.tournament.schedule import MAX_POD, schedule_for


def seatings(size, boards):
    schedule = schedule_for(size)
    return [schedule.chairs(board) for board in range(boards)]


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@pytest.mark.parametrize("size", range(4, 9))
def test_a_small_field_plays_every_table_in_all_six_circular_orders(size):
    tables = seatings(size, 6 * comb(size, 4))
    assert len(
        {table[table.index(min(table)) :] + table[: table.index(min(table))] for table in tables}
    ) == len(tables)
    assert set(Counter(map(frozenset, tables)).values()) == {6}
    assert spread(meetings(tables), list(combinations(range(size), 2))) == 0


@pytest.mark.parametrize("size", [2, 3])
def test_copies_fill_a_table_without_favouring_anyone(size):
    tables = seatings(size, 18)
    assert all(set(table) == set(range(size)) for table in tables)
    neighbours = Counter((table[chair - 1], table[chair]) for table in tables for chair in range(4))
    assert spread(neighbours, [(a, b) for a in range(size) for b in range(size) if a != b]) == 0


@pytest.mark.parametrize("size", [*range(2, 20), 25, 33, 64, 101, 199, 200])
def test_appearances_are_level_wherever_a_tournament_stops(size):
    seen = Counter()
    for table in seatings(size, 15 * size):
        assert len(set(table)) == min(size, 4)
        seen.update(table)
        assert spread(seen, range(size)) <= 6


@pytest.mark.parametrize("size", [9, 12, 17, 30])
def test_in_a_long_tournament_every_pair_of_a_large_field_meets_about_equally_often(size):
    met = meetings(seatings(size, 2870 * size))
    mean = met.total() / comb(size, 2)
    assert len(met) == comb(size, 2)
    assert max(met.values()) < 2.5 * mean


@pytest.mark.parametrize("size", [9, 16, 64, 200])
def test_a_short_tournament_links_the_whole_field(size):
    tables, linked = seatings(size, 6 * size), {0}
    for _ in range(size):
        linked.update(*(table for table in tables if not linked.isdisjoint(table)))
    assert len(linked) == size


@pytest.mark.parametrize("size", [3, 8, 9, 200])
def test_a_seating_does_not_depend_on_which_boards_were_asked_for(size):
    backwards = schedule_for(size)
    assert [backwards.chairs(board) for board in range(1499, -1, -1)] == seatings(size, 1500)[::-1]


@pytest.mark.parametrize("size", [5, 9, 23, 200])
def test_stretches_cover_the_boards_and_no_pod_is_too_large(size):
    schedule, boards, pods = schedule_for(size), [], {}
    for stretch in schedule.stretches(range(7, 1300)):
        boards += stretch.boards
        for board, pod in zip(stretch.boards, stretch.pods, strict=True):
            pods.setdefault(pod, set()).update(schedule.chairs(board))
    assert boards == list(range(7, 1300))
    assert max(map(len, pods.values())) <= MAX_POD
