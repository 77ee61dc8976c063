cures:
  - id: data-files/class-folders
    keyword:
      - Found 0 files in subfolders
      - Found 0 images in subfolders
      - Couldn't find any class folder
      - Found no valid file for the classes
    fix: put the images in one subfolder for each class (`root/class/x.jpg`) and give the path of `root`, with a supported extension; delete empty or hidden folders such as .ipynb_checkpoints
    example: "RuntimeError: Found 0 files in subfolders of: data/train"

  - id: data-files/video-unreadable
    keyword:
      - DECORDError
      - cannot find video stream
      - moov atom not found
      - Invalid data found when processing input
    fix:
      - find the video that does not open (`ffprobe` each one, or print its path), then re-encode it with ffmpeg or remove it from the list
      - text: if it is sound, pass `num_threads=1` to decord, or read it with another backend
        when: { message: DECORD }
      - text: if it plays, read it with another backend, such as PyAV, or {noWorkers}
        when: { not: { message: DECORD } }
    example: "decord._ffi.base.DECORDError: cannot find video stream with wanted index: -1"

  - id: data-files/opencv-channels
    suggests: data.shape-mismatch
    keyword: [Invalid number of channels in input image, VScn::contains, depth == CV_8U]
    fix: "`cvtColor` got an empty or grey image: check that the path exists, since `imread` gives None without an error, and read it in colour as uint8"
    example: "cv2.error: OpenCV(3.4.2) error: (-215:Assertion failed) VScn::contains(scn) in function 'CvtHelper'"

  - id: data-files/opencv-argument
    keyword: [Overload resolution failed, Expected Ptr<cv::UMat>, Layout of the output array]
    when: { not: { message: src data type = } }
    fix: give OpenCV coordinates as Python ints, and images as contiguous uint8 NumPy arrays (`np.ascontiguousarray`)
    example: "cv2.error: OpenCV(4.5.2) error: (-5:Bad argument) Overload resolution failed:"

  - id: data-files/pillow-array
    keyword: [Cannot handle this data type, cannot write mode]
    fix:
      - text: 'convert the image before saving: `.convert("RGB")`, or save it as PNG'
        when: { message: write mode }
      - text: "give Pillow a uint8 array of shape height × width (× 3): scale it to 0-255, and move the channel axis last"
        when: { not: { message: write mode } }
    example: "TypeError: Cannot handle this data type: (1, 1, 3), <f4"

  - id: data-files/transform-order
    suggests: code.exception
    keyword:
      - should be PIL Image
      - should be Tensor or ndarray
      - should be a torch tensor
      - Input tensor should be a float tensor
    fix: "order the transforms so that each gets its type: image transforms, then `ToTensor()` once, then `Normalize`; convert arrays with `ToPILImage()`"
    example: "TypeError: img should be PIL Image. Got <class 'torch.Tensor'>"

  - id: data-files/xml-malformed
    keyword: [ElementTree.ParseError, XMLSyntaxError, ExpatError]
    fix: print the path of each XML file as it is parsed, and repair or remove the malformed one; keep other files out of the annotations' folder
    example: "xml.etree.ElementTree.ParseError: not well-formed (invalid token): line 1, column 0"

  - id: data-files/xml-element
    suggests: data.corrupt-file
    keyword: ["'NoneType' object has no attribute 'text'", missing element ']
    fix: "an annotation lacks an element that the parser reads (often `difficult`, `truncated` or `size`): add it to the XML, or give it a default in the code"
    example:
      - /project/voc.py parse d = obj.find('difficult').text
      - "AttributeError: 'NoneType' object has no attribute 'text'"

  - id: data-files/yaml-malformed
    keyword: [yaml.scanner.ScannerError, yaml.parser.ParserError, yaml.constructor.ConstructorError]
    fix:
      - text: "correct the YAML at the line that the message gives: indent with spaces, put a space after `:`, and quote values with `:`, `*` or backslashes"
        when: { not: { message: constructor } }
      - text: "the file holds a Python tag that a safe loader refuses: remove it, or load a file that you trust with `yaml.unsafe_load`"
        when: { message: constructor }
    example: "yaml.scanner.ScannerError: mapping values are not allowed here"

  - id: data-files/csv-columns
    suggests: data.corrupt-file
    keyword:
      - Usecols do not match
      - Error tokenizing data
      - No columns to parse
      - "] not in index"
      - not found in axis
      - are in the [columns]
    fix: give the table a header line with the columns that the code asks for, and the separator that it expects; quote fields that hold the separator
    example: "ValueError: Usecols do not match columns, columns expected but not found: ['text']"

  - id: data-files/column-types-mixed
    keyword: [Conversion failed for column, "Expected bytes, got a", Could not convert]
    when: { message: Arrow }
    fix: give that column one type in every row, for example by converting all its values to strings
    example: 'pyarrow.lib.ArrowTypeError: ("Expected bytes, got a ''int'' object", ''Conversion failed for column id with type object'')'

  - id: data-files/parquet-damaged
    keyword: Parquet magic bytes not found
    fix: "the file is cut short or a Git LFS pointer: download it again (`git lfs pull`), and clear the dataset's cache"
    example: "pyarrow.lib.ArrowInvalid: Parquet magic bytes not found in footer."

  - id: data-files/every-sample-rejected
    keyword: maximum recursion depth exceeded
    when: { stack: __getitem__ }
    fix: "`__getitem__` retries another sample on each failure, and all fail: print the error that it swallows, and check the data's paths and format"
    example:
      - /project/data.py __getitem__ return self.__getitem__(i + 1)
      - "RecursionError: maximum recursion depth exceeded"

  - id: data-files/zero-length
    keyword:
      - Length of all samples has to be greater than 0
      - Expected input_lengths to have value at
      - Expected tensor to have size at least
    fix:
      - text: filter out empty samples
        when: { message: greater than 0 }
      - text: give CTC the lengths after the model's downsampling, with log-probabilities shaped (time, batch, classes)
        when: { not: { message: greater than 0 } }
    example: "RuntimeError: Length of all samples has to be greater than 0, but found an element in 'lengths' that is <= 0"

  - id: data-files/split-shorter-than-window
    keyword: __len__() should return >= 0
    fix: "a split has fewer rows than one sample spans: shorten the window (`seq_len`, `pred_len`, the block size), or give that split more data"
    example: "ValueError: __len__() should return >= 0"

  - id: data-files/cache-of-other-version
    rules: general/stale-cache
    fix: delete the cache files beside the data (`*.cache`, or what {place} loads), so that they are built anew
    example:
      - /project/train.py main found = cache.pop("counts")
      - "KeyError: 'counts'"

  - id: data-files/key-is-text
    rules: general/key-is-text
    when: { message: "KeyError: (?<key>[bu]?'[^'\\n]{1,120}')" }
    fix:
      - "{key} comes from a data file: strip line ends from it, and check the file's columns, separator and encoding"
      - if it is a real class or file, add it to the list that {place} reads
    example:
      - /project/data.py load y = classes[name]
      - "KeyError: 'dog\\r'"

  - id: data-files/lines-of-json
    suggests: data.corrupt-file
    keyword: "Extra data: line 2 column 1"
    fix: "the file is JSON Lines, and is read as one document: call `json.loads` on each line, or convert it to one list"
    example: "json.decoder.JSONDecodeError: Extra data: line 2 column 1 (char 88)"

  - id: data-files/lmdb-file-for-folder
    suggests: config.invalid
    keyword: ".mdb: Not a directory"
    fix: give the folder that holds `data.mdb`, not the file
    example: "lmdb.Error: train/data.mdb: Not a directory"

  - id: data-files/nan-in-table
    suggests: data.invalid-values
    keyword: [Input X contains, Input y contains, Input contains NaN, Audio buffer is not finite]
    when: { not: { zone: evaluation, afterSteps: 1 } }
    fix: "drop or fill the NaN and infinite values first (`dropna`, `np.nan_to_num`); if they are the model's outputs, it diverged: lower {learningRate}"
    example: "ValueError: Input X contains NaN."

  - id: data-files/binary-metric
    keyword:
      - multiclass format is not supported
      - Target is multiclass but average
      - can't handle a mix of
      - multi_class must be in
      - Unknown label type
    fix:
      - text: pass `average="macro"` (or `multi_class="ovr"`) for more than two classes, or make the labels binary, 0 and 1
        when: { message: multiclass|multi_class, not: { message: mix of } }
      - text: "give the metric class labels on both sides: take `argmax` or a threshold of the predictions, and cast labels to int"
        when: { message: mix of|label type }
    example: "ValueError: Target is multiclass but average='binary'."

  - id: data-files/too-few-points
    suggests: data.empty
    keyword:
      - at least as large as number of clusters
      - should be >= n_clusters
      - Expected n_neighbors <=
      - perplexity must be less than
      - Cannot have number of splits
    fix: "there are fewer samples than it needs: lower the number of clusters, neighbours or splits, or use more data"
    example: "ValueError: n_samples=3 should be >= n_clusters=8."

  - id: data-files/empty-split
    suggests: data.empty
    keyword:
      - Found array with 0 sample
      - With n_samples=0
      - No objects to concatenate
      - stack expects a non-empty
      - expected a non-empty list of Tensors
      - need at least one array to
      - Cannot choose from an empty sequence
    when: { not: { uses: openmmlab } }
    fix:
      - text: "one GPU got no sample: make {batchSize} a multiple of the number of GPUs, and set `drop_last=True`"
        when: { stack: data_parallel\.py.*scatter|:scatter }
      - "that list or split is empty: check the data path, the file extensions and the filters; a validation split needs at least one batch, with samples of each class"
    example: "ValueError: With n_samples=0, test_size=0.2 and train_size=None, the resulting train set will be empty."

  - id: data-files/empty-tensor
    suggests: data.empty
    keyword:
      - zero-size array to reduction
      - numel() == 0
      - tensor of 0 elements
      - with size 0
      - on tensor with no elements
      - Expected reduction dim
    when: { not: { message: Invalid key } }
    fix:
      - "a tensor is empty at {site}: look for a sample with nothing in it (no objects, or shorter than a window) or a filter that left nothing, and filter such samples out, or skip the empty case"
      - if it happens at once, the dataset's path or its class names match nothing
    example:
      - /project/loss.py match best = iou.max(0)
      - "IndexError: index 0 is out of bounds for dimension 0 with size 0"

  - id: data-files/split-sizes
    keyword: Sum of input lengths does not equal
    fix: "work the last length out from the others: `len(dataset) - n_train`"
    example: "ValueError: Sum of input lengths does not equal the length of the input dataset!"

  - id: data-files/array-axes
    suggests: data.shape-mismatch
    keyword:
      - too many indices for
      - out of bounds for array of dimension
      - axes don't match array
      - Dimension out of range
      - number of dims don't match in permute
      - number of dimensions in the tensor input does not match
    when: { not: { zone: [load, restore], source: '\.numpy\(\)\[0\]' } }
    fix:
      - "the array has fewer or more dimensions than the code expects: add the missing batch or channel axis with `unsqueeze` (for a grey image, convert it to RGB), and keep `squeeze()` from dropping a batch of one"
      - text: "a sample without labels gives an empty array of one axis: filter it out, or `reshape(-1, n)` it"
        when: { message: too many }
    example:
      - /project/data.py __getitem__ x = im.transpose(2, 0, 1)
      - "ValueError: axes don't match array"

  - id: data-files/arrays-disagree
    suggests: data.shape-mismatch
    keyword:
      - could not be broadcast together
      - could not broadcast input array
      - all input arrays must have the same shape
      - all the input array dimensions
      - boolean index did not match
    fix: "the shapes in the message must agree: resize the samples and convert them to the same channels, or set the size or class count in the config to what the data has"
    example: "ValueError: operands could not be broadcast together with shapes (64,64) (3,)"

  - id: data-files/array-reshape
    keyword: cannot reshape array of size
    causes: [data.shape-mismatch, data.corrupt-file, model.shape-mismatch]
    when: { message: "size (?<size>\\d{1,15}) into shape (?<shape>\\([^)]{1,60}\\))" }
    fix: "{size} values do not fill {shape}: set the dimensions in the config (size, channels, features or classes) to what the file holds, or download the file again if it is cut short"
    example: "ValueError: cannot reshape array of size 10 into shape (4)"

  - id: data-files/box-outside-the-grid
    keyword: is out of bounds for
    when:
      message: (?:axis|dimension) [0-3] with size
      stack: "(?i)yolo|build_targets?|true_boxes"
      source: '\[[^\]]{0,40}\b(?:g?[ij]|grid_[xy]), ?(?:g?[ij]|grid_[xy])\b'
    fix:
      - "a box's centre lies outside the grid: write labels as shares of the image's size, between 0 and 1, not in pixels"
      - clamp the cell's indices to the grid's size minus 1 at {place}, for a centre on the very edge
    example:
      - /project/yolo.py build_targets taken[b, a, gj, gi] = 1
      - "IndexError: index 13 is out of bounds for dimension 3 with size 13"

  - id: data-files/index-beyond-axis
    keyword: is out of bounds for
    broad: true
    when:
      message: index (?<index>-?\d{1,20}) is out of bounds for (?:axis|dimension) \d with size (?<size>[1-9]\d{0,11})
    fix:
      - text: "{site} reads entry {index} where there are only {size}: check the length first, as for a batch of one"
        when: { source: &fixed-index '^[^[]{0,200}\[(?::, ?){0,3}\d{1,2}[,\]][^[]{0,200}$' }
      - text: "index {index} is garbage, as NaN gives when it is cast or sorted: check that the values behind it are finite and the labels in range"
        when: { message: &garbage-index 'index -?\d{10}' }
      - text: "index {index} needs more than the {size} entries there: if it is a label or an id, raise the count in the config (classes, vocabulary, length) or renumber the data from 0; otherwise check that index and array belong together, and delete stale caches"
        when: { not: { source: *fixed-index, message: *garbage-index } }
      - text: if a loop counts that index, end it one step sooner, or take its bound from the array's length
        when:
          { message: 'index (\d{1,12}) is out of bounds for \w{4,9} \d with size \1\b', not: { source: *fixed-index } }
    example: "IndexError: index 512 is out of bounds for dimension 1 with size 512"

  - id: data-files/pickle-protocol
    keyword: unsupported pickle protocol
    fix: "it was saved by a newer Python: load it with Python 3.8 or later, or save it again with a lower `protocol`"
    example: "ValueError: unsupported pickle protocol: 5"

  - id: data-files/nothing-to-choose-from
    keyword:
      - "an empty sequence"
      - "iterable argument is empty"
      - "'a' cannot be empty"
      - "a must be greater than 0"
      - "a must be non-empty"
      - "high <= 0"
      - "to have non-zero size"
      - "non-empty TensorList"
    broad: true
    fix:
      - "the list at {site} is empty: check the path, file extension or filter that fills it"
      - "if only some samples have nothing in them, skip those"
    example:
      - "/project/data.py pick best = max(scores)"
      - "ValueError: max() arg is an empty sequence"

  - id: data-files/box-inside-out
    keyword:
      - "Coordinate 'right' is less"
      - "Coordinate 'lower' is less"
      - "must be greater than or equal to x0"
      - "must be greater than or equal to y0"
      - "tile cannot extend outside image"
      - "height and width must be > 0"
    fix: "a box or crop has no area: order its corners, clip it to the image, and skip those that are empty"
    example: "ValueError: Coordinate 'right' is less than 'left'"

  - id: data-files/entry-absent
    keyword: ["is not a file in the archive", "open object ("]
    when: { not: { message: invalid identifier type } }
    fix: "the file lacks the entry that the code reads: list its keys, then correct the name, or make the file again with the project's preprocessing script"
    example: "KeyError: 'label is not a file in the archive'"

  - id: data-files/annotations-of-other-task
    keyword:
      - "requires equal numbers of boxes and segments"
      - "Cannot create a polygon from"
    fix: "give every object a polygon of at least three points, or train a detection model on these boxes"
    example: "ValueError: Cannot create a polygon from 4 coordinates."

  - id: data-files/list-of-other-form
    keyword: ["File list format incorrect"]
    fix: "write each line as the image's path, the separator, then the label's path, with no spaces in names; or set `separator`"
    example: "ValueError: File list format incorrect! In training or evaluation task it should be image_name label_name"

  - id: data-files/hdf5-in-workers
    keyword: [h5py objects cannot be pickled, pickle Environment objects, pickle 'Environment' object]
    fix: "open the HDF5 or LMDB file inside `__getitem__`, not in the dataset's constructor, or {noWorkers}"
    example: "TypeError: h5py objects cannot be pickled"

  - id: data-files/hdf5-shared
    keyword: [inflate() failed, wrong B-tree signature, filter returned failure during read]
    fix: "if workers share one open HDF5 file, open it in each worker, or {noWorkers}; if it still fails, the file is damaged: write or download it again"
    example: "OSError: Can't read data (inflate() failed)"

  - id: data-files/hdf5-closed
    suggests: code.exception
    keyword:
      - Not a location (invalid object ID)
      - Not a location id (invalid object ID)
      - Invalid dataset identifier
      - Not a dataset (not a dataset)
      - Invalid location identifier
      - Invalid group (or file) id
      - identifier is not of specified type
      - invalid identifier type to function
    fix: "the HDF5 file is closed already: read the arrays with `[()]` inside the `with` block, or keep it open"
    example: "ValueError: Not a location (invalid object ID)"

  - id: data-files/record-cut-short
    suggests: data.corrupt-file
    keyword: [unpack requires a, unpack_from requires a, buffer size must be a multiple of element size]
    fix: "the file is cut short or in another format than its reader expects: download or export it again, or remove it from the dataset"
    example: "struct.error: unpack requires a buffer of 4 bytes"

  - id: data-files/character-cut-short
    keyword: ": unexpected end of data"
    fix: "the text ends inside a character: download or write the file again if it is cut short, or decode it only after its pieces are joined"
    example: "UnicodeDecodeError: 'utf-8' codec can't decode bytes in position 0-1: unexpected end of data"

  - id: data-files/matlab-format
    suggests: data.corrupt-file
    keyword: [use HDF reader for matlab v7.3, Unknown mat file type]
    fix: "read a v7.3 file with h5py, or save it again with `-v7`; if it is neither, download it again"
    example: "NotImplementedError: Please use HDF reader for matlab v7.3 files"

  - id: data-files/mapped-file-empty
    suggests: data.empty
    keyword: [cannot mmap an empty file, mmap length is greater than file size]
    fix: "preprocessing wrote nothing, or was cut short: check that its input has records, and run it again"
    example: "ValueError: cannot mmap an empty file"

  - id: data-files/too-few-for-iterations
    suggests: data.empty
    keyword: last epoch number of samples exceeded max value
    fix: "a split has too few tokens for what is asked of it: use more data, give it a larger share in `--split`, or lower `--eval-iters` and `--train-iters`"
    example: "AssertionError: last epoch number of samples exceeded max value."
