# A value of another type than a line of Python takes.
cures:
  - id: values/no-collection
    keyword: [object is not iterable, cannot unpack non-iterable, has no len(), "' is not iterable"]
    broad: true
    when:
      message: "(?:non-iterable |')(?<type>int|float|bool|numpy\\.\\w{1,20})(?:' (?:object is not iterable|has no len|is not iterable)| object)"
    fix: "{site} expects several values, and {value} is one {type}: wrap it in a list (or `range()` for a count), or check the call or setting that it comes from"
    example: "TypeError: 'int' object is not iterable"

  - id: values/path-as-text
    suggests: code.exception
    keyword:
      - "Path' and 'str'"
      - Path' is not iterable
      - Path' object is not iterable
      - Path' object is not subscriptable
      - "for /: 'str' and 'str'"
    fix: "paths and strings are mixed at {site}: convert with `str(path)` to treat it as text, or with `Path(text)` to join with `/`"
    example: "TypeError: unsupported operand type(s) for +: 'PosixPath' and 'str'"

  - id: values/operands-of-other-types
    keyword:
      - unsupported operand type(s)
      - not supported between instances of
      - can only concatenate list
      - can only concatenate tuple
    broad: true
    when: { not: { message: "NoneType|'str' and '(?:int|float)'|'(?:int|float)' and 'str'|'method'|'function'" } }
    fix: "that operator does not take these two types, at {site}: convert one, or take the number out of the list, tuple or dict that holds it; check the type of the setting that it comes from"
    example: "TypeError: '>' not supported between instances of 'dict' and 'float'"

  - id: values/tuple-too-short
    keyword: tuple index out of range
    broad: true
    fix: "{value} has fewer entries than {site} reads: if it is a shape, the array lacks a dimension, as a grey image or an empty array does; else the call returned fewer outputs"
    example: "IndexError: tuple index out of range"

  - id: values/slot-absent
    keyword: list assignment index out of range
    broad: true
    fix: "the list at {site} is shorter than that index: make it as long as the number of classes, layers or samples, or `append` to it"
    example: "IndexError: list assignment index out of range"

  - id: values/format-arguments
    suggests: code.exception
    keyword: [not all arguments converted during string formatting, not enough arguments for format string]
    fix: "give the format at {site} one `%s` for each value, or write an f-string"
    example: "TypeError: not all arguments converted during string formatting"

  - id: values/outside-the-domain
    keyword: [math domain error, math range error]
    broad: true
    fix: "`log` or `sqrt` got 0 or less, or `exp` too much, at {site}: clamp the value; if it is the loss, the run diverged, so lower {learningRate}"
    example: "ValueError: math domain error"

  - id: values/recursion
    keyword: maximum recursion depth exceeded
    broad: true
    fix: "find the frame that repeats in the traceback, and stop it from calling itself, as a `__getattr__` or a patch applied twice does; if the depth is real, raise `sys.setrecursionlimit`"
    example: "RecursionError: maximum recursion depth exceeded while calling a Python object"
