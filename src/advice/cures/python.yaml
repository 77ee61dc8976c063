shared:
  # The user cannot rename a variable or add a key inside a library.
  - &library-stumbled
    text: "check what {place} gives `{package}`, which fails in its own code; if that is right, install the version of `{package}` that the project names, or else upgrade it"
    when: { raisedIn: library }
  - &other-release "or install the version of `{library}` that this code was written for: older code needs a downgrade, newer code an upgrade"
  - &mended-upstream if you did not write that code, update the project (`git pull`), where it may have been mended

cures:
  - id: python/cell-not-run
    keyword: NameError
    when:
      message: name '(?<name>\w{1,80})' is not defined
      stack: (?:ipython-input|ipykernel_|In ?\[)[^\n]{0,300}$
    fix: "run the earlier cell that defines or imports `{name}`: a restarted notebook has lost it"
    example:
      - <ipython-input-2-ab> <module> trainer.train()
      - "NameError: name 'trainer' is not defined"

  - id: python/python-two
    keyword: NameError
    when: { message: name '(?<name>xrange|unicode|raw_input|basestring|long|reload|unichr)' is not defined }
    fix: "`{name}` is Python 2's: use its successor (`range`, `str`, `input`, `int`, `importlib.reload`), or run the code with Python 2.7"
    example: "NameError: name 'xrange' is not defined"

  - id: python/name-undefined
    keyword: is not defined
    broad: true
    when: { message: "name ['\"](?<name>\\w{1,80})['\"] is not defined" }
    fix:
      - text: "if a loop sets `{name}`, it never ran: check that its loader has at least one batch"
        when: { message: "'(?:i|step|(?:batch|step)_(?:i|idx|ind|index))'", not: { raisedIn: library } }
      - text: define or import `{name}` before {place}, or correct its spelling; if that line is in an `except` or `finally` block, mend the error above it first
        when: { not: { raisedIn: library } }
      - text: "upgrade `{package}`, or install what provides `{name}`: it is imported there only if an optional package loads"
        when: { raisedIn: library }
      - text: *mended-upstream
        when: { not: { raisedIn: library } }
    example:
      - /project/train.py main print(epoch)
      - "NameError: name 'epoch' is not defined"

  - id: python/guarded-import-failed
    rules: general/guarded-import-failed
    when: { message: "name '(?<name>\\w{1,80})'" }
    fix:
      - text: install `peft`, from which `{package}` takes `{name}`
        when: { message: "'(?:Lora|Peft)" }
      - "`{package}` imports `{name}` only if an optional package loads: install the one that provides it, or upgrade `{package}`"
    example:
      - "@/adapters/layers.py wrap config = AdapterConfig("
      - "NameError: name 'AdapterConfig' is not defined"

  - id: python/never-assigned
    keyword: [UnboundLocalError, "NameError: free variable", cannot access free variable]
    broad: true
    when: { message: "variable '(?<name>\\w{1,80})" }
    fix:
      - text: "no epoch ran, as when a resumed checkpoint has reached the last one: raise the number of epochs, or start anew"
        when: { message: "'epoch'" }
      - text: "if a loop sets `{name}`, it never ran: the loader is empty, so check the dataset's path, and that each split has more samples than {batchSize}"
        when: { message: "'(?:i|data|\\w{0,12}(?:idx|step|loss|batch|epoch)\\w{0,8})'", not: { message: "'epoch'" } }
      - text: "`{name}` is set only where there is a GPU: check `torch.cuda.is_available()`, or give it a default"
        when: { message: "'\\w{0,8}gpus?\\w{0,8}'" }
      - "no branch before {site} assigned `{name}`: give the setting that they test a value that one of them handles, or give `{name}` a default before them"
      - *mended-upstream
    example:
      - /project/net.py build return head
      - "UnboundLocalError: local variable 'head' referenced before assignment"

  - id: python/argument-undeclared
    keyword: "'Namespace' object has no attribute"
    when: { message: "has no attribute '(?<name>\\w{1,80})'" }
    fix: declare it with `parser.add_argument("--{name}")` or add it to the config, or correct the name `{name}` where it is read
    example: "AttributeError: 'Namespace' object has no attribute 'seed'"

  - id: python/flag-undeclared
    broad: true
    when:
      {
        message: '^AttributeError: (?<name>(?!__)\w{1,80})(?:\n|$)',
        stack: '(?i)flags|conf|cfg|easydict|collections\.py|\b(?:args|opts?)\.',
      }
    keyword: "AttributeError: "
    fix: "nothing is called `{name}` where {place} reads it: declare it among the flags or add it to the config, or correct that name"
    example:
      - "@/absl/flags/_flagvalues.py __getattr__ raise AttributeError(name)"
      - "AttributeError: batch_size"

  - id: python/empty-key
    keyword: "KeyError: ''"
    suggests: data.corrupt-file
    fix: "an empty field was looked up: remove blank lines and trailing separators from the data or the list of names"
    example:
      - /project/train.py main row = table[field]
      - "KeyError: ''"

  - id: python/tensor-as-key
    suggests: code.exception
    keyword: "KeyError: tensor("
    fix: "a tensor is used as a dict's key, and equals none of them: look it up with `.item()`"
    example: "KeyError: tensor(3)"

  - id: python/quotes-in-a-path
    keyword: No such file or directory
    when: { message: 'directory: (?:"''|''")' }
    fix: "the quotes have become part of the path: remove one pair from the command or the config"
    example: 'FileNotFoundError: [Errno 2] No such file or directory: "''data''/train.txt"'

  - id: python/arguments-required
    keyword: the following arguments are required
    when: { message: "required: (?<names>[^\\n]{1,200})" }
    fix: pass {names}; in a shell script, a space after a trailing backslash cuts the command short
    example: "train.py: error: the following arguments are required: --data"

  - id: python/arguments-unknown
    keyword: unrecognized arguments
    when:
      {
        message: "unrecognized arguments: (?<names>[^\\n]{1,120})",
        not: { message: local.rank|torch.distributed|--nproc.per.node|--nnodes|--master.port|--num_processes },
      }
    fix:
      - text: in a notebook, call `parse_args([])` or `parse_known_args()`
        when: { message: kernel-|ipykernel }
      - text: "remove or correct `{names}`: `--help` lists what this version of the script takes, and a value with spaces needs quotes"
        when: { not: { message: kernel-|ipykernel } }
    example: "train.py: error: unrecognized arguments: --fp8"

  - id: python/setting-is-none
    keyword: NoneType
    broad: true
    when:
      source: \b(?:args|opts?|cfg|config|conf|hparams|FLAGS)\.[a-z]
      message: not supported between|unsupported operand|not NoneType|not 'NoneType'
    fix: "give {named} a value: it is None, as an option that was not passed is"
    example:
      - "/project/train.py main if epoch >= args.save_from:"
      - "TypeError: '>=' not supported between instances of 'int' and 'NoneType'"

  - id: python/path-is-none
    keyword: ["os.PathLike object, not NoneType", "os.PathLike or integer, not NoneType"]
    broad: true
    fix: "a path is None at {place}: pass the option, or set the environment variable, that it comes from"
    example:
      - /project/train.py main p = os.path.join(root, name)
      - "TypeError: expected str, bytes or os.PathLike object, not NoneType"

  - id: python/image-is-none
    keyword: ["'NoneType' object", got NoneType]
    broad: true
    when:
      source: "\\b(?:img|image|im|mask|frame)\\w{0,8}(?:\\.(?:shape|astype|copy|swapaxes)|\\[)|from_numpy\\(cv2\\.imread"
      not: { zone: forward }
    fix: "OpenCV gives None for an image or video that is missing or unreadable: check the path that is read before {place}, and correct it or remove that file"
    example:
      - /project/data.py __getitem__ h, w = img.shape[:2]
      - "AttributeError: 'NoneType' object has no attribute 'shape'"

  - id: python/raise-is-broken
    keyword: [exceptions must derive from BaseException, exceptions must be old-style classes]
    fix:
      - text: "the `raise` at {site} is itself faulty, and hides what the code meant to say: {said}"
        when: { source: '^raise[ (]{1,3}f?(?<said>[''"].{8,160}[''"])\)?$' }
      - "read the check around {site} for what failed, and write `raise ValueError(text)` there to see its message"
    example:
      - /project/data.py load raise ("The folder of labels is empty")
      - "TypeError: exceptions must derive from BaseException"

  - id: python/value-is-none
    keyword: "'NoneType' object has no attribute"
    broad: true
    when: { message: "'NoneType' object has no attribute '(?<name>\\w{1,60})'" }
    fix:
      - text: "if it is an image, `cv2.imread` gave None: check that the path in the data's list exists and that the file opens"
        when: { message: "attribute '(?:shape|astype|copy|swapaxes)'", source: ^$|StopIteration\( }
      - "{value} is None where {site} reads `.{name}`: set the option or load the part that should provide it; if it may be absent, skip that step when it is None"
      - *library-stumbled
    example:
      - /project/train.py main writer.add_scalar(tag, v)
      - "AttributeError: 'NoneType' object has no attribute 'add_scalar'"

  - id: python/variable-unset
    keyword: KeyError
    when:
      message: "KeyError: '(?<name>[A-Z][A-Z\\d_]{2,60})'"
      stack: os\.py:__getitem__|environ\[
      not:
        message: RANK|WORLD_SIZE|MASTER_
    fix:
      - text: set the environment variable `{name}` in the job
        when: { not: { message: SLURM_ } }
      - text: "this code expects Slurm (`{name}`): start it with `srun`, or choose its other launcher"
        when: { message: SLURM_ }
    example:
      - /project/train.py main root = os.environ["DATA_ROOT"]
      - "KeyError: 'DATA_ROOT'"

  - id: python/name-chosen-by-a-setting
    rules: [subjects/chosen-by-a-setting, subjects/part-looked-up-by-name]
    when: { message: "(?:KeyError: |name |attribute )(?<name>'[^'\\n]{1,80}')" }
    fix:
      - "set {named} to a name that the code has: {name} is none, and case counts"
      - text: "{name} is a name that this code does not have: correct it in the config, case included, or upgrade to the version that has it"
        when: { not: { source: '\b(?:args|opts?|cfg|config|conf|hparams|FLAGS)\.' } }
      - if {name} is a part of your own, import it and add it to the table that {place} reads
    example:
      - /project/train.py main net = MODELS[args.arch]()
      - "KeyError: 'resnet'"

  - id: python/token-unknown
    rules: [subjects/token-looked-up, general/key-is-a-character]
    fix: add it to the vocabulary or the character set, or rebuild that from this data; or clean the text, or map unknown tokens to one id with `.get(token, unknown)`
    example:
      - /project/text.py encode ids = [vocab[word] for word in words]
      - "KeyError: 'zebra'"

  - id: python/no-checkpoint-found
    rules: subjects/checkpoint-sought
    fix: "no checkpoint is where {place} looks: correct that folder or put the pretrained weights in it; for a first run, turn resuming off"
    example:
      - /project/train.py main path = checkpoints[-1]
      - "IndexError: list index out of range"

  - id: python/record-of-other-form
    rules: subjects/record-parsed
    fix: "name and lay out the data as the project's own sample is, and remove stray files: print the item that {place} is parsing"
    example:
      - /project/data.py parse n = re.match(form, name).group(1)
      - "AttributeError: 'NoneType' object has no attribute 'group'"

  - id: python/path-taken-apart
    rules: subjects/path-taken-apart
    fix: "take the path apart with `os.path.basename` and `dirname`, or `Path(...).parts`, at {place}: Windows separates by backslashes, and your folders may be less deep"
    example:
      - /project/data.py read label = path.split("/")[2]
      - "IndexError: list index out of range"

  - id: python/parent-folder-missing
    keyword: [FileNotFoundError, No such file or directory]
    causes: data.missing-file
    when: { stack: '\bmkdir\([^\n]{0,200}(?:\n[^\n]{0,200}pathlib[^\n]{0,300}){0,3}$', not: { source: parents=True } }
    fix: "the new folder's parent does not exist: create it, or write `os.makedirs(path, exist_ok=True)` or `mkdir(parents=True)` at {place}"
    example:
      - /project/train.py main os.mkdir(out)
      - "FileNotFoundError: [Errno 2] No such file or directory: 'runs/a/b'"

  - id: python/optional-import-failed
    rules: subjects/optional-kernel
    fix:
      - "install the package that {place} uses, built for this PyTorch, or turn off the option that selects it"
      - run the `import` in that file's `try` block by hand to see why it fails
    example:
      - /project/net.py forward out = flash_attn_func(q, k, v)
      - "TypeError: 'NoneType' object is not callable"

  - id: python/array-for-an-extension
    suggests: code.exception
    keyword: incompatible function arguments
    when: { message: "torch\\.Tensor[^$]{0,600}Invoked with: array\\(" }
    fix: "the extension takes tensors, and was given a NumPy array: convert it with `torch.from_numpy`, on the device that it expects"
    example: |-
      TypeError: sample(): incompatible function arguments. The following argument types are supported:
          1. (arg0: torch.Tensor, arg1: int) -> torch.Tensor
      Invoked with: array([1.0]), 4

  - id: python/extension-never-imported
    keyword: NameError
    rules: extensions/extension-interface-differs
    when: { message: "name '(?<name>\\w{1,80})'" }
    fix:
      - "build and install the extension `{name}` for this PyTorch, with `pip install .` in the folder of its setup.py"
      - run `import {name}` by hand, after `import torch`, to see why it fails
    example: "NameError: name 'scan_cuda' is not defined"

  - id: python/extension-of-other-source
    rules: subjects/call-into-an-extension
    fix: "uninstall the extension, delete its `build` folder, and rebuild it from this project's own copy: another version or fork of it is installed"
    example:
      - /project/ops.py forward out, depth = _C.render(points)
      - "ValueError: too many values to unpack (expected 2)"

  - id: python/column-missing
    keyword: KeyError
    rules: subjects/in-a-data-library
    when: { message: "KeyError: (?<key>'[^'\\n]{1,80}'|-?\\d{1,12})", stack: pandas/ }
    fix:
      - text: "the table has no column {key}: rename its header, or set the option that names the column; check the separator too"
        when: { message: "KeyError: '" }
      - text: "row {key} is looked up by label: use `.iloc`, or call `.reset_index(drop=True)` after a split or filter"
        when: { not: { message: "KeyError: '" } }
    example:
      - "@/pandas/core/indexes/base.py get_loc raise KeyError(key) from err"
      - "KeyError: 'date'"

  - id: python/metric-of-nothing
    rules: subjects/in-a-metric
    broad: true
    fix: skip the metric for samples whose label or prediction is empty, and check that the class count fits the validation data
    example:
      - "@/medpy/metric/binary.py hd95 raise RuntimeError("
      - "RuntimeError: The first supplied array does not contain any binary object."

  - id: python/key-missing
    keyword: KeyError
    broad: true
    when: { message: "^KeyError: (?<key>[ub]?['\"][^\\s]{1,80}['\"]|-?\\d{1,12})(?:\\n|$)" }
    fix:
      - text: add {key} to the config, or use a config written for this version of the code
        when: { source: &reads-settings (?i)cfg|conf(?!us|iden)|opt(?!im)|args|params|setting }
      - text: "{key} is missing where {place} reads it: if it is a field, column or class, add that key to the dataset or convert the data to the expected format; else correct the setting that asks for it"
        when: { source: '^$|[[(] ?[''"]', message: "'", not: { source: *reads-settings, raisedIn: library } }
      - text: "{key} is not in the table that {place} reads: print which record, file or setting gave it and correct that, add {key} to the table, or delete a stale cache that it was read from"
        when: { source: '^(?!.{0,400}[[(] ?[''"]).', not: { source: *reads-settings } }
      - <<: *library-stumbled
        when: { raisedIn: library, source: &names-the-key '\[[''"]' }
      - text: &print-the-keys print the keys that are there at {place}, or read it with `.get({key})` if it is optional
        when: { not: { raisedIn: library } }
      - text: *print-the-keys
        when: { raisedIn: library, not: { source: *names-the-key } }
    example:
      - /project/train.py main y = batch["mask"]
      - "KeyError: 'mask'"

  - id: python/tensor-for-an-object
    keyword: "'Tensor' object has no attribute"
    causes: code.exception
    broad: true
    when: { message: "has no attribute '(?!astype')(?<name>\\w{1,60})'" }
    fix: "{value} is a bare tensor at {site}, where the code expects an object with `{name}`: pass the whole batch, graph, image or output"
    example:
      - /project/net.py forward edges = data.edge_index
      - "AttributeError: 'Tensor' object has no attribute 'edge_index'"

  - id: python/attribute-missing
    keyword: object has no attribute
    causes: [code.exception, env.package-version, config.invalid]
    broad: true
    when:
      message: "'(?<type>(?!tuple|list|dict|str|bool'|int'|float'|module'|EasyDict)\\w{1,60})' object has no attribute '(?<name>\\w{1,60})'"
      not:
        message: "'NoneType'"
    fix:
      - text: "`{package}` reads `{name}`, which this `{type}` lacks: if it is the kind of object that `{package}` takes, and has been set up, install the version of `{package}` that the project names, or else upgrade it"
        when: { raisedIn: library }
      - text: "write `next(x)` for `x.next()`, which is Python 2's"
        when: { message: "attribute 'next'" }
      - text: "pass the path as a string: `str(path)`"
        when: { message: "(?:Posix|Windows)Path' object" }
      - text: '`load_dataset` without `split=` gives all splits: take one, as in `dataset["train"]`'
        when: { message: "'DatasetDict' object" }
      - text: "read `{name}` from the dataset inside the wrapper (`.dataset`, or `.datasets[0]`)"
        when: { message: "'(?:Subset|ConcatDataset)' object" }
      - "`{type}` has no `{name}` at {site}: check its spelling, or set or define `{name}` in that class before it is read; if a package provides the class, upgrade or downgrade it to this code's version"
      - text: "download the model's own files (`modeling_*.py`) again, since they may have been updated, or use the transformers that its config names"
        when:
          { message: "'\\w{0,40}(?:Model|ForCausalLM|ForConditionalGeneration|Tokenizer)' object", uses: transformers }
      - &own-mended
        text: *mended-upstream
        when: { raisedIn: user }
    example:
      - /project/train.py main self.ema.update()
      - "AttributeError: 'Solver' object has no attribute 'ema'"

  - id: python/plain-number
    keyword: ["'bool' object has no attribute", "'int' object has no attribute", "'float' object has no attribute"]
    broad: true
    fix:
      - "a plain value stands at {site} where a tensor or text should: look for an operand that is None, an empty cell (NaN), or a sum over nothing"
      - *library-stumbled
    example:
      - /project/data.py read names = row.text.keys()
      - "AttributeError: 'float' object has no attribute 'keys'"

  - id: python/empty-cell
    rules: [general/empty-cell, general/text-is-a-float]
    fix: 'a cell of the table is empty, and was read as NaN: drop such rows with `dropna()`, or fill them with `fillna("")` and `astype(str)`'
    example: "AttributeError: 'float' object has no attribute 'strip'"

  - id: python/empty-path
    keyword: "No such file or directory: ''"
    fix: "the path is empty: pass the option that gives it, such as the config file, or check the variable in the shell script"
    example: "FileNotFoundError: [Errno 2] No such file or directory: ''"

  - id: python/placeholder-path
    causes: data.missing-file
    keyword: [path/to/, PATH_TO, your_, YOUR_]
    when: { message: '[ ''"](?<path>(?:[\w/.-]{0,60}/)?(?:path/to/|PATH_TO|your_|YOUR_)[\w/.-]{0,60})' }
    fix: "`{path}` looks like an example's placeholder: replace it with your own path in the config, command or script"
    example: "FileNotFoundError: [Errno 2] No such file or directory: '/path/to/images'"

  - id: python/item-not-in-list
    keyword: "x not in list"
    broad: true
    fix: "the list at {place} lacks the name that is removed from it: rename that column or class in the data, or set the option that names it"
    example:
      - /project/data.py read columns.remove("date")
      - "ValueError: list.remove(x): x not in list"

  - id: python/argument-is-none
    keyword: ["not NoneType", "not 'NoneType'"]
    broad: true
    fix:
      - text: "the tokenizer has no pad token: set `tokenizer.pad_token = tokenizer.eos_token`"
        when: { message: padding_value }
      - "a value that {place} passes is None: set the option that it comes from, or handle the look-up that found nothing"
    example:
      - /project/train.py main n = int(limit)
      - "TypeError: int() argument must be a string, a bytes-like object or a real number, not 'NoneType'"

  - id: python/choices-listed
    causes: config.invalid
    broad: true
    when:
      message: '(?i)(?<!not )\b(?:(?:available|supported|valid|possible|allowed) ?\w{0,20}(?: are|:)|(?:should|must) be one of:?(?= \[)) ?\[?(?<choices>[^\n\]]{2,160})'
    fix: "choose one of these: {choices}"
    example: "ValueError: No plan is named tiny. Available plans: ['2d', '3d']"

  - id: python/name-refused
    causes: config.invalid
    broad: true
    when:
      message: '(?i)^[^\n]{0,100}\b(?:(?:unknown|invalid|unsupported|unrecogni[sz]ed|malformed|no such) (?:\w{1,12} )?(?:model|config\w{0,7}|dataset|arch\w{0,8}|backbone|network|task|mode|optimi[sz]er|scheduler|loss|name|type|method|algorithm|environment|encoder|option|metric)\b|not (?:in|among|one of) the (?:\w{1,12} )?(?:supported|available|known|list)|(?:model|dataset|task)s? not found)'
      not: { message: (?i)convert|dtype|data type|type$ }
    fix:
      - change {named} to a value that this version supports
      - "correct the spelling of that name, case included, to one of the names that this version supports"
      - "if another version has that name, upgrade (`git pull`) or downgrade to it; if it is your own, register it and import its module"
    example: "ValueError: Unknown backbone resnet51"

  - id: python/setting-required
    causes: config.invalid
    broad: true
    when:
      message: '(?i)(?:key|option|argument|parameter|field) \\?["''`](?<name>[\w.-]{1,60})\\?["''`] (?:is )?(?:required|missing)|missing (?:required )?(?:key|option|argument|parameter|field):? ["''`](?<quoted>[\w.-]{1,60})|must contain the key \\?"(?<key>\w{1,60})'
    fix:
      - add the key `{name}` to the config or command, or use a config that was written for the installed version
      - add the key `{quoted}` to the config or command, or use a config that was written for the installed version
      - add the key `{key}` to that part of the config
    example: 'allennlp.common.checks.ConfigurationError: key "model" is required'

  - id: python/setting-of-other-type
    suggests: config.invalid
    keyword: Type mismatch (<class
    when: { message: "\\(<class '(?<wanted>\\w{1,20})'> vs[^\\n]{0,300}config key: (?<key>[\\w.]{1,80})" }
    fix: "give `{key}` a value of the same type as its default, a {wanted}"
    example: "ValueError: Type mismatch (<class 'str'> vs. <class 'bool'>) with values ( vs. False) for config key: MODEL.WEIGHTS"

  - id: python/settings-clash
    causes: config.invalid
    broad: true
    when:
      message: "^[\\w.]{0,80}(?:(?:Value|Assertion|Runtime|NotImplemented|Configuration)Error|Exception): (?<clash>[^\\n]{0,120}\\b(?:(?:cannot|can't|can not) (?:be \\w{2,20}|use|set|specify|pass|enable|combine)\\b[^\\n]{0,60}\\b(?:with|when|while|together|at the same time)|(?:not (?:supported|compatible|allowed)|incompatible) (?:with|when|together)|mutually exclusive|with \\w{2,30} (?:is )?not possible)\\b[^\\n]{0,100}?)(?:\\. | / |\\.?(?:\\n|$))"
      not: { message: (?i)install|version|GPU|hardware }
    fix: "turn off or remove one of the two: {clash}"
    example: "ValueError: Packing cannot be used with streaming"

  - id: python/usage
    keyword: ["usage: ", "Usage:", too few arguments]
    causes: config.invalid
    broad: true
    when: { not: { message: "[a-z] usage: " } }
    fix: "pass the arguments that the usage line lists, in its order; in a shell script, a space after a trailing backslash cuts the command short"
    example: "ValueError: usage: python run.py [train / test]"

  - id: python/package-asked-for
    causes: env.missing-package
    broad: true
    when:
      message: '\b(?<name>xformers|triton|deepspeed|bitsandbytes|sentencepiece|wandb|tensorboardX?|peft|vllm|pycocotools|timm|mpi4py|nibabel|librosa|decord|einops|ninja|flash[_-]attn)[''`]? (?:is|must be) (?:not )?(?:installed|available|required)'
      not: { message: "No module named|pip3? install" }
    fix:
      - text: "in the job's environment, run `python -m pip install {name}`"
        when: { not: { message: "flash.attn" } }
      - text: run `python -m pip install flash-attn --no-build-isolation`, or turn off the option that selects it
        when: { message: "flash.attn" }
    example: "AssertionError: sentencepiece is not installed"

  - id: python/other-container
    keyword:
      - "'tuple' object has no attribute"
      - "'list' object has no attribute"
      - "'dict' object has no attribute"
      - "'str' object has no attribute"
      - must be Tensor, not
    broad: true
    when: { message: "(?:'|must be Tensor, not )(?<type>tuple|list|dict|str)(?:' object has no|$|\\n)" }
    fix:
      - text: "Python 3's strings are decoded already: remove `.decode()`; in Keras, install `h5py<3`"
        when: { message: "'decode'" }
      - text: "use `.items()` and `in`: `iteritems` and `has_key` are Python 2's"
        when: { message: "'iteritems'|'has_key'" }
      - text: "the model's output is unpacked as a tuple, which gives its keys: pass `return_dict=False`, or read `.logits`"
        when: { message: not str|'str' object has no attribute '(?:size|shape|dim|view|mean)' }
      - text: "the model returned a tuple: pass `return_dict=True`, or take `outputs[0]`"
        when: { message: "'tuple' object has no attribute '(?:loss|logits|last_hidden_state|pooler_output)'" }
      - text: a torchvision detector returns its losses only in `train()` mode, and predictions in `eval()`
        when: { source: loss_dict, message: "'list'" }
      - text: "{value} is a {type} where {site} expects a dict: return or save it as one, or convert the data to the form that this code reads"
        when: { message: "'(?:list|tuple|str)' object has no attribute '(?:keys|values|items|get)'" }
      - text: "{value} is a {type} at {site}, where the code expects another object: take the element that you need from it if it holds several outputs, convert it if it holds numbers, or check the order of the arguments"
        when: { not: { message: "'(?:decode|iteritems|has_key|str|keys|values|items|get)'" } }
      - text: "{value} is still text at {site}: parse, split or tokenize it first"
        when:
          {
            message: "^AttributeError: 'str' object has no attribute '(?!decode|size|shape|dim|view|mean|keys|values|items|get)",
          }
    example:
      - /project/train.py main n = out.size(0)
      - "AttributeError: 'tuple' object has no attribute 'size'"

  - id: python/argument-missing
    keyword: [required positional argument, required keyword-only argument]
    broad: true
    when:
      message: "(?<function>[\\w.]{1,80})\\(\\) missing \\d{1,2} required (?:positional|keyword-only) arguments?: (?<names>[^\\n]{1,120})"
    fix:
      - "add the argument {names} to the call of `{function}` at {place}, or give it a default in the signature; if it is passed already, one before it is missing. Or use the version of `{function}` that the caller was written for"
      - *other-release
    example:
      - /project/train.py main loss = criterion(out)
      - "TypeError: forward() missing 1 required positional argument: 'target'"

  - id: python/argument-unknown
    keyword: [unexpected keyword argument, nknown keyword argument, Keyword argument not understood, not recognized]
    causes: [code.exception, config.invalid, env.package-version]
    broad: true
    when: { message: "[Kk]eyword arguments?(?: not understood:',)?:? \\{?\\\\?'(?<name>\\w{1,60})" }
    fix:
      - text: "`{package}` itself makes that call: upgrade or reinstall it, and the package that it calls, so that both are of one time"
        when: { stack: "-packages/(?!torch/)[^\\n]{0,400}$", not: { source: '\*\*' } }
      - text: "write `retain_graph` for `retain_variables`"
        when: { message: retain_variables }
      - text: "Keras 1 has `nb_epoch` where later ones have `epochs`: use the other name, or the version of Keras that the code was written for"
        when: { message: "'(?:epochs|nb_epoch)'", stack: 'keras|\.fit(?:_generator)?\(', not: { framework: torch } }
      - remove or rename `{name}` in the call or config, or add it to the function; if that is a library's, install the version or fork of it that this code was written for
      - *other-release
    example:
      - /project/train.py main net = Net(depth=3)
      - "TypeError: Net.__init__() got an unexpected keyword argument 'depth'"

  - id: python/unpacking
    keyword: [values to unpack, value to unpack]
    broad: true
    when: { message: "expected (?<wanted>\\d{1,3})|$" }
    fix:
      - text: pass the {wanted} arguments that the script reads from `sys.argv`
        when: { source: argv }
      - text: "this checkpoint holds something other than {wanted} values: load it into one variable, and pass it to `load_state_dict` if it is a state dict"
        when: { source: '= torch\.load\(' }
      - text: "give each line of the list the fields that {place} takes: check its separator, and remove blank lines and separators inside names"
        when: { source: 'split\(|= (?:row|line|parts|fields|data|item|record|sample)$' }
      - text: "the input has another number of axes than {wanted}: check for grey images, or a missing or extra batch axis"
        when: { source: \.shape|\.size\( }
      - text: "Gymnasium's `step` returns 5 values and `reset` 2, where gym before 0.26 returned 4 and 1: unpack accordingly, or install the gym that the code was written for"
        when: { source: "env\\w{0,4}\\.(?:step|reset)\\(" }
      - text: "OpenCV 4's `findContours` returns two values: unpack `contours, hierarchy`"
        when: { source: findContours }
      - text: "{site} takes {wanted} values: print what it gets, then unpack as many as the call returns, use the version of it that returns {wanted}, or give the data that many fields"
        when:
          {
            not:
              {
                source: "argv|= torch\\.load\\(|split\\(|\\.shape|\\.size\\(|env\\w{0,4}\\.(?:step|reset)\\(|findContours",
              },
          }
    example:
      - /project/data.py read path, label = line.split()
      - "ValueError: too many values to unpack (expected 2)"

  - id: python/division-by-zero
    keyword: ZeroDivisionError
    broad: true
    fix:
      - text: "a count of predictions or hits is 0 at {place}, as is usual early in training: guard the division (`x / n if n else 0`), or add a small epsilon"
        when: { fact: a metric divides }
      - text: "find the annotation or image whose width or height is 0, and correct or drop it"
        when: { fact: width or height is 0 }
      - text: "a count is 0 at {site}: most often a dataset or loader is empty, so check its path and that it has more samples than {batchSize}"
        when: { not: { fact: width or height is 0 } }
      - text: if an interval is worked out from the number of steps, keep it at 1 or more
        when: { message: modulo, source: "(?i)step|iter|epoch|freq|interval|every" }
    example:
      - /project/train.py main mean = total / len(loader)
      - "ZeroDivisionError: division by zero"

  - id: python/loader-exhausted
    keyword: StopIteration
    broad: true
    when: { stack: '(?i)next\([^\n]{0,60}(?:iter|load|batch|data|gen)', not: { stack: parameters\(\) } }
    fix: "the loader has no more batches: catch `StopIteration` and make a new iterator; if the dataset is empty, check the dataset's path, and that it has more samples than {batchSize}"
    example:
      - /project/train.py main batch = next(batches)
      - StopIteration

  - id: python/index-beyond-list
    keyword: list index out of range
    broad: true
    fix:
      - text: pass the argument that the script reads from `sys.argv`
        when: { source: argv }
      - text: "{place} takes the first file that its pattern matches, and none does: correct that folder, path or name, or put the files there"
        when: { source: '(?:glob|listdir)\(.{0,200}\)\[(?:0|-1)\]' }
      - text: "the text that {site} splits is empty: remove blank lines from the file, or run the command that should print it, to see why it fails"
        when: { source: '^[^[]{0,200}split\(\)\[(?:0|-1)\][^[]{0,200}$' }
      - text: "a line or name has fewer fields than {site} expects: check the separator, and remove blank lines"
        when:
          {
            source: &field-taken 'split\(|\b(?:line|parts|fields|tokens|substr|splits|cols|row)\w{0,6}\[[1-9]',
            not: { source: '(?:glob|listdir)\(.{0,200}\)\[(?:0|-1)\]|^[^[]{0,200}split\(\)\[(?:0|-1)\][^[]{0,200}$' },
          }
      - text: "at {site}, {value} is an empty or short list: print its length and the index, then check the path, file names or setting that fill it, or guard the index"
        when: { source: '^(?!.*(?:argv|(?:glob|listdir)\(.{0,200}\)\[(?:0|-1)\]))', not: { source: *field-taken } }
    example:
      - /project/data.py load first = files[0]
      - "IndexError: list index out of range"

  - id: python/bytes-and-text
    keyword:
      - a bytes-like object is required, not 'str'
      - write() argument must be str, not bytes
      - can't concat str to bytes
    broad: true
    fix: 'Python 3 keeps bytes and text apart: `.decode()` the bytes, or open the file in the right mode (`"rb"` and `"wb"` for pickles)'
    example: "TypeError: a bytes-like object is required, not 'str'"

  - id: python/not-serializable
    keyword: is not JSON serializable
    broad: true
    when: { message: "type '?(?<type>\\w{1,40})" }
    fix: "convert the {type} to a plain value before it is saved or logged: `float()`, `.item()`, `.tolist()` or `str()`"
    example: "TypeError: Object of type float32 is not JSON serializable"

  - id: python/no-integer
    keyword: [cannot be interpreted as an integer, "int() argument must be", "float() argument must be"]
    broad: true
    when: { message: "(?:'(?<type>\\w{1,40})' object cannot|not '(?<given>\\w{1,40})')", not: { message: NoneType } }
    fix:
      - "pass one int at {site}, not a {type}: take the element that is meant, or remove a trailing comma where it is set"
      - "pass one number at {site}, not a {given}: take the element that is meant, and check the shape or setting that it comes from"
    example: "TypeError: 'tuple' object cannot be interpreted as an integer"

  - id: python/unhashable
    keyword: "unhashable type"
    broad: true
    when: { message: "type: '(?<type>[\\w.]{1,40})'" }
    fix:
      - text: "a dict is sliced like a list at {site}: take the entry that you need from it first"
        when: { message: slice }
      - when: { not: { message: slice } }
        text: "a {type} is used as a key at {site}: convert it with `tuple()` or `.item()`, or check that the data's format gives one value there"
    example: "TypeError: unhashable type: 'list'"

  - id: python/list-as-array
    keyword: "indices must be integers or slices, not tuple"
    broad: true
    fix:
      - "a list or tuple is indexed like an array at {site}: convert it with `np.array`, or unpack it first"
      - "if it comes from `env.reset()`, newer gym returns a pair: write `obs, info = env.reset()`"
    example: "TypeError: tuple indices must be integers or slices, not tuple"

  - id: python/no-context-manager
    keyword: ["AttributeError: __enter__", "AttributeError: __exit__", support the context manager protocol]
    broad: true
    fix: "the object after `with` at {site} is no context manager: call it, with `()`, or use `contextlib.nullcontext()`"
    example: "AttributeError: __enter__"

  - id: python/class-reloaded
    keyword: "obj must be an instance or subtype of type"
    fix: "write `super().__init__(...)` without arguments; if the module was reloaded in a notebook, restart the kernel"
    example: "TypeError: super(type, obj): obj must be an instance or subtype of type"

  - id: python/file-closed
    keyword: [seek of closed file, read of closed file, I/O operation on closed file]
    broad: true
    fix: "use the file inside its `with` block; Pillow reads lazily, so call `.load()` or `.convert()` before it closes"
    example: "ValueError: seek of closed file"

  - id: python/text-is-empty
    keyword: string index out of range
    broad: true
    fix: "a string is empty or too short at {site}: remove blank lines and empty fields from the data, or skip them there"
    example: "IndexError: string index out of range"

  - id: python/folder-or-file
    keyword: [Is a directory, Not a directory]
    broad: true
    fix:
      - text: "give the path of a file where this one is a folder; if a listing found it, leave subfolders such as .ipynb_checkpoints out"
        when: { message: Is a directory }
      - text: "give the path of a folder where this one is a file; if a listing found it, remove stray files such as .DS_Store"
        when: { message: Not a directory }
    example: "IsADirectoryError: [Errno 21] Is a directory: 'data/train'"

  - id: python/page-as-code
    keyword: SyntaxError
    when: { stack: <!DOCTYPE|<html }
    fix: "that file is a saved web page: download the raw file again"
    example:
      - /project/model.py <module> <!DOCTYPE html>
      - "SyntaxError: invalid syntax"

  - id: python/async-keyword
    keyword: SyntaxError
    when: { source: async ?= }
    fix: write `non_blocking=True` in place of `async=True`, a keyword since Python 3.7
    example:
      - /project/train.py <module> y = y.cuda(async=True)
      - "SyntaxError: invalid syntax"

  - id: python/mutable-default
    keyword: mutable default
    when: { message: mutable default <class }
    fix: "Python 3.11 refuses this dataclass: use Python 3.10, upgrade the package that defines it, or write `field(default_factory=...)`"
    example: "ValueError: mutable default <class 'CommonConfig'> for field common is not allowed: use default_factory"

  - id: python/exists-already
    keyword: [FileExistsError, already exists]
    broad: true
    fix: choose a new output folder or run name, move the old one away, or turn on the option that resumes or overwrites; in code, pass `exist_ok=True`
    example: "FileExistsError: [Errno 17] File exists: 'runs/a'"

  - id: python/path-missing
    keyword: [No such file or directory, cannot find the path, cannot find the file]
    causes: data.missing-file
    when:
      message: "(?:No such file or directory|specified): '(?<path>[^'\\n]{1,240})'(?! ->)"
      not:
        zone: save
    fix:
      - text: download or train the weights `{path}`, or correct the path to them; for a first run, turn resuming off
        when: { message: \.(?:pth?|ckpt|safetensors|bin|pdparams|tar|h5|weights)' }
      - text: run the project's preprocessing step that makes `{path}`, or correct the path to it
        when: { message: "\\.(?:pkl|pickle|np[yz]|lmdb|cache|idx|hdf5)'" }
      - text: correct the path `{path}` in the config or command, or run the download or preprocessing step that should create it
        when:
          not:
            message: \.(?:pth?|ckpt|safetensors|bin|pdparams|tar|h5|weights|pkl|pickle|np[yz]|lmdb|cache|idx|hdf5)'
      - text: "it is relative to the working directory: start from the project's root, or give an absolute path"
        when: { not: { message: ": '(?:/|[A-Za-z]:|~)" } }
      - text: "Python does not expand `~`: write the whole path"
        when: { message: ": '~" }
      - text: "`ls -ld {path:sh}` where the job ran shows whether it is mounted there"
        when: { message: ": '/" }
    example: "FileNotFoundError: [Errno 2] No such file or directory: 'data/train.txt'"

  - id: python/path-refused
    keyword: [exist, not found, not a directory, not a valid, Cannot find, Could not find]
    broad: true
    when:
      message: "(?i)(?:path|dir\\w{0,7}|folder|root|file|[\\\\/]\\w{1,60})\\b[^\\n]{0,160}(?:n't exist|not exist|not found|not a valid (?:dir|folder|file|path))|(?:not|n't) find[^\\n]{0,60}(?:path|dir|folder|file)"
      not: { message: No such file }
    causes: [data.missing-file, config.invalid, data.empty, data.corrupt-file]
    fix: correct that path in the command or config, or create or download what it should hold; a relative path starts at the working directory
    example:
      - /project/train.py main raise ValueError(text)
      - "ValueError: Images root doesn't exist."

  - id: python/not-divisible
    keyword: [AssertionError, ValueError]
    broad: true
    when: { source: "^assert \\(?(?<whole>[\\w.()[\\]-]{1,60}) ?% ?(?<part>[\\w.()[\\]-]{1,60}) ?== ?0" }
    fix: make `{whole}` a multiple of `{part}`
    example:
      - /project/train.py main assert steps % world_size == 0
      - AssertionError

  - id: python/counts-differ
    keyword: AssertionError
    broad: true
    when: { source: "^assert len\\( ?(?<first>[\\w.]{1,60}) ?\\) ?== ?len\\( ?(?<second>[\\w.]{1,60}) ?\\)" }
    fix: "give `{first}` and `{second}` the same number of entries: print both lengths, and look for missing or stray files, a sample with a field too few, or unequal lists in the config"
    example:
      - /project/data.py load assert len(images) == len(masks)
      - AssertionError

  - id: python/listings-differ
    keyword: AssertionError
    when: { source: '^assert .{0,20}listdir\(' }
    fix: give both folders the same names, with no missing or stray files, and compare them `sorted()`
    example:
      - /project/data.py load assert os.listdir(images) == os.listdir(masks)
      - AssertionError

  - id: python/asserted-path
    keyword: AssertionError
    broad: true
    when: { source: "^assert (?:os\\.path|osp)\\.(?:exists|isdir|isfile)\\((?<path>[^\\n]{1,80}?)\\)(?:,|$)" }
    fix: "the path in `{path}` does not exist: correct it in the command or config"
    example:
      - /project/data.py load assert os.path.isdir(root)
      - AssertionError

  - id: python/bare-assertion
    keyword: AssertionError
    broad: true
    when: { not: { message: "^AssertionError: [^\\n]{0,200}\\b(?:must|should|[Pp]lease) " } }
    fix:
      - text: "a line of the data has too few or too many fields: remove blank lines, and check the separator"
        when: { source: 'len\((?:tokens|parts|fields|row|\w{0,12}[sS]plits?|line\w{0,6})\)' }
      - text: convert grey and transparent images with `.convert("RGB")`, or leave them out
        when: { source: '(?:chan\w{0,4}|\bim\w{0,8}\.shape\[(?:2|-1)\]) ?== ?3\b' }
      - text: "too few samples were found: correct the dataset's path, and check its list and file extensions"
        when: { fact: a check that (?:a list has entries|there are samples) }
      - text: change the setting or data so that `{check}` holds, at {site}
        when:
          {
            source: '^assert ?(?<check>(?:[^,()[\]\n]|[([](?:[^()[\]\n]|[([][^()[\]\n]{0,80}[)\]]){0,140}[)\]]){1,140})(?:,|$)',
            not: { source: '\.\.\.$|^assert \w{1,40},' },
          }
    example:
      - /project/net.py forward assert width == 224
      - AssertionError

  - id: python/no-number
    keyword: [invalid literal for int(), could not convert string to float]
    broad: true
    when: { message: "(?:base 10|to float):(?: (?!'')(?<text>[^\\n]{1,80}))?" }
    fix:
      - text: "a field is empty where {site} reads a number: remove blank lines and doubled or trailing separators from the data"
        when: { message: "(?:base 10|to float): ?(?:''|\\n|$)" }
      - text: "the arguments have shifted, since {text} stands where a number should: quote paths, or remove the spaces from them"
        when: { source: argv }
      - text: "{text} comes from a name in a folder whose entries are sorted by number: move that stray file away, or filter it out"
        when: { source: &sorted-names 'sort.{0,80}lambda|lambda.{0,80}int\(' }
      - text: "{text} has decimals: read it with `int(float(x))`"
        when: { message: "base 10: '-?\\d{1,20}\\.\\d{1,20}'" }
      - text: 'the file starts with a byte order mark: open it with `encoding="utf-8-sig"`'
        when: { message: ufeff }
      - text: "if a path holds a space, the line was split there: rename such files and folders"
        when: { message: '\.(?:jpe?g|png|wav)\W', source: split }
      - text: "{text} is no number: correct, encode or skip that field, header line or file name, and check the separator"
        when: { source: ^(?!.*argv), not: { source: *sorted-names } }
    example:
      - /project/data.py load n = int(field)
      - "ValueError: invalid literal for int() with base 10: 'label'"

  - id: python/shell-script-as-python
    keyword: SyntaxError
    when: { stack: "\\.sh:[^\\n]{0,300}$" }
    fix: "that is a shell script: run it with `bash`, not with `python`"
    example:
      - /project/train.sh <module> CONFIG=$1
      - "SyntaxError: invalid syntax"

  - id: python/print-statement
    keyword: Missing parentheses in call to
    fix: "this is Python 2 code: write `print(...)`, convert it with `2to3`, or run it with Python 2.7"
    example: "SyntaxError: Missing parentheses in call to 'print'. Did you mean print(...)?"

  - id: python/two-syntax
    keyword: SyntaxError
    when: { source: '^except \w{1,40}, \w|^def \w{1,80}\([^=(]{0,200}\(\w|lambda \(|^raise \w{1,40}, ' }
    fix: "this is Python 2 code: convert it with `2to3`, or run it with Python 2.7"
    example:
      - "/project/score.py <module> def cook(test, (length, counts)):"
      - "SyntaxError: invalid syntax"

  - id: python/syntax
    keyword: [SyntaxError, IndentationError, TabError]
    broad: true
    fix:
      - text: "the installed `{package}` does not parse: upgrade or reinstall it, or use a Python that it supports"
        when: { raisedIn: library, not: { source: '^$|raise |parse\(|eval\(|compile\(|exec\(' } }
      - text: indent that block with spaces only, at {place}
        when: { message: IndentationError|TabError }
      - text: correct the syntax at {place}, or close a bracket that is open on the lines above; if you did not edit that file, it needs another Python (3.6 for f-strings, 3.8 for `:=`, 3.10 for `match`) or a fresh download
        when: { not: { message: IndentationError|TabError } }
    example:
      - "/project/train.py <module> return x:"
      - "SyntaxError: invalid syntax"

  - id: python/newer-annotations
    suggests: env.package-version
    keyword: ["'type' object is not subscriptable", "unsupported operand type(s) for |: 'type'"]
    fix: "this code needs a newer Python, 3.9 for `list[int]` and 3.10 for `int | None`: upgrade it, or add `from __future__ import annotations`"
    example: "TypeError: 'type' object is not subscriptable"

  - id: python/method-not-called
    keyword: ["'method'", "'builtin_function_or_method'", "'function' object"]
    broad: true
    when: { message: ^TypeError|^AttributeError }
    fix: "a method is used as a value: call it, with `()`, where that value comes from"
    example: "TypeError: unsupported operand type(s) for *: 'int' and 'method'"

  - id: python/not-callable
    keyword: object is not callable
    broad: true
    when: { message: "'(?<type>\\w{1,60})' object is not callable" }
    fix:
      - text: "{value} is None, and is called at {site}: the import or setting that should provide it failed or is unset"
        when: { message: "'NoneType'" }
      - text: "a module is called: import the function or class inside it (`from tqdm import tqdm`)"
        when: { message: "'module'" }
      - text: "a value of type {type} is called: drop the `()`, or rename the variable that hides the function"
        when: { message: "'(?!module)[a-z]|'Tensor'", not: { raisedIn: library } }
      - text: "{site} calls a `{type}`, which cannot be called: drop the `()`, or call the method that is meant; if others' code calls it so, install the release of its library that the code was written for"
        when: { message: "'(?!NoneType|Tensor')[A-Z_]" }
      - *library-stumbled
    example: "TypeError: 'int' object is not callable"

  - id: python/none-used
    keyword:
      - "'NoneType' object is not subscriptable"
      - "'NoneType' object is not iterable"
      - "'NoneType' object is not an iterator"
      - "'NoneType' object does not support item"
      - "'NoneType' has no len"
      - non-iterable NoneType
      - "'NoneType' and"
      - and 'NoneType'
    broad: true
    fix: "{value} is None at {site}: set the option that it comes from, or check the file or function that gave nothing"
    example:
      - /project/train.py main n = sizes[0]
      - "TypeError: 'NoneType' object is not subscriptable"

  - id: python/no-container
    keyword: [object is not subscriptable, object does not support]
    causes: [code.exception, env.package-version, config.invalid]
    broad: true
    when:
      message: "'(?<type>\\w{1,60})' object (?:is not subscriptable|does not support (?:indexing|item))"
      not:
        {
          message: "'(?:NoneType|type|dict_\\w{1,8}|odict_keys|map|zip|range|filter|method|function|builtin_function_or_method)'",
        }
    fix:
      - text: "{value} is a {type} at {site}: wrap it in `list(...)` before you index or change it"
        when: { message: "'(?:generator|set|tuple)'" }
      - text: "{value} is of type {type} where {site} expects a list or a dict: print it, and mend the file, setting or call that it comes from; a newer release of a library may want an attribute in place of the index"
        when: { not: { message: "'(?:generator|set|tuple)'" } }
    example:
      - /project/train.py main first = rows[0]
      - "TypeError: 'generator' object is not subscriptable"

  - id: python/views-are-no-lists
    keyword:
      - "'dict_keys' object"
      - "'dict_values' object"
      - "'map' object"
      - <map object
      - <zip object
      - "'zip' object"
      - "'range' object"
      - "'filter' object"
      - "'odict_keys' object"
      - changed size during iteration
      - mutated during iteration
    broad: true
    fix: "wrap it in `list(...)`: Python 3 gives views and iterators where Python 2 gave lists"
    example: "TypeError: 'dict_keys' object is not subscriptable"

  - id: python/text-as-number
    keyword:
      - "'str' and 'int'"
      - "'int' and 'str'"
      - "'str' and 'float'"
      - "'float' and 'str'"
      - can't multiply sequence by non-int
    broad: true
    fix: "a number arrived as a string: give the option `type=int` or `float`, or convert it; YAML reads 1e-3 as text, so write 1.0e-3"
    example: "TypeError: unsupported operand type(s) for /: 'str' and 'int'"

  - id: python/wrong-container
    keyword: [string indices must be integers, list indices must be integers, tuple indices must be integers]
    broad: true
    when: { message: (?<type>string|list|tuple) indices, not: { message: not (?:float|tuple) } }
    fix: "the value is a {type} where {site} expects a mapping: print it, then load or parse it first, give the data file the structure that the code reads, or index it by position"
    example: "TypeError: string indices must be integers"

  - id: python/arguments-miscounted
    keyword: [were given, was given, " given)", got multiple values for]
    broad: true
    when: { message: "(?<function>[\\w.]{1,80})\\(\\) (?:takes|got multiple)" }
    fix:
      - text: "pandas 2 takes `{function}`'s options by keyword: write `axis=`"
        when: { message: 'DataFrame\.|concat\(\)' }
      - text: "a class inherits from a module: import the class inside that module"
        when: { message: '\bmodule(?:\.__init__)?\(\) takes' }
      - text: "PyTorch 2.7 dropped the schedulers' `verbose`: remove that last argument, or install `torch<2.7`"
        when: { message: LRScheduler\.__init__ }
      - text: "`{twice}` is given twice, by position and by name: pass the arguments before it by keyword too, or drop one of them"
        when: { message: "multiple values for (?:keyword )?argument '(?<twice>\\w{1,60})'" }
      - "the call and the signature of `{function}` disagree: remove the extra argument or add a parameter for it, or install the version of that package that the caller was written for"
      - *other-release
      - *own-mended
    example: "TypeError: forward() takes 2 positional arguments but 3 were given"

  - id: python/constructor-missing
    keyword: () takes no arguments
    when: { message: '\b(?<type>[A-Z]\w{0,60})\(\) takes no arguments(?:\n|$)', not: { raisedIn: library } }
    fix: "`{type}` has no constructor: if it is your class, write `__init__` with two underscores on each side, indented inside the class"
    example: "TypeError: Net() takes no arguments"

  - id: python/argument-of-another-type
    keyword: "(): argument '"
    broad: true
    when:
      message: "\\b(?<function>\\w{1,60})\\(\\): argument (?<which>'\\w{1,40}')(?: \\(position \\d\\))? must be (?<wanted>[\\w ]{1,40}), not (?<given>(?!None|tuple|list|dict|str|numpy)[\\w.]{1,40})"
    fix: "`{function}` takes {which} as {wanted}, not as {given}: convert it before {place}"
    example:
      - /project/data.py collate x = pad_sequence(column)
      - "TypeError: pad_sequence(): argument 'sequences' (position 1) must be tuple of Tensors, not Series"

  - id: python/csv-opened-as-bytes
    suggests: code.exception
    keyword: iterator should return strings, not bytes
    fix: 'Python 3 reads CSV as text: open the file with `open(path, newline="")`, not with `"rb"`'
    example: "_csv.Error: iterator should return strings, not bytes (did you open the file in text mode?)"

  - id: python/abstract-class
    keyword: Can't instantiate abstract class
    broad: true
    fix: "implement the methods that the message lists; if the base class is a library's, a newer release added them: install the one that the project names"
    example: "TypeError: Can't instantiate abstract class Mine with abstract method len"

  - id: python/not-in-list
    keyword: is not in list
    broad: true
    when: { message: "ValueError: (?<item>[^\\n]{1,60}) is not in list" }
    fix: add {item} to the list of classes or names, spelt exactly as in the data, or correct the data
    example: "ValueError: 'cat' is not in list"

  - id: python/file-object
    keyword: [file must have 'read', file must have a 'write', "'str' object has no attribute 'read'"]
    broad: true
    fix: pass an open file (`open(path, "rb")`), not its name or content; `loads` takes the content
    example: "TypeError: file must have 'read' and 'readline' attributes"

  - id: python/zero-step
    keyword: [arg 3 must not be zero, but got batch_size=0, slice step cannot be zero]
    broad: true
    fix: "a size came out as 0: keep {batchSize} at least as large as the number of GPUs, with more samples than that"
    example: "ValueError: range() arg 3 must not be zero"

  - id: python/branch-unknown
    keyword: NotImplementedError
    broad: true
    when: { message: '^NotImplementedError(?::? ?[\w.-]{0,40})(?:\n|$)' }
    fix:
      - "the code has no branch for this case at {place}: choose a model, dataset or option that it supports, or update the project"
      - "if `{method}` is left to subclasses, implement it in yours, or turn off what calls it"
    example:
      - /project/net.py build raise NotImplementedError
      - NotImplementedError

  - id: python/demand
    causes: [config.invalid, data.invalid-values, data.shape-mismatch, model.shape-mismatch, code.exception]
    broad: true
    when:
      message: "^[\\w.]{0,80}(?:ValueError|AssertionError|NotImplementedError|Exception): (?!\\(|Dimension|Shape)(?<demand>[^\\n]{0,100}\\b(?:must|should|needs to|requires|[Oo]nly supports?|has to be) [^\\n]{1,100}?)(?:\\. |\\.?(?:\\n|$))"
    fix: "change the setting or input to meet this: {demand}"
    example: "AssertionError: Width must be a multiple of the patch size"

  - id: python/setting-refused
    causes: config.invalid
    broad: true
    when: { not: { message: ^AttributeError } }
    fix:
      - change {named} so that the check in the message passes
      - text: if {named} is right, upgrade the code, since this version does not know it
        when: { message: "(?i)unknown|not (?:found|the name)|unrecognized" }
    example:
      - "@/lib/config.py validate_args raise ValueError(text)"
      - "ValueError: warmup_steps exceeds max_steps"

  - id: python/package-does-not-fit
    causes: env.package-version
    broad: true
    fix: "`{package}` fails at {site}: unless it is given wrong input there, install the version of `{package}` that the project's requirements name, which for older code is a downgrade; else upgrade both"
    example:
      - "@/lib/core.py run self.hook(step=1)"
      - "TypeError: bases must be types"

  - id: python/read-only-property
    keyword: [can't set attribute, has no setter]
    broad: true
    fix: "that name is a read-only property of the base class: rename your attribute, or install the version of the library that the code was written for"
    example: "AttributeError: can't set attribute"

  - id: python/join-numbers
    keyword: ["expected str instance,", can only concatenate str, expected string or bytes-like object]
    broad: true
    when: { not: { stack: jinja2/ } }
    fix: "a value is no string: convert it with `str()`, and filter out rows where it is None or NaN"
    example: "TypeError: sequence item 0: expected str instance, int found"

  - id: python/format-of-other-type
    keyword: unsupported format string passed to
    broad: true
    fix:
      - text: "a value that {place} prints is None, since it was never computed: skip it or give it a default"
        when: { message: NoneType }
      - text: "a tensor or array is formatted as a number: pass `float(x)` or `x.item()`"
        when: { message: Tensor|ndarray }
      - text: "that value takes no format specifier: convert it with `str()` first"
        when: { not: { message: NoneType|Tensor|ndarray } }
    example: "TypeError: unsupported format string passed to NoneType.__format__"

  - id: python/own-name-missing
    keyword: cannot import name
    causes: code.exception
    broad: true
    when: { message: "cannot import name '?(?<name>\\w{1,60})" }
    fix:
      - "the project's module has no `{name}`: update the repository as a whole, remove or correct that import, and check that no other copy comes first on the path"
      - &swallowed-import
        text: "if its `__init__.py` imports `{name}` inside `try`, remove that `except` to see the real error"
        when: { message: __init__\.py }
    example: "ImportError: cannot import name 'Stem' from 'models.blocks' (/work/app/models/blocks.py)"

  - id: python/folder-is-empty
    keyword: cannot import name
    broad: true
    when: { message: "name '?(?<name>\\w{1,60})'?$", raisedIn: user }
    causes: env.package-version
    fix:
      - "if that module is a folder of the project and is empty, fetch it with `git submodule update --init --recursive`"
      - "else update the project, or install the version of that package that has `{name}`"
    example:
      - /project/train.py <module> from nmt import nmt
      - "ImportError: cannot import name 'nmt'"

  - id: python/own-package-lacks-name
    keyword: cannot import name
    causes: env.package-version
    when:
      {
        message: "name '(?<name>\\w{1,60})' from '(?<module>(?:src|lib|utils?|models?|data|tools|scripts|configs?)\\b[\\w.]{0,100})' \\(unknown location",
      }
    fix:
      - "`{module}` is a folder without `{name}`: look for that file in the project, and if it is absent, update the project or ask its authors"
      - if it is there, start from the project's root, and give the folder an `__init__.py`
    example: "ImportError: cannot import name 'paths' from 'src.models' (unknown location)"

  - id: python/name-missing-from-anywhere
    keyword: cannot import name
    causes: env.package-version
    when:
      message: "cannot import name '(?<name>\\w{1,60})' from '(?<module>(?<top>\\w{1,60})[\\w.]{0,120})'(?:\\n|$)"
      not: { raisedIn: library }
    fix:
      - "if `{top}` is the project's own, look in `{module}` for what `{name}` is called there, and update the project as a whole"
      - if it is an installed package, install the release of it that the importing code was written for
    example: "ImportError: cannot import name 'predict' from 'serving'"

  - id: python/name-missing-from-a-checkout
    keyword: cannot import name
    causes: env.package-version
    when:
      message: "cannot import name '(?<name>\\w{1,60})' from '(?<module>[\\w.]{1,120})' \\([^\\n]{1,300}\\.py\\)"
      not: { message: '-packages|[\\/][Ll]ib[\\/]|\.egg' }
    fix:
      - "this checkout of `{module}` and the importing code are from different commits: update both (`git pull`), or use the version or fork of it that the project names"
      - text: if `{module}` is a package that you installed, this folder hides it, so rename or remove the folder
        when: { message: "name '_" }
      - or search it for where `{name}` was moved or renamed, and correct the import
      - *swallowed-import
    example: "ImportError: cannot import name 'Stem' from 'detector.blocks' (/work/detector/blocks/__init__.py)"

  - id: python/worker-error-hidden
    causes: [data.corrupt-file, data.missing-file, data.shape-mismatch, data.empty, env.package-version, code.exception]
    broad: true
    when:
      log: "Caught \\w{1,40} in DataLoader worker process \\d{1,3}\\.|Traceback of a worker"
      not: { stack: ':__getitem__:|collate\.py' }
    fix: "{noWorkers} and rerun: the dataset's own traceback then names the line and the sample"
    example: "IndexError: Caught IndexError in DataLoader worker process 3."

  - id: python/worker-error-lost
    rules: subjects/hidden-by-a-worker
    fix: "{noWorkers} and rerun to see the real error, which is mostly a file that cannot be opened or decoded"
    example:
      - "@/torch/_utils.py reraise raise self.exc_type(msg)"
      - "TypeError: function takes exactly 5 arguments (1 given)"

  - id: python/box-corners
    rules: general/asserted-box
    fix:
      - "a box's far corner lies before its near one: clip boxes to the image, and check the format (corners, or width and height)"
      - if the loader subtracts 1 from coordinates that start at 0, remove that; then delete the cached annotations
    example:
      - /project/imdb.py flip assert x2 >= x1
      - AssertionError

  - id: python/gradient-is-none
    keyword: ["'NoneType' object"]
    when: { source: '\.grad\b', message: ^AttributeError }
    fix: "a parameter has no gradient, since it is frozen or unused in this step: skip those whose `.grad` is None"
    example:
      - "/project/train.py clip p.grad.data.clamp_(-1, 1)"
      - "AttributeError: 'NoneType' object has no attribute 'data'"

  - id: python/tilde-in-a-path
    causes: data.missing-file
    when: { message: '(?:found|exist\w{0,2}|open):? ~/' }
    fix: "`~` is not expanded there: write the absolute path"
    example: "Exception: File not found: ~/data/train.txt"

  - id: python/signal-in-a-thread
    suggests: code.exception
    keyword: signal only works in main thread
    fix: "start the training from the main thread or in a process of its own, not from a web server's or UI's thread"
    example: "ValueError: signal only works in main thread"

  - id: python/loop-is-running
    suggests: code.exception
    keyword: [cannot be called from a running event loop, This event loop is already running]
    fix: "`await` the call in a notebook, or run the code as a script"
    example: "RuntimeError: asyncio.run() cannot be called from a running event loop"

  - id: python/flag-declared-twice
    suggests: code.exception
    keyword: [conflicting option string, is defined twice]
    fix: "that option is declared twice: remove or rename one declaration; in a notebook, restart the kernel"
    example: "argparse.ArgumentError: argument --lr: conflicting option string: --lr"

  - id: python/config-not-read
    suggests: data.missing-file
    keyword: NoSectionError
    fix: "ConfigParser passes over a file that is missing: check the config's path and the working directory, then that it has this section"
    example: "configparser.NoSectionError: No section: 'train'"

  - id: python/pickle-too-large
    suggests: kernel.size-limit
    keyword: ["'i' format requires -2147483648", object larger than 4 GiB, string larger than 4 GiB]
    when: { not: { source: 'struct\.pack' } }
    fix: "an object is too large for this Python's pickle: use Python 3.8 or later, pass `protocol=4`, or {noWorkers}"
    example: "struct.error: 'i' format requires -2147483648 <= number <= 2147483647"

  - id: python/folder-not-empty
    suggests: system.permission
    keyword: [Directory not empty, The directory is not empty]
    when: { not: { message: tmp-checkpoint- } }
    fix: "another process still writes there or holds a file open: let one rank alone rename or remove that folder, close its loggers first, or use a new output folder"
    example: "OSError: [Errno 39] Directory not empty: 'out'"

  - id: python/copy-onto-itself
    suggests: config.invalid
    keyword: are the same file
    fix: "choose an output folder other than the source, and outside it"
    example: "shutil.SameFileError: 'a' and 'a' are the same file"
