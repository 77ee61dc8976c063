"""Prints, as JSON, what each use of PyTorch raises, or "fine"."""

import importlib.util
import inspect
import json
import sys
from typing import Callable
from unittest.mock import patch

# Libraries probe for PyTorch like this before anybody imports it.
importlib.util.find_spec("torch")

import torch
from torch import nn
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn.functional import cross_entropy, nll_loss

logits, labels = torch.randn(4, 3), torch.tensor([0, 1, 2, 1])


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(10, 3)
        self.head = nn.Sequential(nn.Linear(3, 3), nn.ReLU())
        self.loss = nn.CrossEntropyLoss()

    def forward(self, tokens: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return self.loss(self.head(self.embed(tokens)), targets)


def with_nan_weights() -> None:
    model = Tagger()
    model.head[0].weight.data[0, 0] = float("nan")
    model(labels, labels)


def exported_and_then_nan() -> None:
    strictly = {"strict": True} if "strict" in inspect.signature(torch.export.export).parameters else {}
    torch.export.export(Tagger(), (labels, labels), **strictly)
    with_nan_weights()


def traced_without_checks() -> None:
    code = make_fx(Tagger())(labels, labels).code
    assert "isnan" not in code and "clamp" not in code, code


def captured() -> None:
    """There may be no GPU, so only PyTorch's answer says that a CUDA graph is being captured."""
    with patch("torch.cuda.is_initialized", lambda: True), patch("torch.cuda.is_current_stream_capturing", lambda: True):
        nn.ReLU()(torch.tensor([float("nan")]))


USES: dict[str, Callable[[], object]] = {
    "label": lambda: cross_entropy(logits, torch.tensor([0, 7, 1, 9])),
    "negative label": lambda: nll_loss(input=logits, target=torch.tensor([0, -1, 1, 1])),
    "mask": lambda: nn.CrossEntropyLoss(ignore_index=0)(torch.randn(1, 3, 2, 2), torch.full((1, 2, 2), 255)),
    "index": lambda: Tagger()(torch.tensor([1, 2, 3, 10]), labels),
    "nan": with_nan_weights,
    "ignored": lambda: nn.CrossEntropyLoss(ignore_index=255)(logits, torch.tensor([0, 255, 1, 2])),
    "ignored by default": lambda: cross_entropy(logits, torch.tensor([0, -100, 1, 2])),
    "probabilities": lambda: cross_entropy(logits, 5 * logits.softmax(1)),
    "no batch": lambda: cross_entropy(logits[0], labels[2]),
    "empty": lambda: nn.Embedding(10, 3)(labels[:0]),
    "meta": lambda: cross_entropy(logits.to("meta"), labels.to("meta")),
    "infinities": lambda: nn.Identity()(torch.tensor([float("inf"), float("-inf")])),
    "script": lambda: torch.jit.script(Tagger())(labels, labels),
    "trace": lambda: torch.jit.trace(Tagger(), (labels, labels))(labels, labels),
    "fx": lambda: torch.fx.symbolic_trace(Tagger())(labels, labels),
    "export": exported_and_then_nan,
    "dynamo's export": lambda: importlib.import_module("torch._dynamo").export(Tagger())(labels, labels),
    "make_fx": traced_without_checks,
    "capture": captured,
    "vmap": lambda: torch.vmap(cross_entropy)(logits, labels),
    "compile": lambda: torch.compile(Tagger(), backend="aot_eager", fullgraph=True)(labels, labels).backward(),
}


def outcome(use: Callable[[], object]) -> str:
    try:
        use()
        return "fine"
    except Exception as error:
        return f"{type(error).__name__}: {error}"


# Recent releases have no TorchScript.
gone = [name for name in ("script", "trace") if not hasattr(torch.jit, name)]
results = {name: outcome(use) for name, use in USES.items() if name not in gone}
print(json.dumps({**results, "sitecustomize": getattr(sys.modules["sitecustomize"], "OWNER", None)}))
