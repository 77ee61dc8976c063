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
      - "If you see \"GPU has fallen off the bus\", drain the node"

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
