# Slurm, PBS, LSF, Kubernetes and containers.
rules:
  - id: schedulers/cancelled
    keyword: CANCELLED AT
    unless: DUE TO (?:TIME|PREEMPTION|NODE|JOB REQUEUE)
    role: cascade
    suggests: { scheduler.interrupted: likely }
    because: Slurm cancelled the job or its step
    tests:
      scheduler.interrupted: "run `sacct -j JOB -o State%30`: it names the user who cancelled the job"
    source: "slurm: src/slurmd/slurmstepd/req.c"
    matches:
      - "slurmstepd: error: *** JOB 81234 ON node07 CANCELLED AT 2024-03-01T10:00:00 ***"

  - id: schedulers/console-closed
    keyword: [program aborting due to, "srun: sending Ctrl-C"]
    pattern: due to (?:control-|window-CLOSE)|Ctrl-C
    role: fault
    suggests: { scheduler.interrupted: likely }
    because: the run was stopped from its console
    source: "slurm: src/srun/launch.c"
    matches:
      - "forrtl: error (200): program aborting due to control-C event"

  - id: schedulers/cpu-time-used-up
    keyword: CPU time limit exceeded
    pattern: exceeded\s{0,3}(?:$|\(core)
    role: fault
    suggests: { scheduler.time-limit: likely, system.resource-limit: possible }
    because: the process used up its allowance of CPU time, which login nodes often set
    fix:
      - run it as a batch job, or raise `ulimit -t`
    source: "glibc: the description of SIGXCPU"
    matches:
      - CPU time limit exceeded (core dumped)

  - id: schedulers/job-out-of-memory
    keyword:
      - oom-kill event
      - oom_kill event
      - Out Of Memory
      - Exceeded job memory limit
      - exceeded memory limit
      - OOMKilled
      - TERM_MEMLIMIT
      - "job killed: mem"
      - "job killed: vmem"
      - "State: OUT_OF_MEMORY"
      - "low on resource: memory"
    pattern: 'Detected \d{1,6} oom|tasks? [\d,-]{1,60}: Out Of Memory|xceeded (?:job )?memory limit|OOMKilled|TERM_MEM|job killed|State: OUT|low on resource'
    unless: OOMKilled"?[:=] ?[Ff]alse
    role: fault
    suggests: { memory.host-oom: confirmed }
    because: the job went over its limit of host memory
    fix:
      - "raise the job's memory (Slurm: --mem; Kubernetes: resources.limits.memory), or lower the number of loader workers; this is RAM, not GPU memory"
    source: "slurm: src/plugins/task/cgroup/task_cgroup_memory.c"
    matches:
      - "slurmstepd: error: Detected 1 oom_kill event in StepId=81234.0. Some of the step tasks have been OOM Killed."
      - "srun: error: node07: task 3: Out Of Memory"
      - "Reason: OOMKilled"
    misses:
      - '"OOMKilled": false,'

  - id: schedulers/node-does-not-answer
    keyword: "Task launch for "
    pattern: 'failed on node (?<host>[\w.-]{1,64}): (?:Communication connection failure|Socket timed out)'
    role: fault
    suggests: { scheduler.node-failure: likely, distributed.network: possible }
    because: Slurm could not reach {host} to start the step
    source: "slurm: src/api/step_launch.c"
    matches:
      - "srun: error: Task launch for StepId=7.0 failed on node gpu04: Communication connection failure"

  - id: schedulers/node-failure
    keyword: [DUE TO NODE FAILURE, Node failure on, "State: NODE_FAIL", due to node failure]
    pattern: Node failure on (?<node>[\w.-]{1,64})|FAIL|[Jj]ob
    unless: '\b(?:[Ii]f|that|when) .{0,60}due to node failure'
    role: fault
    suggests: { scheduler.node-failure: confirmed }
    because: the scheduler lost one of the job's nodes
    fix:
      - resubmit with --exclude={node:sh}, and tell the cluster's administrators
    source: "slurm: src/slurmd/slurmstepd/req.c"
    matches:
      - "srun: error: Node failure on node07"
      - "slurmstepd: error: *** JOB 81234 ON node07 CANCELLED AT 2024-03-01T10:00:00 DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***"
    misses:
      - "Jobs that end due to node failure are requeued by this script"

  - id: schedulers/node-unreachable
    keyword:
      - ORTE has lost communication
      - PRTE has lost communication
      - ORTE daemon has unexpectedly failed
      - NodeDiedError
      - has been marked dead
      - NodeLost
      - because its node has died
      - lost contact with slurmstepd
      - node has crashed
      - LocalRayletDiedError
      - wrong with the boot of the nodes
    role: fault
    suggests: { scheduler.node-failure: likely, distributed.network: possible, memory.host-oom: possible }
    because: the launcher lost its daemon on another node
    source: "ompi: orte/mca/errmgr/base/help-errmgr-base.txt"
    matches:
      - "ray.exceptions.LocalRayletDiedError: The task's local raylet died."
      - ORTE has lost communication with a remote daemon.

  - id: schedulers/pod-storage-evicted
    keyword: ["low on resource: ephemeral-storage", ephemeral local storage usage exceeds]
    role: fault
    suggests: { system.disk-full: confirmed }
    because: Kubernetes evicted the pod for its use of local disk
    fix:
      - write checkpoints and caches to a mounted volume, or raise the ephemeral-storage limit
    source: "kubernetes: pkg/kubelet/eviction/helpers.go"
    matches:
      - "The node was low on resource: ephemeral-storage."
    misses:
      - "The node was low on resource: memory."

  - id: schedulers/preempted
    keyword:
      - DUE TO PREEMPTION
      - TERM_PREEMPT
      - node was preempted
      - TERM_OWNER
      - TERM_ADMIN
      - "State: PREEMPTED"
      - Preempted by pod
      - Preempted by a pod
      - PreemptionByScheduler
      - "in response to imminent node shutdown"
    unless: '\be?grep\b|^\+{1,4} '
    role: fault
    suggests: { scheduler.interrupted: confirmed }
    because: the scheduler or a person took the job's resources back
    fix:
      - resume from the last checkpoint; on a preemptible partition, submit with --requeue and checkpoint often
    source: "slurm: src/slurmd/slurmstepd/req.c"
    matches:
      - "slurmstepd: error: *** JOB 81234 ON node07 CANCELLED AT 2024-03-01T10:00:00 DUE TO PREEMPTION ***"
      - "TERM_OWNER: job killed by owner."
    misses:
      - '+ grep -c "DUE TO PREEMPTION" slurm-81233.out'

  - id: schedulers/requeued
    keyword: [DUE TO JOB REQUEUE, this job is preempted]
    role: fault
    suggests:
      scheduler.interrupted: likely
      scheduler.time-limit: possible
      scheduler.node-failure: possible
    because: Slurm stopped the job to run it again later
    source: "slurm: src/slurmd/slurmstepd/req.c"
    matches:
      - "slurmstepd: error: *** JOB 81234 ON node07 CANCELLED AT 2024-03-01T10:00:00 DUE TO JOB REQUEUE ***"

  - id: schedulers/step-ended
    keyword:
      - "srun: error:"
      - Job step aborted
      - "srun: Terminating"
      - "srun: Force Terminated"
      - "srun: forcing job termination"
    pattern: 'tasks? [\d,-]{1,200}: (?:Exited with|Terminated|Aborted)|Job step aborted|Terminating|Force Terminated|forcing job'
    role: cascade
    because: srun reported its tasks' ends
    source: "slurm: src/srun/launch.c"
    matches:
      - "srun: error: node07: tasks 0-3: Exited with exit code 1"

  - id: schedulers/submission-refused
    keyword: [Batch job submission failed, Unable to allocate resources, Unable to create step for job]
    pattern: "error: [^:]{1,60}: (?<reason>.{1,160})"
    role: fault
    suggests: { config.invalid: likely }
    because: "Slurm refused the request: {reason}"
    fix:
      - compare the requested partition, account, GPUs and memory with `sinfo -o '%P %G %m %l'`
    source: "slurm: src/sbatch/sbatch.c"
    matches:
      - "sbatch: error: Batch job submission failed: Requested node configuration is not available"

  - id: schedulers/time-limit
    keyword:
      - DUE TO TIME LIMIT
      - "job killed: walltime"
      - TERM_RUNLIMIT
      - exceeded hard wallclock time
      - exceeded wallclock limit
      - h_rt limit
      - active longer than specified deadline
      - MaxRuntimeExceeded
      - this job is timed-out
      - "State: TIMEOUT"
      - has exceeded its time limit
      - "Job not requeued because: timed-out"
    unless: '\be?grep\b|^\+{1,4} '
    role: fault
    suggests: { scheduler.time-limit: confirmed }
    because: the scheduler ended the job at its time limit
    fix:
      - ask for more time, or save checkpoints and resume; on Slurm, --signal=USR1@300 warns the job five minutes ahead
    source: "slurm: src/slurmd/slurmstepd/req.c"
    matches:
      - "slurmstepd: error: *** JOB 81234 ON node07 CANCELLED AT 2024-03-01T10:00:00 DUE TO TIME LIMIT ***"
      - "=>> PBS: job killed: walltime 3612 exceeded limit 3600"
    misses:
      - '+ grep -q "DUE TO TIME LIMIT" slurm-81233.out'

  - id: schedulers/container-not-started
    keyword:
      [
        "OCI runtime create failed",
        "failed to create containerd task",
        "OCI runtime start failed",
        "ImagePullBackOff",
        "ErrImagePull",
        "CreateContainerConfigError",
        "CreateContainerError",
        "RunContainerError",
        "Failed to pull image",
        "Failed to create pod sandbox",
        "pull access denied for",
        "pyxis: couldn't start container",
        "pyxis: failed to import docker image",
        "container creation failed",
        "nvidia-container-cli: initialization error",
        "nvidia-container-cli: mount error",
        "docker: Error response from daemon",
      ]
    unless: 'could not select device driver|unsatisfied condition: cuda|[Ii]f you (?:see|get)|\bgrep\b'
    role: fault
    suggests: { system.container: likely }
    because: the container's runtime could not start it
    source: "containerd: cmd/containerd-shim-runc-v2/process/init.go"
    matches:
      - 'docker: Error response from daemon: OCI runtime create failed: exec: "trainn": executable file not found in $PATH'
      - "  Warning  Failed  12s (x3 over 58s)  kubelet  Error: ImagePullBackOff"
      - "slurmstepd: error: pyxis: couldn't start container"

  - id: schedulers/pod-evicted
    keyword:
      - "Evicted"
      - "EvictionByEvictionAPI"
      - "TaintManagerEviction"
      - "The node had condition: ["
    pattern: '[Rr]eason"?: {0,20}"?(?:Evicted|EvictionBy|TaintManager)|\d/\d {1,12}Evicted|Warning {1,12}Evicted|node had condition'
    unless: "low on resource"
    role: symptom
    suggests: { system.container: likely, scheduler.interrupted: possible }
    because: Kubernetes evicted the pod
    source: "kubernetes: pkg/kubelet/eviction/helpers.go"
    matches:
      - "Reason:  Evicted"
      - "trainer-0   0/1   Evicted   0   3h"
    misses:
      - "cache: Evicted 12 blocks"

  - id: schedulers/controller-unreachable
    keyword:
      - "Munge encode failed"
      - "Unable to contact slurm controller"
      - "Could not establish a configuration source"
      - "srun: command not found"
      - "sbatch: command not found"
      - "srun: not found"
    when: { warning: false }
    role: fault
    suggests: { distributed.launch: likely, config.invalid: possible }
    because: the job was started through Slurm, which does not work on this machine
    source: "slurm: src/plugins/auth/munge/auth_munge.c, src/common/read_config.c"
    matches:
      - "launch.sh: line 9: srun: command not found"
