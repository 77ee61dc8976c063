"""Tells a job which fault to plant.

LAB_FAULT holds NAME or NAME@RANK, or a comma-separated list with one entry for each elastic attempt.
It is a variable, not an argument, because launchers echo arguments and would give the answer away.
"""

import os
from pathlib import Path

FAULT_STEP = 6


def rank() -> int:
    return int(os.environ.get("RANK", os.environ.get("PADDLE_TRAINER_ID", "0")))


def count_attempt() -> None:
    """Numbers this process's attempt as torchrun would, for a launcher that does not."""
    tally = Path(f"attempts{rank()}")
    with tally.open("a") as file:
        os.environ["TORCHELASTIC_RESTART_COUNT"] = str(file.tell())
        file.write(".")


def planted(name: str, step: int = FAULT_STEP) -> bool:
    """Whether the fault `name` is due in this process, at `step` if one is given."""
    attempts = os.environ.get("LAB_FAULT", "").split(",")
    attempt = min(int(os.environ.get("TORCHELASTIC_RESTART_COUNT", "0")), len(attempts) - 1)
    fault, _, guilty = attempts[attempt].partition("@")
    return fault == name and guilty in ("", str(rank())) and step == FAULT_STEP
