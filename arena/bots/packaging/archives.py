"""A bot as one file: packing it to send, and unpacking a stranger's within limits."""

import calendar
import gzip
import io
import os
import posixpath
import re
import shutil
import stat
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from arena.bots.limits import MIB
from arena.bots.packaging.contents import ENVIRONMENT_MARKS, exclusion, usual_spelling
from arena.bots.packaging.date_order import dates_in_order
from arena.bots.packaging.manifest import read_manifest
from arena.bots.packaging.package import MANIFEST_NAME, Package
from arena.errors import ArenaError, describe, is_disk_full

_MAX_DEPTH = 32
_LONGEST_CHAIN = 8
# What is left out does not count against the limits, but it still has to be read past.
_MOST_ENTRIES = 100_000
_SWELLING = 10
_UTF8_NAMES = 0x800
_MAX_TAR_READ = 1 << 20
_LATEST_DATE = 2**32
_PACKED_ON = calendar.timegm((2020, 1, 1, 0, 0, 0))  # any date will do, since only the order is read
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
)


class ArchiveLimits(NamedTuple):
    mib: float
    files: int


class _Entry(NamedTuple):
    path: PurePosixPath
    size: int
    mode: int
    date: float
    open: Callable[[], IO[bytes] | None]
    leads_to: Callable[[], str] | None = None  # for a link: a path from the archive's top


def pack(package: Package) -> bytes:
    """A zip whose dates are in the author's order."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, date in dates_in_order(package.folder, _PACKED_ON).items():
            info = zipfile.ZipInfo.from_file(path, path.relative_to(package.folder), strict_timestamps=False)
            info.date_time = time.gmtime(date)[:6]
            info.compress_type = zipfile.ZIP_DEFLATED
            with path.open("rb") as file, archive.open(info, "w") as entry:
                shutil.copyfileobj(file, entry)
    return packed.getvalue()


def unpack(upload: Path, folder: Path, limits: ArchiveLimits) -> Path:
    """Unpacks a zip or a gzipped tar, or takes one Python file. Returns the bot's folder or file."""
    folder.mkdir()
    with upload.open("rb") as file:
        start = file.read(512)
    if not start.startswith((b"PK", b"\x1f\x8b")):
        if b"\0" in start or b"arena" not in upload.read_bytes():
            raise ArenaError("the upload is not a .zip, a .tar.gz, or one .py file that uses the SDK.")
        return Path(shutil.copyfile(upload, folder / "bot.py"))
    opened: AbstractContextManager[Iterator[_Entry]]
    opened = _zip_entries(upload) if start.startswith(b"PK") else _tar_entries(upload, limits)
    try:
        with opened as found:
            entries = list(islice(found, _MOST_ENTRIES + 1))
            if len(entries) > _MOST_ENTRIES:
                raise ArenaError(f"the archive has more than {_MOST_ENTRIES:,} entries. Pack only the bot.")
            return _extract_bot(entries, folder, limits)
    except _DAMAGE as error:
        raise ArenaError(f"the archive is damaged, cut short or encrypted ({str(error)[:100]}).") from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise ArenaError("the archive has two entries with one name.") from None
    except OSError as error:
        if is_disk_full(error):
            raise
        error.filename = None
        raise ArenaError(f"the archive cannot be unpacked: {describe(error)}") from None


def _extract_bot(entries: list[_Entry], folder: Path, limits: ArchiveLimits) -> Path:
    for path, *_ in entries:
        if path.is_absolute() or ".." in path.parts or re.match(r"\w:", "".join(path.parts[:1])):
            raise ArenaError(f"the archive's entry {str(path)[:100]!r} leads out of its folder.")
    environments = {
        entry.path.parts[: entry.path.parts.index(mark)]
        for entry in entries
        for mark in ENVIRONMENT_MARKS
        if mark in entry.path.parts
    }
    environments -= {entry.path.parent.parts for entry in entries if entry.path.name == MANIFEST_NAME}
    files = [entry for entry in entries if not stat.S_ISDIR(entry.mode) and entry.path.parts]
    files = _without(files, (), exclusion(), environments - {()})
    root = _root_of(files)
    files = [entry for entry in files if entry.path.parts[: len(root)] == root]
    bot = folder.joinpath(*root)
    manifests = [entry for entry in files if entry.path.parts == (*root, MANIFEST_NAME)]
    _extract(manifests, folder, limits)
    if manifests:
        files = _without(files, root, exclusion(read_manifest(bot).exclude), set())
        (bot / MANIFEST_NAME).unlink()
    _extract(files if set(manifests) <= set(files) else [*manifests, *files], folder, limits)
    return bot


def _without(
    files: list[_Entry],
    root: tuple[str, ...],
    is_left_out: Callable[[str], bool],
    folders: set[tuple[str, ...]],
) -> list[_Entry]:
    @cache
    def is_kept(parts: tuple[str, ...]) -> bool:
        if parts == root:
            return True
        return is_kept(parts[:-1]) and parts not in folders and not is_left_out("/".join(parts[len(root) :]))

    return [entry for entry in files if is_kept(entry.path.parts[: len(root) + _MAX_DEPTH + 1])]


