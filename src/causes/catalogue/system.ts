import { about, type Family } from "./cause.js";
import { LINKS } from "./links.js";

export const SYSTEM = {
  "system.disk-full": {
    headline: "a disk or quota is full",
    meaning:
      "A write failed because the file system has no space or inodes left, or your quota is spent. The full place " +
      "may be a cache in your home folder or `/tmp`, not the output folder. A checkpoint that was being written is " +
      "probably cut short.",
    fix: [
      "free space where the write failed, and keep fewer checkpoints (`save_total_limit`, `max_keep_ckpts`)",
      about(/cache|\/tmp|huggingface/, "point `HF_HOME`, `TORCH_HOME` and `TMPDIR` at a larger disk"),
      "run `firstfault check` on the newest checkpoint before resuming from it",
    ],
    test: "run `df -h PATH`, `df -i PATH` and `quota -s` on the node that failed",
    retry: "useless",
    links: [LINKS.storage, LINKS.hubVariables],
  },
  "system.resource-limit": {
    headline: "the job hit a limit on open files, threads or locked memory",
    meaning:
      "The operating system caps the files, processes, threads and locked memory that a process or user may hold. " +
      "PyTorch keeps a file descriptor open for each tensor that a loader worker shares, so holding on to batches " +
      "uses them up.",
    fix: [
      "raise the limit in the job script: `ulimit -n` for files, `ulimit -u` for threads, `ulimit -l` for locked memory",
      "lower `num_workers` and `OMP_NUM_THREADS`, and `.clone()` any tensor that you keep from a batch",
      'if the file limit cannot be raised, call `torch.multiprocessing.set_sharing_strategy("file_system")`',
    ],
    test:
      "print `ulimit -a` inside the job, and compare it with `ls /proc/PID/fd | wc -l` and `ps -o nlwp PID` as it " +
      "runs",
    retry: "may-help",
    links: [LINKS.torchSharing, LINKS.ncclRuntime, LINKS.ncclNetwork],
  },
  "system.permission": {
    headline: "a path is not readable or writable, or is locked",
    meaning:
      "The job's user may not use the path, the file system is read-only, or another program holds the file. Paths " +
      "copied from someone else's config and caches created by root or another user are the usual cases.",
    fix: [
      "point the output folder or cache at a place that you own, or correct its owner and mode",
      'in a container, mount the folder writable and run with `--user "$(id -u):$(id -g)"`',
      {
        text: "close any program that has the file open; on Windows, that includes viewers and sync clients",
        when: { system: ["windows"] },
      },
    ],
    test: "as the job's user, run `namei -l PATH` to see the permissions of each folder on the way",
    retry: "useless",
    links: [LINKS.hubVariables, LINKS.storage],
  },
  "system.storage-io": {
    headline: "the file system failed to read or write",
    meaning:
      "The storage itself returned an error, such as a stale handle, an I/O error or a lost mount. On network " +
      "storage this is often brief, or follows from another node replacing a file that was open here.",
    fix: [
      "check the newest checkpoint with `firstfault check`, then resume once the mount answers again",
      "copy the data to the node's local disk, and keep compiler caches there too (`TRITON_CACHE_DIR`)",
      "if it returns, give the administrators the node, the path and the time",
    ],
    test:
      "read the file with `cat PATH > /dev/null` on that node and on another, and look in `dmesg -T` for storage " +
      "errors",
    retry: "may-help",
    links: [LINKS.storage],
  },
  "system.download": {
    headline: "a model or dataset could not be downloaded",
    meaning:
      "The run tried to fetch something, and the server was unreachable or refused. Compute nodes often have no " +
      "route to the internet, and a gated or private repository needs a login. A mistyped local path can also be " +
      "taken for the name of a repository.",
    fix: [
      {
        text: "download it beforehand on a machine with access, pass the local path, and set `HF_HUB_OFFLINE=1`",
        when: { uses: ["transformers", "diffusers", "datasets"] },
      },
      about(
        /\b40[134]\b|gated/,
        "for status 401, 403 or 404, check the name, accept the repository's terms and set `HF_TOKEN`",
      ),
      about(
        /proxy|ssl|timed? ?out|resol|unreachable/,
        "behind a proxy, set `HTTPS_PROXY`, and `REQUESTS_CA_BUNDLE` if it has its own certificate",
      ),
    ],
    test:
      "run `curl -IL URL` on the node that failed: no answer means the network, a 4xx status the name or your " +
      "access",
    retry: "may-help",
    links: [LINKS.hubVariables],
  },
  "system.container": {
    headline: "the container could not start, or was evicted",
    meaning:
      "The job's own code never ran, or was ended with its container. The image may be missing or built for another " +
      "processor, the runtime or its GPU hook may have refused it, or the node may have evicted the pod.",
    fix: [
      "read the runtime's own reason: `kubectl describe pod POD`, or `docker inspect CONTAINER`",
      "check the image's name, tag and platform, the command's path in it, and that the node may pull it",
    ],
    test: "start the same image with only `nvidia-smi` as its command, on the same node",
    retry: "may-help",
    links: [LINKS.faultTolerance],
  },
} satisfies Family;
