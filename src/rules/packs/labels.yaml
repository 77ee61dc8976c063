# Labels, indexes and values out of range.
rules:
  - id: labels/class-name-unknown
    keyword: [KeyError, is not in list]
    when:
      raised: true
      lastFrame:
        mentions: (?:cat2label|class_to_i\w{1,4}|label2id|label_map|cname2cid|catid2clsid|label_to_id)\b|(?:classes|class_names|CLASSES)\.index
    role: symptom
    suggests: { data.label-out-of-range: likely, config.invalid: possible, data.corrupt-file: possible }
    because: an annotation names a class that the list of classes lacks
    fix:
      - add that label to the list of classes, spelt as in the annotations, case included, or correct the annotations
    source: "mmdetection: mmdet/datasets/xml_style.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/xml_style.py", line 9, in get_ann_info
            label = self.cat2label[name]
        KeyError: 'Car'

  - id: labels/cpu-loss-target-assertion
    keyword: cur_target >= 0
    pattern: cur_target < n_classes' failed
    when: { raised: true }
    role: fault
    suggests: { data.label-out-of-range: confirmed }
    fix: &cpu-loss-target-assertion-fix
      - "labels must run from 0 to classes - 1: correct them, raise the number of classes, or set ignore_index"
    source: "pytorch: aten/src/THNN/generic/ClassNLLCriterion.c"
    matches:
      - "RuntimeError: Assertion `cur_target >= 0 && cur_target < n_classes' failed."
    misses:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            assert cur_target >= 0
        NameError: name 'cur_target' is not defined

  - id: labels/degenerate-box
    keyword:
      - non-normalized or out of bounds
      - should have positive height and width
      - is less than or equal to
      - to be in the range [0.0, 1.0]
      - to be in range [0.0, 1.0]
      - In YOLO format all coordinates
      - maximum box coordinate value
      - bounding box coordinates must be in
      - degenerate ground truth
    pattern: positive height and width|[xy]_max is less than or equal to|for (?:bbox|keypoint)|YOLO format|non-normalized|maximum box coordinate|coordinates must be in|degenerate
    when: { raised: true }
    role: fault
    suggests: { data.invalid-values: confirmed }
    because: an annotated box is empty, inverted or outside its image
    fix:
      - check the box format (xyxy or xywh, pixels or fractions), clip boxes to the image and drop those without area
    source: "torchvision: torchvision/models/detection/generalized_rcnn.py"
    matches:
      - "InvalidArgumentError: All bounding box coordinates must be in [0.0, 1.0]: 1.25"
      - "AssertionError: All bounding boxes should have positive height and width. Found invalid box [4, 9, 4, 20]"
      - "ValueError: x_max is less than or equal to x_min for bbox (0.5, 0.1, 0.5, 0.3)."
    misses:
      - "ValueError: warmup_steps is less than or equal to 0"

  - id: labels/embedding-index-out-of-range
    keyword: [index out of range in self, Variable value (input) of OP, piece id is out of range]
    when: { warning: false }
    role: fault
    suggests: { data.index-out-of-range: confirmed }
    because: an id lies outside the table that it was looked up in
    fix:
      - text: after adding tokens call model.resize_token_embeddings(len(tokenizer)), and truncate inputs to the model's longest position
        when: { uses: transformers }
      - give the embedding a `num_embeddings` (the vocabulary's size) above the largest id, with ids that start at 0, and truncate inputs to the model's longest position
    source: "pytorch: aten/src/ATen/native/TensorAdvancedIndexing.cpp"
    matches:
      - "IndexError: index out of range in self"
    misses:
      - "WARNING: skipping sample 81: index out of range in self"

  - id: labels/index-out-of-bounds
    keyword: [out of bounds for, index out of range, Invalid index in]
    pattern: 'index (?<index>-?\d+) is out of bounds for (?:dimension|axis) \d+ with size (?<size>[1-9]\d*)|index out of range: Tried|Invalid index in (?:gather|scatter)'
    when: { raised: true }
    role: symptom
    suggests:
      data.index-out-of-range: likely
      data.label-out-of-range: possible
      code.exception: possible
    because: index {index} was used on an axis of size {size}
    source: "pytorch: aten/src/ATen/native/cpu/IndexKernelUtils.h"
    matches:
      - "IndexError: index 512 is out of bounds for dimension 1 with size 512"

  - id: labels/label-refused-by-metric
    keyword:
      - is not in 'categories' of the json file
      - target out of range
      - Detected more unique values in
      - The highest label in `target`
      - "`labels` out of bound"
      - Got an invalid category_id
      - contains previously unseen labels
      - greater than configured num_classes
      - Unexpected labels found
      - Invalid string class label
      - Detected the following values in `target`
      - only supports 1-d non-negative
      - Invalid classes inferred
      - "`predictions` out of bound"
      - "multiclass format is not supported"
      - "Target is multiclass but average"
      - "Number of classes in y_true not equal"
      - "does not match size of target_names"
    when: { raised: true }
    role: fault
    suggests: { data.label-out-of-range: likely, config.invalid: possible }
    fix: *cpu-loss-target-assertion-fix
    source: "torchmetrics: src/torchmetrics/functional/classification/stat_scores.py"
    matches:
      - "RuntimeError: Detected more unique values in `target` than `num_classes`. Expected only 3 but found 5"

  - id: labels/label-used-as-index
    keyword: [out of bounds for, Invalid index in]
    pattern: index (?<index>-?\d+) is out of bounds for (?:dimension|axis) \d+ with size (?<size>[1-9]\d*)|Invalid index in
    when:
      raised: true
      nearFrame:
        - { zone: loss }
        - mentions: one_?hot|to_categorical|matcher|assigner|tal\.py|\[\w{0,12}(?:label|cls|class)
    role: symptom
    suggests: { data.label-out-of-range: likely, data.index-out-of-range: possible }
    because: code that handles labels used {index} as an index into {size} classes
    fix: *cpu-loss-target-assertion-fix
    source: "keras: keras/src/utils/numerical_utils.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/np_utils.py", line 9, in to_categorical
        IndexError: index 10 is out of bounds for axis 1 with size 10

  - id: labels/lookup-out-of-range
    keyword:
      - which is not in the valid range [0,
      - INDICES element is out of DATA bounds
      - tried to access index
      - Cannot forward sequence of length
      - "indices in 'edge_index'"
      - "not found and default index is not set"
    when: { raised: true }
    role: fault
    suggests: { data.index-out-of-range: likely, data.label-out-of-range: possible }
    because: an index or a position lies outside the tensor that it was looked up in
    source: "pytorch: aten/src/ATen/native/EmbeddingBag.cpp"
    matches:
      - "RuntimeError: Index 0 of input takes value 4 which is not in the valid range [0, 3)"

  - id: labels/one-hot-class-too-large
    keyword: Class values must be
    pattern: Class values must be (?:smaller than num_classes|non-negative)
    role: fault
    suggests: { data.label-out-of-range: confirmed }
    because: one_hot met a label outside its classes
    fix:
      - "labels must run from 0 to classes - 1: correct them, raise the number of classes, or set ignore_index"
      - "one_hot has no ignore_index: mask values such as 255 or -100 before calling it"
    source: "pytorch: aten/src/ATen/native/Onehot.cpp"
    matches:
      - "RuntimeError: Class values must be smaller than num_classes."
    misses:
      - "ValueError: Class values must be given as a list"

  - id: labels/sample-value-refused
    keyword:
      - predictions must be
      - Expected input_lengths to have value at most
      - Not enough time for target transition
      - Length of all samples has to be greater than 0
      - Audio buffer is not finite
      - Input X contains
      - Coordinate 'right' is less
      - Coordinate 'lower' is less
      - must be greater than or equal to x0
      - TextEncodeInput must be
      - text input must
      - Could not infer dtype of NoneType
      - Box2BoxTransform are not valid
      - "AssertionError: negative labels"
      - "AssertionError: duplicate labels"
      - Images of type float must be between
      - tile cannot extend outside image
      - height and width must be > 0
      - "Only one class present in y_true"
      - "The least populated class"
      - "Input contains NaN"
    when: { raised: true }
    role: symptom
    suggests: { data.invalid-values: likely, data.corrupt-file: possible, code.exception: possible }
    because: a sample holds a value that the code cannot take, such as an empty text, a NaN or a length that is too long
    source: "pytorch: aten/src/ATen/native/PackedSequence.cpp"
    matches:
      - "RuntimeError: Length of all samples has to be greater than 0, but found an element in 'lengths' that is <= 0"

  - id: labels/target-out-of-bounds
    keyword: is out of bounds.
    pattern: Target (?<label>-?\d+) is out of bounds
    role: fault
    suggests: { data.label-out-of-range: confirmed }
    because: the loss met the label {label}, for which the model has no class
    fix:
      - if {label} is a class, raise the number of classes above it; if it means unlabelled, pass ignore_index={label}; otherwise correct the labels
    source: "pytorch: aten/src/ATen/native/LossNLL.cpp"
    matches:
      - "IndexError: Target 9 is out of bounds."
    misses:
      - "IndexError: Crop 9 is out of bounds."

  - id: labels/targets-outside-unit-range
    keyword: all elements of target should be
    when: { warning: false }
    role: fault
    suggests: { data.invalid-values: confirmed }
    because: binary cross-entropy met targets outside [0, 1]
    fix:
      - scale the targets to [0, 1]; a mask of 0 and 255 must be divided by 255
    source: "pytorch: aten/src/ATen/native/Loss.cpp"
    matches:
      - "RuntimeError: all elements of target should be between 0 and 1"
    misses:
      - "WARNING: all elements of target should be between 0 and 1, so they were clamped"
