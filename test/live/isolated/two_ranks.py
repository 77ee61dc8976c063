"""Sums what a loader worker gives each rank."""

import torch
import torch.distributed as dist

dist.init_process_group("gloo")
total = sum(torch.utils.data.DataLoader(torch.arange(4), num_workers=1))
dist.all_reduce(total)
print(f"total {int(total)}\n", end="")
dist.destroy_process_group()
