"""Two pipeline stages of two ranks each. A stage shares its layer in a group, and sends its output to the next."""

import argparse
from datetime import timedelta
from pathlib import Path

import cluster
import events
import torch
import torch.distributed as dist
from plant import rank

STAGES = [[0, 1], [2, 3]]
STEPS = 10


def main(traces: Path) -> None:
    cluster.join_group()
    device = cluster.pick_device()
    stage, _ = dist.new_subgroups_by_enumeration(STAGES)
    peer = (rank() + 2) % 4
    recorder = cluster.FlightRecorder(traces)
    recorder.start()
    for step in range(1, STEPS + 1):
        activations = torch.ones(8, device=device) / step
        if rank() in STAGES[0]:
            dist.all_reduce(activations, group=stage)
            events.before_step(step, device)
            dist.send(activations, peer)
            dist.recv(activations, peer)
        else:
            dist.recv(activations, peer)
            events.before_step(step, device)
            dist.all_reduce(activations, group=stage)
            dist.send(activations, peer)
        if rank() == 0:
            print(f"step {step}/{STEPS} loss {activations.mean():.4f}")
        if step == 3:
            dist.set_timeout(timedelta(seconds=cluster.TIMEOUT_SECONDS), stage)
        recorder.after_step(step)
    dist.destroy_process_group()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--traces", type=Path, required=True)
    main(parser.parse_args().traces)
