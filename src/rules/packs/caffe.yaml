# Caffe, MXNet and Darknet, which abort on the user's mistakes with the same words as on their own.
rules:
  # Healthy runs print NaN for a region without objects, but never for the running average of the loss.
  - id: caffe/darknet-loss-lost
    keyword: [nan avg, nan(ind) avg]
    pattern: '^(?:\d{1,9}: )?\S{1,24}, -?nan(?:\(ind\))? avg(?: loss)?, [\d.]{1,16} rate'
    role: fault
    suggests: { numeric.non-finite: likely, data.invalid-values: possible }
    because: Darknet's average loss is NaN
    source: "darknet: src/detector.c"
    matches:
      - "812: -nan, -nan avg loss, 0.001000 rate, 2.10 seconds, 51968 images"
      - "9: nan, nan avg, 0.000100 rate"
    misses:
      - "Region 82 Avg IOU: -nan, Class: -nan, Obj: -nan, No Obj: 0.48, .5R: -nan, .75R: -nan,  count: 0"

  - id: caffe/check-of-file-failed
    keyword: "Check failed: "
    pattern: "Check failed: [^\\n]{0,200}(?:File not found|Could not (?:load|open)|Failed to open|Couldn't open)"
    unless: librar|\.so\b|[Pp]ermission
    when: { warning: false }
    role: symptom
    suggests: { data.missing-file: likely, data.corrupt-file: possible }
    because: a file could not be opened
    source: "caffe: src/caffe/util/io.cpp"
    matches:
      - "F0102 10:00:00.000000 12 io.cpp:36] Check failed: fd != -1 (-1 vs. -1) File not found: solver.prototxt"

  - id: caffe/check-of-label-failed
    keyword: "Check failed: "
    pattern: 'Check failed: \w{0,12}label\w{0,12} <=? ?\w{0,12}(?:classes|labels)'
    when: { warning: false }
    role: symptom
    suggests: { data.label-out-of-range: likely, config.invalid: possible }
    because: a label is not below the number of classes
    source: "caffe: src/caffe/layers/accuracy_layer.cpp"
    matches:
      - "F0102 10:00:00.000000 12 accuracy_layer.cpp:72] Check failed: label_value < num_labels (21 vs. 21)"

  - id: caffe/record-of-other-kind
    keyword: "Check failed: datum_"
    pattern: datum_(?:channels|height|width) > 0
    when: { warning: false }
    role: fault
    suggests: { data.corrupt-file: likely, data.empty: possible }
    because: the database's records hold no image for this data layer
    fix:
      - build the LMDB again with the converter that belongs to the data layer (`convert_annoset` for AnnotatedData), from images that open
    source: "caffe: src/caffe/data_transformer.cpp"
    matches:
      - "F0102 10:00:00.000000 12 data_transformer.cpp:465] Check failed: datum_channels > 0 (0 vs. 0)"

  - id: caffe/check-of-shape-failed
    keyword: "Check failed: "
    pattern: 'Check failed: [^\n]{0,200}(?:(?:bottom|top)\[\w{1,3}\]->(?:shape|count|num|channels|height|width)\(|same shape|[Ss]hape (?:mismatch|inconsistent)|[Ii]ncompatible (?:input )?shape)'
    when: { warning: false }
    role: symptom
    suggests: { model.shape-mismatch: likely, data.shape-mismatch: possible, config.invalid: possible }
    because: a layer's inputs do not have the shapes that it needs
    source: "caffe: src/caffe/layers/concat_layer.cpp"
    matches:
      - "F0102 10:00:00.000000 12 concat_layer.cpp:42] Check failed: top_shape[j] == bottom[i]->shape(j) (7 vs. 8)"

  - id: caffe/darknet-filters-differ
    keyword: l.outputs == params.inputs
    role: fault
    suggests: { config.invalid: likely }
    because: the filters of the layer before a detection layer do not fit its classes
    fix:
      - set `filters` to (classes + 5) × the layer's anchors
    source: "darknet: src/parser.c"
    matches:
      - "darknet: ./src/parser.c:312: parse_yolo: Assertion `l.outputs == params.inputs' failed."

  - id: caffe/net-definition-refused
    keyword:
      - "Unknown layer type: "
      - Failed to parse NetParameter
      - Failed to parse SolverParameter
      - Unknown bottom blob
    unless: ReadProtoFromBinaryFile
    when: { warning: false }
    role: fault
    suggests: { config.invalid: likely, env.package-version: possible }
    because: this build of Caffe does not accept the prototxt
    source: "caffe: include/caffe/layer_factory.hpp"
    matches:
      - "F0102 10:00:00.000000 12 layer_factory.hpp:81] Check failed: registry.count(type) == 1 Unknown layer type: Crop"

  - id: caffe/weights-differ
    keyword: "Cannot copy param "
    pattern: weights from layer '(?<layer>[^'\n]{1,200})'
    when: { warning: false }
    role: fault
    suggests: { checkpoint.mismatch: confirmed }
    because: "{layer} has another shape in the saved weights than in the net"
    fix:
      - rename {layer} in the prototxt to train it from scratch
    source: "caffe: src/caffe/net.cpp"
    matches:
      - F0102 10:00:00.000000 12 net.cpp:757] Cannot copy param 0 weights from layer 'fc8'; shape mismatch.
    misses:
      - "WARNING: Cannot copy param 0 weights from layer 'fc8'; skipping it"
