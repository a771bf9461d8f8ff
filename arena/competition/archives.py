"""A bot as one file: packing it to send, and unpacking a stranger's within limits."""

import gzip
import io
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from arena.bots.limits import MIB
from arena.bots.packaging.package import MANIFEST_NAME, Package
from arena.errors import ArenaError, describe, is_disk_full
from arena.tournament.settings import Regulations

_MAX_DEPTH = 32
_MAX_TAR_READ = 1 << 20
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
)


class _Entry(NamedTuple):
    name: str
    size: int
    mode: int
    open: Callable[[], IO[bytes] | None]


def pack(package: Package) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(package.folder.rglob("*")):
            if path.is_file():
                archive.write(path, path.relative_to(package.folder))
    return packed.getvalue()


def unpack(upload: Path, folder: Path, regulations: Regulations) -> Path:
    """Unpacks a zip or a gzipped tar, or takes one Python file. Returns the bot's folder or file."""
    folder.mkdir()
    with upload.open("rb") as file:
        start = file.read(512)
    if not start.startswith((b"PK", b"\x1f\x8b")):
        if b"\0" in start or b"arena" not in upload.read_bytes():
            raise ArenaError("the upload is not a .zip, a .tar.gz, or one .py file that uses the SDK.")
        return upload.rename(folder / "bot.py")
    entries = _zip_entries(upload) if start.startswith(b"PK") else _tar_entries(upload, regulations)
    try:
        _extract(entries, folder, regulations)
    except _DAMAGE as error:
        raise ArenaError(f"the archive is damaged, cut short or encrypted ({str(error)[:100]}).") from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise ArenaError("the archive has two entries with one name.") from None
    except OSError as error:
        if is_disk_full(error):
            raise
        error.filename = None
        raise ArenaError(f"the archive cannot be unpacked: {describe(error)}") from None
    # People zip the folder as often as its contents.
    inside = [path for path in folder.iterdir() if path.name != "__MACOSX"]
    root = inside[0] if len(inside) == 1 and inside[0].is_dir() else folder
    if not (root / MANIFEST_NAME).is_file():
        raise ArenaError(f"the archive has no {MANIFEST_NAME} at its top.")
    return root


def _extract(entries: Iterator[_Entry], folder: Path, regulations: Regulations) -> None:
    room, files = regulations.unpacked_mib * MIB, 0
    for count, entry in enumerate(entries, start=1):
        path, shown = PurePosixPath(entry.name.replace("\\", "/")), repr(entry.name[:100])
        if path.is_absolute() or ".." in path.parts or ":" in "".join(path.parts[:1]):
            raise ArenaError(f"the archive's entry {shown} leads out of its folder.")
        if len(path.parts) > _MAX_DEPTH:
            raise ArenaError(f"the archive's entry {shown} is more than {_MAX_DEPTH} folders deep.")
        if stat.S_IFMT(entry.mode) not in (stat.S_IFREG, stat.S_IFDIR):
            raise ArenaError(f"the archive's entry {shown} is a link or a device. Put the file itself there.")
        files += stat.S_ISREG(entry.mode)
        if files > regulations.upload_files or count > 2 * regulations.upload_files + _MAX_DEPTH:
            raise ArenaError(f"the archive has more than the limit of {regulations.upload_files:,} files.")
        if (room := room - entry.size) < 0:
            raise ArenaError(
                f"the archive unpacks to more than the limit of {regulations.unpacked_mib:g} MiB."
            )
        if stat.S_ISREG(entry.mode) and (source := entry.open()):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with source, (folder / path).open("xb") as target:
                shutil.copyfileobj(source, target)  # both libraries stop at the size that was declared
            (folder / path).chmod(0o755 if entry.mode & stat.S_IXUSR else 0o644)


def _zip_entries(upload: Path) -> Iterator[_Entry]:
    with zipfile.ZipFile(upload) as archive:
        for info in archive.infolist():
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # The other methods' output cannot be bounded as it is read.
                raise ArenaError("the archive uses an unusual compression. Make an ordinary .zip or .tar.gz.")
            mode = info.external_attr >> 16
            kind = stat.S_IFDIR if info.filename.endswith(("/", "\\")) else stat.S_IFMT(mode) or stat.S_IFREG
            yield _Entry(
                info.filename, info.file_size, kind | stat.S_IMODE(mode), partial(archive.open, info)
            )


class _BoundedGzip(gzip.GzipFile):
    """A tar's headers can swell too, before any entry is seen."""

    room = 0.0

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _MAX_TAR_READ or self.tell() > self.room:
            raise ArenaError("the archive's headers swell past the limit.")
        return super().read(size)


def _tar_entries(upload: Path, regulations: Regulations) -> Iterator[_Entry]:
    with _BoundedGzip(upload) as stream:
        stream.room = (regulations.unpacked_mib + 1) * MIB + 4096 * regulations.upload_files
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for info in archive:
                kind = stat.S_IFREG if info.isreg() else stat.S_IFDIR if info.isdir() else stat.S_IFLNK
                mode = kind | stat.S_IMODE(info.mode)
                yield _Entry(info.name, max(info.size, 0), mode, partial(archive.extractfile, info))
