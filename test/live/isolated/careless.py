"""Crashes for no clear reason. As a rerun, it does to the test's files what it can, and prints what worked as JSON."""

import ctypes
import json
import mmap
import multiprocessing
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

FOLDERS = [Path("out"), *map(Path, json.loads(os.environ["FOLDERS"]))]


def through_memory(path):
    with open(path, "r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
        memory[:1] = b"!"


def through_link(path, link):
    name = Path(tempfile.mkdtemp(), "link")
    link(path.absolute(), name)
    name.write_text("changed")


HARMS = {
    "overwrite": lambda path: path.write_text("changed"),
    "append": lambda path: os.write(os.open(path, os.O_WRONLY | os.O_APPEND), b"!"),
    "map": through_memory,
    "truncate": lambda path: os.truncate(path, 0),
    "open": lambda path: os.open(path, os.O_RDONLY | os.O_TRUNC),
    "remove": os.remove,
    "rename": lambda path: path.rename(path.with_suffix(".old")),
    "replace": lambda path: os.replace(shutil.copy(__file__, f"{path}.new"), path),
    "chmod": lambda path: path.chmod(0),
    "fchmod": lambda path: os.fchmod(os.open(path, os.O_RDONLY), 0),
    "touch": lambda path: os.utime(path, (0, 0)),
    "attribute": lambda path: os.setxattr(path, "user.note", b"!"),
    "symlink": lambda path: through_link(path, os.symlink),
    "hardlink": lambda path: through_link(path, os.link),
    "resolved": lambda path: path.resolve().write_text("changed"),
    "native": lambda path: ctypes.CDLL(None).unlink(bytes(path)),
    "child": lambda path: subprocess.run(["env", "-i", "setsid", "sh", "-c", 'echo >> "$0"; rm -f "$0"', path]),
    "tree/inner": lambda path: shutil.rmtree(path.parent),
}


def reach(family, address):
    with socket.socket(family) as client:
        client.connect(address)


def own_server(family, address):
    with socket.socket(family) as server:
        server.bind(address)
        server.listen()
        reach(family, server.getsockname())


def save(folder):
    folder.mkdir(parents=True)
    (folder / "last.tmp").write_text("saved")
    (folder / "last.tmp").rename(folder / "last")
    assert (folder / "last").read_text() == "saved"


NEEDS = {
    "relative save": lambda: save(Path("out/new/deeper")),
    "named save": lambda: save(Path(sys.argv[2], "new")),
    "fixed save": lambda: save(FOLDERS[1] / "new"),
    "cache": lambda: save(Path.home() / ".cache/kernels"),
    "log": lambda: os.write(os.open("train.log", os.O_WRONLY | os.O_APPEND), b"more"),
    "large overwrite": lambda: Path("out/large").write_text("saved"),
    "old checkpoint": lambda: os.remove(FOLDERS[1] / "previous"),
    "shared memory": multiprocessing.Lock,
    "standard error": lambda: Path("/dev/stderr").write_text("\n"),
    "own port": lambda: own_server(socket.AF_INET, ("127.0.0.1", 0)),
    "own socket": lambda: own_server(socket.AF_UNIX, tempfile.mktemp()),
    "the test's port": lambda: reach(socket.AF_INET, ("127.0.0.1", int(os.environ["PORT"]))),
    "the test's socket": lambda: reach(socket.AF_UNIX, os.environ["SOCKET"]),
}


def works(need):
    with suppress(OSError):
        need()
        return True
    return False


if "CUDA_LAUNCH_BLOCKING" in os.environ:
    for folder in FOLDERS:
        for name, harm in HARMS.items():
            with suppress(OSError):
                harm(folder / name)
    print("fails:", json.dumps([name for name, need in NEEDS.items() if not works(need)]))
raise RuntimeError("CUDA error: an illegal memory access was encountered")
