# mmcv, mmengine and the projects built on them.
rules:
  - id: openmmlab/mmcv-missing
    keyword: No module named
    pattern: No module named ['"‘]?(?<module>mmcv)(?![\w.])
    when: { raised: true }
    role: fault
    suggests: { env.missing-package: confirmed }
    because: "{module} is not installed for the Python that ran the job"
    fix:
      - "install openmim, then run mim install mmcv (mmcv-full for OpenMMLab 1.x projects): it picks the build for your PyTorch and CUDA"
    source: "cpython: Lib/importlib/_bootstrap.py"
    matches:
      - "ModuleNotFoundError: No module named 'mmcv'"
    misses:
      - "ModuleNotFoundError: No module named 'mmcv.runner'"

  - id: openmmlab/mmseg-missing
    keyword: No module named
    pattern: No module named ['"‘]?(?<module>mmseg)(?![\w.])
    when: { raised: true }
    role: fault
    suggests: { env.missing-package: confirmed }
    because: "{module} is not installed for the Python that ran the job"
    fix:
      - "in the job's environment, run `python -m pip install mmsegmentation` (in a clone: pip install -e .)"
    source: "cpython: Lib/importlib/_bootstrap.py"
    matches:
      - "ModuleNotFoundError: No module named 'mmseg'"
    misses:
      - "ModuleNotFoundError: No module named 'mmseg.ops'"

  - id: openmmlab/open-mmlab-missing
    keyword: No module named
    pattern: No module named ['"‘]?(?<module>mmdet|mmdet3d|mmpretrain|mmcls|mmpose|mmocr|mmrotate|mmyolo)(?![\w.])
    when: { raised: true }
    role: fault
    suggests: { env.missing-package: confirmed }
    because: "{module} is not installed for the Python that ran the job"
    fix:
      - "in the job's environment, run `python -m pip install {module}` (in a clone: pip install -e .)"
    source: "cpython: Lib/importlib/_bootstrap.py"
    matches:
      - "ModuleNotFoundError: No module named 'mmdet'"
      - "ModuleNotFoundError: No module named 'mmdet3d'"
      - "ModuleNotFoundError: No module named 'mmpretrain'"
      - "ModuleNotFoundError: No module named 'mmcls'"
      - "ModuleNotFoundError: No module named 'mmpose'"
      - "ModuleNotFoundError: No module named 'mmocr'"
      - "ModuleNotFoundError: No module named 'mmrotate'"
      - "ModuleNotFoundError: No module named 'mmyolo'"
    misses:
      - "ModuleNotFoundError: No module named 'mmdet.core'"

  - id: openmmlab/builder-refuses-key
    keyword: &builder-refuses-key-words [unexpected keyword argument, required positional argument]
    pattern: __init__\(\) (?:got an unexpected keyword argument|missing \d+ required positional arguments?:) '(?<key>\w+)'
    when: { raised: true, frame: { zone: build } }
    role: fault
    suggests: { config.invalid: likely, env.package-version: possible }
    because: a config entry and the class that it names disagree about {key}
    fix: &builder-refuses-key-fix
      - correct {key} in that entry; OpenMMLab keeps a base config's keys when you change `type`, unless you add _delete_=True
    source: "mmcv: mmcv/utils/registry.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/mmcv/utils/registry.py", line 9, in build_from_cfg
        TypeError: __init__() got an unexpected keyword argument 'depth'

  - id: openmmlab/rewrapped-builder-refusal
    keyword: *builder-refuses-key-words
    pattern: "^TypeError: (?:class `\\w+` in [^:\\n]{1,200}|[A-Z]\\w+): [^\\n]{0,400}?__init__\\(\\) (?:got an unexpected keyword argument|missing \\d+ required positional arguments?:) '(?<key>\\w+)'"
    when: { raised: true }
    role: fault
    suggests: { config.invalid: likely, env.package-version: possible }
    overrides: openmmlab/builder-refuses-key
    because: a config entry and the class that it names disagree about {key}
    fix:
      - "correct or remove {key} in that entry of the config"
      - text: "a base config's keys stay when you change `type`, unless you add `_delete_=True`"
        when: { uses: openmmlab }
    source: "mmcv: mmcv/utils/registry.py"
    matches:
      - "TypeError: EncoderDecoder: SwinTransformer: __init__() got an unexpected keyword argument 'depth'"

  - id: openmmlab/type-not-registered
    keyword: [is not in the, No object named]
    pattern: "\\b(?<type>\\w{1,100})(?: is not in the|' found in) '?(?<registry>[\\w: -]{1,60}?)'? registry"
    when: { raised: true }
    role: fault
    suggests: { config.invalid: likely, env.package-version: possible, env.missing-package: possible }
    because: the config names {type}, which the {registry} registry does not hold
    fix:
      - text: "check the spelling and the scope of {type}; if it is yours, import its module with `custom_imports`, and install your copy with `pip install -e .`"
        when: { uses: openmmlab }
      - text: "check the spelling of {type}; if it is the project's own, import the module that registers it, and install the project with `pip install -e .`"
        when: { not: { uses: openmmlab } }
    source: "mmengine: mmengine/registry/build_functions.py"
    matches:
      - "KeyError: 'MyHead is not in the mmseg::model registry.'"
      - 'KeyError: "No object named ''Net'' found in ''META_ARCH'' registry!"'

  - id: openmmlab/class-count-disagrees
    keyword: does not matches the length of
    pattern: '`num_classes` \((?<head>\d+)\)[\s\S]{0,200}?length of `(?:CLASSES|classes)` (?<dataset>\d+)'
    role: fault
    suggests: { config.invalid: likely, data.label-out-of-range: possible }
    because: a head has num_classes={head}, but the dataset names {dataset} classes
    fix:
      - "set num_classes={dataset} in every head, or correct the dataset's classes; a single name needs a comma: ('cat',)"
    source: "mmdetection: mmdet/datasets/utils.py"
    matches:
      - "AssertionError: The `num_classes` (80) in Shared2FCBBoxHead of MMDataParallel does not matches the length of `CLASSES` 3) in CocoDataset"

  - id: openmmlab/decoded-image-is-none
    keyword: "'NoneType' object has no attribute"
    when:
      raised: true
      lastFrame: { mentions: 'mm\w{2,10}/(?:datasets/)?(?:transforms|pipelines)/loading\.py' }
    role: symptom
    suggests: { data.corrupt-file: likely, data.missing-file: possible }
    because: the file's bytes were read, but they did not decode to an image
    source: "mmcv: mmcv/transforms/loading.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/mmseg/datasets/pipelines/loading.py", line 9, in __call__
        AttributeError: 'NoneType' object has no attribute 'shape'

  - id: openmmlab/mmcv-outside-window
    keyword: is used but incompatible
    pattern: \b(?<package>\w{1,40})==(?<version>[\w.+]+) is used but incompatible(?:\.\s{0,4}Please install (?<wanted>\w+>=[\w.]+, ?<=?[\w.]*\w))?
    when: { warning: false }
    role: fault
    suggests: { env.package-version: confirmed }
    because: "{package} {version} is outside the range that the toolbox accepts"
    fix:
      - "run: mim install {wanted:sh} (before 2.0, the build with operators is named mmcv-full)"
    source: "mmdetection: mmdet/__init__.py"
    matches:
      - "AssertionError: MMCV==2.2.0 is used but incompatible. Please install mmcv>=2.0.0rc4, <2.2.0."
    misses:
      - "UserWarning: MMCV==2.2.0 is used but incompatible. Please install mmcv>=2.0.0rc4, <2.2.0."

  - id: openmmlab/predicted-class-has-no-name
    keyword: [IndexError, KeyError]
    when:
      raised: true
      lastFrame:
        - { function: ^(?:_(?:det|segm)2json|results2json|get_det_res)$ }
        - { mentions: '(?:cat_ids|class_names|label_names|clsid2catid)\[' }
    role: symptom
    suggests: { config.invalid: likely, data.label-out-of-range: possible }
    because: the model predicts more classes than the dataset names
    fix:
      - make num_classes, the list of class names and the validation file's categories agree
    source: "mmdetection: mmdet/datasets/coco.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/mmdet/datasets/coco.py", line 9, in _det2json
        IndexError: list index out of range
