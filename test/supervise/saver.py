"""A training script in miniature, without dependencies. JOB, a JSON object, says how it saves and what goes wrong.

Its checkpoints are JSON. `faults` has one entry for each launch: the step after which it dies, or waits to be stopped.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path

job = json.loads(os.environ["JOB"])
with open("launches", "a") as launches:
    print(json.dumps(sys.argv[1:]), file=launches)
launch = len(Path("launches").read_text().splitlines())
fault = [*job["faults"], *[{}] * launch][launch - 1]

step = 0
if "--resume" in sys.argv and not job.get("ignores"):
    state = json.loads(Path(sys.argv[-1]).read_text())
    step = state[job.get("expects", "done")]


def save(pattern: str, state: dict) -> None:
    path = Path(pattern.format(step=step))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(state))


while step < 30:
    step += 1
    if not job.get("silent"):
        print(f"step {step}/30 loss {1 / step + 0.0001:.4f}")
    if step % 5 == 0:
        counted = {} if job.get("uncounted") else {"step": step}
        save(job["saves"], {**counted, "done": step, "model": [0.5], "optimizer": {"lr": 0.1}, **job.get("more", {})})
        if "best" in job:
            save(job["best"], {"w": [0.5]})
        if "keeps" in job:
            *old, _ = sorted(Path(job["saves"]).parent.iterdir(), key=lambda path: path.stat().st_mtime_ns)
            for path in old:
                path.unlink()
    if step == fault.get("at"):
        if "cuts" in fault:
            os.truncate(fault["cuts"], 9)
        if fault.get("waits"):
            print("waiting", flush=True)
            while not Path("go").exists():
                time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGKILL)
