# What the guard of `firstfault run` raises.
rules:
  - id: guard/guarded-index
    keyword: "firstfault guard: index"
    pattern: index (?<index>-?\d+) is outside .{0,80} has (?<rows>\d+) rows
    role: fault
    suggests: { data.index-out-of-range: confirmed }
    because: the guard saw the index {index} go into an embedding with {rows} rows
    source: "firstfault: src/supervise/site-packages/_firstfault/guard.py"
    matches:
      - "IndexError: firstfault guard: index 100 is outside [0, 100) (1 of 16 values): the embedding has 100 rows, in embedding, at model.py:12"
    misses:
      - "firstfault guard: index and label checks are on"

  - id: guard/guarded-label
    keyword: "firstfault guard: label"
    pattern: label (?<label>-?\d+) is outside .{0,80} has (?<classes>\d+) classes
    role: fault
    suggests: { data.label-out-of-range: confirmed }
    because: the guard saw the label {label} go into the loss of a model with {classes} classes
    fix:
      - if {label} is a class, raise the number of classes above it; if it means unlabelled, pass ignore_index={label}; otherwise correct the labels
    source: "firstfault: src/supervise/site-packages/_firstfault/guard.py"
    matches:
      - "IndexError: firstfault guard: label 38 is outside [0, 9) (2 of 64 values): the model has 9 classes and ignore_index is 255, in cross_entropy, at train.py:41"
    misses:
      - "firstfault guard: label checks are on"

  - id: guard/guarded-nan
    keyword: is the first module to output NaN
    pattern: "firstfault guard: (?<module>.{1,300}) is the first module to output NaN, (?<origin>[^,]{1,60})"
    role: fault
    suggests: { numeric.non-finite: confirmed }
    because: "{module} was the first module to output NaN, {origin}"
    source: "firstfault: src/supervise/site-packages/_firstfault/guard.py"
    matches:
      - "FloatingPointError: firstfault guard: head.1 (Norm) is the first module to output NaN, and its weights hold NaN, at train.py:40"
    misses:
      - "debug hook: reports which is the first module to output NaN"
