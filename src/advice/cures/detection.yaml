# Toolboxes for detection, segmentation and 3-D.
cures:
  - id: detection/one-class-needs-a-comma
    suggests: config.invalid
    keyword: Add comma if number of classes is 1
    fix: 'write the one class as a tuple, with its comma: `classes = ("name",)`'
    example: "AssertionError: CLASSES in ConcatDatasetshould be a tuple of str.Add comma if number of classes is 1 as CLASSES = (a,)"

  - id: detection/bases-share-a-key
    suggests: config.invalid
    keyword: Duplicate key is not allowed among bases
    fix: "two files in `_base_` define the same key: keep one of them, and override the key in your own config"
    example: "KeyError: 'Duplicate key is not allowed among bases'"

  - id: detection/no-detections
    keyword: testing results of the whole dataset is empty
    fix: "the model found no box: look above for a loss that is NaN, and lower the learning rate for fewer GPUs; else check that the config's classes are the annotations' and train for longer"
    example: "ERROR - The testing results of the whole dataset is empty."

  - id: detection/built-in-name
    suggests: config.invalid
    keyword: cannot be set to a different value
    fix: "register your dataset under a name of its own (`register_coco_instances`), with the same classes in each split; in a notebook, restart the kernel first"
    example: "AssertionError: Attribute 'thing_classes' in the metadata of 'a' cannot be set to a different value!"

  - id: detection/metadata-lacks-entry
    suggests: config.invalid
    keyword: does not exist in the metadata of dataset
    when: { message: "Attribute '(?<name>\\w{1,60})'" }
    fix: "set it when the dataset is registered: `MetadataCatalog.get(name).set({name}=...)`"
    example: "AttributeError: Attribute 'evaluator_type' does not exist in the metadata of dataset 'a'."

  - id: detection/more-classes-than-dataset
    suggests: data.label-out-of-range
    keyword: "A prediction has class="
    fix: "set the head's `NUM_CLASSES` to the dataset's number of classes, without the background, and train with that"
    example: "AssertionError: A prediction has class=5, but the dataset only has 3 classes and predicted class id should be in [0, 2]."

  - id: detection/config-is-frozen
    suggests: code.exception
    keyword: but CfgNode is immutable
    fix: "call `cfg.defrost()` before the change, or make it before `cfg.freeze()`"
    example: 'AttributeError: Attempted to set "LR" to "0.1", but CfgNode is immutable'

  - id: detection/overrides-are-pairs
    suggests: config.invalid
    keyword: Override list has odd length
    fix: "write overrides as `KEY VALUE` pairs at the end of the command, after all options, and quote values with spaces"
    example: "AssertionError: Override list has odd length: ['a']; it must be a list of pairs"

  - id: detection/class-without-id
    suggests: data.label-out-of-range
    keyword: "None has type NoneType, but expected one of: int"
    fix: "a class in the annotations is missing from the label map that writes the records: add it, spelt exactly alike"
    example: "TypeError: None has type NoneType, but expected one of: int, long"

  - id: detection/weights-lookup-by-git
    suggests: data.missing-file
    keyword: Command 'git tag' returned
    fix: "the weights were not found, and the download then failed: download them by hand and give their path, in lower case"
    example: "subprocess.CalledProcessError: Command 'git tag' returned non-zero exit status 128."

  - id: detection/box-fields
    suggests: config.invalid
    keyword: ["'label_fields' are not valid", "Please specify 'label_fields'", label_fields must be specified]
    fix: "name the labels in `label_fields`, and pass them to the transform under that name, beside `bboxes`"
    example: "ValueError: Your 'label_fields' are not valid - them must have same names as params in dict"

  - id: detection/batch-of-images
    suggests: data.shape-mismatch
    keyword: expected to be a list of 3d tensors
    fix: "give the detector a list of (channels, height, width) tensors: drop the extra batch axis, and collate with `tuple(zip(*batch))`"
    example: "ValueError: images is expected to be a list of 3d tensors of shape [C, H, W], got torch.Size([1, 3, 8, 8])"

  - id: detection/crop-beyond-volume
    suggests: data.shape-mismatch
    keyword: crop ROI is larger than the image size
    fix: "pad the volumes first (`SpatialPadd`), or lower the crop's size"
    example: "ValueError: The size of the proposed random crop ROI is larger than the image size."

  - id: detection/transform-hides-error
    keyword: "applying transform <"
    broad: true
    fix: "the real error is the first one above, for this transform: pass the whole log; check the sample's path, keys and shape"
    example: "RuntimeError: applying transform <monai.transforms.io.dictionary.LoadImaged object at 0x7f>"

  - id: detection/no-reader
    suggests: env.missing-package
    keyword: cannot find a suitable reader for file
    fix: "install the reader for that format (nibabel, ITK or pydicom), then restart Python"
    example: "RuntimeError: LoadImage cannot find a suitable reader for file: a.nii.gz."

  - id: detection/geometry-differs
    suggests: data.invalid-values
    keyword: [do not occupy the same physical space, only supports orthonormal direction cosines]
    fix: "give image and mask one header (origin, spacing and direction): resample the mask to the image, or save both again with nibabel"
    example: "RuntimeError: Inputs do not occupy the same physical space!"

  - id: detection/trainer-of-a-fork
    suggests: config.invalid
    keyword: [Could not find requested nnunet trainer, Unable to locate trainer class]
    fix: "correct the trainer's name, or run `pip install -e .` in the fork that holds it, since another nnU-Net is imported"
    example: "RuntimeError: Could not find requested nnunet trainer Foo in nnunetv2.training.nnUNetTrainer"
