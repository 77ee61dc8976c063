# Time series.
cures:
  - id: forecasting/series-too-short
    suggests: config.invalid
    keyword:
      - filters should not remove entries
      - maximum number of idle transformation calls
      - no valid patch size candidates
      - cannot go further than history length
      - too short for obtaining even one training point
      - too short to extract even a single example
    fix: "the series are too short for one window: use longer series, or lower the context (input, encoder) length, the lags and the prediction length; check that the id column groups whole series"
    example: "Exception: Reached maximum number of idle transformation calls."

  - id: forecasting/gaps
    suggests: data.invalid-values
    keyword: [Time difference between steps has been, were found to be NA or infinite]
    fix: "fill or drop the gaps and missing values in each series, and number its time index without holes"
    example: "ValueError: 3 (0.1%) of y values were found to be NA or infinite (even after encoding)."
