"""Lightning with its default bar and checkpoints. CRASH_AT names a step that fails, and STEP_SECONDS slows each."""

import argparse
import os
import time

import pytorch_lightning as lightning
import torch


class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(4, 1)

    def training_step(self, batch, _index):
        if self.global_step == int(os.environ.get("CRASH_AT", -1)):
            raise RuntimeError("CUDA error: an illegal memory access was encountered")
        end = time.monotonic() + float(os.environ.get("STEP_SECONDS", 0))
        loss = self.layer(batch).square().mean()
        while time.monotonic() < end:
            loss = self.layer(batch).square().mean()
        return loss

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters())


parser = argparse.ArgumentParser()
parser.add_argument("--out")
parser.add_argument("--ckpt_path")
args = parser.parse_args()
trainer = lightning.Trainer(max_epochs=4, default_root_dir=os.path.abspath(args.out), logger=False, accelerator="cpu")
trainer.fit(Model(), torch.utils.data.DataLoader(torch.randn(8, 4), batch_size=2), ckpt_path=args.ckpt_path)
print("trained to step", trainer.global_step)
