"""What the operating system says of another process. The hook imports this, so it must be quick."""

from __future__ import annotations

import os
import sys

# From macOS's <sys/sysctl.h> and <sys/proc_info.h>.
_CTL_KERN, _KERN_PROCARGS2 = 1, 49
_PROC_PIDT_SHORTBSDINFO = 13


def read(pid: int) -> tuple[str, list[str], dict[str, str]]:
    """Its executable, arguments and starting variables. Each is empty if it cannot be read."""
    if sys.platform == "darwin":
        # The number of arguments, the executable, padding, the arguments, then the variables.
        raw = _sysctl_procargs2(pid)
        count = int.from_bytes(raw[:4], sys.byteorder)
        executable, _, rest = os.fsdecode(raw[4:]).partition("\0")
        words = rest.lstrip("\0").split("\0")
        arguments, entries = words[:count], words[count:]
    else:
        try:
            executable = os.readlink(f"/proc/{pid}/exe")
        except OSError:
            executable = ""
        arguments = _proc_file(pid, "cmdline").split("\0")[:-1]
        entries = _proc_file(pid, "environ").split("\0")
    pairs = (entry.partition("=") for entry in entries)
    return executable, arguments, {n: value for n, _, value in pairs if value and n.isidentifier()}


def parent_of(pid: int) -> int:
    """0 if it has none, or cannot be read."""
    if sys.platform == "darwin":
        import ctypes

        info = (ctypes.c_uint32 * 16)()
        ctypes.CDLL(None).proc_pidinfo(pid, _PROC_PIDT_SHORTBSDINFO, ctypes.c_uint64(0), info, 64)
        return int(info[1])
    words = _proc_file(pid, "status").partition("\nPPid:")[2].split()
    return int(words[0]) if words else 0


def _proc_file(pid: int, name: str) -> str:
    try:
        with open(f"/proc/{pid}/{name}", "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def _sysctl_procargs2(pid: int) -> bytes:
    """`ps` is no use here: it joins the arguments with spaces, so a prompt can look like flags."""
    import ctypes

    name = (ctypes.c_int * 3)(_CTL_KERN, _KERN_PROCARGS2, pid)
    size = ctypes.c_size_t(os.sysconf("SC_ARG_MAX"))
    buffer = ctypes.create_string_buffer(size.value)
    failed = ctypes.CDLL(None).sysctl(name, 3, buffer, ctypes.byref(size), None, ctypes.c_size_t(0))
    return b"" if failed else buffer.raw[: size.value]