def _root_of(files: list[_Entry]) -> tuple[str, ...]:
    """People zip the folder as often as its contents, and some desktops put that in another folder."""
    found = sorted({entry.path.parent.parts for entry in files if entry.path.name == MANIFEST_NAME}, key=len)
    if len(found) > 1 and len(found[0]) == len(found[1]):
        raise ArenaError(
            f"the archive has bots in both {'/'.join(found[0])!r} and {'/'.join(found[1])!r}. Pack one."
        )
    if found:
        return found[0]
    return PurePosixPath(posixpath.commonpath([str(entry.path.parent) for entry in files] or [""])).parts


def _extract(files: list[_Entry], folder: Path, limits: ArchiveLimits) -> None:
    if len(files) > limits.files:
        raise ArenaError(f"the archive has more than the limit of {limits.files:,} files.")
    by_path = {entry.path: entry for entry in files}
    originals = [_original(entry, by_path) for entry in files]
    if sum(entry.size for entry in originals) > limits.mib * MIB:
        raise ArenaError(f"the archive unpacks to more than the limit of {limits.mib:g} MiB.")
    # A link is copied from the disk, and so last, since going back in a .tar.gz means reading it all again.
    for entry, original in sorted(
        zip(files, originals, strict=True), key=lambda pair: bool(pair[0].leads_to)
    ):
        target = folder / entry.path
        if len(entry.path.parts) > _MAX_DEPTH:
            raise ArenaError(
                f"the archive's entry {str(entry.path)[:100]!r} is more than {_MAX_DEPTH} folders deep."
            )
        source = (folder / original.path).open("rb") if entry.leads_to else entry.open()
        if source:
            target.parent.mkdir(parents=True, exist_ok=True)
            with source, target.open("xb") as copy:
                shutil.copyfileobj(source, copy)  # both libraries stop at the size that was declared
            target.chmod(0o755 if original.mode & stat.S_IXUSR else 0o644)
            date = original.date if 0 <= original.date <= _LATEST_DATE else 0
            os.utime(target, (date, date))


def _original(entry: _Entry, files: dict[PurePosixPath, _Entry]) -> _Entry:
    """The file that an entry stands for. No link is ever made: one to a file of the bot's becomes a copy."""
    found: _Entry | None = entry
    for _ in range(_LONGEST_CHAIN):
        if found and found.leads_to:
            found = files.get(_path(posixpath.normpath(found.leads_to())))
    if found and stat.S_ISREG(found.mode):
        return found
    raise ArenaError(
        f"the archive's entry {str(entry.path)[:100]!r} is a link or a device, and leads to none of the "
        "bot's files. Put the file itself there."
    )


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(usual_spelling(name.replace("\\", "/")))


@contextmanager
def _zip_entries(upload: Path) -> Iterator[Iterator[_Entry]]:
    def entry(info: zipfile.ZipInfo) -> _Entry:
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods' output cannot be bounded as it is read.
            raise ArenaError("the archive uses an unusual compression. Make an ordinary .zip or .tar.gz.")
        name, mode = info.filename, info.external_attr >> 16
        if not info.flag_bits & _UTF8_NAMES:
            with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        kind = stat.S_IFDIR if name.endswith(("/", "\\")) else stat.S_IFMT(mode) or stat.S_IFREG
        leads_to = partial(read_link, name, info) if kind == stat.S_IFLNK else None
        mode = kind | stat.S_IMODE(mode)
        return _Entry(
            _path(name), info.file_size, mode, _zip_date(info), partial(archive.open, info), leads_to
        )

    def read_link(name: str, info: zipfile.ZipInfo) -> str:
        with archive.open(info) as link:
            return posixpath.join(posixpath.dirname(name), link.read(4096).decode(errors="replace"))

    with zipfile.ZipFile(upload) as archive:
        yield map(entry, archive.infolist())


def _zip_date(info: zipfile.ZipInfo) -> int:
    try:
        return calendar.timegm(info.date_time)
    except ValueError:  # some tools write zeros for a date
        return 0


class _BoundedGzip(gzip.GzipFile):
    """A tar's headers can swell too, before any entry is seen."""

    room = 0.0

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _MAX_TAR_READ or self.tell() > self.room:
            raise ArenaError("the archive's headers swell past the limit.")
        return super().read(size)


@contextmanager
def _tar_entries(upload: Path, limits: ArchiveLimits) -> Iterator[Iterator[_Entry]]:
    def entry(info: tarfile.TarInfo) -> _Entry:
        if info.offset_data + info.size > stream.room:
            raise ArenaError(f"the archive unpacks to far more than the limit of {limits.mib:g} MiB.")
        if info.isreg():
            kind = stat.S_IFREG
        elif info.isdir():
            kind = stat.S_IFDIR
        else:
            kind = stat.S_IFLNK
        mode = kind | stat.S_IMODE(info.mode)
        start = posixpath.dirname(info.name) if info.issym() else ""
        leads_to = partial(posixpath.join, start, info.linkname) if info.issym() or info.islnk() else None
        open_file = partial(archive.extractfile, info)
        return _Entry(_path(info.name), max(info.size, 0), mode, info.mtime, open_file, leads_to)

    with _BoundedGzip(upload) as stream:
        stream.room = _SWELLING * ((limits.mib + 1) * MIB + 4096 * limits.files)
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            yield map(entry, archive)
