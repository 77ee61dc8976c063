# Ultralytics and YOLOv5.
rules:
  - id: ultralytics/yolo-class-exceeds-count
    keyword: Label class
    pattern: Label class (?<label>\d+) exceeds (?:nc=|dataset class count )(?<classes>\d+)
    when: { raised: true }
    role: fault
    suggests: { data.label-out-of-range: confirmed }
    because: a label file holds class {label}, but the dataset declares {classes} classes
    fix:
      - number the classes from 0 or complete `names` in the data YAML, then delete the labels' .cache file
    source: "yolov5: train.py"
    matches:
      - "AssertionError: Label class 3 exceeds nc=3 in data.yaml. Possible class labels are 0-2"
    misses:
      - "train: WARNING a.jpg: ignoring corrupt image/label: Label class 3 exceeds dataset class count 3"

  - id: ultralytics/yolo-coordinates-refused
    keyword: [non-normalized or out of bounds, negative label values]
    role: clue
    suggests: { data.invalid-values: likely }
    because: images were dropped because their labels hold coordinates outside [0, 1]
    source: "ultralytics: ultralytics/data/utils.py"
    matches:
      - "WARNING a.jpg: ignoring corrupt image/label: non-normalized or out of bounds coordinates [1.2]"

  - id: ultralytics/yolo-dropped-for-class
    keyword: exceeds dataset class count
    role: clue
    suggests: { data.label-out-of-range: likely }
    because: Ultralytics dropped images whose labels name a class that the data YAML lacks
    source: "ultralytics: ultralytics/data/utils.py"
    matches:
      - "train: WARNING a.jpg: ignoring corrupt image/label: Label class 4 exceeds dataset class count 2."

  - id: ultralytics/more-gpus-than-visible
    keyword: Invalid CUDA '
    pattern: 'device_count\(\): (?<count>[1-9]\d{0,2})'
    unless: 'is_available\(\): False'
    when: { raised: true }
    role: fault
    suggests: { distributed.device-assignment: likely, config.invalid: possible }
    overrides: cuda-setup/gpu-required
    because: the run asked for GPUs beyond the {count} that it can see
    fix:
      - number the GPUs from 0, as they appear after CUDA_VISIBLE_DEVICES
    source: "ultralytics: ultralytics/utils/torch_utils.py"
    matches:
      - |-
        ValueError: Invalid CUDA 'device=2,3' requested.
        torch.cuda.is_available(): True
        torch.cuda.device_count(): 2
