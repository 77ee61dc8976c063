cures:
  - id: trainers/monitored-metric
    suggests: config.invalid
    keyword:
      - could not find the monitored key
      - conditioned on metric
      - "KeyError: 'val_"
      - Failed to format this callback filepath
    fix:
      - text: "this run logs no `{metric}`: give it validation data and log that name, or monitor one that it does log, in the callback and in the checkpoint's file name"
        when: { message: "(?:monitor=|metric |KeyError: |Reason: )['`]?(?<metric>[\\w/.-]{1,40})" }
      - text: "Keras renamed `val_acc` to `val_accuracy`: use the name that the progress bar shows"
        when: { message: val_acc }
    example: "KeyError: 'val_loss'"

  - id: trainers/epoch-end-hooks
    keyword: _epoch_end` has been removed
    fix: rename the hook to `on_train_epoch_end` or `on_validation_epoch_end`, and keep the outputs in an attribute; or run `pip install 'pytorch-lightning<2'`
    example: "NotImplementedError: Support for `validation_epoch_end` has been removed in v2.0.0."

  - id: trainers/two-lightnings
    suggests: env.package-version
    keyword: [must be a `LightningModule`, Expected a parent]
    fix: "import everything from one package, `lightning.pytorch` or `pytorch_lightning`: the classes of one are foreign to the other"
    example: "TypeError: `model` must be a `LightningModule` or `torch._dynamo.OptimizedModule`, got `Net`"

  - id: trainers/scheduler-refused
    keyword: doesn't follow PyTorch's LRScheduler API
    fix: upgrade Lightning to a release that knows PyTorch 2's schedulers, or override `lr_scheduler_step`
    example: "lightning.fabric.utilities.exceptions.MisconfigurationException: The provided lr scheduler `StepLR` doesn't follow PyTorch's LRScheduler API."

  - id: trainers/more-devices-than-present
    keyword: [But your machine only has, Invalid CUDA 'device=]
    fix:
      - text: "PyTorch sees no GPU: install its CUDA build, or choose the CPU"
        when: { message: "only has: \\[\\]|is_available\\(\\): False" }
      - text: set `devices` (`device=`) to GPUs that this machine has, numbered from 0
        when: { not: { message: "only has: \\[\\]|is_available\\(\\): False" } }
    example: "lightning.fabric.utilities.exceptions.MisconfigurationException: You requested gpu: [0, 1] But your machine only has: [0]"

  - id: trainers/ddp-in-notebook
    keyword: not compatible with an interactive environment
    fix: pass `strategy="ddp_notebook"`, or run it as a script
    example: "lightning.fabric.utilities.exceptions.MisconfigurationException: `Trainer(strategy='ddp')` is not compatible with an interactive environment."

  - id: trainers/hyperparameters-not-saved
    keyword: required positional argument
    when: { stack: load_from_checkpoint }
    fix: pass those arguments to `load_from_checkpoint`, and call `self.save_hyperparameters()` in `__init__`
    example:
      - "@/lightning/pytorch/core/module.py load_from_checkpoint loaded = _load(cls)"
      - "TypeError: Net.__init__() missing 1 required positional argument: 'width'"

  - id: trainers/schedule-too-short
    keyword: Tried to step
    when: { message: total steps }
    fix: give OneCycleLR as many `total_steps` as are taken (epochs × batches), and make a new scheduler when you resume for longer
    example: "ValueError: Tried to step 102 times. The specified number of total steps is 100"

  - id: trainers/no-initial-lr
    keyword: "'initial_lr' is not specified"
    fix: load the optimizer's state before creating the scheduler, or pass `last_epoch=-1`
    example: 'KeyError: "param ''initial_lr'' is not specified in param_groups[0] when resuming an optimizer"'

  - id: trainers/yolo-finished
    keyword: nothing to resume
    fix: "that run has finished: start a new one from its weights, without `resume`, and with the epochs that you want"
    example: "AssertionError: last.pt training to 100 epochs is finished, nothing to resume."

  - id: trainers/yolo-labels
    keyword: [No labels found, No labels in, All labels empty]
    fix: &label-files
      - put a `.txt` of the same name for each image in a `labels` folder beside `images`, check the paths in the data YAML, and delete the `.cache` files
      - if the scan above counts them as corrupt, give them the columns that this task reads (keypoints, polygons), with values between 0 and 1
    example: "AssertionError: train: No labels found in data/train.cache, can not start training."

  - id: trainers/yolo-cache-is-empty
    keyword: not enough values to unpack (expected 3, got 0)
    when: { source: cache|^$ }
    fix: *label-files
    example:
      - /project/utils/datasets.py __init__ labels, shapes, segments = zip(*cache.values())
      - "ValueError: not enough values to unpack (expected 3, got 0)"

  - id: trainers/yolo-task
    keyword: [segment dataset incorrectly formatted, OBB dataset incorrectly formatted, labels require]
    fix: "the labels are of another task than the model: give polygons to a `-seg` model and boxes to a detection model, with `kpt_shape` set for poses, and delete the `.cache` files"
    example: "TypeError: ERROR segment dataset incorrectly formatted or not a segment dataset."

  - id: trainers/yolo-heads
    suggests: config.invalid
    keyword:
      - "'list' object has no attribute 'view'"
      - list index out of range
      - "'list' object has no attribute 'device'"
    when: { stack: "utils/loss\\w{0,12}\\.py:[^\\n]{0,300}$", uses: yolov5 }
    fix: "use the training script that fits the model's heads: `train_dual.py` for yolov9 configs (`train.py` for gelan), and `train_aux.py` for YOLOv7's P6 models"
    example:
      - /project/yolov9/utils/loss_tal.py __call__ x = xi.view(n, -1)
      - "AttributeError: 'list' object has no attribute 'view'"

  - id: trainers/yolo-gain
    keyword: can't be cast to the desired output type
    when: { stack: build_targets }
    fix: "in `build_targets` ({place}), make the bounds integers: `gain = torch.ones(7, device=targets.device).long()`; or update the repository"
    example:
      - /project/utils/loss.py build_targets gj.clamp_(0, gain[3] - 1)
      - "RuntimeError: result type Float can't be cast to the desired output type long int"

  - id: trainers/pickled-class-missing
    keyword: Can't get attribute
    when: { message: "attribute '(?<name>\\w{1,60})' on <module '(?!__main__|__mp_)(?<module>[\\w.]{1,80})'" }
    fix: "the checkpoint was saved by code that has `{name}` in `{module}`: load it with that version of the project (upgrade it), or define the class there"
    example:
      - "@/torch/serialization.py load return _load(f)"
      - "AttributeError: Can't get attribute 'C3k2' on <module 'ultralytics.nn.modules.block'>"

  - id: trainers/nnunet-workers
    keyword:
      - background workers are no longer alive
      - background workers are no longer
      - Some background workers are no longer
      - Background workers died
      - Segmentation export worker died
    fix: "the worker's own error is above; if there is none, RAM ran out: lower `nnUNet_n_proc_DA` (or `-np` when preprocessing), and set it to 0 to see the error"
    example: "RuntimeError: One or more background workers are no longer alive. Exiting."

  - id: trainers/nnunet-paths
    suggests: data.missing-file
    keyword: [Could not find a dataset with the ID, Could not find a task with the ID, nnUNet_raw is not defined]
    fix: export `nnUNet_raw`, `nnUNet_preprocessed` and `nnUNet_results`, and name the folder `DatasetXXX_Name` with three digits
    example: "RuntimeError: Could not find a dataset with the ID 5."

  - id: trainers/nnunet-preprocessing
    keyword: No such file or directory
    when: { message: nnUNet_preprocessed, uses: nnunet }
    fix: run `nnUNetv2_plan_and_preprocess -d ID --verify_dataset_integrity` for this dataset and configuration first
    example:
      - "@/nnunetv2/run/run_training.py get_trainer plans = load_json(file)"
      - "FileNotFoundError: [Errno 2] No such file or directory: '/data/nnUNet_preprocessed/Dataset005_X/nnUNetPlans.json'"

  - id: trainers/infos-of-other-generation
    suggests: data.corrupt-file
    keyword: [Annotation must have da, "KeyError: 'infos'"]
    fix:
      - "the info files are of another generation of the toolbox: generate them again with this project's `tools/create_data.py`, or convert 0.x files with `update_infos_to_v2.py`"
      - text: for a COCO file, use `CocoDataset` rather than the base dataset
        when: { message: data_list, not: { stack: mmdet3d, message: mmdet3d } }
    example: "ValueError: Annotation must have data_list and metainfo keys"

  - id: trainers/runtime-not-inherited
    keyword:
      - "'NoneType' object has no attribute"
      - object has no attribute 'log_level'
      - object has no attribute 'dist_params'
    when:
      uses: openmmlab
      stack: runner\.py:(?:setup_env|__init__)[^\n]{0,300}$|cfg\.(?:log_level|dist_params)
    fix: "the config lacks the runtime settings (`env_cfg`, `default_hooks`): add `_base_/default_runtime.py` to its `_base_`"
    example:
      - "@/mmengine/runner/runner.py setup_env if env_cfg.get('cudnn_benchmark'):"
      - "AttributeError: 'NoneType' object has no attribute 'get'"

  - id: trainers/openmmlab-key
    keyword: "'ConfigDict' object has no attribute"
    when: { message: "has no attribute '(?<key>\\w{1,40})'" }
    fix:
      - text: 'use `cfg.model.{key}`, or `cfg.get("{key}")`: it moved into `model`'
        when: { message: "'(?:train|test)_cfg'" }
      - text: set `cfg.device = "cuda"` before training
        when: { message: "'device'" }
      - text: "the config and the code are of different generations: 1.x has `data`, and 2.x `train_dataloader`; use a config shipped with the installed release"
        when: { message: "'(?:data|\\w{3,5}_dataloader)'" }
      - text: add `{key}` to the config, or use one written for this version of the code
        when: { not: { message: "'(?:(?:train|test)_cfg|device|data|\\w{3,5}_dataloader)'" } }
    example: "AttributeError: 'ConfigDict' object has no attribute 'device'"

  - id: trainers/openmmlab-empty
    keyword: need at least one array to concatenate
    when: { uses: openmmlab }
    fix: "no sample was loaded: give the dataset `metainfo=dict(classes=(...))` with exactly the annotations' names, and check `data_root`, `data_prefix` and the suffixes"
    example:
      - "@/mmengine/dataset/base_dataset.py _serialize_data data = np.concatenate(data_list)"
      - "ValueError: need at least one array to concatenate"

  - id: trainers/yapf
    keyword: unexpected keyword argument 'verify'
    fix: run `pip install yapf==0.40.1`, or upgrade mmengine
    example: "TypeError: FormatCode() got an unexpected keyword argument 'verify'"

  - id: trainers/coco-results
    keyword: Results do not correspond to current coco set
    fix: evaluate against the annotation file that the validation images come from, with the same `image_id`s, and delete cached conversions of it
    example: "AssertionError: Results do not correspond to current coco set"

  - id: trainers/coco-info
    suggests: data.corrupt-file
    keyword: "KeyError: 'info'"
    when: { stack: pycocotools/ }
    fix: 'add `"info": {}` to the annotation file, or run `pip install -U pycocotools`: 2.0.9 requires it'
    example:
      - "@/pycocotools/coco.py loadRes res.dataset['info'] = self.dataset['info']"
      - "KeyError: 'info'"

  - id: trainers/xformers-operator
    keyword: No operator found for `memory_efficient_attention
    fix: install the xformers build for your PyTorch and CUDA (`python -m xformers.info` shows what it has), or turn xformers off and use PyTorch's SDPA
    example: "NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs:"

  - id: trainers/sdxl-conditioning
    suggests: config.invalid
    keyword: argument of type 'NoneType' is not iterable
    when: { stack: added_cond_kwargs }
    fix: "this is an SDXL model: use the SDXL training script or pipeline, which passes `added_cond_kwargs`"
    example:
      - '@/diffusers/models/unet.py get_aug_embed if "text_embeds" not in added_cond_kwargs:'
      - "TypeError: argument of type 'NoneType' is not iterable"

  - id: trainers/other-diffusion-family
    keyword: shapes cannot be multiplied
    when: { message: x(?:768|1024|2048) and (?:768|1024|2048)x(?:320|640|1280)\) }
    fix: "the parts are of different families (SD 1.5 has 768 wide text, SD 2 1024, SDXL 2048): use a base model, script, LoRA and ControlNet of one"
    example: "RuntimeError: mat1 and mat2 shapes cannot be multiplied (77x2048 and 768x320)"

  - id: trainers/no-gaussians
    keyword: _RasterizeGaussiansBackward returned an invalid gradient
    fix: "every Gaussian was pruned: check the cameras, the scene's scale and the background setting, and raise `opacity_reset_interval` or lower the pruning threshold"
    example: "RuntimeError: Function _RasterizeGaussiansBackward returned an invalid gradient at index 2 - got [0, 0, 3] but expected shape compatible with [0, 16, 3]"

  - id: trainers/push-to-hub
    suggests: config.invalid
    keyword: [push the model to the hub, Token is required, create a model under the namespace]
    fix: give the repository's id (`repo_id`) and log in with a write token, or set `push_to_hub` to false
    example: "ValueError: 'repo_id' argument missing. Please specify it to push the model to the hub."

  - id: trainers/hydra-target
    keyword: Error locating target
    when: { message: "target '(?<module>[\\w.]{1,160})\\.\\w{1,60}'" }
    fix: run `python -c "import {module}"`, which shows the import error that Hydra hides; install the package that it misses, or correct `_target_`
    example: "hydra.errors.InstantiationException: Error locating target 'app.data.Images', set env var HYDRA_FULL_ERROR=1 to see chained exception."

  - id: trainers/hydra-key
    suggests: config.invalid
    keyword: [is not in struct, Missing key, Missing mandatory value, Interpolation key]
    when:
      message: "(?:Key '|Missing key |Missing mandatory value: |Interpolation key ')(?<key>[\\w.]{1,80})"
      not:
        message: Missing key in checkpoint
    fix: add `{key}` to the config, and check that the right config file is passed; with Hydra, `+{key}=VALUE` under its full path does so, and `--cfg job` prints what is composed
    example: "omegaconf.errors.ConfigAttributeError: Missing key seed"

  - id: trainers/hydra-group
    suggests: config.invalid
    keyword: ["': Could not find '", "': Could not load '", Cannot find primary config]
    fix: name a YAML file that exists in that config group, without its suffix, and check `config_path`
    example: "hydra.errors.MissingConfigException: In 'main': Could not find 'db/lite'"

  - id: trainers/yacs-key
    suggests: config.invalid
    keyword: [Non-existent config key, Non-existent key]
    when: { message: "key: (?<key>[^\\s'\"]{1,80})" }
    fix:
      - text: "put the options before the `KEY VALUE` pairs, and remove stray backslashes from the command: `{key}` was taken for a key"
        when: { message: "key: [\\\\-]" }
      - text: correct the spelling of `{key}`, or remove it; if the project defines it, add its defaults before `merge_from_file`, and use the version that the config was written for
        when: { not: { message: "key: [\\\\-]" } }
    example: "KeyError: 'Non-existent config key: MODEL.WIDTH'"

  - id: trainers/option-unknown
    suggests: config.invalid
    keyword: [No such option, Unknown command line flag, Missing option]
    when: { message: "(?:option:? '?|flag ')(?<option>[\\w-]{1,60})" }
    fix:
      - text: "remove or rename `{option}`: `--help` lists what this version takes, and some options belong before the sub-command"
        when: { not: { message: Missing } }
      - text: pass `{option}`
        when: { message: Missing }
    example: "train.py: Error: No such option: --batch"

  - id: trainers/choice-unknown
    keyword: invalid choice
    when: { message: "argument (?<option>[\\w/-]{1,60}): invalid choice" }
    fix:
      - text: "the value ends in a carriage return: convert the script or config to Unix line endings with `dos2unix`"
        when: { message: "choice: '[^'\\n]{0,80}\\\\r'" }
      - give `{option}` one of the choices that the message lists; a newer one needs an upgrade, and one that a plug-in adds needs that code installed (`pip install -e .`, or `--user-dir` in fairseq)
    example: "train.py: error: argument --arch: invalid choice: 'mine' (choose from 'a', 'b')"

  - id: trainers/model-unknown
    keyword: Unknown model (
    fix: upgrade timm, import the file that registers this model, or take a name from `timm.list_models()`
    example: "RuntimeError: Unknown model (vit_huge)"

  - id: trainers/environment-unknown
    keyword:
      - NameNotFound
      - NamespaceNotFound
      - UnregisteredEnv
      - VersionNotFound
      - No registered env with id
      - DeprecatedEnv
    fix:
      - text: use `{successor}`, or the older gym that still has this version
        when: { message: "Please use `(?<successor>[\\w/-]{1,60})`" }
      - import or install the package that registers this environment before `make` (for Atari, `ale-py` and its ROMs), use the version that exists, and keep to one of gym and gymnasium
    example: "gymnasium.error.NameNotFound: Environment `Pong` doesn't exist."

  - id: trainers/observation-shape
    suggests: data.shape-mismatch
    keyword: [could not broadcast input array, Unexpected observation shape]
    when: { stack: vec_env|stable_baselines|gym }
    fix: make `reset` and `step` return observations of exactly the shape of `observation_space`; with Gymnasium, `reset` returns `(obs, info)`; `check_env` tests both
    example:
      - "@/stable_baselines3/common/vec_env/dummy_vec_env.py _save_obs self.buf_obs[key][i] = obs"
      - "ValueError: could not broadcast input array from shape (8,) into shape (4,)"

  - id: trainers/detector-needs-targets
    suggests: code.exception
    keyword: [targets should be passed, targets should not be none]
    fix: call `model(images, targets)` in training, or `model.eval()` before predicting
    example: "ValueError: In training mode, targets should be passed"

  - id: trainers/boxes-of-empty-image
    keyword: Expected target boxes to be a tensor
    fix: give an image without objects `boxes=torch.zeros((0, 4))`, or filter such images out
    example: "ValueError: Expected target boxes to be a tensor of shape [N, 4], got torch.Size([0])."

  - id: trainers/box-outside-image
    suggests: data.invalid-values
    keyword: ["to be in the range [0.0, 1.0]", is less than or equal to x_min, is less than or equal to y_min]
    fix: clip the boxes to the image (`BboxParams(clip=True)`), drop those without area, and check that `format` is the one that the labels use
    example: "ValueError: Expected x_max for bbox (0.1, 0.2, 1.01, 0.9) to be in the range [0.0, 1.0], got 1.01."

  - id: trainers/annotation-ids
    keyword: are not unique
    when: { message: Annotation ids }
    fix: give each annotation its own `id`, counted over the whole file
    example: "AssertionError: Annotation ids in 'train.json' are not unique!"

  - id: trainers/registered-dataset
    suggests: config.invalid
    keyword: [is already registered, is not registered]
    when: { message: "Dataset '(?<name>[^']{1,80})'" }
    fix:
      - text: "register `{name}` once: restart the notebook, or remove it from `DatasetCatalog` first"
        when: { message: already }
      - text: register `{name}` (`register_coco_instances`) in each process before training, under the name that the config gives
        when: { message: is not }
    example: 'KeyError: "Dataset ''mine'' is not registered!"'

  - id: trainers/no-channel-axis
    suggests: data.shape-mismatch
    keyword: Sequence must have length
    fix: "an image has another number of spatial axes than the transform's sizes: add `EnsureChannelFirstd` after loading, and give sizes for 2-D or 3-D as the data is"
    example: "ValueError: Sequence must have length 2, got 3."

  - id: trainers/augmenter-died
    keyword: [Abort event was set, MultiThreadedAugmenter.abort_event]
    fix: "a background worker died, and its own error is above; if there is none, it lacked RAM or shared memory: use fewer workers, and in Docker pass `--ipc=host`"
    example: "RuntimeError: Abort event was set. So someone died and we should end this madness."

  - id: trainers/darknet-nan
    keyword: nan avg
    fix: lower `learning_rate`, train with `batch=64` rather than the testing values, and check the labels for zero sizes or values outside 0 to 1
    example: "812: -nan, -nan avg loss, 0.001000 rate, 2.10 seconds, 51968 images"

  - id: trainers/caffe-layer
    suggests: config.invalid
    keyword: [Unknown layer type, Message type "caffe.]
    fix: build and use the project's own fork of Caffe, which has that layer (for Python layers, with `WITH_PYTHON_LAYER := 1`)
    example: "F0102 10:00:00.000000 12 layer_factory.hpp:81] Check failed: registry.count(type) == 1 (0 vs. 1) Unknown layer type: Warp"

  - id: trainers/vocabulary-too-large
    suggests: config.invalid
    keyword: ["trainer_spec_.vocab_size()) ==", Vocabulary size too high, Vocabulary size is too high]
    fix: lower `vocab_size` to what the corpus can fill, or set `hard_vocab_limit=false`
    example: "RuntimeError: Internal: Vocabulary size too high (8000). Please set it to a value <= 500."

  - id: trainers/sample-over-limit
    suggests: config.invalid
    keyword: [is invalid (=(, exceeds max_tokens limit]
    fix: pass `--skip-invalid-size-inputs-valid-test`, or raise `--max-tokens` and the maximum positions
    example: "Exception: Size of sample #7 is invalid (=(1100, 20)) since max_positions=(1024, 1024)"

  - id: trainers/edge-index
    suggests: data.index-out-of-range
    keyword:
      - indices in 'edge_index'
      - Encountered an index error
      - Encountered a CUDA error. Please ensure that all indices
    fix: number the nodes from 0 to `num_nodes - 1` in `edge_index`, with a row of `x` for each; `data.validate()` checks it
    example: "IndexError: Found indices in 'edge_index' that are larger than 9 (got 12)."

  - id: trainers/step-hook-missing
    keyword: [()` method defined, must be implemented to be used with the Lightning]
    fix: define that hook in the module, spelt exactly and inside the class, or pass the loader to `fit`
    example: "lightning.fabric.utilities.exceptions.MisconfigurationException: No `training_step()` method defined."

  - id: trainers/no-parameters
    keyword: optimizer got an empty parameter list
    fix: "no parameter is trainable or registered: assign layers to `self` or an `nn.ModuleList`, and check what is frozen or filtered by name"
    example: "ValueError: optimizer got an empty parameter list"

  - id: trainers/wandb-not-started
    suggests: code.exception
    keyword: You must call wandb.init()
    fix: call `wandb.init()` first, on the rank that logs
    example: "wandb.errors.Error: You must call wandb.init() before wandb.log()"

  - id: trainers/wandb-not-logged-in
    keyword: [api_key not configured, No API key configured]
    fix: run `wandb login` or set `WANDB_API_KEY`; or turn it off with `WANDB_MODE=disabled`
    example: "wandb.errors.UsageError: api_key not configured (no-tty)."

  - id: trainers/masks-missing
    suggests: config.invalid
    keyword:
      - Cannot find field 'gt_masks'
      - Cannot find field 'gt_keypoints'
      - "KeyError: 'gt_masks'"
      - "KeyError: 'segmentation'"
    fix: "the model has a head for which the data has no labels: add `segmentation` (or keypoints) to every annotation, or use a config without that head (`MODEL.MASK_ON False`, Faster R-CNN)"
    example: "AttributeError: Cannot find field 'gt_masks' in the given Instances!"

  - id: trainers/mask-format
    suggests: data.corrupt-file
    keyword:
      - Cannot create polygons
      - Failed to use mask_format
      - Argument 'bb' has incorrect type
      - input type is not supported
    fix: give each polygon at least three points, in a list of lists; for RLE masks, set `INPUT.MASK_FORMAT = "bitmask"`
    example: "ValueError: Cannot create polygons: Expect a list of polygons per instance."

  - id: trainers/text-proto
    suggests: config.invalid
    keyword: text_format.ParseError
    fix:
      - text: "that field is unknown to this version: correct its spelling or remove it, or compile the protos of the version that the config was written for"
        when: { message: no field named }
      - text: "correct the config at the line and column that the message gives: use plain double quotes, forward slashes and matching braces"
        when: { not: { message: no field named } }
    example: "google.protobuf.text_format.ParseError: 11:5 : Expected string but found: 'x'"

  - id: trainers/not-registered
    keyword:
      - not registered
      - Couldn't find a choice class
      - is not a registered
      - Could not infer task type
      - Could not infer model type
    broad: true
    fix: check the name's spelling; if it is the project's own, import the module that registers it, and install that copy of the project (`pip install -e .`) rather than the stock package
    example: "ValueError: Task with name: walk was not registered"

  - id: trainers/launcher-options-misplaced
    keyword: unrecognized arguments
    causes: [config.invalid, distributed.launch]
    when:
      message: "unrecognized arguments: [^\\n]{0,80}(?:torch\\.distributed|--nproc.per.node|--nnodes|--master.port|--num_processes)"
    fix: "put the launcher and its options before the script: `torchrun --nproc_per_node=N train.py ARGS`"
    example: "train.py: error: unrecognized arguments: --nproc_per_node 2"

  - id: trainers/accelerate-unconfigured
    keyword: "'NoneType' object"
    when: { stack: "accelerate/commands/launch\\.py:[^\\n]{0,300}$" }
    fix: run `accelerate config` (or `accelerate config default`), and upgrade accelerate
    example:
      - "@/accelerate/commands/launch.py simple_launcher mode = args.mixed_precision.lower()"
      - "AttributeError: 'NoneType' object has no attribute 'lower'"

  - id: trainers/placeholder-optimizer
    suggests: config.invalid
    keyword:
      - "'DummyOptim' object"
      - "'DummyScheduler' object"
      - without specifying an optimizer in the config
      - without specifying a scheduler in the config
      - cannot specify a scheduler in the config file and in the code
      - cannot specify an optimizer in the config file and in the code
    fix:
      - text: start with `accelerate launch` or `deepspeed`, not plain `python`, so that DeepSpeed replaces the placeholder
        when: { message: object has no }
      - text: "define the optimizer in one place: in the DeepSpeed config with `DummyOptim` in the code, or in the code alone"
        when: { not: { message: object has no|a scheduler } }
      - text: "define the scheduler in one place: in the DeepSpeed config with `DummyScheduler` in the code, or in the code alone"
        when: { message: a scheduler }
    example: "AttributeError: 'DummyOptim' object has no attribute 'step'"

  - id: trainers/vllm-server
    keyword: [vLLM server can't be reached, requested device for vllm]
    fix:
      - text: start `trl vllm-serve` on GPUs of its own first, or share the trainer's with `vllm_mode="colocate"`, or set `use_vllm=False`
        when: { message: reached }
      - text: leave one GPU for vLLM by lowering `--num_processes`; with a single GPU, set `vllm_device="cuda:0"` or `use_vllm=False`
        when: { message: device }
    example: "ConnectionError: The vLLM server can't be reached at 0.0.0.0:8000 after 120 seconds."

  - id: trainers/ddp-around-cpu-model
    suggests: model.device-mismatch
    keyword: device_ids and output_device arguments only work with
    when: { message: "module parameters \\{device\\(type='cpu'\\)\\}" }
    fix: "the whole model is on the CPU: move it to this rank's device before DDP wraps it, or, to train on CPUs, pass `device_ids=None`"
    example: "ValueError: DistributedDataParallel device_ids and output_device arguments only work with single-device/multiple-device GPU modules or CPU modules, but got device_ids [0], output_device 0, and module parameters {device(type='cpu')}."

  - id: trainers/replicas-start-elsewhere
    suggests: distributed.device-assignment
    keyword: tensors must be on devices[0]
    fix: pass `device_ids=[local_rank]` to DistributedDataParallel, after moving the model to that GPU; with DataParallel, put the model on the first of its `device_ids`
    example: "RuntimeError: all tensors must be on devices[0]"

  - id: trainers/no-match-in-gallery
    suggests: data.empty
    keyword: all query identities do not appear in gallery
    fix: "each query needs a gallery image of its identity from another camera: give them different camera ids in their file names, or check the split"
    example: "AssertionError: Error: all query identities do not appear in gallery"

  - id: trainers/nodes-without-edges
    suggests: data.invalid-values
    keyword: 0-in-degree nodes in the graph
    fix: call `dgl.add_self_loop(graph)`, or build the layer with `allow_zero_in_degree=True`
    example: "dgl._ffi.base.DGLError: There are 0-in-degree nodes in the graph"

  - id: trainers/setting-is-no-scalar
    keyword: value should be one of int, float, str, bool
    fix: TensorBoard's `add_hparams` takes only plain values, so convert lists and None in the logged config with `str()`, or leave them out
    example: "ValueError: value should be one of int, float, str, bool, or torch.Tensor"

  - id: trainers/too-few-for-a-distance
    suggests: data.empty
    keyword: Imaginary component
    fix: FID needs more images than it has features (2,048), so use more images or a smaller `--dims`; if there are enough, install `scipy==1.11.1`
    example: "ValueError: Imaginary component 0.02"

  - id: trainers/samples-used-up
    suggests: config.invalid
    keyword: no samples left to consume
    fix: the checkpoint has consumed more samples than this run has, so raise `--train-iters` or `--train-samples`, or load it with `--finetune`
    example: "AssertionError: no samples left to consume: 1024, 512"

  - id: trainers/hydra-group-twice
    suggests: config.invalid
    keyword: appears more than once in the final defaults list
    fix: "name that group once: on the command line, choose it without a leading `+`; in a config, write `override` before its second entry"
    example: "hydra.errors.ConfigCompositionException: task appears more than once in the final defaults list"

  - id: trainers/model-on-several-devices
    suggests: model.device-mismatch
    keyword:
      - device_ids and output_device arguments only work with
      - input module must be on the same type of devices
    fix: 'give each rank the whole model on its own GPU before DDP wraps it: drop `device_map="auto"`, or run one process without DDP'
    example: "ValueError: DistributedDataParallel device_ids and output_device arguments only work with single-device/multiple-device GPU modules or CPU modules"

  - id: trainers/molecule-is-none
    suggests: data.invalid-values
    keyword: did not match C++ signature
    when: { message: "rdkit[^\\n]{0,80}NoneType" }
    fix: "RDKit gives None for a SMILES that it cannot parse: filter out the invalid molecules, and any header line"
    example: "Boost.Python.ArgumentError: Python argument types in rdkit.Chem.rdmolops.AddHs(NoneType) did not match C++ signature:"

  - id: trainers/native-arguments
    keyword: [incompatible function arguments, did not match C++ signature]
    broad: true
    fix: "compare the arguments passed with the signature in the message: convert their types, or rebuild the extension from the version that this code uses"
    example: "TypeError: sample(): incompatible function arguments. The following argument types are supported:"

  - id: trainers/no-terminal
    keyword: EOF when reading a line
    fix: "the script asks a question, and the job has no terminal: pass the answer as an option, or remove the `input()`"
    example: "EOFError: EOF when reading a line"

  - id: trainers/not-a-repository
    keyword: [InvalidGitRepositoryError, not a git repository, Bad git executable, dubious ownership]
    fix: "the script reads git's state: install git and run it in a clone (`git init` will do), or mark the folder with `git config --global --add safe.directory`"
    example: "git.exc.InvalidGitRepositoryError: /work"

  - id: trainers/mujoco-missing
    suggests: env.missing-package
    keyword: [You appear to be missing MuJoCo, Missing path to your environment variable, GL/osmesa.h]
    fix: unpack MuJoCo 2.1.0 to ~/.mujoco/mujoco210, add its `bin` to `LD_LIBRARY_PATH`, and install libosmesa6-dev and patchelf
    example: "Exception: You appear to be missing MuJoCo."

  - id: trainers/isaac-import-order
    suggests: code.exception
    keyword: PyTorch was imported before isaacgym
    fix: import isaacgym before torch
    example: "ImportError: PyTorch was imported before isaacgym modules."

  - id: trainers/libpython
    keyword: libpython3
    when: { message: cannot open shared object }
    fix: "add the environment's own lib folder: `export LD_LIBRARY_PATH=$CONDA_PREFIX/lib:$LD_LIBRARY_PATH`"
    example: "ImportError: libpython3.8.so.1.0: cannot open shared object file: No such file or directory"

  - id: trainers/slurm-absent
    keyword:
      - Munge encode failed
      - Could not establish a configuration source
      - "srun: command not found"
      - "srun: not found"
      - "sbatch: command not found"
    fix: "Slurm does not work on this machine: use the project's script without it (dist_train.sh, or `torchrun`), or submit from the cluster's login node"
    example: 'srun: error: Munge encode failed: Failed to access "/var/run/munge/munge.socket.2"'

  - id: trainers/mlflow-parameter
    keyword: [Changing param values is not allowed, exceeded length limit of]
    fix: start a new MLflow run rather than reusing one, shorten long parameters, or turn MLflow logging off
    example: "mlflow.exceptions.MlflowException: Changing param values is not allowed."

  - id: trainers/no-images-for-kohya
    suggests: data.empty
    keyword: [No data found. Please verify, no data found / 画像がありません]
    fix: give the parent folder as `train_data_dir`, with the images in a subfolder named like `10_name` (repeats, underscore, name)
    example: "ValueError: No data found. Please verify arguments (train_data_dir must be the parent of folders with images)"

  - id: trainers/bucket-resolution
    suggests: config.invalid
    keyword:
      - max_bucket_reso must be
      - min_bucket_reso must be
      - image too large, but cropping and bucketing are disabled
    fix: turn `enable_bucket` on, with `min_bucket_reso` and `max_bucket_reso` on either side of `resolution`
    example: "AssertionError: max_bucket_reso must be equal or greater than resolution"

  - id: trainers/colmap
    suggests: data.missing-file
    keyword: [Could not recognize scene type, Colmap camera model not handled]
    fix: give the folder that holds `images/` and `sparse/0/`, undistorted to PINHOLE cameras by the project's convert.py
    example: "AssertionError: Could not recognize scene type!"

  - id: trainers/yolo-argument
    keyword: is not a valid YOLO argument
    fix: correct or remove that argument, written `name=value` without spaces or dashes; `yolo cfg` lists those of this release
    example: "SyntaxError: 'epoch' is not a valid YOLO argument."

  - id: trainers/yolo-names
    suggests: config.invalid
    keyword: ["'names' length", key missing ❌, -class dataset requires class indices]
    fix: give the data YAML `train`, `val` and `names`, with one name for each class from 0 and `nc` equal to their number
    example: "SyntaxError: data.yaml 'names' length 3 and 'nc: 2' must match."

  - id: trainers/nnunet-labels
    suggests: data.label-out-of-range
    keyword:
      - Unexpected labels
      - Some segmentation images contained unexpected labels
      - Did not find the expected number of training cases
    fix: "make dataset.json match the files: consecutive `labels` from 0, the right `numTraining`, and images named `CASE_0000` with its `file_ending`"
    example: "RuntimeError: Some segmentation images contained unexpected labels."

  - id: trainers/data-container
    keyword: ["'DataContainer' object", "not DataContainer"]
    fix: wrap the model in `MMDataParallel`, with the mmcv 1.x that the project names, or unwrap the batch with `.data[0]`
    example: "TypeError: 'DataContainer' object is not subscriptable"

  - id: trainers/loops-incomplete
    keyword: should be either all None or not None
    fix: set the loader, `cfg` and evaluator of that loop together, or all three to None
    example: "ValueError: val_dataloader, val_cfg, and val_evaluator should be either all None or not None"

  - id: trainers/mmcv-stream
    keyword: "'int' object has no attribute 'type'"
    when: { stack: _get_stream }
    fix: 'mmcv 1.x needs PyTorch below 2.1: downgrade it, or pass `torch.device("cuda", device)` to `_get_stream` in mmcv/parallel/_functions.py'
    example:
      - '@/torch/nn/parallel/_functions.py _get_stream if device.type == "cpu":'
      - "AttributeError: 'int' object has no attribute 'type'"

  - id: trainers/sample-rate
    keyword:
      - SR doesn't match target
      - sample rate mismatch
      - Sample rate mismatch
      - was trained using a sampling rate
    fix: resample the audio to the rate that the config or model expects, or change `sampling_rate` to the data's
    example: "ValueError: 44100 SR doesn't match target 22050 SR"

  - id: trainers/phonemizer
    suggests: env.missing-package
    keyword: [espeak not installed, No espeak backend found]
    fix: install `espeak-ng` from the system's packages; on Windows, point `PHONEMIZER_ESPEAK_LIBRARY` at its DLL
    example: "RuntimeError: espeak not installed on your system"

  - id: trainers/stable-baselines-spaces
    keyword: [The algorithm only supports, You must use `MultiInputPolicy`]
    fix:
      - text: use `MultiInputPolicy` for a Dict observation
        when: { message: MultiInput }
      - text: choose an algorithm for this kind of action space, and use Gymnasium with Stable-Baselines3 2 (gym with 1.x)
        when: { not: { message: MultiInput } }
    example: "AssertionError: The algorithm only supports (<class 'gymnasium.spaces.box.Box'>,) as action spaces but Discrete(2) was provided"

  - id: trainers/boosting-labels
    suggests: data.label-out-of-range
    keyword:
      - Invalid classes inferred from unique values
      - label must be in [0, num_class)
      - y contains previously unseen labels
    fix: encode the labels as 0 to n-1 with one `LabelEncoder`, fitted on all splits
    example: "ValueError: Invalid classes inferred from unique values of `y`.  Expected: [0 1], got [1 2]"

  - id: trainers/report-names
    keyword: does not match size of target_names
    fix: "pass `labels=range(len(names))`: some class is absent from this split"
    example: "ValueError: Number of classes, 2, does not match size of target_names, 3."

  - id: trainers/field-refused
    keyword: ["validation error for", "validation errors for"]
    when: { message: 'errors? for \w{1,80}\n\s{0,8}(?<field>[\w.]{1,80})\n' }
    broad: true
    fix:
      - "give `{field}` a value of the type that the message asks for, or remove it if this version has no such field"
      - "if you set nothing of that name, install the version of `{package}` that the project pins"
    example:
      - "@/pydantic/main.py __init__ validate(data)"
      - "pydantic_core.ValidationError: 1 validation error for Config\nwarmup\n  Field required"

  - id: trainers/loader-options-clash
    keyword: ["option is mutually exclusive with"]
    fix: "pass `shuffle=False` with a sampler, which shuffles by itself; with a `batch_sampler`, leave out `batch_size` and `drop_last` too"
    example: "ValueError: sampler option is mutually exclusive with shuffle"

  - id: trainers/sampler-has-no-epochs
    keyword: ["Sampler' object has no attribute 'set_epoch'"]
    suggests: distributed.launch
    fix: "call `set_epoch` only on a `DistributedSampler`, or start the script with `torchrun` so that it makes one"
    example: "AttributeError: 'RandomSampler' object has no attribute 'set_epoch'"

  - id: trainers/name-registered-twice
    keyword: ["is already used by a Transformers config", "is already registered in", Cannot register duplicate]
    broad: true
    fix:
      - text: "its module is imported twice, under two names: import it once, by one path"
        when: { message: duplicate }
      - when: { not: { message: duplicate } }
        text: "the installed library now has that name itself: install the release that the project pins, upgrade the package that registers it, or register yours with `exist_ok=True` (`force=True` in OpenMMLab)"
    example: "ValueError: 'aimv2' is already used by a Transformers config, pick another name."

  - id: trainers/wandb-value-changed
    suggests: config.invalid
    keyword: Attempted to change value of key
    fix: "pass `allow_val_change=True` to `wandb.config.update`, or start a new run instead of resuming"
    example: 'wandb.sdk.lib.config_util.ConfigError: Attempted to change value of key "lr" from 0.1 to 0.2'

  - id: trainers/key-not-allowed
    suggests: config.invalid
    keyword: "extra keys not allowed @"
    fix: "remove that key, or move it to the section where this version takes it"
    example: "voluptuous.error.MultipleInvalid: extra keys not allowed @ data['datasets'][0]['foo']"

  - id: trainers/metric-without-samples
    suggests: data.empty
    keyword: [must have at least one example before it can be computed, No samples to concatenate]
    fix: "the metric got no sample: check that the validation split is not empty, and that `drop_last` leaves it a batch"
    example: "ignite.exceptions.NotComputableError: Accuracy must have at least one example before it can be computed."

  - id: trainers/latents-are-nan
    keyword: NaN detected in latents
    fix: "the VAE overflows in float16: pass `--no_half_vae`, or use bf16"
    example: "RuntimeError: NaN detected in latents: a.png"
