# Datasets, splits and batches with nothing in them.
rules:
  - id: empty-data/empty-tensor-reduced
    keyword:
      - high <= 0
      - low >= high
      - empty range for randrange
      - empty range in randrange
      - Sample larger than population
      - with size 0
      - zero-size array to reduction
      - numel() == 0
      - tensor of 0 elements
      - to have non-zero size
      - on tensor with no elements
      - an empty sequence
      - a must be greater than 0
      - "'a' cannot be empty"
      - iterable argument is empty
    when: { raised: true }
    role: symptom
    suggests: { data.empty: likely, code.exception: possible, data.invalid-values: possible }
    because: an operation met an empty tensor or list, as a sample without objects or an empty batch gives
    source: "pytorch: aten/src/ATen/native/ReduceAllOps.cpp"
    matches:
      - "IndexError: index 0 is out of bounds for dimension 0 with size 0"

  - id: empty-data/no-room-for-the-crop
    keyword: [low >= high, high <= 0, empty range for randrange, empty range in randrange]
    when:
      {
        noFrame: &draws-a-batch { source: "rand.{0,80}batch" },
        raised: true,
        nearFrame: { source: '(?i)rand\w{0,5}\(.{0,60} - .{0,40}(?:crop|patch|size|\bt[hw]\b)' },
      }
    role: symptom
    suggests: { data.shape-mismatch: likely, config.invalid: possible }
    because: a place for a crop was drawn in a sample that is smaller than the crop
    source: "cpython: Lib/random.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/augment.py", line 9, in cut
            top = np.random.randint(0, height - self.crop_size)
        ValueError: low >= high

  - id: empty-data/range-below-zero
    keyword: [empty range for randrange, empty range in randrange]
    pattern: 'randrange\(\)? ?\(?\d, ?-\d'
    overrides: empty-data/empty-tensor-reduced
    when: { noFrame: *draws-a-batch, raised: true }
    role: symptom
    suggests: { data.shape-mismatch: likely, config.invalid: possible }
    because: a place was drawn from a range that ends below 0, as for a crop that is larger than its sample
    source: "cpython: Lib/random.py"
    matches:
      - "ValueError: empty range for randrange() (0, -7, -7)"

  # Slim also ends this way after its last epoch.
  - id: empty-data/input-queue-ran-dry
    keyword: Caught OutOfRangeError. Stopping Training
    role: clue
    suggests: { data.empty: possible, data.corrupt-file: possible, data.missing-file: possible }
    preventsTraining: true
    because: the input queue closed without a batch
    source: "tf-slim: tf_slim/learning.py"
    matches:
      - INFO:tensorflow:Caught OutOfRangeError. Stopping Training.

  - id: empty-data/loaded-nothing
    keyword: [Loaded 0 images, Found 0 images belonging, No labels found in, Num examples = 0]
    role: clue
    suggests: { data.empty: likely }
    because: the loader reported a split without samples or labels
    source: "mmsegmentation: mmseg/datasets/custom.py"
    matches:
      - mmseg - INFO - Loaded 0 images

  - id: empty-data/no-samples-found
    keyword:
      - variable 'logs'
      - has insufficient elements
      - __len__() should return >= 0
      - number of samples in train_dataset is 0
      - No sample in split
      - There are not image file
      - survived filtering
      - Found 0 files
      - Found 0 images
      - Found no valid file
      - No images found
      - No valid images found
      - No labels found
      - No labels in
      - All labels empty
      - No valid data found
      - not found any coco record
      - not found any voc record
      - corresponds to no data
      - With n_samples=0
      - Sequence has length 0
      - Empty logs
      - "'ProgbarLogger' object has no attribute 'log_values'"
      - Expect x to be a non-empty array
      - is out of bounds for size 0
      - not to be a single sample in your
      - dataset is empty
      - should not be an empty iterable
      - Cannot find valid image after
      - Found array with 0 sample
      - returned 0 length
      - resulting train set will be empty
      - Expected positive integer steps_per_epoch
      - Expected positive integer total_steps
      - "!sentences_.empty()"
      - Batch does not contain any data
      - "received an empty list of sequences"
      - "No training data"
      - "Your input ran out of data"
      - "No images in"
      - "Dataset is empty"
      - "The dataset contains no"
      - "Training set is empty"
      - "EmptyDatasetError"
      - "doesn't contain any data files"
      - "Total length of `Dataloader` across ranks is zero"
      - "Empty training data"
      - or at least one example when writing data
    when: { raised: true }
    role: fault
    suggests: { data.empty: likely, data.missing-file: possible, data.corrupt-file: possible }
    overrides: paths/path-not-found
    because: the dataset holds no usable sample
    fix:
      - "the dataset is empty: check its path, the folder layout and the file extensions, and whether a filter drops every sample"
    source: "torchvision: torchvision/datasets/folder.py"
    matches:
      - "RuntimeError: Found 0 files in subfolders of: data/train"
      - "IndexError: Invalid key: 12 is out of bounds for size 0"

  - id: empty-data/nothing-to-concatenate
    keyword:
      - need at least one array to
      - expects a non-empty TensorList
      - expected a non-empty list of Tensors
      - No objects to concatenate
    when: { raised: true }
    role: symptom
    suggests: { data.empty: likely, config.invalid: possible, code.exception: possible }
    because: a list of samples or results is empty
    source: "mmengine: mmengine/dataset/base_dataset.py"
    matches:
      - "ValueError: need at least one array to concatenate"

  - id: empty-data/nothing-to-unpack
    keyword: not enough values to unpack
    pattern: ', got 0\)'
    when: { raised: true, notLastFrame: { source: argv } }
    role: symptom
    suggests: { data.empty: likely, code.exception: possible, data.corrupt-file: possible }
    because: a list of samples or labels is empty
    fix:
      - "the list is empty: check the data's path, look above for samples that the loader dropped, and delete any cache of the labels"
    source: https://github.com/ultralytics/ultralytics/issues/1256
    matches:
      - "ValueError: not enough values to unpack (expected 3, got 0)"

  - id: empty-data/no-detections
    keyword: list index out of range
    when: { raised: true, lastFrame: { function: ^loadRes$, source: 'anns\[0\]' } }
    role: fault
    suggests: { data.empty: likely, numeric.non-finite: possible }
    because: the COCO evaluation was given no detection at all
    fix:
      - "the model predicted no box: skip the evaluation while the results are empty, and train longer or lower the score threshold"
      - if it stays so, check that the loss is finite, and that the class ids and the loaded weights fit the data
    source: "cocoapi: PythonAPI/pycocotools/coco.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/pycocotools/coco.py", line 9, in loadRes
            if 'caption' in anns[0]:
        IndexError: list index out of range

  - id: empty-data/sampler-has-no-samples
    keyword: num_samples should be a positive
    pattern: num_samples ?= ?0
    role: fault
    suggests: { data.empty: confirmed }
    because: the dataset's length is 0
    source: "pytorch: torch/utils/data/sampler.py"
    matches:
      - "ValueError: num_samples should be a positive integer value, but got num_samples=0"
    misses:
      - "ValueError: num_samples should be a positive integer value, but got num_samples=1000.0"

  - id: empty-data/loop-never-ran
    keyword: "UnboundLocalError"
    pattern: 'variable ''(?<name>(?:epoch|batch|val)_(?:logs|outputs|outs)|(?:batch|iter|step)_?(?:idx|index|id|i|num)?|i_batch|i|ii|idx|it|\w{0,12}steps_per_epoch)'''
    when: { raised: true }
    role: symptom
    suggests: { data.empty: likely, code.exception: possible }
    because: "{name} is set inside a loop over the data, which never ran"
    source: "cpython: Python/ceval.c"
    matches:
      - "UnboundLocalError: local variable 'batch_idx' referenced before assignment"
