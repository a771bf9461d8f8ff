"""A bot is one version, however it is sent."""

from itertools import count

import pytest

from arena.bots.packaging.archives import pack
from arena.bots.packaging.locate import locate
from arena.competition.entries.refusals import Unusable
from arena.competition.entries.unpacker import keep_upload
from arena.competition.entries.uploads import receive
from arena.competition.entries.versions import choose_version, decide
from arena.competition.folder import open_competition
from arena.competition.play.regulations import Regulations
from arena.errors import ArenaError
from arena.records.store.teams import Teams
from arena.tournament.folder import stored_packages
from tests.competition.uploads import LOWEST, MANIFEST, zipped
from tests.web.serving import enrol

pytestmark = pytest.mark.slow

# The server mends the line endings of a script like this one if it comes in an archive.
SOURCE = b"#!/usr/bin/python3\nfrom arena.sdk import params\nparams(solo=5.5)" + LOWEST
SOURCE = SOURCE.replace(b"\n", b"\r\n")


class Cup:
    """A competition with one team, whose uploads are accepted unchecked."""

    def __init__(self, store, scratch):
        self.store = store
        self.teams = Teams(store)
        self._folders = (scratch / str(number) for number in count())

    @property
    def team(self):
        return self.teams.named("team")

    def file(self, name, data):
        folder = next(self._folders)
        folder.mkdir()
        (folder / name).write_bytes(data)
        return folder / name

    def submitted(self, name, source=SOURCE, mode=0o644):
        """What `arena submit` sends for a file."""
        file = self.file(name, source)
        file.chmod(mode)
        return pack(locate(str(file)))

    def send(self, data):
        return receive(self.store, self.team, self.file("upload", data))

    def accept(self, data):
        decide(self.store, self.send(data), [], is_accepted=True)

    def accept_under_its_own_hash(self, data):
        """As an earlier arena did."""
        regulations = Regulations.of(self.store)
        content_hash = keep_upload(self.file("upload", data), stored_packages(self.store), regulations)
        decide(self.store, self.teams.submit(self.team, content_hash), [], is_accepted=True)

    def versions(self):
        return self.teams.versions_of(self.team)


@pytest.fixture
def cup(tmp_path):
    enrol(tmp_path / "cup", "team")
    with open_competition(tmp_path / "cup") as store:
        yield Cup(store, tmp_path)


def every_way(cup):
    return [
        SOURCE,
        cup.submitted("mine.py"),
        cup.submitted("random.py", mode=0o755),
        zipped({"folder/other.py": SOURCE}),
        zipped({"a.py": SOURCE, "bot.toml": b'name = "a"\nrun = "python3 a.py"\n[params]\nsolo = 5.5'}),
    ]


def test_one_file_is_one_version_however_it_is_sent(cup):
    for upload in every_way(cup):
        cup.accept(upload)
    assert len(cup.versions()) == 1


def test_it_is_one_version_even_if_the_first_is_still_waiting(cup):
    for submission in [cup.send(cup.submitted("mine.py")), cup.send(SOURCE)]:
        decide(cup.store, submission, [], is_accepted=True)
    assert len(cup.versions()) == 1


def test_a_disqualified_file_cannot_come_back_in_any_way(cup):
    cup.accept(cup.submitted("first.py"))
    cup.store.disqualify(cup.team.entry, "it revoked")
    for upload in every_way(cup):
        with pytest.raises(Unusable, match="version 1, which is disqualified: it revoked"):
            cup.send(upload)


@pytest.mark.parametrize(("disqualified", "twin"), [(1, 2), (2, 1)])
def test_a_file_that_is_stored_under_two_hashes_is_disqualified_under_both(cup, disqualified, twin):
    uploads = [SOURCE, cup.submitted("mine.py")]
    for upload in uploads:
        cup.accept_under_its_own_hash(upload)
    cup.accept(LOWEST)
    cup.store.disqualify(cup.versions()[disqualified - 1].id, "it revoked")
    for upload in uploads:
        with pytest.raises(Unusable, match=f"version {disqualified}, which is disqualified"):
            cup.send(upload)
    with pytest.raises(ArenaError, match=f"version {disqualified}, which is disqualified"):
        choose_version(cup.store, cup.team, twin)


def test_a_file_that_is_stored_under_two_hashes_keeps_both_versions(cup):
    uploads = [SOURCE, cup.submitted("mine.py")]
    for upload in uploads:
        cup.accept_under_its_own_hash(upload)
    for upload, version in zip(uploads, cup.versions(), strict=True):
        cup.accept(upload)
        assert cup.team.entry == version.id


def test_a_folder_is_one_version_whichever_of_its_files_are_executable(cup):
    files = MANIFEST | {"bot.py": LOWEST, "helper.py": b""}
    folder = cup.file("bot.py", b"").parent
    for name, data in files.items():
        (folder / name).write_bytes(data)
        (folder / name).chmod(0o777)  # as on a Windows disk under WSL
    cup.accept(zipped(files))
    cup.accept(pack(locate(str(folder))))
    assert len(cup.versions()) == 1


def test_making_a_script_executable_makes_a_new_version(cup):
    folder = cup.file("bot.py", LOWEST).parent
    (folder / "helper.py").write_text("#!/usr/bin/python3")
    for mode in (0o644, 0o755):
        (folder / "helper.py").chmod(mode)
        cup.accept(pack(locate(str(folder))))
    assert len(cup.versions()) == 2


def test_whatever_can_change_its_play_makes_a_new_version(cup):
    plain = MANIFEST | {"bot.py": LOWEST}
    bots = [
        plain,
        plain | {"bot.py": LOWEST.replace(b"[0]", b"[1]")},
        plain | {"weights": b"1"},
        plain | {"weights": b"2"},
        plain | {"bot.toml": MANIFEST["bot.toml"] + b"\n[params]\nsolo = 1"},
        plain | {"bot.toml": MANIFEST["bot.toml"] + b"\n[params]\nsolo = true"},
        plain | {"bot.toml": MANIFEST["bot.toml"] + b"\nmax_batch = 1"},
        plain | {"bot.toml": b'run = ["python", "bot.py", "--bold"]'},
        plain | {"other.py": b""},
        plain | {"other.py": b"", "bot.toml": b'run = ["python", "other.py"]'},
        {"random.py": LOWEST},  # in a folder, this name hides a standard module
    ]
    for files in bots:
        cup.accept(zipped(files))
    assert len(cup.versions()) == len(bots)


def test_a_version_whose_copy_is_damaged_does_not_stop_an_upload(cup):
    cup.accept(cup.submitted("mine.py"))
    (stored_packages(cup.store) / cup.versions()[0].content_hash / "bot.toml").unlink()
    assert cup.send(SOURCE).content_hash != cup.versions()[0].content_hash
