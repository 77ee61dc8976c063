# PyTorch's modules, optimizers and loaders, used in a way that they refuse.
cures:
  - id: modules/tensor-for-a-parameter
    suggests: code.exception
    keyword: "(torch.nn.Parameter or None expected)"
    fix: "wrap it in `nn.Parameter(...)` after moving it to the device, or copy into the existing one under `no_grad`"
    example: "TypeError: cannot assign 'torch.cuda.FloatTensor' as parameter 'weight' (torch.nn.Parameter or None expected)"

  - id: modules/list-for-a-module
    suggests: code.exception
    keyword: is not a Module subclass
    fix: "pass instances of modules: unpack a list with `nn.Sequential(*layers)`, call the class (`nn.ReLU()`), and leave out None"
    example: "TypeError: list is not a Module subclass"

  - id: modules/optimizer-takes-tensors
    suggests: code.exception
    keyword: [optimizer can only optimize Tensors, params argument given to the optimizer should be]
    fix: "give the optimizer one flat list, such as `[*a.parameters(), *b.parameters()]`, or dicts with a `params` key"
    example: "TypeError: optimizer can only optimize Tensors, but one of the params is list"

  - id: modules/dot-in-a-name
    suggests: env.package-version
    keyword: module name can
    when: { message: 't contain "\."' }
    fix: "PyTorch refuses dots in a module's name since 0.4: write `norm1` for `norm.1` at {place}"
    example: 'KeyError: ''module name can\''t contain "."'''

  - id: modules/stream-cannot-shuffle
    suggests: config.invalid
    keyword: DataLoader with IterableDataset
    fix: "remove `shuffle` and the sampler from the loader, and shuffle inside the iterable dataset"
    example: "ValueError: DataLoader with IterableDataset: expected unspecified shuffle option, but got shuffle=True"

  - id: modules/loader-is-no-iterator
    suggests: code.exception
    keyword:
      - DataLoader' object is not an iterator
      - DataLoader' object is not subscriptable
      - DataLoader' object does not support indexing
    fix: "take a batch with `next(iter(loader))` or a `for` loop, and a sample from `loader.dataset`"
    example: "TypeError: 'DataLoader' object is not an iterator"

  - id: modules/trace-refuses-output
    suggests: code.exception
    keyword:
      - Tracer cannot infer type of
      - can be output from traced functions
      - cannot be traced. Only Tensors
      - Encountering a dict at the output of the tracer
    fix: "tracing takes and gives only tensors and tuples of them: skip `add_graph` or the export, or wrap the model so that it does"
    example: "RuntimeError: Tracer cannot infer type of ({'a': tensor([1.])},)"

  - id: modules/threads-set-twice
    suggests: code.exception
    keyword: cannot set number of interop threads
    fix: "call `torch.set_num_interop_threads` once, before any other work, or remove the call"
    example: "RuntimeError: cannot set number of interop threads after parallel work has started or set_num_interop_threads called"
