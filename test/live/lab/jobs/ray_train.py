"""The job of train.py under Ray Train. Start it through loopback_ray.sh."""

import argparse
import logging
import os
import sys
from pathlib import Path

import cluster
import events
import ray
import ray.train.torch
import torch
from model import Classifier, compute_loss
from plant import count_attempt, rank
from ray.train import FailureConfig, RunConfig, ScalingConfig
from train import update

import data

log = logging.getLogger("train")


def train_worker(config: dict[str, str]) -> None:
    os.chdir(config["project"])
    count_attempt()
    logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)s %(message)s", force=True)
    torch.manual_seed(0)
    device = ray.train.torch.get_device()
    model = ray.train.torch.prepare_model(Classifier())
    loader = data.loader(data.prepare() / "train.json")
    for step, batch in enumerate(loader, start=1):
        events.before_step(step, device)
        loss = compute_loss(model, batch, device)
        loss.backward()
        update(model)
        if rank() == 0:
            log.info("epoch 1 step %d/%d loss %.4f", step, len(loader), loss.item())
        if step == 3 and config["timeout"] == "short":
            cluster.shorten_timeout()
    ray.train.report({"loss": loss.item()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--max-failures", type=int, default=0)
    parser.add_argument("--timeout", choices=["short", "default"], default="default")
    args = parser.parse_args()
    ray.init(address="local", num_cpus=2, num_gpus=0, include_dashboard=False, object_store_memory=80 * 2**20)
    ray.train.torch.TorchTrainer(
        train_worker,
        train_loop_config={"project": os.getcwd(), "timeout": args.timeout},
        scaling_config=ScalingConfig(num_workers=2),
        run_config=RunConfig(
            name="photos",
            storage_path=str(Path("results").resolve()),
            failure_config=FailureConfig(max_failures=args.max_failures),
        ),
    ).fit()
    print("Training finished")
