"""`without.py namespaces,landlock COMMAND...` runs a command as on a machine that withholds those, like a container."""

import ctypes
import errno
import os
import struct
import sys

CALLS = {"namespaces": {"x86_64": 272, "aarch64": 97}[os.uname().machine], "landlock": 444}
LOAD, IF_EQUAL, RETURN = 0x20, 0x15, 0x06
ALLOW, FAIL = 0x7FFF0000, 0x50000 | errno.EPERM
SET_SECCOMP, FILTER, NO_NEW_PRIVILEGES = 22, 2, 38

steps = [(LOAD, 0, 0, 0)]
for name in sys.argv[1].split(","):
    steps += [(IF_EQUAL, 0, 1, CALLS[name]), (RETURN, 0, 0, FAIL)]
steps.append((RETURN, 0, 0, ALLOW))
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
libc = ctypes.CDLL(None)
assert libc.prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0) == 0
assert libc.prctl(SET_SECCOMP, FILTER, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0) == 0
os.execvp(sys.argv[2], sys.argv[2:])
