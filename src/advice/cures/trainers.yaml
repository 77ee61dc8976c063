cures:
  - id: trainers/monitored-metric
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
    keyword: [No labels found, No labels in, All labels empty, "not enough values to unpack (expected 3, got 0)"]
    fix: put a `.txt` of the same name for each image in a `labels` folder beside `images`, check the paths in the data YAML, and delete the `.cache` files
    example: "AssertionError: train: No labels found in data/train.cache, can not start training."

  - id: trainers/yolo-task
    keyword: [segment dataset incorrectly formatted, OBB dataset incorrectly formatted, labels require]
    fix: "the labels are of another task than the model: give polygons to a `-seg` model and boxes to a detection model, with `kpt_shape` set for poses, and delete the `.cache` files"
    example: "TypeError: ERROR segment dataset incorrectly formatted or not a segment dataset."

  - id: trainers/yolo-heads
    keyword:
      - "'list' object has no attribute 'view'"
      - list index out of range
      - "'list' object has no attribute 'device'"
    when: { stack: "utils/loss\\w{0,12}\\.py:[^\\n]{0,300}$", uses: yolov5 }
    fix: "use the training script that fits the model's heads: `train_dual.py` for yolov9 configs (`train.py` for gelan), and `train_aux.py` for YOLOv7's P6 models"
    example:
      - /work/yolov9/utils/loss_tal.py __call__ x = xi.view(n, -1)
      - "AttributeError: 'list' object has no attribute 'view'"

  - id: trainers/yolo-gain
    keyword: can't be cast to the desired output type
    when: { stack: build_targets }
    fix: "in `build_targets` ({place}), make the bounds integers: `gain = torch.ones(7, device=targets.device).long()`; or update the repository"
    example:
      - /work/utils/loss.py build_targets gj.clamp_(0, gain[3] - 1)
      - "RuntimeError: result type Float can't be cast to the desired output type long int"

  - id: trainers/pickled-class-missing
    keyword: Can't get attribute
    when: { zone: load, message: "attribute '(?<name>\\w{1,60})' on <module '(?<module>[\\w.]{1,80})'" }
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
    keyword: [must have data_list and metainfo, "KeyError: 'infos'"]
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

  - id: trainers/local-server
    keyword: [Connection refused, Failed to establish a new connection]
    when: { message: "host='(?:localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0)', port=(?<port>\\d{2,5})" }
    fix:
      - text: start visdom first (`python -m visdom.server`), or turn plotting off
        when: { message: port=8097 }
      - text: "nothing listens on port {port} of this machine: start that server first, or unset a proxy that points there"
        when: { not: { message: port=8097 } }
    example: "urllib3.exceptions.MaxRetryError: HTTPConnectionPool(host='localhost', port=8097): Failed to establish a new connection: [Errno 111] Connection refused"

  - id: trainers/push-to-hub
    keyword: [push the model to the hub, Token is required, create a model under the namespace]
    fix: give the repository's id (`repo_id`) and log in with a write token, or set `push_to_hub` to false
    example: "ValueError: 'repo_id' argument missing. Please specify it to push the model to the hub."
