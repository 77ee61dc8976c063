cures:
  - id: datasets/row-is-no-json
    keyword: [JSON parse error, JSON document stream, Trailing data]
    when: { message: ArrowInvalid|DatasetGenerationError }
    fix:
      - text: "a column changes its type from row to row: give `{column}` one type in every row"
        when: { message: "Column\\((?<column>[^)]{1,80})\\) changed from" }
      - text: find the line that is no JSON by running `json.loads` on each line of the data file, and repair or delete it; JSON Lines takes one whole object on each
        when: { not: { message: changed from } }
    example: "pyarrow.lib.ArrowInvalid: JSON parse error: Missing a closing quotation mark in string. in row 37"

  - id: datasets/no-row-written
    keyword: or at least one example when writing data
    fix: "the data files gave no row: check their path and that they are not empty, and that the loading script or a filter does not drop every example"
    example: "datasets.arrow_writer.SchemaInferenceError: Please pass `features` or at least one example when writing data"

  - id: datasets/columns-differ
    suggests: data.corrupt-file
    keyword:
      - Couldn't cast
      - cannot mix list and non-list
      - DatasetGenerationCastError
      - features can't be aligned
      - cannot mix struct and non-struct
    fix: give every row and file the same columns with the same types (no list in one and string or null in another), or pass explicit `features=`
    example: "TypeError: Couldn't cast array of type string to null"

  - id: datasets/map-changes-length
    keyword: expected length
    when: { message: "ArrowInvalid: Column \\d{1,4} named" }
    fix: "the mapped function changes the number of rows: pass `remove_columns=dataset.column_names` to `map`"
    example: "pyarrow.lib.ArrowInvalid: Column 1 named input_ids expected length 1000 but got length 412"

  - id: datasets/offset-overflow
    keyword: [offset overflow, array cannot contain more than]
    fix: "a batch exceeds Arrow's 2 GB: lower `writer_batch_size` and `batch_size` in `map`"
    example: "pyarrow.lib.ArrowInvalid: offset overflow while concatenating arrays"

  - id: datasets/map-worker-died
    keyword: abruptly died during map operation
    fix: "lower `num_proc` (`preprocessing_num_workers`), or drop it: a worker that runs out of RAM dies so, and one process shows any other error"
    example: "RuntimeError: One of the subprocesses has abruptly died during map operation."

  - id: datasets/scripts-ended
    keyword: Dataset scripts are no longer supported
    fix: run `pip install 'datasets<4'`, or load a Parquet copy of the dataset
    example: "RuntimeError: Dataset scripts are no longer supported, but found wiki.py"

  - id: datasets/fsspec-clash
    suggests: env.package-version
    keyword: ["'**' can only be an entire path component", LocalFileSystem is not supported]
    fix: "run `pip install -U datasets`: this release does not work with the installed fsspec"
    example: "ValueError: Invalid pattern: '**' can only be an entire path component"

  - id: datasets/stale-split-sizes
    keyword: [NonMatchingSplitsSizesError, NonMatchingChecksumError, ExpectedMoreSplits]
    fix: load it with `download_mode="force_redownload"`; if the source has changed, add `verification_mode="no_checks"`
    example: "datasets.exceptions.NonMatchingSplitsSizesError: [{'expected': 1, 'recorded': 2}]"

  - id: datasets/failing-row
    keyword: [Error, Exception]
    broad: true
    when: { stack: arrow_dataset\.py:(?:_map_single|apply_function) }
    fix:
      - look at row {rowNumber} of {rows} (`dataset[{row}]`), where `map` stopped; with `batched=True`, at the batch that starts there
      - text: add `{key}` to the dataset's columns, or change the column's name in your settings
        when: { message: "^KeyError: '(?<key>[^']{1,60})'" }
    example:
      - "Map:  58%|#####     | 37/64 [00:00<00:00, 1200.07 examples/s]"
      - "@/datasets/arrow_dataset.py _map_single out = apply(example)"
      - "ZeroDivisionError: division by zero"

  - id: datasets/column-absent
    suggests: config.invalid
    keyword: not in the dataset. Current columns
    fix: "name a column that the message lists, in the option for it or in `remove_columns`, or rename yours with `rename_column`"
    example: "ValueError: Column to remove ['text'] not in the dataset. Current columns in the dataset: ['a']"

  - id: datasets/subset-unnamed
    suggests: config.invalid
    keyword: Config name is missing
    fix: "pass one of the subsets that the message lists as the second argument of `load_dataset`"
    example: "ValueError: Config name is missing."

  - id: datasets/not-saved-to-disk
    suggests: config.invalid
    keyword:
      - "neither a `Dataset` directory nor"
      - neither a dataset directory nor
      - "that was saved using `save_to_disk`"
    fix: "read a folder that `save_to_disk` wrote with `load_from_disk`, and any other data with `load_dataset`"
    example: "ValueError: You are trying to load a dataset that was saved using `save_to_disk`."
