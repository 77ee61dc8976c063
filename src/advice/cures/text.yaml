# Vocabularies, tokenizers and the older toolkits for text.
cures:
  - id: text/gensim-three
    suggests: env.package-version
    keyword: Gensim 4.0.0
    fix: "Gensim 4 renamed it: use `key_to_index`, `index_to_key` and `model.wv`, or install `gensim<4`"
    example: "AttributeError: The vocab attribute was removed from KeyedVector in Gensim 4.0.0."

  - id: text/vocabulary-is-empty
    suggests: data.empty
    keyword: [must first build vocabulary, "empty vocabulary; perhaps", "After pruning, no terms remain"]
    fix: "no word is left for the vocabulary: check that the corpus is found and is not empty, and lower `min_count` or `min_df`"
    example: "RuntimeError: you must first build vocabulary before training the model"

  - id: text/word-unknown
    suggests: data.index-out-of-range
    keyword: ["' not in vocabulary", "' not present"]
    when: { message: '^KeyError: .{1,200}not (?:in vocabulary|present)"(?:\n|$)' }
    fix: "skip words that are not in the vocabulary (`if word in model.wv`), map them to an unknown token, or train with a lower `min_count`"
    example: 'KeyError: "word ''foo'' not in vocabulary"'

  - id: text/entities-overlap
    suggests: data.invalid-values
    keyword: ["[E103]", "[E1010]"]
    fix: "entity spans overlap: keep one of each with `spacy.util.filter_spans`, or train a span categorizer"
    example: "ValueError: [E103] Trying to set conflicting doc.ents"

  - id: text/annotation-unreachable
    suggests: data.invalid-values
    keyword: "[E024]"
    fix: "trim spaces from the ends of entity spans, and add every label to the component; `spacy debug data` lists the bad ones"
    example: "ValueError: [E024] Could not find an optimal move to supervise the parser."

  - id: text/factory-unknown
    suggests: env.missing-package
    keyword: ["[E002]", "[E893]"]
    fix: "install the package that provides that component (`spacy-transformers` for a transformer), or pass the file that registers yours with `--code`"
    example: "ValueError: [E002] Can't find factory for 'transformer' for language English (en)."

  - id: text/language-pair
    suggests: config.invalid
    keyword: Could not infer language pair
    fix: "point fairseq at the folder that `fairseq-preprocess` wrote, and pass `--source-lang` and `--target-lang`"
    example: "Exception: Could not infer language pair, please provide it explicitly"

  - id: text/optimizer-of-other-run
    suggests: checkpoint.mismatch
    keyword: please reset the optimizer
    fix: "pass `--reset-optimizer` to fine-tune from that checkpoint, or use an empty `--save-dir` for a new run"
    example: "AssertionError: Criterion does not match; please reset the optimizer (--reset-optimizer)."

  - id: text/dictionary-format
    suggests: data.corrupt-file
    keyword: [Incorrect dictionary format, Duplicate word found when loading Dictionary]
    fix: "write one `token count` pair on each line of the dictionary, without `<unk>`, `<s>`, `</s>` and repeats, or let `fairseq-preprocess` build it"
    example: "ValueError: Incorrect dictionary format, expected '<token> <cnt> [flags]'"

  - id: text/tokenizer-file-absent
    suggests: data.missing-file
    keyword: ["TypeError: not a string", Either model_file or model_proto must be specified]
    when: { not: { stack: (?i)encode } }
    fix: "SentencePiece got no path: put `tokenizer.model` into the model's folder, or load the tokenizer with `AutoTokenizer`"
    example: "TypeError: not a string"

  - id: text/fast-tokenizer-needed
    suggests: config.invalid
    keyword:
      - not available when using non-fast tokenizers
      - not available when using Python tokenizers
      - not available when using Python-based tokenizers
      - not available when using Python based tokenizers
    fix: "load the fast tokenizer: `AutoTokenizer.from_pretrained(name, use_fast=True)`"
    example: "ValueError: word_ids() is not available when using non-fast tokenizers"

  - id: text/tokenizer-shared
    suggests: code.exception
    keyword: Already borrowed
    fix: "threads share one fast tokenizer: give each its own copy, or pass the same truncation and padding in every call"
    example: "RuntimeError: Already borrowed"
