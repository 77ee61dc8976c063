"""Two processes that have their ranks in no variable. Only rank 0 comes to the barrier."""

import time

import torch
import torch.distributed as dist


def work(rank: int) -> None:
    dist.init_process_group("gloo", "tcp://127.0.0.1:29511", rank=rank, world_size=2)
    if rank == 0:
        dist.barrier()
    time.sleep(600)


if __name__ == "__main__":
    torch.multiprocessing.start_processes(work, nprocs=2, start_method="fork")
