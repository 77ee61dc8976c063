# Hints, for an exception whose words no rule knows. Each that fits adds its weights, and the sums rank the causes.
# A weight of 2 or 3 is a habit of that kind of error, 4 or 5 a plain sign, and 6 or more all but a statement.
shared:
  - &refusal "(?:Value|Assertion|NotImplemented|Argument|Usage|Configuration|Config|Validation)(?:Error|Exception)$|^Exception$"
  - &lookup "(?:Key|Index|Attribute|Type)Error$"
  - &shapes '\b(?:[Ss]hapes?|[Ss]izes?|[Dd]im(?:s|ensions?|ensional)?|ndim|channels?|broadcast\w*|\d-?[Dd]|axes|axis)\b|too many indices'
  - &not-about-shapes "(?i)(?:batch|world|vocab|group|parallel|chunk|buffer|file|eval)[ _]?size|has no attribute|keyword argument|positional argument|not defined|^KeyError|^UnboundLocal|invalid combination|Device ?Mesh"
  - &cut '^\(cut off\)$'

rules:
  # Who raised what.
  - id: general/own-bug
    when: { exception: "(?:Key|Index|Attribute|Type|ZeroDivision|Overflow)Error$|StopIteration", owner: user }
    role: hint
    weights: { code.exception: 4, config.invalid: 2, env.package-version: 1 }
    because: an ordinary exception was raised in your own code

  - id: general/slip
    pattern: 'values? to unpack|cannot unpack|object (?:is not (?:callable|iterable|subscriptable)|does not support|cannot be interpreted)|unsupported operand|can only concatenate|can''t multiply sequence|indices must be|unhashable type|has no len\(|not all arguments converted|format (?:string|code|specifier)|is not JSON serializable|can''t set attribute|bytes-like object|I/O operation on closed|changed size during|mutated during|is not in list|before Module\.__init__|invalid combination of arguments|must be Tensor, not|incompatible function arguments|expected Tensor as element|EOF when reading a line|''(?:list|tuple|dict|str|int|float|bool|set|bytes|function|module|method|generator|builtin_function_or_method|numpy\.\w{1,10}|Tensor|DataLoader|(?:Distributed)?DataParallel|Sequential|Subset)'' object has no attribute'
    role: hint
    weights: { code.exception: 2.5 }
    because: the code uses a value as something that it is not
    matches:
      - "TypeError: 'int' object is not callable"

  - id: general/value-slip
    pattern: "values? to unpack|could not convert string|invalid literal for|is not in list|math domain"
    when: { exception: ValueError$ }
    role: hint
    weights: { code.exception: 2, data.corrupt-file: 1, config.invalid: 1, env.package-version: 1 }
    matches:
      - "ValueError: too many values to unpack (expected 2)"

  - id: general/ordinary-error
    when: { exception: *lookup, noFrame: { owner: [user, library] } }
    role: hint
    weights: { code.exception: 2.5, config.invalid: 2, env.package-version: 1.5 }

  - id: general/library-stumbled
    when: { exception: *lookup, owner: library }
    role: hint
    weights: { env.package-version: 3, config.invalid: 2.5, code.exception: 2 }
    because: an installed package met an object that it did not expect

  - id: general/refusal
    unless: "values? to unpack|could not convert string|invalid literal for|is not in list|math domain|I/O operation on closed"
    when: { exception: *refusal }
    role: hint
    weights: { config.invalid: 3, code.exception: 1.5, env.package-version: 1 }
    because: the program checked what it was given, and refused it

  - id: general/refusal-at-start
    unless: "values? to unpack|could not convert string|invalid literal for|is not in list|math domain|I/O operation on closed"
    when: { exception: *refusal, phase: startup }
    role: hint
    weights: { config.invalid: 1 }

  - id: general/runtime-error-in-own-code
    when: { exception: "^RuntimeError$", owner: user }
    role: hint
    weights: { code.exception: 2, config.invalid: 1.5 }

  - id: general/runtime-error-in-library
    when: { exception: "^RuntimeError$", owner: library }
    role: hint
    weights: { kernel.defect: 1.5, config.invalid: 1, env.package-version: 1 }

  - id: general/inner-check-failed
    when:
      exception: "(?:Assertion|Runtime|NotImplemented)Error$"
      lastFrame:
        {
          package:
            [
              torch,
              deepspeed,
              apex,
              spconv,
              flash_attn,
              xformers,
              triton,
              bitsandbytes,
              transformer_engine,
              jax,
              mamba_ssm,
            ],
        }
      nearFrame: { function: "^_[a-z]|^unwrap|^__torch|dispatch|hook|partition" }
    role: hint
    weights: { kernel.defect: 3.5, env.package-version: 1.5 }
    because: a check failed deep inside a framework, where your own code gave it nothing directly

  - id: general/language-error
    when: { exception: "^(?:Name|UnboundLocal|Syntax|Indentation|Tab|Recursion|UnicodeEncode|FileExists)Error$" }
    role: hint
    weights: { code.exception: 4, config.invalid: 1, env.package-version: 1 }
    because: Python itself refused the code

  - id: general/name-undefined
    pattern: '(?:name|variable) ''(?<name>\w{1,80})'' (?:is not defined|referenced before|where it is not)'
    role: hint
    weights: { code.exception: 1 }
    because: "{name} is used where it has no value"
    matches:
      - "NameError: name 'loader' is not defined"

  - id: general/language-error-in-library
    when: { exception: "^(?:Name|UnboundLocal|Syntax)Error$", owner: library }
    role: hint
    weights: { env.package-version: 4 }
    because: an installed package does not run in this environment

  - id: general/unset-branch
    when: { exception: "^UnboundLocalError$" }
    role: hint
    weights: { config.invalid: 2 }
    because: no branch of the code handles the value that it was given

  - id: general/import-error
    when: { exception: "ImportError$" }
    role: hint
    weights: { env.package-version: 4, env.missing-package: 2, env.extension-abi: 1 }
    because: a package is present but could not be imported

  - id: general/module-not-found
    when: { exception: "ModuleNotFoundError$|PackageNotFound|DistributionNotFound|DependencyNotInstalled" }
    role: hint
    weights: { env.missing-package: 6, env.package-version: 2 }
    because: a package is not installed

  - id: general/module-lacks-name
    pattern: '(?:[Mm]odule|type object) [''"]?(?<module>[\w.]+)[''"]? has no attribute [''"]?(?<name>\w+)'
    role: hint
    weights: { env.package-version: 7 }
    because: the installed {module} has no {name}

  - id: general/class-lacks-name
    pattern: '''(?<type>(?:\w+\.)*_?[A-Z]\w*)'' object has no attribute ''(?<name>\w+)'
    unless: "'(?:NoneType|Tensor|DataLoader|(?:Distributed)?DataParallel|Sequential|Subset)'"
    role: hint
    weights: { env.package-version: 2.5 }
    because: "{type} has no {name}, as if the code were written for another release of it"

  - id: general/library-class-lacks-name
    pattern: '''\w{0,40}(?:Trainer|TrainingArguments|Config|Accelerator|AcceleratorState|Tokenizer(?:Fast)?|Processor|Cache|Pipeline|Scheduler|ForCausalLM|ForConditionalGeneration|Attention|RotaryEmbedding|Engine|Optimizer|AdamW?|SGD|LR|(?:GCN|GAT|SAGE|GIN)Conv|Graph|graph|Env|TimeLimit|OrderEnforcing|DataFrame|Series|Figure|FigureCanvas\w{0,8}|Axes\w{0,8}|Image|Compose|Checkpoint|Logger|Strategy|Connector|Storage|Functional|KerasTensor|Node|Layer|Variable|Session|Repository|Inspector)'' object has no attribute|object has no attribute ''_[a-z]'
    role: hint
    weights: { env.package-version: 2.5 }
    matches:
      - "AttributeError: 'LlamaTokenizer' object has no attribute 'sp_model'"

  - id: general/own-attribute
    when: { exception: "AttributeError$", lastFrame: { owner: user, function: "^__init__$" } }
    role: hint
    weights: { code.exception: 1, config.invalid: 1 }

  - id: general/signatures-differ
    pattern: '(?<![\w.])(?<callee>[\w.]{1,100}\(\)) got (?:an unexpected keyword argument|multiple values for (?:keyword )?argument) ''?(?<name>\w{1,80})'
    role: hint
    weights: { env.package-version: 4, config.invalid: 0.5 }
    because: "{callee} has no parameter {name}, as when caller and callee come from releases that do not match"
    matches:
      - "TypeError: fit() got an unexpected keyword argument 'shuffle'"

  - id: general/interface-differs
    pattern: 'abstract class|[Uu]nrecognized keyword|[Kk]eyword argument not understood|__new__\(\) (?:missing|got|takes)|metaclass conflict|consistent method resolution'
    role: hint
    weights: { env.package-version: 5.5, config.invalid: 0.5 }
    because: a class does not fit its base or its caller, as when the two come from releases that do not match
    matches:
      - "TypeError: Can't instantiate abstract class Hook with abstract method run"

  - id: general/argument-missing
    pattern: '(?<![\w.])(?<callee>[\w.]{1,100}\(\)) missing \d{1,2} required (?:positional|keyword-only) arguments?: ''(?<name>\w{1,80})'
    role: hint
    weights: { env.package-version: 1.5, code.exception: 1 }
    because: "{callee} was called without {name}"
    matches:
      - "TypeError: step() missing 1 required positional argument: 'batch'"

  - id: general/arguments-miscounted
    pattern: '(?<![\w.])(?<callee>[\w.]{1,100}\(\)) takes (?:no|from|exactly|at|\d)'
    role: hint
    weights: { env.package-version: 1.5, code.exception: 1 }
    because: "{callee} was called with the wrong number of arguments"
    matches:
      - "TypeError: step() takes 2 positional arguments but 3 were given"

  - id: general/call-into-a-library
    pattern: "unexpected keyword argument|positional argument|multiple values for"
    when:
      lastFrame:
        source: '\b(?:torch|torchvision|nn|F|tf|keras|layers|np|pd|pl|L|cv2|A|T|plt|gym|jax|jnp|optax|librosa|scipy|sklearn|timm|transformers|transforms|optim|dgl|wandb|yaml)\.[\w.]{1,80}\(|from_pretrained|super\(|(?:Trainer|Arguments|Config|Accelerator|Checkpoint|Adam|LR|Plateau)\(|\.(?:fit|compile)\w{0,10}\('
    role: hint
    weights: { env.package-version: 3.5 }
    because: the call goes to an installed package
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            opt = torch.optim.Adam(params, fused=True)
        TypeError: __init__() got an unexpected keyword argument 'fused'

  - id: general/library-class-refuses-call
    pattern: '\b\w{0,40}(?:Trainer|TrainingArguments|Config|Accelerator|AcceleratorState|Tokenizer(?:Fast)?|Processor|Cache|Pipeline|Scheduler|ForCausalLM|ForConditionalGeneration|Attention|RotaryEmbedding|Engine|Optimizer|AdamW?|SGD|LR|(?:GCN|GAT|SAGE|GIN)Conv|Graph|graph|Env|TimeLimit|OrderEnforcing|DataFrame|Series|Figure|FigureCanvas\w{0,8}|Axes\w{0,8}|Image|Compose|Checkpoint|Logger|Strategy|Connector|Storage|Functional|KerasTensor|Node|Layer|Variable|Session|Repository|Inspector)\.\w{1,60}\(\) (?:got|missing|takes)'
    role: hint
    weights: { env.package-version: 3 }
    matches:
      - "TypeError: Trainer.__init__() got an unexpected keyword argument 'gpus'"

  - id: general/something-is-none
    pattern: 'NoneType|\bNone\b'
    when: { exception: "(?:Attribute|Type)Error$" }
    role: hint
    weights: { config.invalid: 1.5, env.package-version: -1 }
    because: something that was never set is used

  - id: general/key-missing
    pattern: '^KeyError: (?<key>''[^''\n]{1,80}''|\d{1,12})$'
    role: hint
    weights: { code.exception: 0.5 }
    because: a dict has no key {key}
    matches:
      - "KeyError: 'depth'"

  - id: general/named-exception
    when:
      {
        exception: '^(?:yaml|ruamel|omegaconf|hydra\.errors|toml\w{0,4}|configparser|gin|absl\.flags|jsonargparse|pydantic\w{0,8}|google\.protobuf\.text_format)\.|Config\w{0,12}(?:Error|Exception)$|Misconfiguration',
      }
    role: hint
    weights: { config.invalid: 5, env.package-version: 1 }
    because: the config was refused

  - id: general/network-exception
    when:
      {
        exception: '^(?:requests|urllib3?|http\.client|httpx|httpcore|botocore|aiohttp|ssl|huggingface_hub)\.|HTTP|URLError|SSL|Proxy|gaierror|ConnectionError',
        noFrame: [{ package: wandb }, { zone: rendezvous }],
      }
    role: hint
    weights: { system.download: 6, data.missing-file: 1 }
    because: a request to a server failed

  - id: general/permission-exception
    when: { exception: "^PermissionError$" }
    role: hint
    weights: { system.permission: 6, data.missing-file: 1 }

  - id: general/not-found-exception
    when: { exception: "FileNotFoundError$|(?:Files?|Data(?:set)?|Path|Dir(?:ectory)?|Image)NotFound" }
    role: hint
    weights: { data.missing-file: 3, config.invalid: 1 }

  - id: general/arithmetic-exception
    when: { exception: "^(?:FloatingPoint|Overflow)Error$" }
    role: hint
    weights: { numeric.non-finite: 6, data.invalid-values: 1 }
    because: a number grew beyond its type

  - id: general/nothing-to-count
    when: { exception: "ZeroDivisionError$|StopIteration$" }
    role: hint
    weights: { data.empty: 5.5, config.invalid: 1.5 }
    because: the code counted or took from something that was empty

  - id: general/native-abort
    when: { exception: "^FATAL$|::" }
    role: hint
    weights: { kernel.defect: 2, env.library-conflict: 1.5, env.toolkit-mismatch: 1 }

  # What the program was doing.
  - id: general/while-importing
    when:
      {
        nearFrame: { owner: library, function: "^<module>$" },
        noFrame: { owner: library, function: "^(?:main|cli_main)$" },
        lastFrame: { owner: [library, standard] },
      }
    role: hint
    weights: { env.package-version: 5, env.missing-package: 1, env.library-conflict: 1 }
    because: an installed package failed while it was being imported

  - id: general/at-an-import
    when: { zone: import, exception: *cut }
    role: hint
    weights: { env.missing-package: 2.5, env.package-version: 2, env.extension-abi: 1 }

  - id: general/while-configuring
    when: { nearFrame: { zone: config } }
    role: hint
    weights: { config.invalid: 3, env.package-version: 0.5 }
    because: it failed while the settings were read

  - id: general/while-building
    when: { frame: { zone: build }, noFrame: { zone: data } }
    role: hint
    weights: { config.invalid: 2.5 }
    because: it failed while an object was made from its entry in the config

  - id: general/setting-looked-up
    when:
      exception: "(?:Key|Assertion|Attribute)Error$"
      lastFrame:
        {
          source: '\b\w{0,16}(?:cfg|config|conf|dataset_meta|metainfo|opts?|hyp|hparams|args|params|globals\(\))(?:\[|\.\w)',
        }
    role: hint
    weights: { config.invalid: 3 }
    because: the failing line reads a setting

  - id: general/while-compiling
    when: { frame: { zone: compile } }
    role: hint
    weights: { env.build-failure: 6, env.toolkit-mismatch: 2 }
    because: it failed while native code was compiled

  - id: general/while-downloading
    when: { zone: download, noFrame: { package: wandb } }
    role: hint
    weights: { system.download: 4.5, data.missing-file: 1.5 }
    because: it failed during a download

  - id: general/while-reading-checkpoint
    unless: values? to unpack
    when: { zone: load, noFrame: { zone: data } }
    role: hint
    weights: { checkpoint.corrupt: 5, env.package-version: 1.5, checkpoint.mismatch: 1 }
    because: it failed while a checkpoint was read

  - id: general/while-restoring
    when: { zone: restore }
    role: hint
    weights: { checkpoint.mismatch: 6, checkpoint.corrupt: 1 }
    because: it failed while a checkpoint's contents were put in place

  - id: general/while-saving
    when: { zone: save, exception: '(?:Runtime|OS|Safetensor)Error$|^\(cut off\)$' }
    role: hint
    weights: { system.disk-full: 2.5, system.storage-io: 2, system.permission: 1.5 }
    because: it failed while a checkpoint was written

  - id: general/while-meeting
    when: { zone: rendezvous }
    role: hint
    weights: { distributed.rendezvous: 4.5, distributed.launch: 3.5, distributed.port-in-use: 1 }
    because: it failed while the ranks looked for each other

  - id: general/in-a-collective
    when: { zone: collective, exception: 'RuntimeError$|Dist\w{1,12}Error$|^\(cut off\)$' }
    role: hint
    weights: { distributed.network: 2.5, distributed.peer-lost: 2, distributed.desync: 1.5 }

  - id: general/while-starting-workers
    when: { zone: workers }
    role: hint
    weights: { process.multiprocessing: 5, memory.host-oom: 1, system.resource-limit: 1 }
    because: it failed between a process and its workers

  - id: general/while-reading-samples
    when: { frame: { zone: data }, exception: '(?:Key|Index|Value|Type|Assertion|OS|EOF)Error$|^\(cut off\)$|\.error$' }
    role: hint
    weights: { data.corrupt-file: 3.5, data.missing-file: 1, data.shape-mismatch: 1, config.invalid: -0.5 }
    because: it failed while a sample or an annotation was read

  - id: general/in-a-decoder
    when:
      lastFrame:
        - path: 'PIL/(?:\w{0,20}Image(?:File|Plugin)|_binary)\.py|(?:h5py|tifffile|soundfile|nibabel|pydicom|decord|imageio|pycocotools)[/.]|\b(?:wave|gzip|zipfile|tarfile|npyio\w*|json/decoder)\.py|torchvision/io/'
        - function: '^_?(?:load|parse|get|read|convert)_\w{0,12}(?:ann|label|json|xml|data_list|data_info|instances|roidb)'
    role: hint
    weights: { data.corrupt-file: 4.5, data.missing-file: 1 }
    because: a file is not in the form that its reader expects

  - id: general/line-with-other-fields
    pattern: "values? to unpack|list index out of range|could not convert string|invalid literal for|has no attribute 'text'"
    when:
      {
        lastFrame:
          {
            source: '\.split\b|\.find\b|\b(?:line|parts|fields|items|row)\w{0,6}\[|= (?:line|parts|fields|row)$|\b(?:int|float)\(',
          },
      }
    role: hint
    weights: { data.corrupt-file: 4.5 }
    because: a line of a data file has other fields than the code takes from it

  - id: general/first-of-nothing
    pattern: 'index (?:\d+ is )?out of (?:range|bounds)'
    when:
      {
        lastFrame:
          { source: '(?:files?|paths?|images|imgs|samples|data_?(?:list|infos|set)|glob\([^)]{0,80}\))\[(?:0|-1)\]' },
      }
    role: hint
    weights: { data.empty: 6, data.missing-file: 3 }
    because: the code took the first of a list of files or samples that is empty

  - id: general/image-is-none
    pattern: "'NoneType' object (?:has no attribute '(?:shape|astype|copy|ndim|transpose|dtype)'|is not subscriptable)|'NoneType' and '(?:float|int)'"
    when:
      {
        nearFrame:
          [
            { zone: data },
            { mentions: 'imread|^_?(?:load|read|pull|get)_?(?:im|mask)|\b(?:im|img|image)\w{0,6}\.shape' },
          ],
      }
    role: hint
    weights: { data.missing-file: 7, data.corrupt-file: 1 }
    because: an image is None, which is what OpenCV returns for a file that it cannot read

  - id: general/in-a-layer
    when: { zone: forward, exception: *cut }
    role: hint
    weights: { model.shape-mismatch: 2, memory.gpu-oom: 1.5, model.dtype-mismatch: 1 }

  - id: general/in-an-embedding
    when:
      {
        lastFrame: { mentions: '\bembedding\b|\.(?:wte|wpe|embed_tokens|(?:word|position|token)_embeddings?)\(' },
        exception: 'RuntimeError$|IndexError$|^\(cut off\)$',
      }
    role: hint
    weights: { data.index-out-of-range: 3, model.device-mismatch: 1 }

  - id: general/in-the-loss
    when: { zone: loss, exception: 'RuntimeError$|IndexError$|^\(cut off\)$' }
    role: hint
    weights: { data.label-out-of-range: 2.5, data.shape-mismatch: 1.5, model.dtype-mismatch: 0.5 }

  - id: general/in-collating
    when: { lastFrame: { function: collate }, exception: '(?:Runtime|Value|Assertion)Error$|^\(cut off\)$' }
    role: hint
    weights: { data.shape-mismatch: 3.5 }
    because: the samples of a batch could not be put together

  - id: general/uncollatable-sample
    when: { lastFrame: { function: collate }, exception: TypeError$ }
    role: hint
    weights: { code.exception: 4, data.invalid-values: 3 }
    because: the dataset returns something that cannot be put in a batch
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/utils/data/_utils/collate.py", line 12, in collate
            raise TypeError(message)
        TypeError: default_collate: batch must contain tensors, numpy arrays, numbers, dicts or lists; found <class 'PIL.Image.Image'>

  - id: general/in-backward
    when: { zone: backward, exception: 'RuntimeError$|^\(cut off\)$' }
    role: hint
    weights: { model.autograd: 2.5, memory.gpu-oom: 1, kernel.defect: 0.5 }

  - id: general/rebuilding-buckets
    when: { lastFrame: { mentions: "_rebuild_buckets|prepare_for_backward" } }
    role: hint
    weights: { distributed.unused-parameters: 5, distributed.peer-lost: 2, distributed.desync: 1.5 }
    because: DDP found that the step before had left gradients unreduced

  - id: general/starting-cuda
    when: { lastFrame: { mentions: "_lazy_init|_cuda_init|_check_driver|select_device|set_device|_cuda_setDevice" } }
    role: hint
    weights: { env.no-gpu: 4.5, distributed.device-assignment: 3, env.driver-mismatch: 2.5 }
    because: it failed as the GPU was first used

  - id: general/reading-launcher-variables
    when:
      {
        lastFrame:
          {
            mentions: '_env_error|_get_env_or_raise|_get_default_group|_get_group_size|_check_default_pg|environ\[.(?:LOCAL_)?RANK',
          },
      }
    role: hint
    weights: { distributed.launch: 7, distributed.rendezvous: 1 }
    because: the script asked for a rank or a process group that no launcher has set up

  # What a failed `assert` was checking, since it seldom says so.
  - id: general/asserted-path
    when: { lastFrame: { source: 'assert .{0,40}(?:exists|is_?file|is_?dir)\b|next\(os\.walk' } }
    role: hint
    weights: { data.missing-file: 8 }
    because: a check that a path exists failed

  - id: general/asserted-count
    when:
      {
        lastFrame:
          {
            source: 'assert (?:len\([^)]{0,40}(?:data|im|file|sample|record|indices)[^)]{0,40}\)(?: ?(?:>|!=) ?0|,|$| == self\.(?:total_size|num_samples))|\w{0,12}batch_?size <=? |(?:n|nf|num_\w{1,20}) > 0)',
          },
      }
    role: hint
    weights: { data.empty: 7, data.missing-file: 2 }
    because: a check that there are samples failed

  - id: general/asserted-finite
    when: { lastFrame: { source: '\bassert\b.{0,80}is_?(?:nan|inf|finite)\b' } }
    role: hint
    weights: { numeric.non-finite: 8, data.invalid-values: 2 }
    because: a check for NaN or infinity failed

  - id: general/asserted-box
    when: { lastFrame: { source: '\bassert\b.{0,60}(?:\b[xy](?:1|2|min|max)\b|\bb?box(?:es)?\[[^\]]{1,20}\] ?[<>])' } }
    role: hint
    weights: { data.invalid-values: 7, numeric.non-finite: 2 }
    because: a check of a box's corners failed

  - id: general/asserted-class
    when:
      {
        lastFrame:
          {
            source: 'assert .{0,60}(?:label|target|mask|gt|mlc)\w{0,12}.{0,24}<=? ?[\w.]{0,24}(?:class|nc\b)|(?:classes|class_names|CLASSES)\[(?:int\()?(?:label|cls|target)',
          },
      }
    role: hint
    weights: { data.label-out-of-range: 7 }
    because: a label was held against the number of classes

  - id: general/asserted-shape
    pattern: "^AssertionError|values to unpack|tuple index out of range"
    when: { lastFrame: { source: '\.(?:shape|ndim|size\(|dim\()' } }
    role: hint
    weights: { model.shape-mismatch: 4.5, data.shape-mismatch: 4 }
    because: a check of a tensor's shape failed

  - id: general/asserted-gpus
    when:
      {
        exception: "(?:Index|ZeroDivision|Assertion)Error$",
        lastFrame:
          {
            source: '(?:gpus|physical_devices)\[0\]|(?:[%/] ?|assert )(?:\w{1,12}\.){0,2}(?:num_gpus|n_?gpus?\w{0,12}|device_count)',
          },
      }
    role: hint
    weights: { env.no-gpu: 8 }
    because: the code counts on a GPU, and found none

  # What the message is about.
  - id: general/about-settings
    pattern: '(?i)\b(?:must|should|needs? to|has to|have to|can only|cannot|can''t) (?:not )?(?:be|specify|set|provide|pass|use|have)\b|\bun(?:known|supported|recognized)|invalid|not (?:a valid|supported|compatible|allowed|implemented)|does not support|please (?:set|specify|use|pass|provide|add)|mutually exclusive|only one of|\s--[a-z]|\bconfig|(?:multiple of|divisible)|`\w+=\w+`'
    unless: 'unsupported operand|invalid (?:literal|syntax|combination)|indices must be|argument (?:\d+ |''\w+'' (?:\(position \d+\) )?)?must be|object has no attribute|can''t set attribute|[Ss]hape must be|InvalidArgumentError|must be (?:Tensor|str|real number|a string), not|^(?:Name|UnboundLocal)Error'
    role: hint
    weights: { config.invalid: 2.5 }
    because: the message says what it wants set otherwise

  - id: general/about-installing
    pattern: '(?:pip3?|conda|mim|apt(?:-get)?) install|[Pp]lease install|(?:not|n''t|be) installed|[Ii]nstall it|\b(?:backend|library|package|module) (?:is required|not (?:found|available))|requires the \S+ (?:library|package)|\b(?:ffmpeg|ffprobe|espeak(?:-ng)?|sox|java|pdsh|mpirun)\b.{0,40} not (?:found|available)'
    role: hint
    weights: { env.missing-package: 8, env.package-version: 1 }
    because: the message asks for a package to be installed

  - id: general/about-versions
    pattern: '\b(?:[Uu]pgrad|[Dd]owngrad|deprecated|(?:was|been|is now) removed|no longer|renamed|[Ll]egacy\b|Keras [23]\b|eager execution)|\b[Vv]ersion\b.{0,60}\d\.\d|[A-Za-z`] ?>= ?\d+\.\d|requires Python|Python ?[23]\.\d|Version(?:Conflict|Mismatch|Error)|InvalidVersion|(?:latest|newer|older) version'
    unless: 'capability|\bbe >=|CUDA (?:toolkit|version)|before reporting|^(?:Name|UnboundLocal)Error'
    role: hint
    weights: { env.package-version: 7 }
    because: the message speaks of a version or of a feature that has gone

  - id: general/about-paths
    pattern: '(?i)(?:file|path|dir|folder|dataset|checkpoint|weights|[\\/]|\.(?:pth?|ckpt|json|txt|ya?ml|jpg|png)\b).{0,200}(?:(?:not|n''t) exists?|not (?:be )?found|not a (?:valid )?(?:file|dir|folder))|(?:(?:not|n''t|unable to|failed to) (?:find|locate|open)).{0,80}(?:file|path|dir|folder|checkpoint|dataset|weights|[\\/]\w)|no such file|not found:? .{0,80}[\\/]\w|missing (?:\w{1,12} )?(?:file|folder|directory)\b|找不到|不存在'
    role: hint
    weights: { data.missing-file: 7.5 }
    because: the message says that a path is missing

  - id: general/about-no-samples
    pattern: '(?i)(?:data ?(?:set|loader)?|split|batch|list|folder|directory)\b.{0,60}\b(?:empty|zero length|too small)|\bempty ?(?:data|batch|split|train)|\b(?:no|0|zero|not (?:find|contain|have)(?: any)?|not enough) (?:valid |training |input |audio |image )?(?:files?(?: were)? found|samples?|images|data|examples|batches|records)\b|数据集?(?:为空|过小)'
    role: hint
    weights: { data.empty: 8, data.missing-file: 2 }
    because: the message says that there are no samples

  - id: general/about-bad-samples
    pattern: '(?i)(?:corrupt(?:ed)?|malformed|unreadable|broken|invalid|unsupported) (?:image|audio|video|wav|annotation|label|mask|sample|record|data|line|json)|(?:not|n''t|unable to|failed to) (?:read|decode|parse) (?:the )?(?:image|audio|video|wav|annotation|label|mask|sample|record|data)|sampl(?:e|ing) rate|\bcolumns?\b|could not convert string'
    role: hint
    weights: { data.corrupt-file: 5.5, data.missing-file: 1 }
    because: the message finds fault with the data

  - id: general/about-labels
    pattern: '(?i)\b(?:labels?|class(?:[ _](?:id|index))?|targets?|category[ _]ids?)\b.{0,60}(?:out of (?:range|bounds?)|exceeds?|(?:less|smaller|greater|larger) than|in (?:the )?range)|(?:invalid|unknown) (?:class|category|label)[ _](?:id|index|value)'
    role: hint
    weights: { data.label-out-of-range: 8, data.invalid-values: 1 }
    because: the message says that a label is out of range

  - id: general/about-tokens
    pattern: "(?i)token.{0,60}(?:out of|exceeds?|larger than).{0,40}vocab|(?:exceeds?|longer than|too long for) (?:the )?(?:model's )?(?:max(?:imum)?[ _](?:seq|position|context|model)|context length)|max_positions="
    role: hint
    weights: { data.index-out-of-range: 6.5, config.invalid: 1 }
    because: a token or a position lies beyond what the model has

  - id: general/about-an-index
    pattern: '(?i)\b(?:index|indices|id)\b.{0,20}\d.{0,20}out of (?:bounds|range)|index exceeds'
    role: hint
    weights: { data.index-out-of-range: 4, data.label-out-of-range: 1.5 }
    because: an index lies beyond the table that it points into
    matches:
      - "IndexError: column index (812) out of range"

  - id: general/about-nan
    pattern: '\b(?:NaN|nan|NAN|Nan)s?\b|[Nn]on-finite|not finite|(?:[Ll]oss|[Gg]rad\w*|norm) (?:is|was|became) -?[Ii]nf|\b(?:diverg|explod)'
    when: { noFrame: { zone: data } }
    role: hint
    weights: { numeric.non-finite: 8, data.invalid-values: 2 }
    because: the program met a value that is not finite

  - id: general/about-nan-in-a-sample
    pattern: '\b(?:NaN|nan|NAN|Nan)s?\b|[Nn]on-finite|not finite'
    when: { frame: { zone: data } }
    role: hint
    weights: { data.invalid-values: 8 }
    because: a sample holds a value that is not finite

  - id: general/about-shapes
    pattern: *shapes
    unless: *not-about-shapes
    when: { noFrame: { zone: [data, loss, restore] } }
    role: hint
    weights: { model.shape-mismatch: 6, data.shape-mismatch: 3.5 }
    because: the message is about the shapes of tensors

  - id: general/about-sample-shapes
    pattern: *shapes
    unless: *not-about-shapes
    when: { frame: { zone: [data, loss] } }
    role: hint
    weights: { data.shape-mismatch: 6.5, model.shape-mismatch: 3.5 }
    because: the message is about shapes, and was raised where samples or their targets are handled

  - id: general/about-an-empty-tensor
    pattern: '[(\[]0, ?\d|\bsize 0\b|\b0 elements|(?:[Ee]mpty|zero-size) (?:tensor|array|input)'
    role: hint
    weights: { data.empty: 7 }
    because: a tensor has no elements

  - id: general/about-dtypes
    pattern: '\b(?:dtypes?|[Ss]calar ?[Tt]ypes?|data type|Half|BFloat16|b?float(?:16|32|64)|u?int(?:8|32|64)|(?:Long|Float|Double|Byte)(?:Tensor)?|(?:same|different|mismatched) (?:types?|precision)|input types)\b'
    unless: "has no attribute|keyword argument|not (?:JSON )?serializable|object (?:is not|cannot be)|^KeyError|^(?:Name|UnboundLocal)Error|INTERNAL: |invalid combination|incompatible function arg"
    role: hint
    weights: { model.dtype-mismatch: 6.5 }
    because: the message is about the types of tensors

  - id: general/about-devices
    pattern: '(?:same|different) devices?|\b(?:cpu|CPU)\b.{0,80}\b(?:cuda|CUDA|GPU)|\b(?:cuda|CUDA|GPU)\b.{0,80}\b(?:cpu|CPU)\b|\bmeta (?:device|tensor)|must be (?:a )?(?:CUDA|on)'
    when: { exception: "(?:Runtime|Value|Type|Assertion)Error$" }
    role: hint
    weights: { model.device-mismatch: 6.5, env.no-gpu: 1 }
    because: the message is about where tensors lie

  - id: general/about-autograd
    pattern: 'autograd|\bbackward\b|grad_fn|requires? ?_?grad|differentiab|gradients? (?:computation|for)'
    when: { exception: "RuntimeError$" }
    role: hint
    weights: { model.autograd: 4 }
    because: the message is about gradients

  - id: general/about-gpu-memory
    pattern: '(?i)\bout[ -]?of[ -]?memory|\bOOM\b|ResourceExhausted|RESOURCE_EXHAUSTED|(?:insufficient|not enough|n''t have enough) (?:free )?(?:VRAM|(?:GPU |CUDA |device |video )?memory)|(?:failed|unable) to allocate|KV cache|显存不足'
    role: hint
    weights: { memory.gpu-oom: 8, memory.host-oom: 3 }
    because: the message says that memory ran out

  - id: general/about-host-memory
    pattern: '(?i)(?:not enough|insufficient|out of) (?:free )?(?:RAM\b|(?:host|system|CPU) memory)|can(?:''t|not) allocate memory'
    role: hint
    weights: { memory.host-oom: 8 }
    because: the message says that the host's memory ran out

  - id: general/about-disk-space
    pattern: "(?i)(?:not enough|insufficient|out of) (?:free )?(?:disk|storage|space on)|disk (?:is )?full"
    role: hint
    weights: { system.disk-full: 8 }
    because: the message says that a disk is full

  - id: general/about-a-missing-gpu
    pattern: '(?i)\bno (?:\w{1,12} ){0,3}(?:GPU|CUDA device)s?\b|(?:GPU|CUDA)s?(?: devices?)? (?:(?:is|are|was) )?(?:not (?:found|available|detected)|required|unavailable)|(?:requires?|needs?) (?:an? |an NVIDIA |at least (?:one|1) )?(?:GPU|CUDA)(?! ?[\d>]| with| version| toolkit| ext)|(?:not|n''t|unable to) (?:find|detect) (?:any |an? )?(?:NVIDIA )?(?:GPU|CUDA)|only (?:works|runs|supports training|be (?:run|trained)) (?:on|with) (?:an? )?(?:NVIDIA )?(?:GPU|CUDA)s?\b(?! with| of| ?\d)|CPU training is not'
    role: hint
    weights: { env.no-gpu: 9, env.driver-mismatch: 2 }
    because: the program asks for a GPU, and found none

  - id: general/about-an-old-gpu
    pattern: '(?i)(?:compute|device|cuda) capabilit|\bsm_?\d{2,3}\b|\b(?:Ampere|Hopper)\b|GPU is too old|(?:GPU|CUDA) arch|\b(?:fp8|bf16|bfloat16|tf32)\b.{0,60}(?:not supported (?:on|by)|support)'
    role: hint
    weights: { env.arch-unsupported: 8, env.toolkit-mismatch: 1 }
    because: the message asks for another kind of GPU

  - id: general/about-too-few-gpus
    pattern: '(?i)\b[1-9]\d* GPUs?,? but|available GPUs|not enough GPUs|more (?:processes|ranks|workers) than (?:available )?GPUs'
    role: hint
    weights: { distributed.device-assignment: 8, config.invalid: 1 }
    because: the job asks for more GPUs than it has

  - id: general/about-the-toolkit
    pattern: '(?i)requires CUDA (?:toolkit |version )?(?:>= ?)?\d{1,2}\.\d|libNVVM|libdevice|(?:detected|installed) CUDA version'
    role: hint
    weights: { env.toolkit-mismatch: 8, env.library-conflict: 2 }
    because: the message asks for another CUDA toolkit

  - id: general/about-cuda
    pattern: 'CUDA[ _](?:err|ERROR|driver error|kernel failed)|[Cc]uda (?:runtime )?error|HIP error|Triton Error \[|cuda execution failed|\bcu(?:dnn|DNN|blas|BLAS)'
    role: hint
    weights:
      { kernel.defect: 3.5, env.driver-mismatch: 2.5, memory.gpu-oom: 2.5, code.exception: -2, config.invalid: -2 }
    because: the GPU's runtime or one of its libraries failed

  - id: general/about-nccl
    pattern: '\bNCCL\b|\bnccl[A-Z]|\b[Gg]loo\b'
    when: { exception: 'RuntimeError$|Dist\w{1,12}Error$' }
    role: hint
    weights: { distributed.network: 4, distributed.peer-lost: 2.5, distributed.device-assignment: 2 }

  - id: general/about-a-defect
    pattern: 'ASSERT FAILED|[Pp]lease (?:report|file|open) (?:a|an|this)\b|\.(?:cpp|cc|h)"?:\d{1,6}\b.{0,200}Assertion|BackendCompilerFailed|InductorError|LoweringException|TorchDynamoError|_dynamo\.exc|CompilationError|PassManager::run|nvrtc: error|NoValidChoicesError|likely a bug|should (?:not|never) happen|RuntimeError: (?:INTERNAL|UNKNOWN|UNIMPLEMENTED)|\bInternalError\b'
    role: hint
    weights: { kernel.defect: 6, env.package-version: 2 }
    because: the framework or its compiler reports an error of its own

  - id: general/about-compiling
    pattern: '\bnvcc\b|\bg(?:cc|\+\+)(?!\w)|compil(?:ation|er) (?:failed|error)|failed to (?:compile|build)'
    role: hint
    weights: { env.build-failure: 5, env.toolkit-mismatch: 2 }

  - id: general/about-a-library
    pattern: '^(?:Import|OS)Error: .{0,200}\blib[\w+-]{1,60}\.so|\.dll\b'
    role: hint
    weights: { env.library-conflict: 7, env.extension-abi: 2 }
    because: a native library could not be loaded

  - id: general/about-an-extension
    pattern: '^ImportError: \S{0,300}(?:\.cpython-\d|_cuda\.|[\\/]_(?:C|ext)\.)'
    role: hint
    weights: { env.extension-abi: 7, env.library-conflict: 2 }
    because: a compiled extension could not be loaded

  - id: general/about-downloads
    pattern: '(?i)(?:failed to|unable to|could not|couldn''t|cannot|error while) download|download(?:ing)? failed|check(?:out)? your (?:internet|network)|token is required|\bproxy\b|下载失败'
    role: hint
    weights: { system.download: 8, data.missing-file: 1 }
    because: the message says that a download failed

  - id: general/about-checkpoints
    pattern: '(?i)(?<!gradient[ _]|activation[ _])\bcheckpoints?\b|state[ _]dict|\bckpt\b|pre-?trained (?:weights|model)|(?:missing|unexpected) keys?|between saved'
    unless: "^(?:Name|UnboundLocal)Error|has no attribute|keyword argument|positional argument|invalid combination of arguments"
    role: hint
    weights: { checkpoint.mismatch: 4.5, checkpoint.corrupt: 1.5, data.missing-file: 1 }
    because: the message is about a checkpoint

  - id: general/entry-of-a-checkpoint
    when: { exception: KeyError$, lastFrame: { source: '(?:checkpoint|ckpt|state_?dict|weights|snapshot)\w{0,12}\[' } }
    role: hint
    weights: { checkpoint.mismatch: 3 }
    because: the checkpoint lacks an entry that the code reads
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            step = checkpoint["step"]
        KeyError: 'step'

  - id: general/about-damage
    pattern: "(?i)(?:checkpoint|ckpt|weights).{0,80}(?:corrupt|truncated|damaged)|(?:corrupt(?:ed)?|truncated|damaged) (?:checkpoint|ckpt|weights)"
    role: hint
    weights: { checkpoint.corrupt: 7 }
    because: the message says that a checkpoint is damaged

  - id: general/about-launching
    pattern: '\b(?:[Uu]se|[Uu]sing|with|via) `?(?:torchrun|torch\.distributed\.(?:launch|run)|accelerate launch|deepspeed launcher)|\b(?:LOCAL_RANK|WORLD_SIZE|MASTER_ADDR)\b|(?:distributed(?: mode| environment| training| backend)?|process group) (?:is|was|has) not (?:been )?initiali'
    role: hint
    weights: { distributed.launch: 8, config.invalid: 1 }
    because: the script expects to be started by a launcher

  - id: general/about-absent-ranks
    pattern: '(?i)timed out waiting for .{0,60}(?:workers|ranks|nodes|peers)|Dist(?:Network|Store)Error|Rendezvous\w{0,20}Error|^RuntimeError: (?:Connection (?:refused|timed out)|No route to host|Network is unreachable)'
    role: hint
    weights: { distributed.rendezvous: 5, distributed.network: 3.5, distributed.peer-lost: 3 }

  - id: general/about-workers
    pattern: '(?<!un)pickl|\bfork(?:ed|ing)?\b|\bspawn|start method|daemonic'
    unless: "^(?:Name|UnboundLocal)Error|has no attribute|keyword argument|positional argument|invalid combination of arguments"
    role: hint
    weights: { process.multiprocessing: 3.5 }
