# Lightning.
cures:
  - id: lightning/step-returns-no-loss
    keyword: ["`training_step` must return", "when `training_step` returns a dict"]
    fix: "return the loss from `training_step`, as a tensor or under the key `loss`, and check that the settings leave a loss to compute"
    example: "MisconfigurationException: In automatic optimization, `training_step` must return a Tensor, a dict, or None"

  - id: lightning/logged-many-values
    suggests: code.exception
    keyword: [tensor must have a single element, values cannot be logged]
    fix: "log one number: take `.mean()`, or log each entry with `log_dict`"
    example: "ValueError: `self.log(loss, tensor([1., 2.]))` was called, but the tensor must have a single element."

  - id: lightning/interval-beyond-epoch
    suggests: config.invalid
    keyword: to the number of the training batches
    fix: "lower `val_check_interval`, or pass `check_val_every_n_epoch=None` to count steps across epochs; if there are 0 batches, check the dataset's path"
    example: "ValueError: `val_check_interval` (1000) must be less than or equal to the number of the training batches (10)."

  - id: lightning/resumed-past-the-end
    suggests: config.invalid
    keyword: You restored a checkpoint with current_epoch
    fix: "raise `max_epochs` above the checkpoint's epoch, or load only its weights for a new run"
    example: "MisconfigurationException: You restored a checkpoint with current_epoch=10, but you have set Trainer(max_epochs=5)."

  - id: lightning/no-trainer-yet
    suggests: code.exception
    keyword: "is not attached to a `Trainer`"
    fix: "read `self.trainer` only in hooks from `setup` on, not in the constructor or outside `fit`"
    example: "RuntimeError: Model is not attached to a `Trainer`."
