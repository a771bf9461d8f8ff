"""What is slow to make is made once in a run of the tests, by whichever worker wants it first."""

import fcntl
import os
import shutil


def shared_folder(tmp_path_factory):
    """A folder that all of this test run's workers know."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "shared by workers"
    folder.mkdir(exist_ok=True)
    return folder


def once(path, make):
    """Calls `make(path)` in only one worker. A failure is remembered too, since it may have been slow."""
    with open(f"{path}.outcome", "a+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        if outcome := file.read():
            assert outcome == "made", f"{path.name} could not be made: {outcome}"
            return path
        try:
            make(path)
        except Exception as error:
            file.write(f"{type(error).__name__}: {error}")
            raise
        file.write("made")
    return path


def own_copy(tmp_path_factory, name, make):
    """A worker's own copy of a folder that is made once. Even reading a store adds files to its folder."""
    original = once(shared_folder(tmp_path_factory) / name, make)
    return shutil.copytree(original, tmp_path_factory.mktemp(name), dirs_exist_ok=True)
