"""Prints what the note of written files adds to a piece of work, as JSON.

An audit hook cannot be removed, so two forks take turns, one with the hook and one without.
"""

import copy
import json
import multiprocessing
import os
import statistics
import sys
import time
from multiprocessing.connection import Connection

import torch
from _firstfault import writes
from torch import nn

ROUNDS = 300


def training_step(model: nn.Module, inputs: torch.Tensor):
    optimizer = torch.optim.AdamW(model.parameters())
    labels = torch.randint(10, (len(inputs),))

    def step() -> None:
        optimizer.zero_grad()
        nn.CrossEntropyLoss()(model(inputs), labels).backward()
        optimizer.step()

    return step


def serve(pipe: Connection, is_hooked: bool) -> None:
    if is_hooked:
        writes.install(os.path.join(sys.argv[1], "written-"))
    while True:
        work = WORK[pipe.recv()]
        # The other fork has just emptied the caches.
        work()
        start = time.process_time()
        work()
        pipe.send(time.process_time() - start)


def timed(pipe: Connection, name: str) -> float:
    pipe.send(name)
    return pipe.recv()


torch.set_num_threads(1)
torch.manual_seed(0)
records = [{"name": str(index), "box": [1, 2, (3, 4)]} for index in range(100)]
classifier = nn.Sequential(nn.Conv2d(3, 16, 3, padding=1), nn.ReLU(), nn.Flatten(), nn.Linear(16 * 32 * 32, 10))
perceptron = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 10))
WORK = {
    "small CNN": training_step(classifier, torch.randn(32, 3, 32, 32)),
    "tiny MLP": training_step(perceptron, torch.randn(32, 64)),
    "copy.deepcopy": lambda: copy.deepcopy(records),
}
forks = multiprocessing.get_context("fork")
pipes = []
for is_hooked in (False, True):
    ours, theirs = forks.Pipe()
    forks.Process(target=serve, args=(theirs, is_hooked), daemon=True).start()
    pipes.append(ours)
results = {}
for name in WORK:
    pairs = [[timed(pipe, name) for pipe in pipes] for _ in range(ROUNDS)]
    results[name] = {
        "off": 1000 * statistics.median(off for off, _ in pairs),
        "ratio": statistics.median(on / off for off, on in pairs),
    }
print(json.dumps({"python": sys.version.split()[0], "results": results}))
