"""Runs of every kind, made in this process: real deals, seatings and stages, with the sample bots."""

from arena.competition.entries.versions import decide
from arena.records.record import EntrantRole, GameRecord
from arena.records.store import RunKind, Store
from arena.records.store.rows import BlockRows
from arena.records.store.teams import Teams
from arena.referee.conditions import PlayConditions
from arena.results import run_of
from arena.rules import HouseRules
from arena.sdk.practice import legs
from arena.tournament.settings import Settings
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.random import Random
from sample_bots.steady import Steady

BOTS = Random(), Steady(), Bold(), Novice()
RULES = HouseRules()
HOUSE = "steady (house)", "bold (house)", "novice (house)"


def make(folder, kind, fill):
    folder.mkdir()
    Store.create(folder, "The cup", kind, RULES, Settings(conditions=PlayConditions()).as_json(), fill)
    return folder


def play(store, round_, boards=None, only_arm=None):
    """Stores these boards of a round, or all of them."""
    rows, seating = BlockRows(is_isolated=True), run_of(store).seating(round_)
    for board in round_.boards if boards is None else boards:
        for arm, chairs in enumerate(seating.arms(board)):
            if only_arm not in (None, arm):
                continue
            for leg, (seated, table) in enumerate(legs(chairs, round_.secret, board, RULES)):
                while not table.is_over:
                    table.step(BOTS[seated[table.turn] % len(BOTS)].decide(table.view()))
                rows.add_game(board, arm, leg, chairs, GameRecord(table.game.finished()))
    store.add_block(round_, rows)


def play_out(store, round_):
    """Plays a round, and any stages that follow from it."""
    while round_ is not None:
        play(store, round_)
        round_ = run_of(store).conclude(round_)


def tournament(folder, names=("a", "b", "c", "d"), played=None, filler=None):
    """Twelve boards. It is unfinished if `played` says which of them are in."""

    def fill(store):
        field = [store.add_entrant(name, "0" * 64, params='{"nerve": 1}') for name in names]
        if filler:
            field.append(store.add_entrant(filler, "0" * 64, EntrantRole.SUBSTITUTE))
        round_ = store.add_round(12, field, "secret")
        play(store, round_, played)
        if played is None:
            store.reveal(round_)

    return make(folder, RunKind.TOURNAMENT, fill)


def staged(folder):
    def fill(store):
        field = [store.add_entrant(name, "0" * 64) for name in "abcd"]
        store.add_entrant("(house steady)", "0" * 64, EntrantRole.SUBSTITUTE)
        play_out(store, store.add_round(10, field, "secret", stage=1, places=2, budget_end=14))

    return make(folder, RunKind.TOURNAMENT, fill)


def comparison(folder):
    """It stops after 10 of its 10,000 boards."""

    def fill(store):
        field = [store.add_entrant(name, "0" * 64) for name in ("new", "old")]
        field += [store.add_entrant(name, "0" * 64, EntrantRole.COMPANION) for name in "xyz"]
        round_ = store.add_round(10_000, field, "secret")
        play(store, round_, range(1, 11))
        store.reveal(round_)

    return make(folder, RunKind.COMPARISON, fill)


def gauntlet(folder, names=("a", "b", "c"), boards=12, **round_options):
    """Entrants get their styles by their ids, which follow those of the companions: a plays at random."""

    def fill(store):
        company = [store.add_entrant(name, "0" * 64, EntrantRole.COMPANION) for name in "xyz"]
        field = [store.add_entrant(name, "0" * 64) for name in names]
        play_out(store, store.add_round(boards, field, "secret", companions=company, **round_options))

    return make(folder, RunKind.GAUNTLET, fill)


def gauntlet_final(folder):
    """A provisional round, and then a final in which the house bots keep company and take the chair."""

    def fill(store):
        house = [store.add_entrant(name, "0" * 64, EntrantRole.HOUSE) for name in HOUSE]
        teams = Teams(store)
        for number, name in enumerate(("Owls", "Larks")):
            teams.add(name)
            enter_version(store, name, str(number) * 64)
        field = teams.entries() + house
        play_out(store, store.add_round(5, field, "provisional"))
        play_out(
            store, store.add_round(10, field, "final", companions=house, stage=1, places=1, budget_end=18)
        )

    return make(folder, RunKind.COMPETITION, fill)


def enter_version(store, name, content_hash):
    teams = Teams(store)
    decide(store, teams.submit(teams.named(name), content_hash), [], is_accepted=True)


def competition(folder):
    """A provisional round, a void final, and a final that stands. Owls have two versions. Rooks come late."""

    def fill(store):
        house = [store.add_entrant(name, "0" * 64, EntrantRole.HOUSE) for name in HOUSE]
        teams = Teams(store)
        for name in ("Owls", "Larks", "Rooks"):
            teams.add(name)
        enter_version(store, "Owls", "1" * 64)
        enter_version(store, "Larks", "2" * 64)
        play_out(store, store.add_round(5, teams.entries() + house, "provisional"))
        enter_version(store, "Owls", "3" * 64)

        def play_final(boards, secret):
            end = store.boards_planned() + boards
            field = teams.entries() + house
            play_out(store, store.add_round(boards, field, secret, stage=1, places=1, budget_end=end))

        play_final(5, "void")
        store.void(store.rounds()[-1:], "the organiser abandoned it")
        play_final(13, "final")
        enter_version(store, "Rooks", "4" * 64)

    return make(folder, RunKind.COMPETITION, fill)
