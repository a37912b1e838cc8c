"""A model as a folder: `model.json`, one safetensors file a network, and the hashes of the images it learnt from."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from inference.errors import InputError
from inference.recipes.parts import MOST_MEMBERS, Kind

FORMAT = 1
MANIFEST = "model.json"
TRAINING_IMAGES = "training-images.txt"
BUNDLED = Path(__file__).parent / "bundled"


@dataclass(frozen=True)
class Network:
    file: str
    kind: Kind
    settings: dict[str, Any]
    """What it takes to build the network, such as its timm `backbone`."""
    sha256: str
    name: str = ""

    @property
    def finds(self) -> bool:
        """Whether it has learnt on whole cells to tell a chromosome from a piece, a pair or debris."""
        return self.kind == "strips" and bool(self.settings.get("finds"))


@dataclass(frozen=True)
class ModelInfo:
    name: str
    segmenter: Network
    classifiers: tuple[Network, ...]
    """Their probabilities are fused by the sum rule."""
    finder: Network | None = None
    """If no classifier `finds`: one that does. It has no say in the classes."""
    lineage: dict[str, Any] = field(default_factory=dict)

    @property
    def finders(self) -> list[Network]:
        return [self.finder] if self.finder else [each for each in self.classifiers if each.finds]

    @property
    def networks(self) -> list[Network]:
        return [self.segmenter, *self.classifiers, *filter(None, [self.finder])]

    @property
    def digest(self) -> str:
        """Names the weights: two models with one digest give the same results."""
        return hashlib.sha256("".join(network.sha256 for network in self.networks).encode()).hexdigest()

    def store(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n", "utf-8")


def describe(folder: Path = BUNDLED) -> ModelInfo:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise InputError(f"The model in {folder} has format {manifest['format']}. Upgrade Karyo to use it.")
        info = ModelInfo(
            str(manifest["name"]),
            Network(**manifest["segmenter"]),
            tuple(Network(**member) for member in manifest["classifiers"]),
            manifest["finder"] and Network(**manifest["finder"]),
            dict(manifest["lineage"]),
        )
        if not (info.finders and 0 < len(info.classifiers) <= MOST_MEMBERS):
            raise InputError(f"A model needs 1 to {MOST_MEMBERS} classifiers, and a network that finds chromosomes.")
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder} is not a Karyo model: it has no readable {MANIFEST}.") from error
    return info


def network_bytes(folder: Path, network: Network) -> bytes:
    """The content of a network's file, checked against the manifest."""
    path = folder / Path(network.file).name
    content = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != network.sha256:
        raise InputError(f"{path} is missing or damaged. Copy the model's folder again.")
    return content


def training_images(folder: Path) -> set[str]:
    """The SHA-256 of each image file that any of the model's networks has learnt from."""
    return set((folder / TRAINING_IMAGES).read_text("ascii").split())


def compose(
    name: str,
    base: Path,
    members: Sequence[tuple[Path, Network]],
    images: Iterable[str],
    out: Path,
    lineage: Mapping[str, Any],
) -> ModelInfo:
    """Write a model of `members`, each given with its folder. The model in `base` supplies what they lack."""
    start = describe(base)
    segmenters = [member for member in members if member[1].kind == "segmenter"] or [(base, start.segmenter)]
    classifiers = {network.sha256: (folder, network) for folder, network in members if network.kind != "segmenter"}
    if len(classifiers) > MOST_MEMBERS:
        raise InputError(f"A model holds at most {MOST_MEMBERS} classifiers, and this would have {len(classifiers)}.")
    finds = any(network.finds for _, network in classifiers.values())
    out.mkdir(parents=True, exist_ok=True)

    def copied(stem: str, folder: Path, network: Network) -> Network:
        (out / f"{stem}.safetensors").write_bytes(network_bytes(folder, network))
        return replace(network, file=f"{stem}.safetensors")

    info = ModelInfo(
        name,
        copied("segmenter", *segmenters[0]),
        tuple(copied(f"classifier-{number}", *member) for number, member in enumerate(classifiers.values(), 1)),
        None if finds else copied("finder", base, start.finders[0]),
        dict(lineage),
    )
    (out / TRAINING_IMAGES).write_text("".join(f"{digest}\n" for digest in sorted(set(images))), "ascii")
    info.store(out)
    return info


def join(name: str, folders: Sequence[Path], out: Path) -> ModelInfo:
    """The ensemble of these models' classifiers, with the first model's segmenter."""
    models = {folder: describe(folder) for folder in folders}
    members = [(folder, network) for folder, model in models.items() for network in model.classifiers]
    images = set().union(*map(training_images, folders))
    return compose(name, folders[0], members, images, out, {"joined": [model.digest for model in models.values()]})
