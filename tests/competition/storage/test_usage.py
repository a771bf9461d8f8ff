import os
import shutil

from arena.bots.limits import MIB
from arena.bots.packaging.package import content_hash, keep_files
from arena.competition.entries.versions import decide
from arena.competition.storage.files import bots_not_shared, remove_unlinked_files, share_files
from arena.competition.storage.usage import folder_size, room_left, team_usages
from arena.records.store.teams import Teams
from arena.tournament.folder import write_log
from tests.competition.cup import Cup

WEIGHTS = os.urandom(MIB)


def shared_bot(folder, source, programs=()):
    bot = keep_files({"bot.py": source, "data/weights": WEIGHTS}, folder / "bots", programs)
    share_files(folder, bot)
    return bot


def test_a_file_that_bots_share_takes_room_once_and_goes_with_the_last_of_them(tmp_path):
    bots = [shared_bot(tmp_path, bytes([number])) for number in range(3)]
    assert [content_hash(bot) for bot in bots] == [bot.name for bot in bots]
    for bot in bots:
        assert MIB < folder_size(tmp_path) < 1.1 * MIB
        shutil.rmtree(bot)
        remove_unlinked_files(tmp_path)
    assert not list((tmp_path / "files").iterdir())


def test_a_program_is_not_confused_with_a_plain_file_of_the_same_bytes(tmp_path):
    bots = shared_bot(tmp_path, b"x"), shared_bot(tmp_path, b"x", programs=["bot.py"])
    assert [content_hash(bot) for bot in bots] == [bot.name for bot in bots]


def test_damage_to_a_shared_file_does_not_reach_a_later_bot(tmp_path):
    (shared_bot(tmp_path, b"one") / "data/weights").write_bytes(bytes(MIB))
    later = shared_bot(tmp_path, b"two")
    assert content_hash(later) == later.name


def test_a_copy_that_lost_its_links_can_be_shared_again(tmp_path):
    for number in range(3):
        shared_bot(tmp_path / "first", bytes([number]))
    assert not list(bots_not_shared(tmp_path / "first"))
    copy = shutil.copytree(tmp_path / "first", tmp_path / "copy")
    assert folder_size(copy) > 4 * MIB
    for bot in bots_not_shared(copy):
        share_files(copy, bot)
    assert folder_size(copy) < 1.1 * MIB


def test_each_team_is_charged_once_for_each_of_its_files_and_the_largest_comes_first(tmp_path):
    cup = Cup(tmp_path / "cup", "Larks", "Owls", "Rooks")
    with cup.open() as store:
        teams = Teams(store)
        for name, source in (("Owls", b"one"), ("Owls", b"two"), ("Rooks", b"three")):
            sent = teams.submit(teams.named(name), shared_bot(cup.folder, source).name)
            decide(store, sent, [], is_accepted=True)
        write_log(store, teams.versions_of(teams.named("Rooks"))[0], 1, 0, "x" * 60_000)
        rooks, owls, larks = team_usages(store)
    assert [usage.team.name for usage in (rooks, owls, larks)] == ["Rooks", "Owls", "Larks"]
    assert MIB < rooks.files < owls.files < 1.1 * MIB
    assert rooks.logs > 60_000
    assert owls.logs == larks.total == 0


def test_the_disk_is_nearly_full_when_it_has_less_than_the_reserve(tmp_path):
    cup = Cup(tmp_path / "cup", "Owls", reserve_mib=1)
    with cup.open() as store:
        assert not room_left(store).is_nearly_full
    cup.do("set", "--setting=reserve_mib=1000000000")
    with cup.open() as store:
        assert room_left(store).is_nearly_full
