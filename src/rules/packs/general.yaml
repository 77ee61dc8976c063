# Hints, for an exception whose words no rule knows. Each that fits adds its weights, and the sums rank the causes.
# A weight of 2 or 3 is a habit of that kind of error, 4 or 5 a plain sign, and 6 or more all but a statement.
shared:
  - &refusal "(?:Value|Assertion|NotImplemented|Argument|Usage|Configuration|Config|Validation)(?:Error|Exception)$|^Exception$"
  - &lookup "(?:Key|Index|Attribute|Type)Error$"
  - &shapes '(?<!/)\b(?:[Ss]hapes?|[Ss]izes?|[Dd]im(?:s|ensions?|ensional)?|ndim|channels?|broadcast\w*|\d-?[Dd]|axes|axis)\b|too many indices|(?<![Tt]ype |[Nn]ame |[Mm]ethod )\bresolution\b|be square|[Ll]ength of values|einsum\(\)|Expected \d elements in a list|\b(?:height|width) \(\d'
  - &not-about-shapes "(?i)(?:batch|world|vocab|group|parallel|chunk|buffer|file|eval)[ _]?size|has no attribute|keyword argument|positional argument|not defined|^KeyError|^UnboundLocal|invalid combination|Device ?Mesh|changed size during|CompilationError|Declaration: |iteration over|dimensions 'str'|slice entry|multiple of element|zero-size|from an empty"
  - &cut '^\(cut off\)$'

