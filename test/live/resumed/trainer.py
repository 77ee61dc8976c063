"""Hugging Face's Trainer, whose history holds NaN and Infinity. In step 23 it dies or waits, once, as MISHAP says."""

import os
import signal
import time
from pathlib import Path

import torch
from transformers import HfArgumentParser, Trainer, TrainerCallback, TrainingArguments


class Model(torch.nn.Linear):
    def forward(self, x, labels):
        return {"loss": torch.nn.functional.cross_entropy(super().forward(x), labels)}


class Mishap(TrainerCallback):
    def on_step_begin(self, args, state, control, **rest):
        if state.global_step == 1:
            trainer.log({"precision": float("nan"), "grad_norm": float("inf")})
        if state.global_step == 22 and not Path("happened").exists():
            Path("happened").touch()
            if os.environ["MISHAP"] == "wait":
                time.sleep(600)
            os.kill(os.getpid(), signal.SIGKILL)


(arguments,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses()
samples = [{"x": torch.randn(4), "labels": row % 3} for row in range(80)]
trainer = Trainer(Model(4, 3), arguments, train_dataset=samples, callbacks=[Mishap()])
trainer.train(resume_from_checkpoint=arguments.resume_from_checkpoint)
