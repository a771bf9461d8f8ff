"""Tells whether a folder is on another machine's disk, where SQLite's locks and log cannot be trusted."""

from pathlib import Path

import psutil

_NETWORK_FILE_SYSTEMS = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "afs", "webdav", "9p"),
    *("ceph", "glusterfs", "lustre", "gpfs", "beegfs", "sshfs", "rclone", "s3fs", "gcsfuse"),
}


def network_warning(folder: Path) -> str | None:
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    path = folder.resolve()
    kind = next((kinds[place] for place in (path, *path.parents) if place in kinds), "")
    if kind.removeprefix("fuse.") not in _NETWORK_FILE_SYSTEMS:
        return None
    return (
        f"{folder} is on a network folder ({kind}). Its store can be damaged if the connection drops, or if "
        "another machine opens it. Serve it from a local disk, and send only its backups there."
    )
