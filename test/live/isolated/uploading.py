"""Crashes for no clear reason. As a rerun, it trains with --push_to_hub and logs to MLflow."""

import os
import sys

if "CUDA_LAUNCH_BLOCKING" not in os.environ:
    raise RuntimeError("CUDA error: an illegal memory access was encountered")

import mlflow
import torch
import transformers

for server in (None, os.environ["HF_ENDPOINT"]):
    if server:
        mlflow.set_tracking_uri(server)
    mlflow.set_experiment("tiny")
    with mlflow.start_run():
        mlflow.log_metric("loss", 0.5)
        mlflow.log_text("notes", "notes.txt")

config = transformers.GPT2Config(n_layer=1, n_head=1, n_embd=4, vocab_size=8, bos_token_id=0, eos_token_id=0)
model = transformers.GPT2LMHeadModel(config)
tokens = torch.arange(4)
settings = transformers.TrainingArguments(sys.argv[2], max_steps=2, save_steps=1, push_to_hub=True, use_cpu=True)
trainer = transformers.Trainer(model, settings, train_dataset=[{"input_ids": tokens, "labels": tokens}] * 8)
trainer.train()
trainer.push_to_hub()
model.push_to_hub("tiny")
print("all went through")
