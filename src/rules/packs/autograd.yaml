# Misuse of autograd.
rules:
  - id: autograd/misused
    keyword:
      - is not differentiable
      - differentiated Tensor
      - only for scalar outputs
      - on Tensor that requires grad
      - on Variable that requires grad
      - can't optimize a non-leaf
      - (graph leaves) support the deepcopy
      - requires_grad flags of leaf
      - can require gradients
      - Inference tensors cannot be saved
      - No inf checks were recorded
      - unscale_() has already been called
      - RNN backward can only be called in training
      - CheckpointError
      - Checkpointing is not compatible with .grad()
      - none of output has requires_grad
      - No gradients provided for any variable
      - incorrect number of gradients
      - returned an invalid gradient
      - Gradient only defined for scalar-output
      - Reverse-mode differentiation does not work
      - derivative for
      - Inplace update to inference tensor
      - has `None` for gradient
      - non-persistent GradientTape
      - cannot register a hook on a tensor
      - refer to a single memory location
      - refers to a single memory location
    when: { raised: true }
    role: fault
    suggests: { model.autograd: likely, code.exception: possible }
    because: automatic differentiation was asked for something that this graph does not allow
    source: "pytorch: torch/autograd/__init__.py"
    matches:
      - "RuntimeError: grad can be implicitly created only for scalar outputs"

  - id: autograd/changed-in-place
    keyword:
      - modified by an inplace operation
      - used in an in-place operation
      - is being modified inplace
      - leaf variable has been moved
      - can't use inplace strategy
    when: { warning: false }
    role: fault
    suggests: { model.autograd: confirmed }
    because: a tensor that the backward pass needs was changed in place
    fix:
      - run once with torch.autograd.set_detect_anomaly(True) to find it; replace += and inplace=True there, and call optimizer.step() only after every backward()
    source: "pytorch: torch/csrc/autograd/saved_variable.cpp"
    matches:
      - "RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation"
    misses:
      - 'If you see "modified by an inplace operation", set inplace=False in the ReLUs'

  - id: autograd/gradient-of-other-type
    keyword: returned an invalid gradient
    pattern: expected type
    role: fault
    suggests: { model.dtype-mismatch: likely, model.device-mismatch: possible, model.autograd: possible }
    overrides: autograd/misused
    because: two tensors of different types were combined, which only the backward pass noticed
    source: "pytorch: torch/csrc/autograd/engine.cpp"
    matches:
      - "RuntimeError: Function MulBackward0 returned an invalid gradient at index 0 - expected type Half but got Float"

  - id: autograd/loss-has-no-graph
    keyword: does not require grad and does not have
    when: { warning: false }
    role: fault
    suggests: { model.autograd: confirmed }
    because: the loss is connected to no trainable parameter
    fix:
      - look for no_grad, detach(), item() or argmax on the way to the loss, and for a model that is wholly frozen
      - with gradient checkpointing and adapters, call model.enable_input_require_grads()
    source: "pytorch: torch/csrc/autograd/autograd.cpp"
    matches:
      - "RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn"
    misses:
      - "WARNING: skipping the auxiliary loss: element 0 of tensors does not require grad and does not have a grad_fn"

  - id: autograd/second-backward
    keyword: backward through the graph a second time
    role: fault
    suggests: { model.autograd: confirmed }
    because: backward() ran through a graph that an earlier backward() had freed
    fix:
      - detach what is carried from one step to the next (a hidden state, a running loss), or sum the losses and call backward() once
    source: "pytorch: torch/csrc/autograd/saved_variable.cpp"
    matches:
      - "RuntimeError: Trying to backward through the graph a second time"
    misses:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            d_loss.backward(retain_graph=keep)  # we backward through the graph a second time
        NameError: name 'keep' is not defined

  - id: autograd/gradient-of-nothing
    keyword: "returned an invalid gradient"
    pattern: 'got \[0[,\]]'
    when: { raised: true }
    role: symptom
    suggests: { data.empty: likely, model.shape-mismatch: possible, numeric.non-finite: possible }
    overrides: autograd/misused
    because: a tensor in the graph has no elements left
    source: "pytorch: torch/csrc/autograd/engine.cpp"
    matches:
      - "RuntimeError: Function SplatBackward returned an invalid gradient at index 1 - got [0, 0, 3] but expected shape compatible with [0, 4, 3]"
