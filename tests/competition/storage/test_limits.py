import os

import pytest

from arena.bots.limits import MIB
from arena.bots.packaging.package import content_hash
from arena.competition.entries.refusals import Unusable
from arena.competition.storage.usage import folder_size
from tests.commands import arena_here, wait_until
from tests.competition.storage.keeping import KeepingCup, bot_files
from tests.competition.uploads import LOWEST, checked
from tests.web.serving import enrol, serving


def test_a_file_that_many_versions_and_teams_send_is_stored_once(tmp_path):
    cup = KeepingCup(tmp_path / "cup", "Owls")
    cup.do("enrol", "--team=Larks")
    before = folder_size(cup.folder)
    bots = [cup.enter("Owls", "second"), cup.enter("Larks")]
    assert folder_size(cup.folder) - before < 0.1 * MIB
    assert [content_hash(bot) for bot in bots] == [bot.name for bot in bots]


def test_sending_the_same_files_again_mends_a_damaged_copy(tmp_path):
    cup = KeepingCup(tmp_path / "cup", "Owls")
    (next((cup.folder / "bots").glob("*/weights"))).write_bytes(b"damaged")
    bot = cup.enter("Owls")
    assert content_hash(bot) == bot.name


@pytest.mark.slow
def test_at_its_limit_a_team_is_told_what_to_do_and_that_works(tmp_path):
    cup = KeepingCup(tmp_path / "cup", "Owls", team_mib=1.5, clean_up=False)
    before, large = folder_size(cup.folder), bot_files("large", os.urandom(MIB))
    with pytest.raises(Unusable, match=r"keeps 1.0 MiB .* add 1.0 MiB, .* limit of 1.5 MiB.* raise team_mib"):
        cup.send("Owls", large)
    cup.clean_up()
    assert folder_size(cup.folder) - before < 0.1 * MIB
    assert "over the limit" in " ".join(cup.do("history", "Owls", "--json").stdout.split())

    cup.enter("Owls", "with the same weights")
    cup.do("set", "--setting=team_mib=0.1")
    cup.enter("Owls")  # its first version again
    cup.do("set", "--setting=team_mib=3")
    cup.send("Owls", large)


def test_many_tiny_files_count_for_the_room_that_they_take(tmp_path):
    cup = KeepingCup(tmp_path / "cup", "Owls", team_mib=1.5)
    tiny = {f"{number}/file": str(number).encode() for number in range(100)}
    with pytest.raises(Unusable, match="over the limit"):
        cup.send("Owls", bot_files("tiny") | tiny)


@pytest.mark.slow
def test_on_a_nearly_full_disk_the_server_refuses_uploads_and_pauses_until_there_is_room(tmp_path):
    token = enrol(tmp_path, "Owls")["Owls"]

    def reserve(mib):
        arena_here("competition", "set", tmp_path, f"--setting=reserve_mib={mib}")

    arena_here("competition", "set", tmp_path, "--setting=boards_each=20000")
    with serving("serve", tmp_path, "--trust-entrants", "--workers=1") as server:
        server.ask("api/submissions", token, LOWEST)
        checked(server, token)
        wait_until(lambda: "Round 1" in server.said(), 200)

        reserve(10**9)
        refused = server.ask("api/submissions", token, LOWEST)
        assert (refused.status, "nearly full" in refused.json["error"]) == (507, True)
        assert "nearly full" in server.ask("api/team", token).json["refusal"]
        wait_until(lambda: "Make room for the folder" in " ".join(server.said().split()))

        reserve(1)
        wait_until(lambda: server.said().count("Round 1:") == 2, 200)  # it had stopped, and is taken up again
        assert "plays again" in " ".join(server.said().split())
        assert server.ask("api/submissions", token, LOWEST).status == 202
