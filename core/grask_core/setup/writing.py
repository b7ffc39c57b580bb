"""Replacing a file in one step, so that no reader sees half of it."""

from __future__ import annotations

import contextlib
import os
import stat
import tempfile

from grask_core.errors import GraskError


def is_read_only(path: str) -> bool:
    """A rename, or root, could override the mode, but the user chose it."""
    if not os.path.exists(path):
        return False
    return not (os.stat(path).st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def rewrite(path: str, content: str, new_mode: int) -> None:
    """Write through any symlink. An existing file keeps its mode and owner."""
    target = os.path.realpath(path)
    before = os.stat(target) if os.path.exists(target) else None
    if before is None:
        put(target, content, new_mode)
    else:
        put(target, content, stat.S_IMODE(before.st_mode), (before.st_uid, before.st_gid))


def put(path: str, content: str, mode: int, owner: tuple[int, int] | None = None) -> None:
    """Make `path` a plain file with this content, whatever was there."""
    folder, name = os.path.split(path)
    try:
        os.makedirs(folder, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(prefix=f".{name}.", dir=folder)
        try:
            with open(descriptor, "wb") as file:
                file.write(content.encode(errors="surrogateescape"))
                file.flush()
                if owner:
                    with contextlib.suppress(OSError):
                        os.fchown(descriptor, *owner)
                os.fchmod(descriptor, mode)
                os.fsync(descriptor)
            os.replace(draft, path)
        except BaseException:
            os.unlink(draft)
            raise
    except OSError as error:
        raise GraskError(f"{path} could not be written: {error.strerror}.") from error
