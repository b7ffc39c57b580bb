"""Replacing a file in one step, and locks that the kernel frees when their process dies."""

from __future__ import annotations

import fcntl
import os


def replace(
    path: str, content: bytes, mode: int = 0o600, owner: tuple[int, int] | None = None
) -> None:
    """No reader sees half of `content`, and a crash leaves the old file or the new."""
    draft = f"{path}.{os.getpid()}.part"
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW, 0o600)
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            if owner and os.geteuid() == 0:
                os.fchown(descriptor, *owner)
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise


def lock(descriptor: int, wait: bool = False) -> bool:
    """Whether the lock was taken. On NFS the descriptor must be open for writing."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    return True


def is_locked(path: str) -> bool:
    """Whether a live process has locked the file, alone or with others."""
    try:
        with open(path, "r+b") as file:
            return not lock(file.fileno())
    except OSError:
        return False


def changed_at(path: str) -> float:
    """0 if there is no such file. Claude Code deletes old transcripts at any time."""
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0
