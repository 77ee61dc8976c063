cures:
  - id: checkpoints/save-folder-missing
    keyword: [No such file or directory, does not exist, cannot be opened]
    when: { zone: save, not: { message: "' -> '" } }
    fix:
      - text: "create the folder before saving: `mkdir -p {folder:sh}`, or `os.makedirs(..., exist_ok=True)` in the code"
        when: { message: "Parent directory (?<folder>[^\\n]{1,200}?) does not exist", not: { system: windows } }
      - text: "create the folder before saving: `mkdir -p {folder:sh}`, or `os.makedirs(..., exist_ok=True)` in the code"
        when: { message: "directory: '(?<folder>[^'\\n]{1,200})/[^'/\\n]{1,120}'", not: { system: windows } }
      - text: create the folder before saving, with `os.makedirs(folder, exist_ok=True)`
        when: { not: { message: "Parent directory|directory: '[^'\\n]{1,200}/" } }
      - text: create the folder before saving (`mkdir`), and keep the path under 260 characters and free of `:`
        when: { system: windows }
      - text: if it exists, check that the disk has space and that you may write there
        when: { message: cannot be opened }
    example:
      - "@/torch/serialization.py save with _open_zipfile_writer(f) as z:"
      - "RuntimeError: Parent directory runs/a does not exist."

  - id: checkpoints/output-folder-missing
    keyword: No such file or directory
    when:
      source: open\([^\n]{1,200}["'][wa]b?\+?["']|savefig|to_csv|FileHandler|self\.baseFilename|"w\+b"
    fix: "its folder does not exist: create it first, with `os.makedirs(folder, exist_ok=True)` or `mkdir`"
    example:
      - /project/train.py main log = open(path, "w")
      - "FileNotFoundError: [Errno 2] No such file or directory: 'logs/a.txt'"

  - id: checkpoints/entry-missing
    keyword: KeyError
    causes: checkpoint.mismatch
    when: { message: "KeyError: '(?<key>[^'\\s]{1,80})'" }
    fix:
      - text: "this file holds no `{key}`, so it cannot be resumed from: {weightsOnly}, or resume from a full training checkpoint"
        when: { message: "'\\w{0,20}(?:optim|epoch|iter|step|sched|scaler|rng|meta)\\w{0,20}'" }
      - text: "the weights are not under `{key}` in this file: print its keys, then use the one that it has (`state_dict`, `model`, `params_ema`), or the whole of it"
        when: { message: "'(?:state_dict|model\\w{0,12}|params\\w{0,4}|net|module|ema|weights?)'" }
      - "print the file's keys: if it is a bare state dict, load it whole; if `{key}` is optional, skip it; else use the full checkpoint that this version of the code writes"
    example:
      - /project/train.py load_checkpoint start = checkpoint['epoch']
      - "KeyError: 'epoch'"

  - id: checkpoints/flat-weights-run-out
    keyword: [is invalid for input of size, must match the existing size]
    when: { source: 'from_numpy\(\w{1,20}\[\w{1,20} ?: ?' }
    fix:
      - text: "the weights file ends too soon: download it again and compare its size, and check that it belongs to this `.cfg` and class count"
        when: { message: is invalid }
      - text: give the flat slice its layer's shape with `.view_as(...)` before `copy_`, which PyTorch asks for since 0.4
        when: { message: existing size }
    example:
      - "/project/net.py load_weights w = torch.from_numpy(flat[at : at + n]).view_as(conv.weight)"
      - "RuntimeError: shape '[64, 32, 3, 3]' is invalid for input of size 900"

  - id: checkpoints/weights-only-for-a-resume
    suggests: checkpoint.mismatch
    keyword: checkpoint contains only the model
    fix: this file holds only weights, so load it with `load_from_checkpoint` and drop `ckpt_path`; to resume later runs, set `save_weights_only=False`
    example: "KeyError: 'Trying to restore optimizer state but checkpoint contains only the model.'"

  - id: checkpoints/archive-for-a-checkpoint
    keyword: "invalid load key, '\\x1f'"
    fix: "that file is compressed with gzip: extract it (`tar xzf` or `gunzip`), and load the file inside"
    example: "_pickle.UnpicklingError: invalid load key, '\\x1f'."

  - id: checkpoints/whole-model-for-a-dict
    keyword: object is not subscriptable
    when: { source: '\b(?:checkpoint|ckpt)\w{0,8}\[[''"]', message: "'(?!None)(?<type>[A-Z]\\w{0,60})' object" }
    fix: "the file holds a whole pickled `{type}`, not a dict: use it as the model or take its `.state_dict()`, and save a dict if you want to resume"
    example:
      - /project/train.py main start = checkpoint['epoch']
      - "TypeError: 'Net' object is not subscriptable"

  - id: checkpoints/wrapper-prefix
    keyword: in state_dict
    when: { message: '(?:key\(s\) in state_dict:|unexpected key) "(?<prefix>module|_orig_mod)\.' }
    fix:
      - text: 'strip the prefix as you load: `{k.removeprefix("{prefix}."): v for k, v in state.items()}`'
        when: { message: '(?:Unexpected key\(s\) in state_dict:|unexpected key) "(?:module|_orig_mod)\.' }
      - text: "the model is wrapped and the checkpoint is not: load it before wrapping, or into `model.{prefix}`"
        when: { message: 'Missing key\(s\) in state_dict: "(?:module|_orig_mod)\.' }
    example: |-
      RuntimeError: Error(s) in loading state_dict for Net:
      \tUnexpected key(s) in state_dict: "module.fc.weight".

  - id: checkpoints/nested-state
    keyword: Unexpected key(s) in state_dict
    when:
      message: 'Unexpected key\(s\) in state_dict: (?:"\w{1,30}", ){0,8}"(?<key>state_dict|model|model_state_dict|net)"'
    fix: 'load the entry that holds the weights: `load_state_dict(checkpoint["{key}"])`'
    example: |-
      RuntimeError: Error(s) in loading state_dict for Net:
      \tUnexpected key(s) in state_dict: "epoch", "model".

  - id: checkpoints/buffer-dropped
    keyword: position_ids"
    when:
      message: (?:Unexpected|Missing) key
      not: { message: 'size mismatch|"\.\s{1,20}Unexpected key' }
    fix:
      - text: "newer transformers no longer save `position_ids`: drop that key from the state dict before loading, or install `transformers<4.31`"
        when:
          message: 'Unexpected key\(s\) in state_dict: (?:"[\w.]{0,200}position_ids", ){0,8}"[\w.]{0,200}position_ids"\.'
      - text: "only transformers 3.1 to 4.30 save `position_ids`, which is no weight: load with `strict=False`, or upgrade transformers"
        when: { message: 'Missing key\(s\) in state_dict: "[\w.]{0,200}position_ids"\.' }
    example: |-
      RuntimeError: Error(s) in loading state_dict for Net:
      \tUnexpected key(s) in state_dict: "bert.embeddings.position_ids".

  - id: checkpoints/state-dict-as-model
    suggests: code.exception
    keyword: [OrderedDict' object has no attribute, OrderedDict' object is not callable]
    when: { not: { message: "AttributeError: [^\\n]{0,60}'(?:iteritems|has_key)'" } }
    fix: "the file holds weights, not a model: build the model, then call `model.load_state_dict(torch.load(path))`"
    example: "AttributeError: 'collections.OrderedDict' object has no attribute 'eval'"

  - id: checkpoints/capturable
    keyword: If capturable=False
    fix: 'this is a defect of PyTorch 1.12.0: upgrade to 1.12.1 or later, or set `optimizer.param_groups[0]["capturable"] = True` after loading'
    example: "AssertionError: If capturable=False, state_steps should not be CUDA tensors."

  - id: checkpoints/optimizer-state-on-cpu
    keyword: [Expected all tensors to be on the same device, must be on the same device and the same dtype]
    when: { stack: torch/optim/ }
    fix: move the model to its device and dtype before creating the optimizer and loading its state; on a resume, move the loaded state's tensors there too
    example:
      - "@/torch/optim/adam.py _single_tensor_adam exp_avg.mul_(beta1)"
      - "RuntimeError: Expected all tensors to be on the same device, but found at least two devices, cuda:0 and cpu!"

  - id: checkpoints/random-state-on-gpu
    keyword: RNG state must be a torch.ByteTensor
    fix: load the checkpoint with `map_location="cpu"`, or call `.cpu()` on the saved random state
    example: "TypeError: RNG state must be a torch.ByteTensor"

  - id: checkpoints/empty-file
    keyword: Ran out of input
    when: { zone: load }
    fix: "the file is empty or cut short, as when a save was interrupted: move it aside and use an earlier checkpoint, or download it again"
    example:
      - "@/torch/serialization.py load return _legacy_load(f)"
      - "EOFError: Ran out of input"

  - id: checkpoints/paths-of-other-system
    suggests: checkpoint.mismatch
    keyword: [cannot instantiate 'PosixPath', cannot instantiate 'WindowsPath']
    fix:
      - text: "the checkpoint holds paths of another system: set `pathlib.PosixPath = pathlib.WindowsPath` before loading it"
        when: { message: "'PosixPath'" }
      - text: "the checkpoint holds paths of another system: set `pathlib.WindowsPath = pathlib.PosixPath` before loading it"
        when: { message: "'WindowsPath'" }
    example: "NotImplementedError: cannot instantiate 'PosixPath' on your system"

  - id: checkpoints/numpy-pickle
    keyword: allow_pickle=False
    fix: if you trust the file and it holds objects, pass `allow_pickle=True` to `np.load`; otherwise it is damaged, so download it again
    example: "ValueError: Object arrays cannot be loaded when allow_pickle=False"

  - id: checkpoints/python-two-pickle
    keyword: "'ascii' codec can't decode"
    when: { stack: pickle\.load|serialization\.py|np\.load }
    fix: 'it was pickled by Python 2: pass `encoding="latin1"` to the load'
    example:
      - /project/data.py read d = pickle.load(f)
      - "UnicodeDecodeError: 'ascii' codec can't decode byte 0x8b in position 6"

  - id: checkpoints/disk-full
    causes: system.disk-full
    fix:
      - free disk space where it writes, or choose a larger disk; `df -h` and your quota show which is full
      - text: "the save filled it: {keepFewer}, and delete the half-written one"
        when: { zone: save }
      - text: point `HF_HOME` and `TMPDIR` at a larger disk
        when: { not: { zone: save } }
      - text: free disk space, or write to another drive
        when: { system: windows }
    example: "OSError: [Errno 28] No space left on device"

  - id: checkpoints/other-optimizer
    keyword:
      - "KeyError: 'exp_avg'"
      - "KeyError: 'momentum'"
      - "KeyError: 'betas'"
      - "KeyError: 'step'"
      - "KeyError: 'state1'"
      - "KeyError: 'momentum_buffer'"
    causes: checkpoint.mismatch
    when: { stack: optim/, zone: optimizer }
    fix: "the saved state is of another optimizer (SGD against Adam): use the one that saved it, or {weightsOnly}"
    example:
      - "@/torch/optim/adam.py step exp_avg = state['exp_avg']"
      - "KeyError: 'exp_avg'"

  - id: checkpoints/architecture-differs
    keyword: in loading state_dict
    broad: true
    when: { not: { message: 'key\(s\)|size mismatch' } }
    fix:
      - build the model with the config, variant and number of classes that the checkpoint was trained with
      - the lines below that error list the keys and sizes that do not match
    example: "RuntimeError: Error(s) in loading state_dict for ResNet:"

  - id: checkpoints/script-archive
    keyword:
      - constants.pkl
      - is a zip archive (did you mean to use torch.jit.load
      - version_number <= kMaxSupportedFileFormatVersion
      - version_ <= kMaxSupportedFileFormatVersion
    fix:
      - text: "this is no TorchScript file: load it with `torch.load`, or export the model first"
        when: { message: constants\.pkl }
      - text: "it was saved by a newer PyTorch: upgrade PyTorch, or save it again with `_use_new_zipfile_serialization=False`"
        when: { not: { message: constants\.pkl } }
    example: "RuntimeError: model.pth is a zip archive (did you mean to use torch.jit.load()?)"

  - id: checkpoints/main-class-missing
    keyword: Can't get attribute
    when:
      stack: ':_?load:|load\('
      message: "attribute '(?<name>\\w{1,60})' on <module '__(?:mp_)?main__'"
      not: { stack: 'pickle\.load\(from_parent' }
    fix: "the file holds an object of the script that saved it: define or import `{name}` in this script, and save only the `state_dict` from now on"
    example:
      - "@/torch/serialization.py load return _load(f)"
      - "AttributeError: Can't get attribute 'Net' on <module '__main__'>"

  - id: checkpoints/object-cannot-be-saved
    keyword: [Can't pickle, cannot pickle, can't pickle, "cannot serialize '_io"]
    when: { zone: save }
    fix: save `model.state_dict()` and plain values, and leave out objects with lambdas, locks, loggers or open files in them
    example:
      - "@/torch/serialization.py save _save(obj, f)"
      - "TypeError: cannot pickle '_thread.lock' object"

  - id: checkpoints/no-file-given
    keyword: has no attribute 'seek'
    fix: "give `torch.load` the checkpoint's path: it got None or another object, so set the option for the weights"
    example: "AttributeError: 'NoneType' object has no attribute 'seek'. You can only torch.load from a file that is seekable."

  - id: checkpoints/saved-for-other-sizes
    keyword:
      - "Trying to set a tensor of shape"
      - "Global shape mismatch"
      - "`ignore_mismatched_sizes`"
      - "While copying the parameter named"
      - "but the saved weight has shape"
      - "Received incompatible tensor with shape"
      - "and the assigned value shape"
    broad: true
    fix:
      - "the weights have other sizes than the model: use the config, variant and vocabulary that they were saved with"
      - "to fine-tune with another number of classes, leave out the head's weights (`ignore_mismatched_sizes=True` in `from_pretrained`)"
    example: 'ValueError: Trying to set a tensor of shape torch.Size([8, 4]) in "weight" (which has shape torch.Size([9, 4]))'

  - id: checkpoints/saved-for-other-ranks
    keyword: ["Loading a checkpoint for MP="]
    fix: "start as many processes as the checkpoint has shards (`--nproc_per_node`), or reshard it"
    example: "AssertionError: Loading a checkpoint for MP=2 but world size is 1"

  - id: checkpoints/not-a-state-dict
    keyword: ["Expected state_dict to be dict-like"]
    fix: "the file holds a whole model: use what `torch.load` returns, or pass its `.state_dict()`"
    example: "TypeError: Expected state_dict to be dict-like, got <class 'Net'>."

  - id: checkpoints/result-of-loading
    keyword: ["'_IncompatibleKeys' object"]
    fix: "`load_state_dict` works in place: call it without assigning its result to the model"
    example: "AttributeError: '_IncompatibleKeys' object has no attribute 'eval'"

  - id: checkpoints/name-not-saved
    keyword: ["is not found in", "Missing key in checkpoint", "from checkpoint reader"]
    causes: checkpoint.mismatch
    broad: true
    fix: "use the checkpoint that was made for this model and version of the code, or leave the new weights out of what is restored; for a new run, use an empty output folder"
    example: "ValueError: Tensor encoder/w is not found in base.ckpt checkpoint"
