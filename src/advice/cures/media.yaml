# Images and sound: OpenCV, Pillow, Matplotlib, librosa and torchaudio.
cures:
  - id: media/size-of-zero
    suggests: data.invalid-values
    keyword: [inv_scale_x > 0, "!dsize.empty()"]
    fix: "the size to resize to came out as 0: skip boxes and images that are too thin, or keep each side at 1 or more"
    example: "cv2.error: OpenCV(4.5.1) resize.cpp:4054: error: (-215:Assertion failed) inv_scale_x > 0 in function 'resize'"

  - id: media/array-of-other-type
    suggests: model.dtype-mismatch
    keyword: ["func != 0 in function", "src data type =", Unsupported depth of input image]
    fix: "OpenCV does not take this array's dtype: convert it with `astype(np.uint8)` or `astype(np.float32)`, and check that the image was read"
    example: "TypeError: src data type = 17 is not supported"

  - id: media/images-of-other-sizes
    suggests: data.shape-mismatch
    keyword: [Sizes of input arguments do not match, inputs not broadcast-compatible]
    fix: "give both images the same size and number of channels before {place}"
    example: "cv2.error: OpenCV(4.5.1) arithm.cpp:650: error: (-209:Sizes of input arguments do not match) The operation is neither 'array op array'"

  - id: media/no-suffix
    suggests: config.invalid
    keyword: [could not find a writer for the specified extension, unknown file extension]
    when: { not: { message: 'extension: \.?(?:parquet|csv|json|txt|npy|wav)' } }
    fix: "give the output a file name that ends in .png or .jpg, not a folder"
    example: "ValueError: unknown file extension: .out"

  - id: media/plot-of-channels-first
    suggests: data.shape-mismatch
    keyword: for image data
    when: { message: "Invalid (?:shape|dimensions)" }
    fix: "move the channel axis last before plotting (`permute(1, 2, 0)`), and drop the batch axis"
    example: "TypeError: Invalid shape (3, 224, 224) for image data"

  - id: media/plot-of-other-lengths
    suggests: code.exception
    keyword: [x and y must have same first dimension, x and y must be the same size]
    fix: "plot against `range(len(values))`: after an early stop or a resume there are fewer values than epochs"
    example: "ValueError: x and y must have same first dimension, but have shapes (10,) and (9,)"

  - id: media/font-absent
    suggests: data.missing-file
    keyword: cannot open resource
    fix: "the font file is missing: install it, give `ImageFont.truetype` the path of one that exists, or use `ImageFont.load_default()`"
    example: "OSError: cannot open resource"

  - id: media/stereo
    suggests: data.shape-mismatch
    keyword: [Invalid shape for monophonic audio, Mono data must have shape]
    fix: &make-mono "convert the audio files to mono (`ffmpeg -ac 1`), or average the channels as they are loaded"
    example: "librosa.util.exceptions.ParameterError: Invalid shape for monophonic audio: ndim=2, shape=(1000, 2)"

  - id: media/stereo-in-spectrogram
    suggests: data.shape-mismatch
    keyword: [padding with non-constant padding are supported, Padding size 2 is not supported for 4D]
    when: { stack: "(?i)stft|spectrogram|mel_|audio" }
    fix: *make-mono
    example:
      - /project/features.py spectrogram wave = F.pad(wave[:, None], (384, 384), "reflect")
      - "NotImplementedError: Padding size 2 is not supported for 4D input tensor."

  - id: media/integer-audio
    suggests: model.dtype-mismatch
    keyword: Audio data must be floating-point
    fix: "convert the samples with `astype(np.float32) / 32768`, or load them with `librosa.load`"
    example: "librosa.util.exceptions.ParameterError: Audio data must be floating-point"

  - id: media/clip-too-short
    suggests: data.shape-mismatch
    keyword: [choose a window size, is too small to resample, is too large for input signal, "Input is too short (n="]
    fix: "a clip is empty or shorter than one window: filter out such audio files, or pad them"
    example: "AssertionError: choose a window size 400 that is [2, 0]"

  - id: media/no-wave
    suggests: data.corrupt-file
    keyword: [does not start with RIFF id, "Only 'RIFF'", "wave.Error: unknown format", Unknown wave file format]
    fix: "the file is no PCM WAV, whatever its name: convert it with `ffmpeg -i IN -c:a pcm_s16le OUT.wav`, and keep other files out of the folder"
    example: "wave.Error: file does not start with RIFF id"

  - id: media/not-three-channels
    suggests: data.shape-mismatch
    keyword:
      - Unsupported number of image dimensions
      - Unable to infer channel dimension format
      - channel dimension of the pixel values
    fix: 'convert grey and transparent images with `.convert("RGB")` before the processor or transform'
    example: "ValueError: Unsupported number of image dimensions: 2"

  - id: media/logged-image
    suggests: code.exception
    keyword: size of input tensor and input format are different
    fix: "pass `dataformats=` for this tensor's axes, or log a batch with `add_images`"
    example: "AssertionError: size of input tensor and input format are different."

  - id: media/logged-scalar
    suggests: code.exception
    keyword:
      - scalar should be 0D
      - Tensor should contain one element
      - or caffe2 blob name are expected
      - but numpy array or torch tensor are expected
    fix: "give TensorBoard one number for each tag: take `.mean()`, log a dict's entries one by one, and skip None and text"
    example: "AssertionError: scalar should be 0D"
