"""mmengine's Runner, killed once in iteration 7. Once resumed, it reports what else torch.load would let through."""

import argparse
import os
import signal
from pathlib import Path

import torch
from mmengine.hooks import Hook
from mmengine.model import BaseModel
from mmengine.runner import Runner


class Model(BaseModel):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(4, 1)

    def forward(self, x, mode):
        return {"loss": self.layer(x).square().mean()}


class Mishap(Hook):
    def before_train_iter(self, runner, batch_idx, data_batch):
        if runner.iter == 6 and not Path("killed").exists():
            Path("killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)

    def before_save_checkpoint(self, runner, checkpoint):
        if "SAVES_CLASS" in os.environ:
            checkpoint["meta"]["arguments"] = arguments


def is_refused(path, **named):
    try:
        torch.load(path, **named)
    except Exception as error:
        return "Weights only load failed" in str(error)
    return False


parser = argparse.ArgumentParser()
parser.add_argument("--resume")
arguments = parser.parse_args()
if arguments.resume:
    torch.save(arguments, "download.pth")
    print("refuses a download:", is_refused("download.pth"))
    print("refuses an older one:", is_refused("work/iter_2.pth"))
    print("refuses when asked to:", is_refused(arguments.resume, weights_only=True))
Runner(
    Model(),
    "work",
    train_dataloader=torch.utils.data.DataLoader([{"x": torch.randn(4)}] * 8),
    train_cfg={"by_epoch": False, "max_iters": 8},
    optim_wrapper={"optimizer": {"type": "SGD", "lr": 0.1}},
    param_scheduler={"type": "MultiStepLR", "by_epoch": False, "milestones": [4]},
    default_hooks={
        "checkpoint": {"type": "CheckpointHook", "by_epoch": False, "interval": 2},
        "logger": {"type": "LoggerHook", "interval": 1},
    },
    log_processor={"by_epoch": False},
    custom_hooks=[Mishap()],
    load_from=arguments.resume,
    resume=arguments.resume is not None,
).train()
