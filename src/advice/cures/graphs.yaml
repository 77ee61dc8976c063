# DGL, PyG and NetworkX.
cures:
  - id: graphs/graph-on-other-device
    suggests: model.device-mismatch
    keyword: [to a graph on device, 'Expect argument "u" to have device', must be on CPU]
    when: { message: "(?i)graph|DGL" }
    fix: "move the graph with `g = g.to(device)` to where its features are; sampling and some transforms want `g.cpu()`"
    example: 'dgl._ffi.base.DGLError: Cannot assign node feature "h" on device cuda:0 to a graph on device cpu.'

  - id: graphs/features-for-other-nodes
    suggests: data.shape-mismatch
    keyword: Expect number of features to match number of
    fix: "give one row of features for each node or edge: pass `num_nodes` when the graph is built, since nodes without edges are left out, and number the nodes from 0"
    example: "dgl._ffi.base.DGLError: Expect number of features to match number of nodes (len(u)). Got 10 and 12 instead."

  - id: graphs/plain-loader
    suggests: code.exception
    keyword: ["found <class 'torch_geometric.", "found <class 'dgl."]
    when: { message: batch must contain }
    fix: "batch graphs with their library's loader: `torch_geometric.loader.DataLoader` or `dgl.dataloading.GraphDataLoader`"
    example: "TypeError: batch must contain tensors, numpy arrays, numbers, dicts or lists; found <class 'torch_geometric.data.data.Data'>"

  - id: graphs/field-absent
    keyword: Storage' object has no attribute
    when: { message: "'(?:Global|Node|Edge)Storage' object has no attribute '(?<name>\\w{1,60})" }
    fix: "this dataset's graphs have no `{name}`: add it with a transform (`RandomNodeSplit` makes the masks), or delete `processed/` if another release of PyG wrote it"
    example: "AttributeError: 'GlobalStorage' object has no attribute 'train_mask'"

  - id: graphs/sampler-needs-extension
    suggests: env.missing-package
    keyword:
      - "requires either 'pyg-lib' or 'torch-sparse'"
      - "requires `torch-cluster`"
      - "requires 'torch-cluster'"
      - "requires 'torch-sparse'"
      - "requires 'pyg-lib"
    fix: "install that extension (`pyg-lib`, `torch-sparse` or `torch-cluster`) from PyG's wheels for exactly this PyTorch and CUDA"
    example: "ImportError: 'NeighborSampler' requires either 'pyg-lib' or 'torch-sparse'"

  - id: graphs/networkx-one
    suggests: env.package-version
    keyword: Graph' object has no attribute
    when:
      {
        message: "'(?:Multi)?(?:Di)?Graph' object has no attribute '(?:node|edge|\\w{1,12}_iter|selfloop_edges|number_of_selfloops)'",
      }
    fix:
      - text: "NetworkX 2 renamed it: write `.nodes` for `.node` and `.adj` for `.edge`, and drop `_iter` from a method's name"
        when: { not: { message: selfloop } }
      - text: "NetworkX 2 made it a function: write `nx.selfloop_edges(graph)` or `nx.number_of_selfloops(graph)`"
        when: { message: selfloop }
      - "or install `networkx<2`, which needs Python 3.8 or older"
    example: "AttributeError: 'Graph' object has no attribute 'node'"

  - id: graphs/networkx-two
    suggests: env.package-version
    keyword: module 'networkx' has no attribute
    when: { message: "_matrix'|gpickle'|'info'" }
    fix: "NetworkX 3 dropped it: write `_array` for `_matrix`, and use `pickle` for gpickle, or install `networkx<3`"
    example: "AttributeError: module 'networkx' has no attribute 'from_numpy_matrix'"
