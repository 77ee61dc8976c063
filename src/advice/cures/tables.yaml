# NumPy, pandas and scikit-learn, on the data's way to the model and in metrics.
cures:
  - id: tables/one-class-only
    suggests: data.invalid-values
    keyword: [number of classes has to be greater than one, needs samples of at least 2 classes]
    fix: "the training split holds one class only: check that the data of each class is found and labelled, and split with `stratify=`"
    example: "ValueError: The number of classes has to be greater than one; got 1 class"

  - id: tables/rows-and-columns
    suggests: data.shape-mismatch
    keyword:
      - "Expected 2D array, got"
      - Found array with dim
      - y should be a 1d array
      - "bad input shape ("
      - Data must be 1-dimensional
    fix: "scikit-learn and pandas take features as (samples, features) and labels as one column: `reshape(-1, 1)` one feature, flatten further axes with `reshape(len(x), -1)`, and take `argmax(1)` of one-hot labels"
    example: "ValueError: Expected 2D array, got 1D array instead:"

  - id: tables/other-features
    suggests: data.shape-mismatch
    keyword:
      - features as input
      - feature names should match those
      - non-broadcastable output operand
      - Number of features of the model must match
    when: { message: 'is expecting \d|feature names|of the model must|operand with shape \(\d{1,9},\d{1,9}\)' }
    fix: "give it the same columns, in the same order, that it was fitted on; to undo the scaling of the target alone, fit a second scaler on that column"
    example: "ValueError: X has 12 features, but MinMaxScaler is expecting 7 features as input."

  - id: tables/not-fitted
    suggests: code.exception
    keyword: is not fitted yet
    fix: "call `fit` on the training data before `transform` or `predict`, or load the fitted object that training saved"
    example: "sklearn.exceptions.NotFittedError: This StandardScaler instance is not fitted yet."

  - id: tables/class-absent-from-split
    suggests: data.invalid-values
    keyword: [Number of classes in y_true not equal, contain different number of classes]
    fix: "a class does not occur in this split or batch: pass all classes as `labels=`, compute the metric over the whole set, or split with `stratify=`"
    example: "ValueError: y_true and y_pred contain different number of classes 3, 5."

  - id: tables/empty-cells
    suggests: data.invalid-values
    keyword:
      - np.nan is an invalid document
      - Cannot convert non-finite values (NA or inf)
      - Cannot mask with non-boolean array containing NA
      - found missing values in
    fix: "the table has empty cells: drop those rows with `dropna()`, or fill them with `fillna()`"
    example: "ValueError: np.nan is an invalid document, expected byte or unicode string."

  - id: tables/duplicate-index
    suggests: data.invalid-values
    keyword:
      - cannot reindex from a duplicate axis
      - on an axis with duplicate labels
      - only valid with uniquely valued Index
      - Index contains duplicate entries
    fix: "the table's index repeats values: call `reset_index(drop=True)` after joining tables, and drop duplicate time stamps or columns"
    example: "ValueError: cannot reindex from a duplicate axis"

  - id: tables/columns-of-other-length
    suggests: data.shape-mismatch
    keyword:
      - does not match length of index
      - rrays must be of the same length
      - arrays must all be same length
      - "Length mismatch: Expected axis has"
      - Shape of passed values is
      - "columns passed, passed data had"
      - Columns must be same length as key
    fix: "give every column the same length and the table as many names as it has columns; check the file's separator, and whether `drop_last` or a filter dropped rows from one side"
    example: "ValueError: All arrays must be of the same length"

  - id: tables/row-absent
    suggests: data.empty
    keyword: [single positional indexer is out-of-bounds, positional indexers are out-of-bounds]
    fix: "the table is empty or has fewer rows or columns than {place} reads: check the filter or date range before it, and the file's separator"
    example: "IndexError: single positional indexer is out-of-bounds"

  - id: tables/column-absent
    suggests: config.invalid
    keyword: "' doesn't exist"
    when: { message: "Column '(?<name>[^'\\n]{1,80})' doesn't exist" }
    fix: "the dataset has no column `{name}`: read one of its `column_names`, or rename yours with `rename_column`"
    example: "ValueError: Column 'label' doesn't exist."

  - id: tables/date-format
    suggests: data.corrupt-file
    keyword:
      - does not match format
      - doesn't match format
      - Unknown string format
      - Unknown datetime string format
      - unconverted data remains
    when: { not: { message: "^(?![^\\n]{0,200}time data)[^\\n]{0,200}match format" } }
    fix: "write the dates in the format that the code parses, or pass yours as `format=`; check that the date column is the one that it reads"
    example: "ValueError: time data '2020/01/02' does not match format '%Y-%m-%d'"

  - id: tables/text-in-numbers
    suggests: model.dtype-mismatch
    keyword:
      - not supported for the input types
      - did not contain a loop with signature
      - cannot perform reduce with flexible type
      - resolved dtypes are not compatible with
      - loop of ufunc does not support argument
      - No conversion path for dtype
      - Object dtype dtype('O') has no native
    fix: "the array holds text or objects where numbers should be: drop or encode such columns, and convert it with `astype(np.float32)`"
    example: "TypeError: ufunc 'isnan' not supported for the input types"

  - id: tables/array-as-a-number
    suggests: code.exception
    keyword:
      - arrays can be converted to Python scalars
      - can be converted to a scalar index
      - can only convert an array of size 1
    fix: "an array stands at {site} where one number should: take one element, use NumPy's function in place of `int()` or `math`, or make the list that it indexes an array"
    example: "TypeError: only size-1 arrays can be converted to Python scalars"

  - id: tables/index-is-no-integer
    suggests: code.exception
    keyword:
      - are valid indices
      - used as indices must be of integer
      - "must be integers or slices, not float"
      - "must be integers or slices, not numpy.float"
    fix: "the index at {site} is no integer: divide with `//`, or convert it with `int()` or `astype(int)`; an empty list makes a float array"
    example: "IndexError: arrays used as indices must be of integer (or boolean) type"

  - id: tables/read-only
    suggests: code.exception
    keyword:
      - assignment destination is read-only
      - cannot set WRITEABLE flag
      - output array is read-only
      - buffer source array is read-only
    fix: "copy the array before it is changed: `np.array(x)` in place of `np.asarray(x)`, or `x.copy()`"
    example: "ValueError: assignment destination is read-only"

  - id: tables/probabilities
    suggests: data.invalid-values
    keyword: [probabilities do not sum to 1, probabilities are not non-negative, "sum(pvals[:-1]) > 1.0"]
    fix: "normalise the probabilities in float64 before sampling (`p / p.sum()`), and check that they are neither negative nor all zero"
    example: "ValueError: probabilities do not sum to 1"

  - id: tables/too-few-to-draw
    suggests: data.empty
    keyword: [Fewer non-zero entries in p than size]
    fix: "there are fewer candidates than {site} draws: lower that number or pass `replace=True`, and skip samples that leave none"
    example: "ValueError: Fewer non-zero entries in p than size"

  - id: tables/product-of-other-shapes
    suggests: data.shape-mismatch
    keyword: [") not aligned: ", has a mismatch in its core dimension]
    fix: "the inner dimensions of a product differ at {site}: transpose one side, or set the feature count in the config to what the data has"
    example: "ValueError: shapes (3,4) and (3,4) not aligned: 4 (dim 1) != 3 (dim 0)"

  - id: tables/padding-is-negative
    suggests: data.shape-mismatch
    keyword: index can't contain negative values
    fix: "a sample is longer than the length that it is padded to: truncate it first, or raise the maximum length"
    example: "ValueError: index can't contain negative values"

  - id: tables/uneven-split
    suggests: data.shape-mismatch
    keyword: does not result in an equal division
    fix: "make the length a multiple of the number of parts, by dropping the last short batch, or use `np.array_split`"
    example: "ValueError: array split does not result in an equal division"

  - id: tables/squeezed-axis
    suggests: data.shape-mismatch
    keyword: select an axis to squeeze out which has size not equal
    fix: "that axis holds more than one entry: use a batch size of 1 there, or convert the images or masks to one channel"
    example: "ValueError: cannot select an axis to squeeze out which has size not equal to one"

  - id: tables/long-field
    suggests: data.corrupt-file
    keyword: field larger than field limit
    fix: "look for an unclosed quote in the file, or read it with `quoting=csv.QUOTE_NONE`; if fields really are that long, call `csv.field_size_limit(10**9)`"
    example: "_csv.Error: field larger than field limit (131072)"

  - id: tables/nul-in-text
    suggests: data.corrupt-file
    keyword: line contains NUL
    fix: "the file is UTF-16, compressed or no text at all: save it as UTF-8 CSV"
    example: "_csv.Error: line contains NULL byte"

  - id: tables/boosting-columns
    suggests: data.invalid-values
    keyword:
      - special JSON characters in feature name
      - DataFrame.dtypes for data must be
      - "may not contain [, ] or <"
      - pandas dtypes must be int
    fix: "give the columns plain names, and convert those of text to numbers, or to `category` (with `enable_categorical=True` in XGBoost)"
    example: "lightgbm.basic.LightGBMError: Do not support special JSON characters in feature name."

  - id: tables/labels-missing
    suggests: data.invalid-values
    keyword: Label contains NaN
    fix: drop the rows whose label is missing or infinite
    example: "xgboost.core.XGBoostError: Label contains NaN, infinity or a value too large."

  - id: tables/uneven-lines
    suggests: data.corrupt-file
    keyword: [Wrong number of columns at line, the number of columns changed from]
    fix: "give every line of that file the same number of fields, and check its separator and header"
    example: "ValueError: Wrong number of columns at line 5"
