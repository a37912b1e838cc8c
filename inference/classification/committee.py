"""A model's classifiers, of whatever recipe, and their vote."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
import torch
from torch import nn

from inference.arrays import Floats
from inference.classification.network import Classifier
from inference.classification.reading import Reader, Readings
from inference.cutouts import Cutouts
from inference.errors import InputError
from inference.networks import for_inference, load_weights
from inference.stain import Stain
from inference.training.session import Session
from inference.weights import ModelInfo, Network

_METHODS = {"squares": "inference.ensemble.method", "two-stage": "inference.twostage.method"}


class Method(Protocol):
    """A module that builds, trains and runs one paper's kind of network."""

    def build(self, settings: Mapping[str, Any], session: Session | None) -> nn.Module: ...

    def fit(
        self, network: nn.Module, settings: Mapping[str, Any], cells: Sequence[Cutouts], session: Session
    ) -> None: ...

    def read(self, network: nn.Module, settings: Mapping[str, Any], cells: Sequence[Cutouts]) -> Floats: ...


def method(kind: str) -> Method:
    """Imported on demand, so that the bundled model pays for neither."""
    if kind not in _METHODS:
        raise InputError(f"This Karyo knows no classifier of the kind {kind!r}. Upgrade Karyo to use the model.")
    return cast(Method, import_module(_METHODS[kind]))


@dataclass(frozen=True)
class Specimens:
    """The same chromosomes as each kind of classifier takes them."""

    stain: Stain
    axes: Sequence[Floats] | Floats
    usual_length: float
    cutouts: Callable[[], Sequence[Cutouts]]

    def read_by(self, networks: Sequence[Classifier]) -> Readings:
        reader = Reader(networks, self.stain, self.usual_length)
        return reader.confirm(self.axes, reader.read(self.axes))


class Committee:
    def __init__(self, folder: Path, model: ModelInfo, device: torch.device) -> None:
        self.members = [(network, _loaded(folder, network, device)) for network in model.classifiers]
        finders = [module for network, module in self.members if network.finds]
        self.finders = cast(list[Classifier], [_loaded(folder, model.finder, device)] if model.finder else finders)

    def opinions(self, specimens: Specimens) -> list[Floats]:
        """Each member's probabilities, (chromosome, class)."""
        return [_opinion(network, module, specimens) for network, module in self.members]

    def vote(self, found: Readings, specimens: Specimens) -> Readings:
        """The finders' readings, with the classes that all members give by the sum rule."""
        others = [_opinion(network, module, specimens) for network, module in self.members if not network.finds]
        if not others:
            return found
        directed = found.classes + np.float32(1e-9)
        own = directed.sum(axis=2)
        fused = (np.sum(others, axis=0) + own * (len(self.members) - len(others))) / len(self.members)
        return replace(found, classes=directed * (fused / own)[..., None])


def _loaded(folder: Path, network: Network, device: torch.device) -> nn.Module:
    if network.kind == "strips":
        return for_inference(load_weights(Classifier(network.settings["backbone"]), folder, network), device)
    module = load_weights(method(network.kind).build(network.settings, None), folder, network)
    return module.eval().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload,no-any-return]


def _opinion(network: Network, module: nn.Module, specimens: Specimens) -> Floats:
    if isinstance(module, Classifier):
        return np.asarray(specimens.read_by([module]).classes.sum(axis=2), np.float32)
    return method(network.kind).read(module, network.settings, specimens.cutouts())
