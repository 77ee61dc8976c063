"""An ordinary PyTorch training script, for one process or many."""

import argparse
import atexit
import logging
import os
import sys
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader

import cluster
import data
import events
from model import Classifier, compute_loss, distance_penalty
from plant import planted, rank

log = logging.getLogger("train")


def parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("--ddp", action="store_true")
    parser.add_argument("--manual-sync", action="store_true", help="average gradients without the DDP wrapper")
    parser.add_argument("--spawn", type=int, help="start this many ranks with torch.multiprocessing")
    parser.add_argument("--record", action="store_true", help="write torchrun's error files")
    parser.add_argument("--log-all-ranks", action="store_true")
    parser.add_argument("--short-timeout", action="store_true")
    parser.add_argument("--traces", type=Path, help="folder for flight-recorder dumps")
    parser.add_argument("--slow-exit", type=int, metavar="RANK", help="this rank exits long after it fails")
    parser.add_argument("--workers", type=int, default=0)
    parser.add_argument("--detect-anomaly", action="store_true")
    parser.add_argument("--resume", type=Path)
    parser.add_argument("--out", type=Path, default=Path("checkpoints"))
    # Only the spelling that torch.distributed.launch used before PyTorch 2.
    parser.add_argument("--local_rank", type=int)
    return parser.parse_args()


def update(model: nn.Module, rate: float = 0.05) -> None:
    """Plain gradient descent: importing torch.optim would double the run time of most scenarios."""
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.grad is not None:
                parameter -= rate * parameter.grad
    model.zero_grad()


def train_one_epoch(model: nn.Module, loader: DataLoader, device: torch.device, args: argparse.Namespace) -> None:
    recorder = cluster.FlightRecorder(args.traces) if args.traces else None
    if recorder:
        recorder.start()
    model.train()
    for step, batch in enumerate(loader, start=1):
        events.before_step(step, device)
        loss = compute_loss(model, batch, device)
        if planted("nan-gradient", step):
            loss = loss + distance_penalty(model)
        loss.backward()
        if args.manual_sync:
            cluster.average_gradients(model)
        update(model)
        log.info("epoch 1 step %d/%d loss %.4f", step, len(loader), loss.item())
        if step == 3 and args.short_timeout:
            cluster.shorten_timeout()
        if recorder:
            recorder.after_step(step)


@torch.no_grad()
def validate(model: nn.Module, loader: DataLoader, device: torch.device) -> None:
    model.eval()
    total = torch.zeros((), device=device)
    for batch in loader:
        total += compute_loss(model, batch, device)
    if dist.is_initialized():
        dist.all_reduce(total)
        total /= dist.get_world_size()
    log.info("epoch 1 val_loss %.4f", total.item() / len(loader))


def save_checkpoint(model: nn.Module, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    torch.save({"model": model.state_dict(), "history": torch.zeros(100_000)}, folder / "epoch_1.pt")


def fit(args: argparse.Namespace) -> None:
    torch.manual_seed(0)
    torch.autograd.set_detect_anomaly(args.detect_anomaly)
    device = cluster.pick_device()
    root = data.prepare()
    model: nn.Module = Classifier().to(device)
    log.info("PyTorch %s on %s", torch.__version__, device)
    if args.resume:
        model.load_state_dict(torch.load(args.resume)["model"])
    if dist.is_initialized() and not args.manual_sync:
        model = DistributedDataParallel(model)
    train_one_epoch(model, data.loader(root / "train.json", args.workers), device, args)
    validate(model, data.loader(root / "val.json"), device)
    if rank() == 0:
        save_checkpoint(model, args.out)
    log.info("Training finished")


def main(args: argparse.Namespace) -> None:
    if args.ddp or args.spawn:
        cluster.join_group()
    level = logging.INFO if args.log_all_ranks or rank() == 0 else logging.WARNING
    logging.basicConfig(stream=sys.stdout, level=level, format="%(asctime)s %(levelname)s %(message)s")
    if args.slow_exit == rank():
        atexit.register(cluster.hang_up_and_linger)
    fit(args)
    if dist.is_initialized():
        dist.destroy_process_group()


def worker(index: int, args: argparse.Namespace) -> None:
    os.environ.update(RANK=str(index), LOCAL_RANK=str(index), WORLD_SIZE=str(args.spawn))
    main(args)


if __name__ == "__main__":
    options = parse_args()
    if options.spawn:
        torch.multiprocessing.spawn(worker, args=(options,), nprocs=options.spawn)
    elif options.record:
        from torch.distributed.elastic.multiprocessing.errors import record

        record(main)(options)
    else:
        main(options)
