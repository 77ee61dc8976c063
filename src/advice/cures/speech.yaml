# Toolkits for speech.
cures:
  - id: speech/blank-beyond-classes
    suggests: data.label-out-of-range
    keyword: blank must be in label range
    fix: "give the output one class more than the alphabet, and a `blank` index below that count"
    example: "RuntimeError: blank must be in label range"

  - id: speech/lengths-for-other-batch
    suggests: model.shape-mismatch
    keyword: "_lengths must be of size batch_size"
    fix: "CTC takes log-probabilities as (time, batch, classes): transpose them, and make the lengths for this very batch; DataParallel joins outputs along the first axis"
    example: "RuntimeError: input_lengths must be of size batch_size"

  - id: speech/empty-transcript
    suggests: data.invalid-values
    keyword: [or more references are empty strings, or more groundtruths are empty strings]
    fix: "filter out samples whose transcript is empty after normalising, or skip them in the metric"
    example: "ValueError: one or more references are empty strings"

  - id: speech/whisper-window
    suggests: data.shape-mismatch
    keyword: mel input features to be of length
    fix: 'let Whisper''s feature extractor pad each clip to 30 seconds (`padding="max_length"`)'
    example: "ValueError: Whisper expects the mel input features to be of length 3000, but found 1200."

  - id: speech/shorter-than-mask
    suggests: data.shape-mismatch
    keyword: "`mask_length` has to be smaller than"
    fix: "filter out clips that are shorter than about one second, or lower `mask_time_length`"
    example: "ValueError: `mask_length` has to be smaller than `sequence_length`, but got `mask_length`: 10 and `sequence_length`: 4`"

  - id: speech/alignment-unbuilt
    keyword: monotonic_align
    when: { message: "No module named '[\\w.]{0,80}monotonic_align\\.(?:core|monotonic_align)" }
    fix: "build it: `cd monotonic_align`, make a folder `monotonic_align` there, and run `python setup.py build_ext --inplace`"
    example: "ModuleNotFoundError: No module named 'monotonic_align.monotonic_align'"

  - id: speech/too-few-to-evaluate
    suggests: data.empty
    keyword: not have enough samples for the evaluation set
    fix: "add more clips, or raise `eval_split_size` to the share that the message gives"
    example: "AssertionError:  [!] You do not have enough samples for the evaluation set."
