"""Does what its argument names, without a word. The healthy ones end after six seconds."""

import ctypes
import functools
import hashlib
import os
import pathlib
import subprocess
import sys
import threading
import time

END = time.monotonic() + 6


def has_time():
    return time.monotonic() < END


def compute():
    total = 0
    while has_time():
        total += sum(number * number for number in range(1000))


def descend(depth):
    return depth and sum(descend(depth - 1) for _ in range(1))


def return_to_one_line():
    """Like a loop that spends its time waiting for the GPU."""
    synchronize = functools.partial(hashlib.pbkdf2_hmac, "sha256", b"", b"", 200_000)
    while has_time():
        synchronize()


def load():
    time.sleep(0.05)


def update():
    time.sleep(0.05)


def wait_at_two_places():
    while has_time():
        load()
        update()


def pause_between_steps():
    for _step in range(60):
        time.sleep(0.1)


def log_to_a_file():
    with open("train.log", "w", buffering=1) as log:
        while has_time():
            log.write("a step\n")
            threading.Event().wait(0.2)


def in_a_thread():
    worker = threading.Thread(target=compute)
    worker.start()
    worker.join()


def in_a_child():
    subprocess.run(["timeout", "6", "sh", "-c", "while :; do :; done"])


def in_one_native_call():
    threading.Timer(6, os._exit, [0]).start()
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)


def deadlock():
    lock = threading.Lock()
    lock.acquire()
    lock.acquire()


def poll():
    while not os.path.exists("ready"):
        time.sleep(0.01)


def poll_and_count():
    tries = 0
    while True:
        tries += 1
        if pathlib.Path("ready").exists():
            break
        time.sleep(0.02)


def poll_without_pause():
    while not pathlib.Path("ready").exists():
        pass


def spin_natively():
    libc, lock = ctypes.CDLL(None), ctypes.byref(ctypes.c_int())
    libc.pthread_spin_init(lock, 0)
    libc.pthread_spin_lock(lock)
    libc.pthread_spin_lock(lock)


def deadlock_beside_a_tracker():
    def beat():
        with open("metrics.log", "w", buffering=1) as log:
            while True:
                log.write("memory 12%\n")
                time.sleep(0.1)

    threading.Thread(target=beat, daemon=True).start()
    deadlock()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
