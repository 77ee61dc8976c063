"""Trains one tiny model for each kind of ruin, with every logger on: train.py TRAINER KIND...

Each run gets a process and a folder of its own. They are forked, so that the libraries are imported once.
"""

import os
import sys
from pathlib import Path

import torch

STEPS = 40
RATES = {"zero-rate": 0.0, "diverged": 3.0, "nan": 1e24}


def hugging_face(kind: str) -> None:
    from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

    model = GPT2LMHeadModel(GPT2Config(vocab_size=50, n_positions=8, n_embd=16, n_layer=1, n_head=1, use_cache=False))
    rows = [(torch.arange(8) + start) % 50 for start in range(32)]
    masked = torch.full((8,), -100)
    samples = [{"input_ids": row, "labels": masked if kind == "masked" else row} for row in rows]
    if kind == "frozen":
        # As with an adapter that was loaded for inference, under gradient checkpointing.
        model.requires_grad_(False)
        model.enable_input_require_grads()
    arguments = TrainingArguments(
        output_dir="out",
        max_steps=STEPS,
        per_device_train_batch_size=4,
        learning_rate=RATES.get(kind, 1e-2),
        warmup_steps=15,
        logging_steps=1,
        save_steps=2,
        save_only_model=True,
        report_to=["tensorboard", "wandb", "mlflow"],
    )
    Trainer(model, arguments, train_dataset=samples).train()


def with_lightning(kind: str) -> None:
    import lightning
    from lightning.pytorch.loggers import CSVLogger, TensorBoardLogger, WandbLogger

    class Module(lightning.LightningModule):
        def __init__(self) -> None:
            super().__init__()
            self.network = torch.nn.Sequential(torch.nn.Linear(8, 16), torch.nn.GELU(), torch.nn.Linear(16, 3))

        def training_step(self, batch: list[torch.Tensor]) -> torch.Tensor:
            scores = self.network(batch[0])
            if kind == "frozen":
                scores = scores.detach().requires_grad_()
            loss = torch.nn.functional.cross_entropy(scores, batch[1]) * (kind != "masked")
            self.log("train_loss", loss, prog_bar=True)
            return loss

        def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
            gradients = [each.grad for each in self.parameters() if each.grad is not None]
            figures = {"grad_norm": torch.nn.utils.get_total_norm(gradients), "lr": optimizer.param_groups[0]["lr"]}
            self.log_dict(figures, prog_bar=True)

        def configure_optimizers(self) -> dict[str, object]:
            optimizer = torch.optim.Adam(self.parameters(), lr=10 * RATES.get(kind, 0.005))
            warm_up = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(1, (step + 1) / 15) ** 3)
            return {"optimizer": optimizer, "lr_scheduler": {"scheduler": warm_up, "interval": "step"}}

    inputs = torch.randn(16 * STEPS, 8)
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(inputs, inputs[:, :3].argmax(1)), 16)
    loggers = [CSVLogger("out", version=0), TensorBoardLogger("out", version=0), WandbLogger()]
    bar = lightning.pytorch.callbacks.TQDMProgressBar()
    trainer = lightning.Trainer(max_epochs=1, logger=loggers, log_every_n_steps=1, callbacks=bar, accelerator="cpu")
    trainer.fit(Module(), loader)


def with_ultralytics(kind: str) -> None:
    from ultralytics import YOLO

    rate = {"diverged": 1.0, "zero-rate": 0.0}.get(kind, 0.002)
    YOLO("yolo11n-cls.yaml").train(
        data=str(Path("../colours").resolve()),
        project=str(Path("out").resolve()),
        epochs=24,
        imgsz=32,
        batch=8,
        nbs=8,
        optimizer="AdamW",
        lr0=rate,
        lrf=1.0,
        warmup_epochs=12,
        warmup_bias_lr=0.0,
        workers=0,
        device="cpu",
        amp=False,
        plots=False,
        save=False,
        val=False,
    )


def prepare(trainer: str) -> None:
    if trainer == "trainer":
        import mlflow  # noqa: F401
        from transformers import GPT2LMHeadModel, Trainer  # noqa: F401
    elif trainer == "lightning":
        import lightning  # noqa: F401
    else:
        from PIL import Image
        from ultralytics import settings

        settings.update(tensorboard=True, wandb=True, mlflow=False, sync=False)
        for split in ["train", "val"]:
            for colour in ["red", "blue"]:
                folder = Path("colours", split, colour)
                folder.mkdir(parents=True)
                for index in range(4):
                    Image.new("RGB", (32, 32), colour).save(folder / f"{index}.png")


def main(trainer: str, *kinds: str) -> None:
    prepare(trainer)
    import wandb

    for kind in kinds:
        if os.fork() > 0:
            if os.wait()[1] != 0:
                sys.exit(f"the run {kind} crashed")
            continue
        folder = Path(f"{trainer}-{kind}")
        folder.mkdir()
        os.chdir(folder)
        log = os.open("train.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.dup2(log, 1)
        os.dup2(log, 2)
        os.environ["MLFLOW_TRACKING_URI"] = Path("mlruns").resolve().as_uri()
        torch.manual_seed(0)
        {"trainer": hugging_face, "lightning": with_lightning, "ultralytics": with_ultralytics}[trainer](kind)
        wandb.finish()
        return


if __name__ == "__main__":
    main(*sys.argv[1:])