rules:
  # Who raised what.
  - id: general/own-bug
    when: { exception: "(?:Key|Index|Attribute|Type|ZeroDivision|Overflow)Error$|StopIteration", owner: user }
    role: hint
    weights: { code.exception: 4, config.invalid: 2, env.package-version: 1 }
    because: an ordinary exception was raised in your own code
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/train.py", line 9, in main
        TypeError: 'int' object is not iterable

  - id: general/slip
    pattern: 'values? to unpack|cannot unpack|object (?:is not (?:callable|iterable|subscriptable)|does not support|cannot be interpreted)|cannot be safely interpreted|non-integer (?:stop|arg)|unsupported operand|can only concatenate|can''t multiply sequence|indices must be|unhashable type|has no len\(|not all arguments converted|format (?:string|code|specifier)|is not JSON serializable|can''t set attribute|bytes-like object|(?:I/O operation on|seek of|read of) closed|expected to be boolean|changed size during|mutated during|is not in list|before Module\.__init__|invalid combination of arguments|must be Tensor, not|incompatible function arguments|expected Tensor as element|EOF when reading a line|''(?:list|tuple|dict|str|int|float|bool|set|bytes|function|method|generator|builtin_function_or_method|numpy\.\w{1,10}|Tensor|DataLoader|(?:Distributed)?DataParallel|Sequential|Subset)'' object has no attribute|should be (?:PIL|Tensor|a torch|ndarray)|cannot assign .{1,60} as (?:parameter|child|buffer)|missing the required "forward"|iteration over a 0-d|Boolean value of Tensor|generator raised StopIteration|main thread is not in main loop|setting an array element|are valid indices|can be converted to an index|super\(\): no arg|no current event loop|find data adapter|None values not supported|before calling reset|\(-5:Bad argument\)|^re\.error|dimensions ''str'''
    role: hint
    weights: { code.exception: 2.5 }
    because: the code uses a value as something that it is not
    matches:
      - "TypeError: 'int' object is not callable"

  - id: general/argument-of-another-type
    pattern: '\b(?:must|should) (?:be|have)\b|\b[Ee]xpected\b.{0,80}\b(?:got|not|found)\b|is required \(got'
    unless: "None"
    when: { exception: ^TypeError$ }
    role: hint
    weights: { code.exception: 2.5, config.invalid: -1 }
    because: a function was given a value of a type that it does not take
    matches:
      - "TypeError: the first argument must be callable"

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
    matches:
      - "KeyError: 3"

  - id: general/library-stumbled
    when: { exception: *lookup, owner: library }
    role: hint
    weights: { env.package-version: 3, config.invalid: 2.5, code.exception: 2 }
    because: an installed package met an object that it did not expect
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/tensorboard/compat/proto/a.py", line 9, in <module>
        TypeError: bases must be types

  - id: general/library-got-another-kind
    pattern: "'(?:generator|tuple|dict|function|method)' object (?:has no attribute|is not callable)"
    when: { owner: library, notLastFrame: { package: [torch, torchvision] } }
    role: hint
    weights: { env.package-version: 2 }
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/tuner/loop.py", line 9, in sample
        AttributeError: 'generator' object has no attribute 'generate'

  - id: general/refusal
    unless: "values? to unpack|could not convert string|invalid literal for|is not in list|math domain|I/O operation on closed"
    when: { exception: *refusal }
    role: hint
    weights: { config.invalid: 3, code.exception: 1.5, env.package-version: 1 }
    because: the program checked what it was given, and refused it
    matches:
      - "allennlp.common.checks.ConfigurationError: bad key"

  - id: general/refusal-at-start
    unless: "values? to unpack|could not convert string|invalid literal for|is not in list|math domain|I/O operation on closed"
    when: { exception: *refusal, phase: startup }
    role: hint
    weights: { config.invalid: 0.5 }
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/models/decode_head.py", line 9, in _init_inputs
        AssertionError

  - id: general/runtime-error-in-own-code
    when: { exception: "^RuntimeError$", owner: user }
    role: hint
    weights: { code.exception: 2, config.invalid: 1.5 }
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/train.py", line 9, in main
        RuntimeError: the schedule ran dry

  - id: general/runtime-error-in-library
    when: { exception: "^RuntimeError$", owner: library }
    role: hint
    weights: { kernel.defect: 1.5, config.invalid: 1, env.package-version: 1 }
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/_linalg_utils.py", line 9, in solve
        RuntimeError: This function was deprecated since version 1.9 and is now removed.

  - id: general/inner-check-failed
    unless: 'invalid argument \d|\byour\b|must be on'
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
      noFrame: { zone: [rendezvous, data] }
    role: hint
    weights: { kernel.defect: 3.5, env.package-version: 1.5 }
    because: a check failed deep inside a framework, where your own code gave it nothing directly
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/deepspeed/runtime/zero/stage3.py", line 12, in _pre_step
            assert self.micro_step_id == 0
        AssertionError

  - id: general/language-error
    when: { exception: "^(?:Name|UnboundLocal|Syntax|Indentation|Tab|Recursion|UnicodeEncode|FileExists)Error$" }
    role: hint
    weights: { code.exception: 4, config.invalid: 1, env.package-version: 1 }
    because: Python itself refused the code
    matches:
      - "NameError: name 'optimiser' is not defined"

  - id: general/name-undefined
    pattern: '(?:name|variable) ''(?<name>\w{1,80})'' (?:is not defined|referenced before|where it is not)'
    role: hint
    weights: { code.exception: 1 }
    because: "{name} is used where it has no value"
    matches:
      - "NameError: name 'loader' is not defined"

  - id: general/own-name-undefined
    when: { exception: ^NameError$, notLastFrame: { owner: library } }
    role: hint
    weights: { code.exception: 2 }
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            for batch in loader:
        NameError: name 'loader' is not defined

  - id: general/language-error-in-library
    when: { exception: "^(?:Name|UnboundLocal|Syntax)Error$", owner: library }
    role: hint
    weights: { env.package-version: 4, code.exception: -2 }
    because: an installed package does not run in this environment
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/adapters/layers.py", line 12, in wrap
            kind = Cache
        NameError: name 'Cache' is not defined

  - id: general/guarded-import-failed
    pattern: "name '(?<name>[A-Z]\\w{1,80})' is not defined"
    when: { exception: ^NameError$, owner: library }
    role: hint
    weights: { env.missing-package: 5.5 }
    because: a package imports {name} only where an optional one is installed
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/adapters/layers.py", line 12, in wrap
            config = AdapterConfig(
        NameError: name 'AdapterConfig' is not defined

  - id: general/unset-branch
    when: { exception: "^UnboundLocalError$" }
    role: hint
    weights: { config.invalid: 2 }
    because: no branch of the code handles the value that it was given
    matches:
      - "UnboundLocalError: local variable 'scheduler' referenced before assignment"

  - id: general/import-error
    when: { exception: "ImportError$" }
    role: hint
    weights: { env.package-version: 4, env.missing-package: 2, env.extension-abi: 1 }
    because: a package is present but could not be imported
    matches:
      - "ImportError: the backend could not be set up"

  - id: general/module-not-found
    when: { exception: "ModuleNotFoundError$|PackageNotFound|DistributionNotFound|DependencyNotInstalled" }
    role: hint
    weights: { env.missing-package: 6, env.package-version: 2 }
    because: a package is not installed
    matches:
      - "importlib.metadata.PackageNotFoundError: bitsandbytes"

  - id: general/module-lacks-name
    pattern: '(?:[Mm]odule|type object) [''"]?(?<module>[\w.]+)[''"]? has no attribute [''"]?(?<name>\w+)'
    role: hint
    weights: { env.package-version: 7 }
    because: the installed {module} has no {name}
    matches:
      - "AttributeError: module 'signal' has no attribute 'SIGUSR1'"

  - id: general/unnamed-module-lacks-name
    pattern: "'module' object has no attribute '(?<name>\\w{1,80})"
    role: hint
    weights: { env.package-version: 6 }
    because: an imported module has no {name}
    matches:
      - "AttributeError: 'module' object has no attribute 'imresize'"

  - id: general/own-module-lacks-name
    pattern: 'module ''(?<module>(?:utils?|models?|data|dataset|src|lib|config|networks?|nets|losses|__main__)(?:\.[\w.]{1,100})?)'' has no attribute ''(?<name>\w{1,80})'
    role: hint
    weights: { code.exception: 4, env.package-version: -3 }
    because: the project's own {module} has no {name}
    matches:
      - "AttributeError: module 'utils' has no attribute 'seed_all'"

  - id: general/class-lacks-name
    pattern: '''(?<type>(?:\w+\.)*_?[A-Z]\w*)'' object has no attribute ''(?<name>\w+)'
    unless: "'(?:NoneType|Tensor|DataLoader|(?:Distributed)?DataParallel|Sequential|Subset)'"
    role: hint
    weights: { env.package-version: 2.5 }
    because: "{type} has no {name}, as if the code were written for another release of it"
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/accelerate/optimizer.py", line 9, in train
        AttributeError: 'AdamW' object has no attribute 'train'

  - id: general/private-name-gone
    pattern: "'[A-Z]\\w{0,60}' object has no attribute '_[a-z]\\w{0,80}'"
    when: { lastFrame: { source: '\._[a-z]\w{0,80}\(' } }
    role: hint
    weights: { env.package-version: 3 }
    because: the code calls a private method, which a library may drop in any release
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/layers.py", line 9, in __init__
            self._track_layer(layer)
        AttributeError: 'Gate' object has no attribute '_track_layer'

  - id: general/library-class-lacks-name
    pattern: '''\w{0,40}(?:Trainer|TrainingArguments|Config|Accelerator|AcceleratorState|Tokenizer(?:Fast)?|Processor|Cache|Pipeline|Scheduler|ForCausalLM|ForConditionalGeneration|Attention|RotaryEmbedding|Engine|Optimizer|AdamW?|SGD|LR|(?:GCN|GAT|SAGE|GIN)Conv|Graph|graph|Env|TimeLimit|OrderEnforcing|DataFrame|Series|Figure|FigureCanvas\w{0,8}|Axes\w{0,8}|Image|Compose|Checkpoint|Logger|Strategy|Connector|Storage|Functional|KerasTensor|Node|Layer|Variable|Session|Repository|Inspector)'' object has no attribute|''(?:\w{0,40}(?:Iterator|Array|Module|Linear|Conv\dd|Sampler|Writer|Parallel))'' object has no attribute ''_[a-z]'
    role: hint
    weights: { env.package-version: 2.5 }
    matches:
      - "AttributeError: 'LlamaTokenizer' object has no attribute 'sp_model'"

  - id: general/library-class-is-no-container
    pattern: '''\w{0,40}(?:Cfg|Config|Tokenizer(?:Fast)?|Cache|Output\w{0,30}|Result|Results|Batch|DataBatch|Discrete|Box)'' object (?:is not (?:callable|subscriptable|iterable)|does not support)'
    role: hint
    weights: { env.package-version: 6.5, code.exception: -1 }
    because: a library's object is used as it could be in another release
    matches:
      - "TypeError: 'EncoderOutput' object is not subscriptable"

  - id: general/property-of-a-base-class
    pattern: "can't set attribute|has no setter"
    when:
      {
        lastFrame:
          [
            { owner: library },
            {
              source: 'self\.(?:hparams|\w{1,8}_token\w{0,3}|tokenizer|device|dtype|lr|learning_rate|weights|layers|name|metrics)\b',
            },
          ],
      }
    role: hint
    weights: { env.package-version: 5, code.exception: -3 }
    because: the code assigns a name that a library's base class has since made a property
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in __init__
            self.hparams = hparams
        AttributeError: can't set attribute 'hparams'

  - id: general/settings-lack-name
    pattern: '''(?:\w{0,20}(?:Options|Opts?|HParams|Hparams|Params|Args|Flags|Cfg)|(?:Model|Data\w{0,8})?Arguments|Munch|DotDict|Struct|SimpleNamespace|DictConfig)'' object has no attribute ''(?<name>\w{1,80})'
    role: hint
    weights: { config.invalid: 5 }
    because: the settings have no {name}
    matches:
      - "AttributeError: 'Options' object has no attribute 'lambda_gp'"

  - id: general/own-attribute
    when: { exception: "AttributeError$", lastFrame: { owner: user, function: "^__init__$" } }
    role: hint
    weights: { code.exception: 1, config.invalid: 1 }
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in __init__
            self.head = self.stem.out
        AttributeError: 'Net' object has no attribute 'stem'

  - id: general/signatures-differ
    pattern: '(?<![\w.])(?<callee>[\w.]{1,100}\(\)) got (?:an unexpected keyword argument|multiple values for (?:keyword )?argument) ''?(?<name>\w{1,80})'
    role: hint
    weights: { env.package-version: 4, config.invalid: 0.5 }
    because: "{callee} has no parameter {name}, as when caller and callee come from releases that do not match"
    matches:
      - "TypeError: fit() got an unexpected keyword argument 'shuffle'"

  - id: general/interface-differs
    pattern: 'abstract class|(?:[Uu]nrecognized|[Uu]nknown) keyword|[Kk]eyword arguments? (?:not understood|\{.{1,200}\} not recognized)|metaclass conflict|consistent method resolution|expected at most \d{1,2} argument\(s\) but|is missing value for argument'
    role: hint
    weights: { env.package-version: 5.5, config.invalid: 0.5 }
    because: a class does not fit its base or its caller, as when the two come from releases that do not match
    matches:
      - "TypeError: Can't instantiate abstract class Hook with abstract method run"

  - id: general/tuple-of-other-fields
    pattern: __new__\(\) (?:missing|got|takes)
    role: hint
    weights: { env.package-version: 3 }
    because: a named tuple is built with other fields than it has
    matches:
      - "TypeError: __new__() missing 1 required positional argument: 'loops'"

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

  # Releases add and drop keywords. A count that is off in a model's own methods is nearly always a slip.
  - id: general/own-model-miscalled
    pattern: '\bforward\(\) (?:missing \d|takes )|\(\) got multiple values for'
    when: { owner: user }
    role: hint
    weights: { code.exception: 2.5 }
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            out = net(x, mask, mask=mask)
        TypeError: forward() got multiple values for argument 'mask'

  - id: general/own-option-passed-on
    pattern: "unexpected keyword argument"
    when:
      owner: user
      lastFrame:
        - source: '^(\w{1,40})=\1$'
        - source: '^\w{0,20}(?:data_?set|_set) = '
    role: hint
    weights: { code.exception: 1.5 }
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            train_set = Clips(root, depth=3)
        TypeError: __init__() got an unexpected keyword argument 'depth'

  - id: general/call-into-a-library
    pattern: "unexpected keyword argument|positional argument|multiple values for"
    unless: '\bforward\(\) (?:missing|takes)'
    when:
      lastFrame:
        source: '\b(?:torch|torchvision|nn|F|tf|keras|layers|np|pd|pl|L|cv2|A|T|plt|gym|jax|jnp|optax|librosa|scipy|sklearn|timm|transformers|transforms|optim|dgl|wandb|yaml)\.[\w.]{1,80}\(|from_pretrained|super\(|(?:Trainer|Arguments|Config|Accelerator|Checkpoint|Adam|LR|Plateau|EMAModel|Scheduler|Pipeline|Processor|Tokenizer|Logger|Conv\w{0,4}|Summary\w{0,6})\(|\.(?:fit|compile)\w{0,10}\('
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
    matches:
      - "AttributeError: 'NoneType' object has no attribute 'lower'"

  - id: general/key-missing
    pattern: '^KeyError: (?<key>''[^''\n]{1,80}''|\d{1,12})$'
    role: hint
    weights: { code.exception: 0.5 }
    because: a dict has no key {key}
    matches:
      - "KeyError: 'depth'"

  - id: general/key-is-unset
    pattern: "^KeyError: None$"
    role: hint
    weights: { config.invalid: 4 }
    because: None was looked up, as an option that was not passed is
    matches:
      - "KeyError: None"

  - id: general/key-is-a-weight
    pattern: '^KeyError: .{0,60}''(?:\w{1,40}\.){1,12}(?:weight|bias|running_mean|running_var|\w{1,40}_(?:table|embed|token))\b'
    role: hint
    weights: { checkpoint.mismatch: 7 }
    because: the key is the name of a weight
    matches:
      - 'KeyError: "Segmentor: ''encoder.layers.0.position_table''"'

  - id: general/own-key-missing
    when: { exception: ^KeyError$, owner: user }
    role: hint
    weights: { code.exception: 1 }
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            depth = sample["depth"]
        KeyError: 'depth'

  - id: general/batch-lacks-field
    when: { exception: KeyError$, lastFrame: { path: "/(?:pipelines|transforms)/" } }
    role: hint
    weights: { config.invalid: 5, data.corrupt-file: 1 }
    because: a step of the data pipeline asks for a field that no earlier step has loaded
    matches:
      - |-
        Traceback (most recent call last):
          File "mmdet/datasets/pipelines/formatting.py", line 12, in __call__
            return {key: results[key] for key in self.keys}
        KeyError: 'gt_masks'

  - id: general/named-exception
    when:
      {
        exception: '^(?:yaml|ruamel|omegaconf|hydra\.errors|toml\w{0,4}|configparser|gin|absl\.flags|jsonargparse|pydantic\w{0,8}|google\.protobuf\.text_format)\.|Config\w{0,12}(?:Error|Exception)$|Misconfiguration',
      }
    role: hint
    weights: { config.invalid: 5, env.package-version: 1 }
    because: the config was refused
    matches:
      - "yaml.composer.ComposerError: found undefined alias"

  - id: general/network-exception
    when:
      {
        exception: '^(?:requests|urllib3?|http\.client|httpx|httpcore|botocore|aiohttp|ssl|huggingface_hub)\.|HTTP|URLError|SSL|Proxy|gaierror|ConnectionError',
        noFrame: [{ package: wandb }, { zone: rendezvous }],
      }
    role: hint
    weights: { system.download: 6, data.missing-file: 1 }
    because: a request to a server failed
    matches:
      - "requests.exceptions.ConnectionError: ('Connection aborted.')"

  - id: general/permission-exception
    when: { exception: "^PermissionError$" }
    role: hint
    weights: { system.permission: 6, data.missing-file: 1 }
    matches:
      - "PermissionError: Zugriff verweigert"

  - id: general/not-found-exception
    when: { exception: "FileNotFoundError$|(?:Files?|Data(?:set)?|Path|Dir(?:ectory)?|Image)NotFound" }
    role: hint
    weights: { data.missing-file: 3, config.invalid: 1 }
    matches:
      - "datasets.exceptions.DataFilesNotFoundError: in x"

  - id: general/path-as-the-message
    pattern: 'NotFoundError: [\w.~:-]{0,80}[\\/][^\s:]{1,300}(?:;|\n|$)'
    role: hint
    weights: { data.missing-file: 6 }
    because: a path was not found
    matches:
      - "tensorflow.python.framework.errors_impl.NotFoundError: data/records/train"

  - id: general/arithmetic-exception
    unless: "(?i)\\bint(?:eger|egral)?\\b.{0,40}(?:convert|bounds|conversion)|convert.{0,20}to unsigned|serialize"
    when: { exception: "^(?:FloatingPoint|Overflow)Error$" }
    role: hint
    weights: { numeric.non-finite: 6, data.invalid-values: 1 }
    because: a number grew beyond its type
    matches:
      - "FloatingPointError: overflow encountered in exp"

  - id: general/memory-exception
    when: { exception: ^MemoryError$ }
    role: hint
    weights: { memory.host-oom: 6, memory.gpu-oom: 5.5 }
    because: the program itself reports that memory ran out
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/loop.py", line 9, in train
            raise MemoryError("The model does not fit")
        MemoryError: The model does not fit

  - id: general/nothing-to-count
    unless: has no attribute
    when:
      { exception: "ZeroDivisionError$|StopIteration$", notLastFrame: { source: 'parameters\(\)|next\(\w{1,20} for ' } }
    role: hint
    weights: { data.empty: 5.5, config.invalid: 1.5 }
    because: the code counted or took from something that was empty
    matches:
      - "ZeroDivisionError: division by zero"

  - id: general/loader-run-past-its-end
    when:
      exception: StopIteration$
      frame:
        owner: user
        function: "^(?:train|main|<module>)"
        source: '^\w{1,40}(?:, \w{1,40}){0,8} = next\(\w{0,30}(?:batch|loader|train_iter|data_iter)\w{0,30}\)$'
    role: hint
    weights: { code.exception: 5, data.empty: -2.5 }
    because: the loop takes batches with `next`, which fails at the end of an epoch
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in train
            images, targets = next(batches)
        StopIteration
    misses:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            header = next(reader)
        StopIteration

  - id: general/divided-by-a-side
    when:
      exception: ZeroDivisionError$
      lastFrame: { source: '/ ?(?:float\()?(?:im(?:a?ge?)?|size)\w{0,6}(?:\[[''"]|[._])(?:width|height)\b' }
    role: hint
    weights: { data.invalid-values: 8, data.empty: -4 }
    because: a sample's width or height is 0
    matches:
      - |-
        Traceback (most recent call last):
          File "convert.py", line 12, in scale
            x = left / size["width"]
        ZeroDivisionError: float division by zero
    misses:
      - |-
        Traceback (most recent call last):
          File "model.py", line 12, in __init__
            heads = dim // cfg.width
        ZeroDivisionError: integer division or modulo by zero

  - id: general/metric-without-a-guard
    when:
      exception: ZeroDivisionError$
      lastFrame: { mentions: '(?i)precision|recall|f1|f_?score|\b[TF][PN]\b' }
      notLastFrame: { source: '/ ?(?:float\()?len\(' }
    role: hint
    weights: { code.exception: 3 }
    because: a metric divides by a count of predictions or hits, which may well be 0
    matches:
      - |-
        Traceback (most recent call last):
          File "score.py", line 9, in report
            precision = hits / predicted
        ZeroDivisionError: division by zero
    misses:
      - |-
        Traceback (most recent call last):
          File "net.py", line 9, in step
            recall = hits / len(dataset)
        ZeroDivisionError: division by zero

  - id: general/left-to-a-subclass
    pattern: '^NotImplementedError:? ?(?:\n|$)'
    when: { owner: library, lastFrame: { source: ^raise NotImplementedError } }
    role: hint
    weights: { env.package-version: 3, code.exception: 2 }
    because: a library calls a method that it leaves to subclasses, and this class does not define it under that name
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/shapes/base.py", line 9, in transform
            raise NotImplementedError
        NotImplementedError

  - id: general/empty-cell
    pattern: "'float' object has no attribute '(?:split|strip|lower|replace|encode|startswith)'"
    role: hint
    weights: &an-empty-cell { data.invalid-values: 7, code.exception: -2 }
    because: a float stands where text should, as an empty cell of a table does
    matches:
      - "AttributeError: 'float' object has no attribute 'lower'"

  - id: general/text-is-a-float
    pattern: "'float' (?:object is not (?:subscriptable|iterable)|has no len)|expected str instance, float"
    when: { nearFrame: [{ zone: data }, { mentions: "(?i)text|tokeniz|sentence|caption|pandas" }] }
    role: hint
    weights: *an-empty-cell
    because: a float stands where text should, as an empty cell of a table does
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 9, in count
            n = len(text)
        TypeError: object of type 'float' has no len()
    misses:
      - |-
        Traceback (most recent call last):
          File "net.py", line 9, in step
            losses.extend(loss.item())
        TypeError: 'float' object is not iterable

  - id: general/native-abort
    when: { exception: "^FATAL$|::" }
    role: hint
    weights: { kernel.defect: 2, env.library-conflict: 1.5, env.toolkit-mismatch: 1 }
    matches:
      - |-
        terminate called after throwing an instance of 'std::logic_error'
          what():  basic_string::_M_construct null not valid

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
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/tensorboard/compat/proto/a.py", line 9, in <module>
        TypeError: bases must be types

  - id: general/at-an-import
    when: { zone: import, exception: *cut }
    role: hint
    weights: { env.missing-package: 2.5, env.package-version: 2, env.extension-abi: 1 }
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in <module>
            import fancy_ops

  - id: general/while-configuring
    when: { nearFrame: { zone: config } }
    role: hint
    weights: { config.invalid: 3, env.package-version: 0.5 }
    because: it failed while the settings were read
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/megatron/training/arguments.py", line 9, in validate_args
        AssertionError

  - id: general/while-building
    when: { frame: { zone: build }, noFrame: { zone: data } }
    role: hint
    weights: { config.invalid: 2.5 }
    because: it failed while an object was made from its entry in the config
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/mmcv/utils/registry.py", line 9, in build_from_cfg
          File "/w/mmseg/head.py", line 9, in __init__
        AssertionError

  - id: general/setting-looked-up
    # Some other object on that line lacks the attribute.
    unless: "'(?!None|\\w{0,30}(?:Dict|Conf|Cfg|Node|Name|Opt(?!im)|Arg|Param|Flag|Munch|Struct))[A-Z]\\w{0,60}' object has no attribute"
    when:
      exception: "(?:Key|Assertion|Attribute)Error$"
      lastFrame:
        { source: '\b\w{0,16}(?:cfg|config|conf|dataset_meta|metainfo|opts?|hyp|hparams|args|globals\(\))(?:\[|\.\w)' }
    role: hint
    weights: { config.invalid: 4.5 }
    because: the failing line reads a setting
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            depth = cfg["depth"]
        KeyError: 'depth'
    misses:
      - |-
        Traceback (most recent call last):
          File "net.py", line 9, in step
            state = opt.init(params)
        AttributeError: 'Optimizer' object has no attribute 'init'

  - id: general/setting-refused
    unless: '(?i)\bno \w|exist|found|find|[\\/]\w'
    when:
      exception: *refusal
      lastFrame:
        {
          source: '^raise .{0,200}(?:format\(|% ?\(?|\{|\+ )(?:self\.)?(?:args|opts?|cfg|config|FLAGS)\.(?!\w{0,30}(?:path|dir|root|file|folder))',
        }
    role: hint
    weights: { config.invalid: 5 }
    because: the message quotes a setting
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            raise ValueError("Bad kind: {}".format(args.kind))
        ValueError: Bad kind: x

  - id: general/argument-misread
    when: { lastFrame: { source: 'sys\.argv\[|\b(?:int|float)\((?:args?|opts?|cfg|config)\b|os\.environ\[' } }
    role: hint
    weights: { config.invalid: 7 }
    because: the failing line reads the command line or an environment variable
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            epochs = int(sys.argv[2])
        ValueError: invalid literal for int() with base 10: 'Data'

  - id: general/while-compiling
    when: { frame: { zone: compile } }
    role: hint
    weights: { env.build-failure: 6, env.toolkit-mismatch: 2 }
    because: it failed while native code was compiled
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/utils/cpp_extension.py", line 9, in _get_cuda_arch_flags
        IndexError: list index out of range

  - id: general/while-downloading
    when: { zone: download, noFrame: { package: wandb } }
    role: hint
    weights: { system.download: 4.5, data.missing-file: 1.5 }
    because: it failed during a download
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/hub.py", line 9, in download_url_to_file
        TimeoutError: timed out

  - id: general/while-reading-checkpoint
    unless: "values? to unpack|'NoneType' object has no attribute '(?!seek|read)"
    when: { zone: load, noFrame: { zone: data } }
    role: hint
    weights: { checkpoint.corrupt: 5, env.package-version: 1.5, checkpoint.mismatch: 1 }
    because: it failed while a checkpoint was read
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/serialization.py", line 9, in load
        OSError: [Errno 22] Invalid argument

  - id: general/while-restoring
    when: { zone: restore }
    role: hint
    weights: { checkpoint.mismatch: 6, checkpoint.corrupt: 1 }
    because: it failed while a checkpoint's contents were put in place
    unless: "'NoneType' object has no attribute"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/train.py", line 9, in main
            start = ckpt['epoch']
        KeyError: 'epoch'

  - id: general/optimizer-lacks-an-entry
    when: { exception: ^KeyError$, lastFrame: { zone: optimizer, source: '\b(?:group|state)\[[''"]' }, owner: library }
    role: hint
    weights: { checkpoint.mismatch: 5.5 }
    because: the optimizer's state lacks an entry, as when that of another kind of optimizer was loaded
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/optim/adam.py", line 9, in step
            first, second = group['betas']
        KeyError: 'betas'

  - id: general/while-saving
    when: { zone: save, exception: '(?:Runtime|OS|Safetensor)Error$|^\(cut off\)$' }
    role: hint
    weights: { system.disk-full: 2.5, system.storage-io: 2, system.permission: 1.5 }
    because: it failed while a checkpoint was written
    matches:
      - |-
        Traceback (most recent call last):
          File "/venv/site-packages/mmengine/runner/runner.py", line 9, in save_checkpoint
        OSError

  - id: general/while-meeting
    when: { zone: rendezvous }
    role: hint
    weights: { distributed.rendezvous: 4.5, distributed.launch: 3.5, distributed.port-in-use: 1 }
    because: it failed while the ranks looked for each other
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 12, in init_process_group
            store = next(iterator)
        RuntimeError: two nodes have the same rank

  - id: general/in-a-collective
    when: { zone: collective, exception: 'RuntimeError$|Dist\w{1,12}Error$|^\(cut off\)$' }
    role: hint
    weights: { distributed.network: 2.5, distributed.peer-lost: 2, distributed.desync: 1.5 }
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 12, in all_reduce
            work.wait()
        RuntimeError: the operation did not complete

  - id: general/while-starting-workers
    when: { zone: workers }
    role: hint
    weights: { process.multiprocessing: 5, memory.host-oom: 1, system.resource-limit: 1 }
    because: it failed between a process and its workers
    matches:
      - |-
        Traceback (most recent call last):
          File "/usr/lib/python3.11/multiprocessing/popen_fork.py", line 12, in poll
            assert self.is_child
        AssertionError: can only test a child process

  - id: general/while-reading-samples
    when: { frame: { zone: data }, exception: '(?:Key|Index|Value|Type|Assertion|OS|EOF)Error$|^\(cut off\)$|\.error$' }
    role: hint
    weights: { data.corrupt-file: 3.5, data.missing-file: 1, data.shape-mismatch: 1, config.invalid: -0.5 }
    because: it failed while a sample or an annotation was read
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/set.py", line 9, in __getitem__
        ValueError: axes don't match array

  - id: general/raised-by-a-worker
    when: { nearFrame: { package: torch, source: '\.reraise\(\)' } }
    role: hint
    weights: { data.corrupt-file: 1, data.missing-file: 0.5 }
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/utils/data/dataloader.py", line 9, in _process_data
            data.reraise()
        codec.StreamError: 7

  - id: general/while-sampling
    when:
      { lastFrame: { path: 'torch/utils/data/(?:sampler|distributed)\.py$' }, exception: "(?:Runtime|Assertion)Error$" }
    role: hint
    weights: { data.empty: 5 }
    because: it failed as the order of the samples was drawn
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/utils/data/sampler.py", line 9, in __iter__
            return iter(torch.randperm(n))
        RuntimeError: invalid argument 1: must be strictly positive

  - id: general/refused-in-data-code
    when:
      exception: (?:Assertion|Value)Error$|^Exception$
      noFrame: { zone: [data, config] }
      lastFrame: &data-code
        - path: '(?i)(?:^|/)(?:\w{0,24}(?:data(?:sets?|_?loaders?|_?utils?|_?gen\w{0,8}|_?readers?|_?provider)?|loader|preprocess\w{0,4})(?:\.py$|/\w{1,40}\.py$)|(?:dataset_\w{1,24}|\w{1,12}2(?:json|coco|voc|yolo|txt)|provider|roidb)\.py$)'
        - function: '(?i)^_{0,2}(?:(?:load|read|get|prepare|parse|make|next|collect|process)_?(?:\w{1,12}_)?(?:data|dataset|images?|annotations?|labels?|batch|audio|file|corpus)|\w{0,24}generator)$'
        - path: '(?:^|/)\w{0,24}reader\.py$'
        - function: '(?i)^_?load_(?!\w{0,24}(?:model|net|weight|check|ckpt|state|param|pretrain|conf|cfg|module|token|from|plugin|lib))\w{2,40}$'
    role: hint
    weights: { data.corrupt-file: 3, data.missing-file: 2, config.invalid: -1.5 }
    because: a check failed in the code that loads the data
    matches:
      - |-
        Traceback (most recent call last):
          File "datasets/scans.py", line 12, in __init__
            assert header == EXPECTED
        AssertionError

  # A project's loader has read its authors' data many times. What it fails to find is missing from this user's.
  - id: general/entry-missing-in-data-code
    pattern: "^KeyError|^IndexError: (?:list|string|tuple) index|values? to unpack|indices must be integers|'(?:list|str)' object has no attribute '(?:keys|values|items|get)'"
    when: { owner: user, lastFrame: *data-code }
    role: hint
    weights: { data.corrupt-file: 4.5, code.exception: -2.5, data.missing-file: 2 }
    because: the code that loads the data looked for an entry or a field that this data lacks
    matches:
      - |-
        Traceback (most recent call last):
          File "datasets/scans.py", line 12, in __init__
            self.spacing = meta["spacing"]
        KeyError: 'spacing'

  - id: general/key-is-text
    pattern: '^KeyError: [bu]?''(?!.'')(?:[^'' \n]{0,60}(?:\\[nrtux]|[^\x20-\x7e]|#)[^''\n]{0,60}|[^''\s]{1,120}\.(?:jpe?g|png|wav|mp4|npy|txt))''$'
    role: hint
    weights: { data.corrupt-file: 6, code.exception: -2, data.label-out-of-range: 2 }
    because: the key is text from a data file, and no name that the code wrote
    matches:
      - "KeyError: 'dog\\r'"

  - id: general/key-is-a-character
    pattern: "^KeyError: u?'[^\\w\\\\']'$"
    role: hint
    weights: { data.index-out-of-range: 6.5, code.exception: -1, config.invalid: 1 }
    because: the data holds a character that the alphabet lacks
    matches:
      - "KeyError: 'ü'"

  - id: general/stale-cache
    pattern: "^KeyError|^EOFError|UnpicklingError|values? to unpack"
    when:
      {
        frame:
          {
            owner: user,
            source: '(?<![\w.])cache\.pop\([''"]|\b(?:torch|pickle|np)\.load\((?:open\(|str\()?[\w.]{0,30}cache\w{0,12}[,)]',
          },
      }
    role: hint
    weights: { data.corrupt-file: 7 }
    because: a cache on disk was left unfinished, or was written by another version of the code
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            found = cache.pop("counts")
        KeyError: 'counts'
    misses:
      - |-
        Traceback (most recent call last):
          File "net.py", line 9, in step
            x, w, b = cache[i]
        ValueError: too many values to unpack (expected 3)

  - id: general/in-a-decoder
    unless: "(?:on|of) closed file"
    when:
      lastFrame:
        - path: 'PIL/(?:\w{0,20}Image(?:File|Plugin)|_binary)\.py|(?:h5py|tifffile|soundfile|nibabel|pydicom|decord|imageio|pycocotools)[/.]|\b(?:wave|gzip|zipfile|tarfile|npyio\w*|json/decoder)\.py|torchvision/io/'
        - function: '^_?(?:load|parse|get|read|convert)_\w{0,12}(?:ann|label|json|xml|data_list|data_info|instances|roidb)'
    role: hint
    weights: { data.corrupt-file: 4.5, data.missing-file: 1 }
    because: a file is not in the form that its reader expects
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/pycocotools/coco.py", line 9, in loadImgs
        KeyError: 17

  - id: general/line-with-other-fields
    pattern: "^AssertionError|values? to unpack|list index out of range|could not convert string|invalid literal for|has no attribute 'text'"
    when:
      {
        lastFrame:
          {
            source: '\.split\b|\.find\b|\b(?:line|parts|fields|items|row)\w{0,6}\[|\blen\((?:tokens|parts|fields|row|\w{0,12}[sS]plits?|line\w{0,6})\)|= (?:line|parts|fields|row)$|\b(?:int|float)\(',
          },
      }
    role: hint
    weights: { data.corrupt-file: 4.5 }
    because: a line of a data file has other fields than the code takes from it
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            name, label = line.split(",")
        ValueError: too many values to unpack (expected 2)

  - id: general/first-of-nothing
    pattern: 'index (?:\d+ is )?out of (?:range|bounds)'
    when:
      {
        lastFrame:
          {
            source: '(?:files?|paths?|images|imgs|samples|(?:f|file|img|image)_?list|data_?(?:list|infos|set)|(?:glob|listdir)\(.{0,120}\))\[(?:0|-1)\]',
          },
      }
    role: hint
    weights: { data.empty: 6, data.missing-file: 3, data.corrupt-file: -4 }
    because: the code took the first of a list of files or samples that is empty
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/set.py", line 9, in __init__
            first = self.files[0]
        IndexError: list index out of range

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
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/set.py", line 9, in __getitem__
        AttributeError: 'NoneType' object has no attribute 'shape'

  - id: general/image-was-not-read
    pattern: "np.ndarray \\(got NoneType|'NoneType' object has no attribute '(?:swapaxes|reshape|resize)'"
    when: { lastFrame: [{ source: imread\( }, { function: "^_?(?:load|read)_?(?:im(?:a?ge?)?|mask)$" }] }
    role: hint
    weights: { data.missing-file: 7, data.corrupt-file: 4 }
    because: an image is None, which is what OpenCV returns for a file that it cannot read
    matches:
      - |-
        Traceback (most recent call last):
          File "data.py", line 12, in main
            x = torch.from_numpy(cv2.imread(path))
        TypeError: expected np.ndarray (got NoneType)

  - id: general/array-is-none
    pattern: "'NoneType' object has no attribute '(?:shape|astype)'"
    when: { noFrame: { zone: [data, forward] } }
    role: hint
    weights: { data.missing-file: 5, data.corrupt-file: 1 }
    because: an array is None, which is what OpenCV returns for a file that it cannot read
    matches:
      - "AttributeError: 'NoneType' object has no attribute 'shape'"

  - id: general/in-a-layer
    when: { zone: forward, exception: *cut }
    role: hint
    weights: { model.shape-mismatch: 2, memory.gpu-oom: 1.5, model.dtype-mismatch: 1 }
    matches:
      - |-
        Traceback (most recent call last):
          File "net.py", line 12, in forward
            x = self.stem(x)

  - id: general/in-an-embedding
    when:
      {
        lastFrame: { mentions: '\bembedding\b|\.(?:wte|wpe|embed_tokens|(?:word|position|token)_embeddings?)\(' },
        exception: 'RuntimeError$|IndexError$|^\(cut off\)$',
      }
    role: hint
    weights: { data.index-out-of-range: 3, model.device-mismatch: 1 }
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/nn/functional.py", line 12, in embedding
            return torch.embedding(weight, input)

  - id: general/in-the-loss
    when: { zone: loss, exception: 'RuntimeError$|IndexError$|^\(cut off\)$' }
    role: hint
    weights: { data.label-out-of-range: 2.5, data.shape-mismatch: 1.5, model.dtype-mismatch: 0.5 }
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/nn/functional.py", line 12, in cross_entropy
            return torch._C._nn.cross_entropy_loss(input, target)

  - id: general/in-collating
    when: { lastFrame: { function: collate }, exception: '(?:Runtime|Value|Assertion)Error$|^\(cut off\)$' }
    role: hint
    weights: { data.shape-mismatch: 3.5 }
    because: the samples of a batch could not be put together
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in collate
            assert len(lengths) == 1
        AssertionError

  - id: general/checking-batch-size
    when: { lastFrame: { mentions: _verify_batch_size } }
    role: hint
    weights: { model.batchnorm-single-sample: 7 }
    because: it failed as batch normalisation checked that it had more than one value
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/nn/functional.py", line 12, in batch_norm
            _verify_batch_size(input.size())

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
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/autograd/__init__.py", line 12, in backward
            _engine_run_backward(

  - id: general/rebuilding-buckets
    when: { lastFrame: { mentions: "_rebuild_buckets|prepare_for_backward" } }
    role: hint
    weights: { distributed.unused-parameters: 5, distributed.peer-lost: 2, distributed.desync: 1.5 }
    because: DDP found that the step before had left gradients unreduced
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/nn/parallel/distributed.py", line 12, in _pre_forward
            if self.reducer._rebuild_buckets():

  - id: general/starting-cuda
    when: { lastFrame: { mentions: "_lazy_init|_cuda_init|_check_driver|select_device|set_device|_cuda_setDevice" } }
    role: hint
    weights: { env.no-gpu: 4.5, distributed.device-assignment: 3, env.driver-mismatch: 2.5 }
    because: it failed as the GPU was first used
    matches:
      - |-
        Traceback (most recent call last):
          File "dist.py", line 9, in init
            torch.cuda.set_device(rank % num_gpus)
        ZeroDivisionError: integer division or modulo by zero

  - id: general/local-rank-is-none
    pattern: 'NoneType|\bNone\b|index must not be negative'
    when: { frame: { source: 'set_device\(.{0,20}(?:rank|gpu)|device\(.{0,30}rank' } }
    role: hint
    weights: { distributed.launch: 9 }
    because: the script chose its GPU by a rank that no launcher has set
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            torch.cuda.set_device(args.local_rank)
        ValueError: Expected a torch.device with a specified index or an integer, but got:None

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
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/distributed/rendezvous.py", line 12, in _get_env_or_raise
            raise _env_error(env_var)

  # What a failed `assert` was checking, since it seldom says so.
  - id: general/asserted-path
    when: { lastFrame: { source: 'assert .{0,40}(?:exists|is_?file|is_?dir)\b|next\(os\.walk' } }
    role: hint
    weights: { data.missing-file: 8, config.invalid: -2 }
    because: a check that a path exists failed
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/voc.py", line 9, in __init__
            assert os.path.isfile(image)
        AssertionError

  - id: general/asserted-count
    when:
      {
        lastFrame:
          {
            source: 'assert (?:len\([^)]{0,40}(?:data|im|file|sample|record|indices)[^)]{0,40}\)(?: ?(?:>|!=) ?0|,|$| == self\.(?:total_size|num_samples))|\w{0,12}batch_?size <=? |(?:n|nf|n(?:um)?_\w{1,20}) (?:>|!=) 0)',
          },
      }
    role: hint
    weights: { data.empty: 7, data.missing-file: 2 }
    because: a check that there are samples failed
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/set.py", line 9, in __init__
            assert len(self.images) > 0
        AssertionError

  - id: general/asserted-some
    when:
      exception: ^AssertionError$
      lastFrame: { source: 'assert (?:.{0,60} or )?len\([\w.]{1,40}\) ?(?:> ?0|!= ?0|>= ?(?:1\b|[\w.]{0,40}[a-z]))' }
      noFrame: { zone: config }
      notLastFrame: { source: 'shape|size\(|argv|dims?\b' }
    role: hint
    weights: { data.empty: 5 }
    because: a check that a list has entries failed
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/set.py", line 9, in __init__
            assert len(found) >= minimum
        AssertionError
    misses:
      - |-
        Traceback (most recent call last):
          File "net.py", line 9, in step
            assert len(x.shape) >= self.ndim
        AssertionError

  - id: general/asserted-whole-dataset
    when:
      {
        lastFrame:
          {
            source: 'assert len\([\w.]{0,30}(?:f(?:ile)?n(?:ame)?s|names|files|paths|im(?:a?ge?)s|data\w{0,8})\) ?== ?\d{3}|assert len\(\w{0,20}(?:file|path)s?\) ?== ?1\b',
          },
      }
    role: hint
    weights: { data.missing-file: 6 }
    because: the code counted its files, and found another number than it expects
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/set.py", line 9, in __init__
            assert len(names) == 50000
        AssertionError
    misses:
      - |-
        Traceback (most recent call last):
          File "net.py", line 9, in step
            assert len(embedding) == 512
        AssertionError

  - id: general/asserted-package
    when:
      lastFrame:
        source: '^assert (?:\w{0,40}_AVAILABLE|_?HAS_\w{1,30}|is_\w{1,30}_available\(\))'
      notLastFrame: { source: "(?i)cuda|gpu|bf16|fp16|tf32|mps|[nxt]pu" }
    role: hint
    weights: { env.missing-package: 8 }
    because: a check that an optional package is installed failed
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/attention.py", line 9, in attend
            assert XFORMERS_AVAILABLE
        AssertionError
    misses:
      - |-
        Traceback (most recent call last):
          File "net.py", line 9, in step
            assert is_torch_bf16_available()
        AssertionError

  - id: general/asserted-range
    when:
      exception: ^AssertionError$
      lastFrame: { source: '^assert ?\(?.{0,60}\b(?:min|max)\([\w.]{0,40}\) ?[<>]=? ?-?(?:[01]|255)(?:\.\d{0,3})?\b' }
    role: hint
    weights: { data.invalid-values: 6.5 }
    because: a check of the values' range failed
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/audio.py", line 9, in spectrum
            assert wave.max() <= 1.0
        AssertionError

  - id: general/asserted-pairs
    when:
      {
        lastFrame:
          {
            source: 'assert ?\(?len\( ?[\w.]{0,24}(?:im|file|name|path|label|mask|gt)[\w.]{0,24} ?\) ?== ?len\(|assert .{0,20}listdir\(',
          },
      }
    role: hint
    weights: { data.missing-file: 5.5, data.shape-mismatch: 2.5 }
    because: a check that every sample has its label failed
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            assert len(images) == len(masks)
        AssertionError

  - id: general/path-in-the-raise
    when:
      exception: ^TypeError$
      lastFrame: { source: '(?i)^raise\b.{0,200}\b(?:file|folder|dir\w{0,7}|path)' }
    pattern: exceptions must|unsupported format string|can only concatenate|not all arguments
    role: hint
    weights: { data.missing-file: 9 }
    because: the `raise` that failed was about to report a file or folder
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/data.py", line 9, in __init__
            raise "the folder does not exist"
        TypeError: exceptions must derive from BaseException

  - id: general/asserted-setting
    when:
      {
        exception: AssertionError$,
        lastFrame:
          { source: 'assert .{0,80}(?:% ?[\w.]{1,40} ?== ?0|\bin [\[(][''"])|^assert \w{1,40} in [\w.()]{1,80}$' },
      }
    role: hint
    weights: { config.invalid: 3 }
    because: a check of the settings failed
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            assert batch_size % world_size == 0
        AssertionError

  - id: general/asserted-finite
    when: { lastFrame: { source: '\bassert\b.{0,80}is_?(?:nan|inf|finite)\b' } }
    role: hint
    weights: { numeric.non-finite: 8, data.invalid-values: 2 }
    because: a check for NaN or infinity failed
    matches:
      - |-
        Traceback (most recent call last):
          File "model.py", line 9, in forward
            assert torch.isfinite(loss)
        AssertionError

  - id: general/asserted-box
    when: { lastFrame: { source: '\bassert\b.{0,60}(?:\b[xy](?:1|2|min|max)\b|\bb?box(?:es)?\[[^\]]{1,20}\] ?[<>])' } }
    role: hint
    weights: { data.invalid-values: 7, numeric.non-finite: 2 }
    because: a check of a box's corners failed
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            assert x2 >= x1
        AssertionError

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
    matches:
      - |-
        Traceback (most recent call last):
          File "loss.py", line 9, in forward
            assert target.max() < self.num_classes
        AssertionError

  - id: general/asserted-shape
    pattern: "^AssertionError|values to unpack|tuple index out of range"
    when:
      {
        lastFrame: { source: '\.(?:shape|ndim|size\(|dim\()|shape\[|^assert \w{0,12}(?:chan\w{0,4}|height|width) ?==' },
      }
    role: hint
    weights: { model.shape-mismatch: 4.5, data.shape-mismatch: 4 }
    because: a check of a tensor's shape failed
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/net.py", line 9, in forward
            assert x.size(1) == self.width
        AssertionError

  - id: general/asserted-sample-shape
    pattern: "^AssertionError|values to unpack|tuple index out of range"
    when:
      lastFrame: { source: '\.(?:shape|ndim|size\(|dim\()|^assert \w{0,12}(?:chan\w{0,4}|height|width) ?==' }
      nearFrame: *data-code
    role: hint
    weights: { data.shape-mismatch: 3.5 }
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/dataset.py", line 9, in __init__
            assert self.x.shape[0] == self.y.shape[0]
        AssertionError

  - id: general/asserted-image-shape
    when:
      exception: ^AssertionError$
      lastFrame: { source: '^assert \(?(?:im|img|image)\w{0,6}\.(?:shape|size)\b' }
    role: hint
    weights: { data.shape-mismatch: 3.5 }
    matches:
      - "assert image.shape[:2] == mask.shape[:2]\nAssertionError"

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
    matches:
      - |-
        Traceback (most recent call last):
          File "dist.py", line 9, in init
            torch.cuda.set_device(rank % num_gpus)
        ZeroDivisionError: integer division or modulo by zero

  # What the message is about.
  - id: general/about-settings
    pattern: '(?i)\b(?:must|should|needs? to|has to|have to|can only|cannot|can''t) (?:not )?(?:be|specify|set|provide|pass|use|have)\b|\bun(?:known|supported|recognized)|invalid|not (?:a valid|supported|compatible|allowed|implemented)|does not support|please (?:set|specify|use|pass|provide|add)|mutually exclusive|only one of|\s--[a-z]|\bconfig|(?:multiple of|divisible)|`\w+=\w+`|\bincompatible with|\balready exists|\bonly (?:supported|available|valid|works)|\bis (?:wrong|incorrect)\b|please (?:increas|decreas|reduc|chang)|不支持|参数|配置'
    unless: 'unsupported operand|invalid (?:literal|syntax|combination)|indices must be|argument (?:\d+ |''\w+'' (?:\(position \d+\) )?)?must be|object has no attribute|can''t set attribute|[Ss]hape must be|InvalidArgumentError|must be (?:Tensor|str|real number|a string), not|^(?:Name|UnboundLocal)Error|should be (?:PIL|Tensor|a torch|ndarray)|Errno 22|WinError|None values not supported'
    role: hint
    weights: { config.invalid: 2.5 }
    because: the message says what it wants set otherwise
    matches:
      - "RuntimeError: batch size should be a multiple of 8"

  - id: general/about-installing
    pattern: '(?:pip3?|conda|mim|apt(?:-get)?) install|[Pp]lease install|(?:not|n''t|be) installed|\b[Ii]nstall it|\b(?:backend|library|package|module) (?:is required|not (?:found|available))|requires the \S+ (?:library|package)|^ImportError: (?:Could not|Failed to|Unable to) import .{0,200}\brequire|\b(?:ffmpeg|ffprobe|espeak(?:-ng)?|sox|java|pdsh|mpirun)\b.{0,40} not (?:found|available)|^ImportError: No \w{1,30}$|\b(?:apex|flash[_ -]?att\w{0,6}|[xX][fF]ormers|triton|[Dd]eep[Ss]peed|bitsandbytes|sentencepiece|wandb|tensorboardX?|peft|vllm|[Hh]orovod|pycocotools|timm|cupy|faiss|mpi4py)\b[''`]? (?:is |was )?(?:not (?:available|found)|required|missing|unavailable)|[Mm]ake sure .{0,40}installed|\b(?:must|need to|try) install|^ImportError: .{0,80} requires (?:either )?[''`]\w|[请未]安装|没有安装'
    role: hint
    weights: { env.missing-package: 8, env.package-version: 1 }
    because: the message asks for a package to be installed
    matches:
      - "RuntimeError: albumentations is not installed"

  - id: general/about-versions
    pattern: '\b(?:[Uu]pgrad|[Dd]owngrad|deprecated|(?:was|been|is now) removed|no longer|renamed|[Ll]egacy\b|Keras [23]\b|eager execution)|\b[Vv]ersion\b.{0,60}\d\.\d|[A-Za-z`] ?>= ?\d+\.\d|requires Python|Python ?[23]\.\d|Version(?:Conflict|Mismatch|Error)|InvalidVersion|(?:latest|newer|older) version|(?:requires?|needs?|only (?:\w{1,12} )?(?:with|supports?)|built for|tested (?:with|on)) (?:[Pp]y[Tt]orch|[Tt]orch\w{0,8}|[Tt]ensor[Ff]low|TF|[Tt]ransformers|diffusers|[Pp]addle\w{0,6}|[Nn]um[Pp]y|[Kk]eras|jax) ?(?:[<>=]{1,2} ?|v)?\d|\d\.\d{1,3}(?:\.\d{1,3})? or (?:later|newer|higher|above)|[Pp]lease update|too old|(?:[Ii]ncompatible|[Uu]nsupported|[Ww]rong) (?:\w{1,16} )?versions?|[Vv]ersion (?:mismatch|conflict)|版本|unknown opcode|\bcode\(\) (?:takes|argument)|descriptor pool|FileFormatVersion|is already (?:used by|registered)'
    unless: 'capability|\bbe >=|CUDA (?:toolkit|version)|before reporting|^(?:Name|UnboundLocal)Error|GPU is too old|driver'
    role: hint
    weights: { env.package-version: 7 }
    because: the message speaks of a version or of a feature that has gone
    matches:
      - "RuntimeError: Python 3.9 or later is required"

  - id: general/about-paths
    pattern: '(?i)(?:file|path|dir|root|folder|dataset|checkpoint|weights|[\\/]|\.(?:pth?|ckpt|json|txt|ya?ml|jpg|png)\b).{0,200}(?:(?:not|n''t) exists?|not (?:be )?found|not a (?:valid )?(?:file|dir|folder))|(?:(?:not|n''t|unable to|failed to) (?:find|locate|open)).{0,80}(?:file|path|dir|folder|checkpoint|dataset|weights|[\\/]\w)|no such file|not found:? .{0,80}[\\/]\w|missing (?:\w{1,12} )?(?:file|folder|directory)\b|找不到|不存在|save_path when it is None|没有那个文件|路径|(?:not|n''t|unable to|failed to) (?:load|read) (?:the )?file|check (?:the |your )?(?:data(?:set)? |file )?path|files? (?:is |are )?missing|\.\w{2,5} can(?:''t|not) be (?:read|opened|found)'
    unless: "(?i)in (?:your |the )?(?:config|namespace|registry)|find valid|find any|\\.(?:so|dll|dylib)\\b"
    role: hint
    weights: { data.missing-file: 7.5 }
    because: the message says that a path is missing
    matches:
      - "Exception: missing annotation file val.json"

  - id: general/about-finding-files
    pattern: '(?i)\bno (?:\w{1,12} )?(?:checkpoints?|ckpt|models?|weights|dataset|folder|directory|mask|label file)\b.{0,20}\b(?:found|exists?|at|in)\b|no such (?:dataset|folder|dir|path|model)|(?:invalid|wrong|bad|incorrect) (?:\w{1,12} )?(?:path|dir|directory|folder)\b|[\\/.]\w{1,60}[''"]? (?:is|are) missing(?! the| value)|(?:error|not|n''t|unable to|failed to) (?:open|read|load)(?:ing)?:? (?:file:? )?\S{0,200}(?:[\\/]\w|\.(?:dat|pth?|npy|pkl|txt|jpg|png|h5)\b)|cannot open resource|please (?:first )?(?:download|(?:set ?up|prepare) (?:the |your )?data)|(?:recognize|detect) (?:the )?(?:scene|dataset) type'
    unless: '(?i)keyword argument|has no attribute|corrupt|\.(?:so|dll)\b|permission'
    role: hint
    weights: { data.missing-file: 7.5 }
    because: the message says that a file could not be found or opened
    matches:
      - "RuntimeError: No checkpoint found in ./logs"

  - id: general/about-no-samples
    pattern: '(?i)(?:data ?(?:set|loader)?|split|batch|list|folder|directory)\b.{0,60}\b(?:empty|zero length|too small)|\bempty ?(?:data|batch|split|train)|\b(?:no|0|zero|not (?:find|contain|have)(?: any)?|not enough) (?:valid |training |input |audio |image )?(?:files?(?: were)? found|samples?|images|data|examples|batches|records)\b|数据集?(?:为空|过小)|pop from empty|larger sample than population|empty vocabulary|range\(\) arg 3 must not|n_splits=\d{1,4} (?:cannot be )?greater'
    unless: "not empty|expected no data"
    role: hint
    weights: { data.empty: 8, data.missing-file: 2 }
    because: the message says that there are no samples
    matches:
      - "ValueError: the training split is empty"

  - id: general/about-too-few-samples
    pattern: '(?i)(?:(?:has|have|are|found|contains?|got|loaded) (?:no|0|zero)|(?:^|: )no|not find (?:any|valid)) (?:\w{1,12} ){0,2}(?:samples?|images?|examples?|batch(?:es)?|records?|videos?|clips?|frames?|annotations?|sequences?|utterances?|files?|instances?|episodes?|items?|rows?|wavs?|audios?|pairs?)\b|(?:number|length|size) of (?:the )?(?:\w{1,12} )?(?:samples|images|data\w{0,6}).{0,20}(?:is 0|zero|(?:less|smaller|fewer) than)|zero-size|length is zero|(?:requires?|needs?) at least (?:one|1|two|2) (?:data|sample|element|array|point|image|example)|does not contain any'
    unless: "(?i)no such|no file named|named|attribute"
    role: hint
    weights: { data.empty: 7, data.missing-file: 2 }
    because: the message says that there are no samples, or too few
    matches:
      - "ValueError: No sequences are left after filtering"

  - id: general/about-bad-samples
    pattern: '(?i)(?:corrupt(?:ed)?|malformed|unreadable|broken|invalid|unsupported) (?:image|audio|video|wav|annotation|label|mask|sample|record|data|line|json)|(?:not|n''t|unable to|failed to) (?:read|decode|parse) (?:the )?(?:image|audio|video|wav|annotation|label|mask|sample|record|data(?! from (?:the )?(?:socket|pipe|server)))|sampl(?:e|ing) rate|\bcolumns?\b|could not convert string|(?:wrong|bad|incorrect|invalid|unexpected|unknown) (?:\w{1,12} )?(?:format|line|row|header)\b|(?:label|annotation|data(?:set)?|file) format|integrity check|unpack requires a|buffer (?:size must be a multiple|is smaller than)|field larger than field limit|camera model|does not match format|\bITK ERROR|not found in axis|^binascii\.|格式'
    when: { noFrame: { zone: [load, config] } }
    role: hint
    weights: { data.corrupt-file: 6.5, data.missing-file: 1 }
    because: the message finds fault with the data
    matches:
      - "Exception: could not decode image 7.png"

  - id: general/about-labels
    pattern: '(?i)\b(?:labels?|class(?:[ _](?:id|index))?|targets?|category[ _]ids?)\b.{0,60}(?:out of (?:range|bounds?)|exceeds?|(?:less|smaller|greater|larger) than|in (?:the )?range)|(?:invalid|unknown) (?:class|category|label)[ _](?:id|index|value)|number of classes.{0,60}(?:but|match)|unexpected labels|(?:invalid|unknown|unexpected) (?:class|category|label) [''"\d]|>=? ?(?:num|n)_?class|labels must be (?:non-?negative|in)'
    role: hint
    weights: { data.label-out-of-range: 8, data.invalid-values: 1 }
    because: the message says that a label is out of range
    matches:
      - "AssertionError: invalid class id 81"

  - id: general/about-tokens
    pattern: "(?i)token.{0,60}(?:out of|exceeds?|larger than).{0,40}vocab|(?:exceeds?|longer than|too long for) (?:the )?(?:model's )?(?:max(?:imum)?[ _](?:seq|position|context|model)|context length)|max_positions="
    role: hint
    weights: { data.index-out-of-range: 6.5, config.invalid: 1 }
    because: a token or a position lies beyond what the model has
    matches:
      - "ValueError: token id 900 exceeds vocab size 800"

  - id: general/about-a-size-limit
    pattern: '[>≥] ?2 ?(?:\^|\*\*) ?3[12]\b|(?:exceeds?|larger than|more than) (?:the )?(?:maximum )?(?:int32|2 ?(?:\^|\*\*) ?3[12]\b|2147483647)'
    role: hint
    weights: { kernel.size-limit: 9 }
    because: the message names the limit of a 32-bit index
    unless: (?i)seed
    matches:
      - "ValueError: Cannot run on the GPU when rows * columns > 2^31"

  - id: general/about-an-index
    pattern: '(?i)\b(?:index|indices|id)\b.{0,20}\d.{0,20}out of (?:bounds|range)|indices are out.of.bounds|index exceeds'
    role: hint
    weights: { data.index-out-of-range: 4, data.label-out-of-range: 1.5 }
    because: an index lies beyond the table that it points into
    matches:
      - "IndexError: column index (812) out of range"

  - id: general/about-nan
    pattern: '\b(?:NaN|nan|NAN|Nan)s?\b|[Nn]on-finite|not finite|(?:[Ll]oss|[Gg]rad\w*|norm) (?:is|was|became) -?[Ii]nf|\b(?:diverg|explod)|[Ll]oss (?:is )?too (?:large|high|big)'
    unless: "\\b(?:caus(?:e|es|ing)|avoid|prevent|leads? to) NaN"
    when: { noFrame: { zone: data } }
    role: hint
    weights: { numeric.non-finite: 8, data.invalid-values: 2 }
    because: the program met a value that is not finite
    matches:
      - "Exception: Loss exploded"

  - id: general/about-nan-in-a-sample
    pattern: '\b(?:NaN|nan|NAN|Nan)s?\b|[Nn]on-finite|not finite'
    when: { frame: { zone: data } }
    role: hint
    weights: { data.invalid-values: 8 }
    because: a sample holds a value that is not finite
    matches:
      - |-
        Traceback (most recent call last):
          File "data.py", line 9, in __getitem__
            x = int(row.x)
        ValueError: cannot convert float NaN to integer

  - id: general/about-shapes
    pattern: *shapes
    unless: *not-about-shapes
    when: { noFrame: { zone: [data, loss, restore] } }
    role: hint
    weights: { model.shape-mismatch: 6, data.shape-mismatch: 3.5 }
    because: the message is about the shapes of tensors
    matches:
      - "RuntimeError: einsum(): operands do not broadcast"

  - id: general/about-sample-shapes
    pattern: *shapes
    unless: *not-about-shapes
    when: { frame: { zone: [data, loss] } }
    role: hint
    weights: { data.shape-mismatch: 6.5, model.shape-mismatch: 3.5 }
    because: the message is about shapes, and was raised where samples or their targets are handled
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/set.py", line 9, in __getitem__
        ValueError: axes don't match array

  - id: general/shape-of-a-sample
    pattern: '(?i)\b(?:images?|masks?|labels?|ground truth|crop|pixels?|audio|samples?|observations?)\b.{0,60}\b(?:shapes?|sizes?|dimensions?|channels?)\b|\b(?:shapes?|sizes?|dimensions?)\b.{0,30}\b(?:images?|labels?|audio|samples?)\b'
    unless: (?i)batch.?size|attention|keyword argument|has no attribute|^KeyError
    when: { exception: "(?:Value|Assertion)Error$|^Exception$", noFrame: { zone: [forward, restore] } }
    role: hint
    weights: { data.shape-mismatch: 3 }
    matches:
      - "ValueError: images and masks should have the same shape"

  - id: general/about-a-small-sample
    pattern: '(?i)\b(?:height|width|frames?|samples?|images?|clips?|audio|utterances?|patch|series|sequences?|signals?)\b.{0,60}\b(?:too (?:short|small)|(?:smaller|shorter) than|must be (?:larger|longer|greater))|TooShort|with a sequence\.$'
    unless: "(?i)batch.?size|number of (?:samples|images)|data ?set|be (?:smaller|shorter) than"
    role: hint
    weights: { data.shape-mismatch: 7 }
    because: the message finds fault with the size of a sample
    matches:
      - "ValueError: the clip has 3 frames and is too short"

  - id: general/about-an-empty-tensor
    pattern: '(?<![''(])[(\[]0, ?\d|\bsize 0\b|non-zero size|non-empty (?:vector|\dD)|no tensor arguments|\b0 elements|(?:[Ee]mpty|zero-size) (?:tensor|array|input|ax[ei]s)'
    unless: '(?:range|interval|in) [(\[]0,|\[0, 1, 2'
    role: hint
    weights: { data.empty: 7 }
    because: a tensor has no elements
    matches:
      - "RuntimeError: the pooling layer got an empty tensor"

  - id: general/about-dtypes
    pattern: '\b(?:dtypes?|[Ss]calar ?[Tt]ypes?|data type|Half|BFloat16|b?float(?:16|32|64)|u?int(?:8|32|64)|(?:Long|Float|Double|Byte)(?:Tensor)?|(?:same|different|mismatched) (?:types?|precision)|input types)\b'
    unless: "has no attribute|keyword argument|not (?:JSON )?serializable|object (?:is not|cannot be)|^KeyError|^(?:Name|UnboundLocal)Error|INTERNAL: |invalid combination|incompatible function arg|cannot assign |safely interpreted|CompilationError"
    role: hint
    weights: { model.dtype-mismatch: 6.5 }
    because: the message is about the types of tensors
    matches:
      - "RuntimeError: mean(): could not infer output dtype. Got: Long"

  - id: general/about-devices
    pattern: '(?:same|different|inconsistent) devices?|\bcuda:\d\b.{0,40}\bcuda:\d|\b(?:cpu|CPU)\b.{0,80}\b(?:cuda|CUDA|GPU)|\b(?:cuda|CUDA|GPU)\b.{0,80}\b(?:cpu|CPU)\b|\bmeta (?:device|tensor)|must be (?:a )?(?:CUDA|on)\b|\bis_cuda\b|same backend|\.cuda\(\)|\.to\(device'
    when: { exception: "^(?!(?:Key|Attribute|Name|Import|OS)Error$)" }
    role: hint
    weights: { model.device-mismatch: 6.5, env.no-gpu: 1 }
    because: the message is about where tensors lie
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/net.py", line 9, in forward
        RuntimeError: boxes is on CPU but scores is on GPU

  - id: general/about-autograd
    pattern: 'autograd|\bbackward\b|grad_fn|requires? ?_?grad|differentiab|gradients? (?:computation|for)|(?:compute|has no|sample) (?:the )?gradient'
    when: { exception: "(?:Runtime|Value|Assertion)Error$" }
    role: hint
    weights: { model.autograd: 4.5 }
    because: the message is about gradients
    matches:
      - "RuntimeError: this operator has no backward"

  - id: general/about-gpu-memory
    pattern: '(?i)\bout[ -]?of[ -]?memory|\bOOM\b|ResourceExhausted|RESOURCE_EXHAUSTED|(?:insufficient|not enough|n''t have enough) (?:free )?(?:VRAM|(?:GPU |CUDA |device |video )?memory)|(?:failed|unable) to allocate|KV cache|显存|not have enough (?:GPU |video )?memory|(?:could not|cannot|can''t) allocate.{0,40}\bcu[A-Z]'
    unless: such as OOM
    role: hint
    weights: { memory.gpu-oom: 8, memory.host-oom: 3 }
    because: the message says that memory ran out
    matches:
      - "ResourceExhaustedError: Graph execution error:"

  - id: general/about-host-memory
    pattern: '(?i)(?:not enough|insufficient|out of) (?:free )?(?:RAM\b|(?:host|system|CPU) memory)|can(?:''t|not) allocate memory|内存不足'
    role: hint
    weights: { memory.host-oom: 8 }
    because: the message says that the host's memory ran out
    matches:
      - "RuntimeError: not enough RAM to cache the images"

  - id: general/about-disk-space
    pattern: "(?i)(?:not enough|insufficient|out of) (?:free )?(?:disk|storage|space on)|disk (?:is )?full"
    role: hint
    weights: { system.disk-full: 8 }
    because: the message says that a disk is full
    matches:
      - "RuntimeError: insufficient disk space for the checkpoint"

  - id: general/about-a-missing-gpu
    pattern: '(?i)\bno (?:\w{1,12} ){0,3}(?:GPU|CUDA device)s?\b|(?:GPU|CUDA)s?(?: devices?)? (?:(?:is|are|was) )?(?:not (?:found|available|detected)|required|unavailable)|(?:requires?|needs?) (?:an? |an NVIDIA |at least (?:one|1) )?(?:GPU|CUDA)(?! ?[\d>]| with| version| toolkit| ext)|(?:not|n''t|unable to) (?:find|detect) (?:any |an? )?(?:NVIDIA )?(?:GPU|CUDA)|only (?:works|runs|supports training|be (?:run|trained)) (?:on|with) (?:an? )?(?:NVIDIA )?(?:GPU|CUDA)s?\b(?! with| of| ?\d)|CPU training is not|not enough GPU hardware|(?:GPU|CUDA) (?:support )?is not enabled'
    role: hint
    weights: { env.no-gpu: 9, env.driver-mismatch: 2 }
    because: the program asks for a GPU, and found none
    matches:
      - "SystemError: GPU device not found"

  - id: general/about-an-old-gpu
    pattern: '(?i)(?:compute|device|cuda) capabilit|\bsm_?\d{2,3}\b|\b(?:Ampere|Hopper)\b|GPU is too old|(?:GPU|CUDA) arch|\b(?:fp8|bf16|bfloat16|tf32)\b.{0,60}(?:not supported (?:on|by)|support)'
    role: hint
    weights: { env.arch-unsupported: 8, env.toolkit-mismatch: 1 }
    because: the message asks for another kind of GPU
    matches:
      - "RuntimeError: this kernel requires sm_90"

  - id: general/about-too-few-gpus
    pattern: '(?i)\b[1-9]\d* GPUs?,? but|available GPUs|not enough GPUs|more (?:processes|ranks|workers) than (?:available )?GPUs'
    role: hint
    weights: { distributed.device-assignment: 8, config.invalid: 1 }
    because: the job asks for more GPUs than it has
    matches:
      - "AssertionError: asked for 4 GPUs but only 2 are visible"

  - id: general/about-the-toolkit
    pattern: '(?i)requires CUDA (?:toolkit |version )?(?:>= ?)?\d{1,2}\.\d|libNVVM|libdevice|(?:detected|installed) CUDA version|nvrtc.{0,40}(?:builtins|not found)'
    role: hint
    weights: { env.toolkit-mismatch: 8, env.library-conflict: 2 }
    because: the message asks for another CUDA toolkit
    matches:
      - |-
        RuntimeError:
        The detected CUDA version (12.4)

  - id: general/about-the-driver
    pattern: '(?i)\b(?:nvidia|cuda|gpu) driver version|(?:newer|update (?:the|your)) (?:nvidia |gpu )?driver'
    role: hint
    weights: { env.driver-mismatch: 9 }
    because: the message finds fault with the GPU's driver
    matches:
      - "RuntimeError: this needs a newer NVIDIA driver"

  - id: general/about-cuda
    pattern: 'CUDA[ _](?:err|ERROR|driver error|kernel failed)|[Cc]uda (?:runtime )?error|HIP error|Triton Error \[|cuda execution failed|\bcu(?:dnn|DNN|blas|BLAS)'
    role: hint
    weights:
      { kernel.defect: 3.5, env.driver-mismatch: 2.5, memory.gpu-oom: 2.5, code.exception: -2, config.invalid: -2 }
    because: the GPU's runtime or one of its libraries failed
    matches:
      - "RuntimeError: CUDA error: invalid argument"

  - id: general/about-nccl
    pattern: '\bNCCL\b|\bnccl[A-Z]|\b[Gg]loo\b'
    when: { exception: 'RuntimeError$|Dist\w{1,12}Error$' }
    role: hint
    weights: { distributed.network: 4, distributed.peer-lost: 2.5, distributed.device-assignment: 2 }
    matches:
      - "RuntimeError: NCCL error in: ProcessGroupNCCL.cpp:825,"

  - id: general/about-a-defect
    pattern: 'ASSERT FAILED|_ASSERT\(|[Pp]lease (?:report|file|open) (?:a|an|this)\b|\.(?:cpp|cc|h)"?:\d{1,6}\b.{0,200}Assertion|BackendCompilerFailed|InductorError|LoweringException|TorchDynamoError|_dynamo\.exc|CompilationError|PassManager::run|nvrtc: error|NoValidChoicesError|likely a bug|should (?:not|never) happen|RuntimeError: (?:INTERNAL|UNKNOWN|UNIMPLEMENTED)|\bInternalError\b'
    role: hint
    weights: { kernel.defect: 6, env.package-version: 2 }
    because: the framework or its compiler reports an error of its own
    unless: ^cv2\.error
    matches:
      - "RuntimeError: torch/csrc/autograd/engine.cpp:14: add: Assertion `pos >= 0` failed."

  - id: general/compiler-exception
    when:
      {
        frame: { path: "torch/_(?:dynamo/(?!eval_frame|external_utils)|inductor/|functorch/)" },
        lastFrame: { package: [torch, triton, sympy] },
      }
    role: hint
    weights: { kernel.defect: 4, config.invalid: -2 }
    because: torch.compile could not handle the model
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/torch/_inductor/graph.py", line 12, in run_node
            assert symbol in tracked
        AssertionError: s0 is not tracked

  - id: general/triton-refuses-kernel
    when: { exception: '^triton\..{0,40}CompilationError$' }
    role: hint
    weights: { env.package-version: 6 }
    because: the installed Triton cannot compile a kernel, which may be written for another release of it
    matches:
      - "triton.compiler.errors.CompilationError: at 12:8:"

  - id: general/about-compiling
    pattern: '\bnvcc\b|\bg(?:cc|\+\+)(?!\w)|compil(?:ation|er) (?:failed|error)|failed to (?:compile|build)|\bNVCC\b'
    role: hint
    weights: { env.build-failure: 5, env.toolkit-mismatch: 2 }
    matches:
      - "RuntimeError: failed to compile the rasterizer"

  - id: general/about-a-native-part
    pattern: 'build_ext|\b[Cc]ython (?:components?|extensions?)|(?:C\+\+|native|compiled|CUDA) (?:\w{1,16} )?(?:library|extensions?|op(?:erator)?s)\b.{0,160}\.(?:so|dll|dylib)\b'
    role: hint
    weights: { env.extension-abi: 7.5, env.package-version: 1 }
    because: the message misses a compiled part of a package
    matches:
      - "ImportError: first run python setup.py build_ext --inplace"

  - id: general/about-a-library
    pattern: '^(?:Import|OS)Error: .{0,200}\blib[\w+-]{1,60}\.so|\.dll\b'
    role: hint
    weights: { env.library-conflict: 7, env.extension-abi: 2 }
    because: a native library could not be loaded
    matches:
      - "ImportError: libcusparse.so.11: cann"

  - id: general/about-an-extension
    pattern: '^ImportError: \S{0,300}(?:\.cpython-\d|_cuda\.|[\\/]_(?:C|ext)\.)'
    role: hint
    weights: { env.extension-abi: 7, env.library-conflict: 2 }
    because: a compiled extension could not be loaded
    matches:
      - "ImportError: /w/ops/_C.cpython-310-x86_64-lin"

  - id: general/about-downloads
    pattern: '(?i)(?:failed to|unable to|could not|couldn''t|cannot|error while) download|download(?:ing)? failed|check(?:out)? your (?:internet|network)|token is required|(?<![\w./])proxy\b(?![./]\w)|下载失败|winerror 1006[01]|read timed out|RemoteDisconnected|max retries exceeded'
    role: hint
    weights: { system.download: 8, data.missing-file: 1 }
    because: the message says that a download failed
    matches:
      - "RuntimeError: failed to download the backbone"

  - id: general/about-checkpoints
    pattern: '(?i)(?<!gradient[ _]|activation[ _])\bcheckpoints?\b|state[ _]dict|\bckpt\b|pre-?trained (?:weights|model)|(?:missing|unexpected) keys?|between saved|loaded weights|loading weights|checkpointed value'
    unless: "^(?:Name|UnboundLocal|FileExists)Error|has no attribute|keyword argument|positional argument|invalid combination of arguments"
    role: hint
    weights: { checkpoint.mismatch: 4.5, checkpoint.corrupt: 1.5, data.missing-file: 1 }
    because: the message is about a checkpoint
    matches:
      - "RuntimeError: the checkpoint is incompatible with this model"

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
    matches:
      - "RuntimeError: checkpoint last.pt is corrupted"

  - id: general/about-launching
    pattern: '\b(?:[Uu]se|[Uu]sing|with|via) `?(?:torchrun|torch\.distributed\.(?:launch|run)|accelerate launch|deepspeed launcher)|\b(?:LOCAL_RANK|WORLD_SIZE|MASTER_ADDR)\b|(?:distributed(?: mode| environment| training| backend)?|process group) (?:is|was|has) not (?:been )?initiali|FORCE_TORCHRUN'
    role: hint
    weights: { distributed.launch: 8, config.invalid: 1 }
    because: the script expects to be started by a launcher
    matches:
      - "ValueError: please start this script with torchrun"

  - id: general/about-absent-ranks
    pattern: '(?i)timed out waiting for .{0,60}(?:workers|ranks|nodes|peers)|Dist(?:Network|Store)Error|Rendezvous\w{0,20}Error|^RuntimeError: (?:Connection (?:refused|timed out)|No route to host|Network is unreachable)'
    role: hint
    weights: { distributed.rendezvous: 5, distributed.network: 3.5, distributed.peer-lost: 3 }
    matches:
      - "RuntimeError: No route to host"

  - id: general/about-workers
    pattern: '(?<!un)pickl|\bfork(?:ed|ing)?\b|\bspawn|start method|daemonic|child process|[Bb]roken pipe|^_?queue\.Empty|handle is invalid'
    unless: "^(?:Name|UnboundLocal)Error|has no attribute|keyword argument|positional argument|invalid combination of arguments|Unpickling"
    role: hint
    weights: { process.multiprocessing: 3.5 }
    matches:
      - "RuntimeError: this loader cannot be used after a fork"
