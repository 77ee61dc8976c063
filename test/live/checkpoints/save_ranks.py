"""Two ranks save without collectives into `own`, and load it again. In `own-nan`, rank 1 holds NaN."""

import os

import torch
import torch.distributed.checkpoint as checkpoint


def save(rank: int) -> None:
    store = torch.distributed.FileStore(os.path.abspath("store"), 2)
    torch.distributed.init_process_group("gloo", store=store, rank=rank, world_size=2)
    for folder, value in (("own", 1.0), ("own-nan", torch.nan if rank == 1 else 1.0)):
        checkpoint.save({"weight": torch.full((3,), value)}, checkpoint_id=folder, use_collectives=False)
    torch.distributed.barrier()
    loaded = {"weight": torch.zeros(3)}
    checkpoint.load(loaded, checkpoint_id="own")
    assert loaded["weight"].sum() == 3
    torch.distributed.destroy_process_group()


if __name__ == "__main__":
    torch.multiprocessing.start_processes(save, nprocs=2, start_method="fork")
