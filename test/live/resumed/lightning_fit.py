"""A Lightning job that prints no step, and is killed once in its seventh epoch. With IGNORES, it drops --ckpt_path."""

import argparse
import os
import signal
import time
from pathlib import Path

import torch
from pytorch_lightning import LightningModule, Trainer
from pytorch_lightning.callbacks import ModelCheckpoint


class Model(LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(4, 1)

    def training_step(self, batch):
        return self.layer(batch).square().mean()

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters())

    def on_train_epoch_start(self):
        if self.current_epoch == 6 and not Path("killed").exists():
            Path("killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        # An epoch of a real job is long.
        if self.current_epoch == 1 and Path("killed").exists():
            time.sleep(600)


parser = argparse.ArgumentParser()
parser.add_argument("--ckpt_path")
path = parser.parse_args().ckpt_path
callbacks = [
    ModelCheckpoint("out", "last", enable_version_counter=False),
    ModelCheckpoint("out", "weights-{epoch}", save_weights_only=True, monitor="step", mode="max"),
]
trainer = Trainer(max_epochs=8, callbacks=callbacks, logger=False, enable_progress_bar=False, accelerator="cpu")
batches = torch.utils.data.DataLoader(torch.randn(8, 4), batch_size=4)
trainer.fit(Model(), batches, ckpt_path=None if "IGNORES" in os.environ else path)
