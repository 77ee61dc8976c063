# Faults of GPUs and hosts, as drivers and kernels report them.
rules:
  - id: hardware/bus-fault
    keyword: [Uncorrected (Fatal), Uncorrectable (Fatal)]
    role: clue
    suggests: { hardware.gpu: possible }
    because: the kernel logged a fatal error on a PCIe link
    source: "linux: drivers/pci/pcie/aer.c"
    matches:
      - "pcieport 0000:40:01.1: PCIe Bus Error: severity=Uncorrected (Fatal), type=Transaction Layer"
      - "nvidia 0000:41:00.0: PCIe Bus Error: severity=Uncorrectable (Fatal), type=Transaction Layer"
      - "pcieport 0000:40:01.1: AER: Uncorrectable (Fatal) error message received from 0000:41:00.0"
    misses:
      - "nvidia 0000:41:00.0: PCIe Bus Error: severity=Uncorrectable (Non-Fatal), type=Transaction Layer"

  - id: hardware/clean-up-xid
    keyword: Xid (
    pattern: 'Xid \((?:PCI:)?(?<bus>[\w:.]{1,20})\): (?<code>45)\b'
    role: harmless
    because: Xid 45, the driver cleaning up after a process that ended
    source: "NVIDIA: Xid Errors, the Xid catalog"
    matches:
      - "NVRM: Xid (PCI:0000:3b:00): 45, pid=7, Ch 00000010"

  - id: hardware/fatal-link-xid
    keyword: Xid (
    pattern: 'Xid \((?:PCI:)?(?<bus>[\w:.]{1,20})\): (?<code>144|145|146|147|148|149|150)\b.{1,120} Fatal\b'
    role: fault
    suggests: { hardware.gpu: confirmed }
    because: the driver logged Xid {code}, a fatal NVLink error, for the GPU at {bus}
    fix: &fatal-link-xid-fix
      - move the job to another node, and give the administrators the output of `nvidia-bug-report.sh`
    source: "NVIDIA: Xid Errors, the Xid catalog"
    matches:
      - "NVRM: Xid (PCI:0000:3b:00): 149, NETIR_LINK_EVT Fatal XC0 i0 Link 04 (0x025001c6 0x00000000)"
    misses:
      - "NVRM: Xid (PCI:0000:3b:00): 149, NETIR_LINK_EVT Nonfatal XC0 i0 Link 04 (0x00000011 0x00000000)"

  - id: hardware/gpu-lost
    keyword: [fallen off the bus, GPU is lost, NVMLError_GpuIsLost, GPU requires reset]
    when: { warning: false }
    role: fault
    suggests: { hardware.gpu: confirmed }
    because: the driver can no longer reach a GPU
    fix:
      - move the job to another node, and give the administrators the output of `nvidia-bug-report.sh`
      - on your own machine, check the card's power cables, seating and temperature, and try a lower limit with `nvidia-smi -pl`
    source: "NVIDIA: Xid Errors, the Xid catalog"
    matches:
      - "NVRM: GPU 0000:3b:00.0: GPU has fallen off the bus."
    misses:
      - 'If you see "GPU has fallen off the bus", drain the node'

  - id: hardware/xid
    keyword: Xid (
    pattern: 'Xid \((?:PCI:)?(?<bus>[\w:.]{1,20})\): (?<code>48|64|74|79|95|140|155)\b'
    role: fault
    suggests: { hardware.gpu: confirmed }
    overrides: hardware/gpu-lost
    because: the driver logged Xid {code}, a hardware fault, for the GPU at {bus}
    fix: *fatal-link-xid-fix
    source: "NVIDIA: Xid Errors, the Xid catalog"
    matches:
      - "NVRM: Xid (PCI:0000:3b:00): 79, pid=0, GPU has fallen off the bus."
    misses:
      - "NVRM: Xid (PCI:0000:3b:00): 13, pid=7, Graphics Exception"

  - id: hardware/no-device-handle
    keyword:
      - Unable to determine the device handle
      - RmInitAdapter failed
      - HW Exception by GPU
      - nvmlDeviceGetHandleByIndex
    pattern: "device handle|RmInitAdapter|HW Exception|failed: Unknown Error"
    role: fault
    suggests: { hardware.gpu: likely, env.driver-mismatch: possible }
    because: a GPU does not answer its driver
    fix: *fatal-link-xid-fix
    source: "nccl: src/misc/nvmlwrap.cc"
    matches:
      - "Unable to determine the device handle for GPU0000:3B:00.0: Unknown Error"

  - id: hardware/nonfatal-link-xid
    keyword: Xid (
    pattern: 'Xid \((?:PCI:)?(?<bus>[\w:.]{1,20})\): (?<code>144|145|146|147|148|149|150)\b'
    unless: ' Fatal\b'
    role: clue
    suggests: { hardware.gpu: possible }
    because: the GPU at {bus} logged Xid {code}, an NVLink error that the line does not call fatal
    source: "NVIDIA: Xid Errors, the Xid catalog"
    matches:
      - "NVRM: Xid (PCI:0000:3b:00): 145, RLW_RXPIPE Nonfatal XC0 i0 Link 07 (0x00000006 0x00000008)"
    misses:
      - "NVRM: Xid (PCI:0000:3b:00): 145, RLW_RXPIPE Fatal XC0 i0 Link 07 (0x00000006 0x00000008)"

  - id: hardware/peer-memory-error
    keyword: Invalid access of peer GPU memory
    role: symptom
    suggests: { hardware.gpu: likely, distributed.peer-lost: possible, kernel.defect: possible }
    because: the GPU contained an error on NVLink or in a peer's memory
    tests: &peer-memory-error-tests
      hardware.gpu: run `dmesg -T | grep Xid` on that host, and rerun on another GPU; only a fault that stays with one GPU is hardware
    source: "CUDA Runtime API: cudaErrorContained"
    matches:
      - "RuntimeError: CUDA error: Invalid access of peer GPU memory over nvlink or a hardware error"

  - id: hardware/program-xid
    keyword: Xid (
    pattern: 'Xid \((?:PCI:)?(?<bus>[\w:.]{1,20})\): (?<code>13|31|43)\b'
    role: cascade
    suggests: { kernel.defect: possible, data.index-out-of-range: possible, hardware.gpu: possible }
    because: Xid {code}, the driver's record of a kernel's bad access, which is usually the program's fault
    tests: *peer-memory-error-tests
    source: "NVIDIA: Xid Errors, the Xid catalog"
    matches:
      - "NVRM: Xid (PCI:0000:3b:00): 31, pid=7, name=python, Ch 00000008, MMU Fault"

  - id: hardware/reset-xid
    keyword: Xid (
    pattern: 'Xid \((?:PCI:)?(?<bus>[\w:.]{1,20})\): (?<code>61|62|94|109|119|120|143)\b'
    role: symptom
    suggests: { hardware.gpu: likely, kernel.defect: possible }
    because: the driver logged Xid {code}, a fault in the memory or firmware of the GPU at {bus}
    fix: *fatal-link-xid-fix
    source: "NVIDIA: Xid Errors, the Xid catalog"
    matches:
      - "NVRM: Xid (PCI:0000:3b:00): 119, pid=7, Timeout waiting for RPC from GSP!"

  - id: hardware/switch-fault
    keyword: SXid (
    pattern: \d, Fatal
    role: fault
    suggests: { hardware.gpu: confirmed }
    because: an NVSwitch reported a fatal error
    fix: *fatal-link-xid-fix
    source: "NVIDIA: Fabric Manager User Guide, SXid errors"
    matches:
      - "nvidia-nvswitch3: SXid (PCI:0000:c1:00.0): 20034, Fatal, Link 30 LTSSM Fault Up"
    misses:
      - "nvidia-nvswitch3: SXid (PCI:0000:c1:00.0): 12028, Non-fatal, Link 32 egress non-posted PRIV error"

  - id: hardware/uncorrectable-error
    keyword:
      - uncorrectable ECC error
      - uncorrectable NVLink error
      - ECC_UNCORRECTABLE
      - NVLINK_UNCORRECTABLE
      - cudaErrorECCUncorrectable
      - cudaErrorNvlinkUncorrectable
    unless: '(?i)\b(?:0|no) uncorrectable|ECC errors? ?[:=] ?0\b'
    role: fault
    suggests: { hardware.gpu: confirmed }
    because: the GPU reported a memory or link error that it could not correct
    fix:
      - move the job to another node, and give the administrators the output of `nvidia-bug-report.sh`
      - "`nvidia-smi -q -d ECC,ROW_REMAPPER` shows which GPU it is"
    source: "CUDA Runtime API: cudaErrorECCUncorrectable"
    matches:
      - "RuntimeError: CUDA error: uncorrectable ECC error encountered"
    misses:
      - "health check passed: 0 uncorrectable ECC errors"

  - id: hardware/wear-xid
    keyword: Xid (
    pattern: 'Xid \((?:PCI:)?(?<bus>[\w:.]{1,20})\): (?<code>63|92)\b'
    role: clue
    suggests: { hardware.gpu: possible }
    because: "the GPU at {bus} logged Xid {code}: it is correcting or remapping bad memory"
    source: "NVIDIA: Xid Errors, the Xid catalog"
    matches:
      - "NVRM: Xid (PCI:0000:3b:00): 63, pid=7, Row Remapper: New row marked for remapping"

  - id: hardware/xid-after-hardware-xid
    keyword: caused by previous Xid
    pattern: previous Xid (?<code>48|64|74|79|95|14[04-9]|15[05])\b
    role: fault
    suggests: { hardware.gpu: likely }
    because: the driver cleaned up after Xid {code}, a hardware fault
    source: https://github.com/NVIDIA/open-gpu-kernel-modules/issues/1150
    matches:
      - "NVRM: Xid (PCI:0000:3b:00): 45, pid=4121, name=python, Ch 00000002 caused by previous Xid 79"
    misses:
      - "NVRM: Xid (PCI:0000:3b:00): 45, pid=4121, name=python, Ch 00000002 caused by previous Xid 31"

  - id: hardware/machine-check-panic
    keyword: ["Kernel panic - not syncing", "Machine check: Processor context corrupt"]
    pattern: "(?i)machine check|hardware error"
    role: fault
    suggests: { hardware.host: confirmed }
    because: the host's processor reported a fatal machine check
    source: "linux: arch/x86/kernel/cpu/mce/core.c"
    matches:
      - "[81234.112233] Kernel panic - not syncing: Fatal machine check"
    misses:
      - "[81234.112233] mce: [Hardware Error]: Machine check events logged"

  - id: hardware/amdgpu-reset
    keyword:
      - "GPU reset begin!"
      - " timeout, signaled seq="
      - "amdgpu: device lost from bus"
    pattern: "amdgpu"
    role: symptom
    suggests: { hardware.gpu: likely, kernel.defect: possible }
    because: the amdgpu driver found the GPU hung, and reset it
    source: "linux: drivers/gpu/drm/amd/amdgpu/amdgpu_job.c, amdgpu_device.c"
    matches:
      - "[ 4121.303450] amdgpu 0000:83:00.0: amdgpu: GPU reset begin!"
      - "[ 4120.100000] [drm:amdgpu_job_timedout [amdgpu]] *ERROR* ring comp_1.0.0 timeout, signaled seq=812, emitted seq=814"
    misses:
      - "[ 4120.100000] amdgpu: ring gfx_0.0.0 timeout, but soft recovered"

  - id: hardware/rocm-queue-aborted
    keyword: "HSA_STATUS_ERROR_"
    pattern: 'aborting with error ?: (?<status>HSA_STATUS_ERROR_\w{1,60})'
    role: symptom
    suggests: { kernel.defect: possible, hardware.gpu: possible, env.arch-unsupported: possible }
    because: ROCm aborted the GPU's queue with {status}
    source: "ROCm/clr: rocclr/device/rocm/rocdevice.cpp"
    matches:
      - ":0:rocdevice.cpp :2875: 812 us: Callback: Queue 0x7f0000 aborting with error : HSA_STATUS_ERROR_EXCEPTION: An HSAIL operation resulted in a hardware exception. code: 0x1016"

  - id: hardware/kernel-panic
    keyword:
      - "Kernel panic - not syncing"
      - "Watchdog detected hard LOCKUP"
      - "has rebooted from a bugcheck"
    unless: "[Oo]ut of memory|deadlocked on memory"
    role: fault
    suggests: { hardware.host: likely, scheduler.node-failure: possible }
    because: the host's operating system crashed
    source: "linux: kernel/panic.c, kernel/watchdog.c"
    matches:
      - "[81234.112233] Kernel panic - not syncing: Fatal exception in interrupt"
      - "The computer has rebooted from a bugcheck.  The bugcheck was: 0x00000124"
    misses:
      - "[81234.112233] Kernel panic - not syncing: Out of memory: system-wide panic_on_oom is enabled"

  - id: hardware/host-memory-fault
    keyword:
      - "due to hardware memory corruption"
      - "Uncorrected hardware memory error"
      - "Machine Check Exception"
    when: { warning: false }
    role: fault
    suggests: { hardware.host: likely }
    because: the host's memory or processor reported an error that it could not correct
    source: "linux: mm/memory-failure.c, arch/x86/kernel/cpu/mce/core.c"
    matches:
      - "[81234.1] Memory failure: 0x1b2c3d: Sending SIGBUS to python:8812 due to hardware memory corruption"
      - "[81234.1] mce: [Hardware Error]: CPU 12: Machine Check Exception: 5 Bank 7: be00000000800400"
    misses:
      - "[81234.1] EDAC MC0: 1 CE memory read error on CPU_SrcID#0_MC#0_Chan#1_DIMM#0"
