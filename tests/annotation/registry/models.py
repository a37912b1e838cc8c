"""Models that differ from the bundled one without being trained."""

import hashlib
import io
from dataclasses import replace

from safetensors.numpy import load_file, save

from inference import packing, weights


def write_classifier(path, seed, change=0.001):
    """The bundled classifier, with one bias changed by the seed."""
    network = weights.describe().classifiers[0]
    tensors = load_file(weights.BUNDLED / network.file)
    name = next(name for name in tensors if name.endswith("bias"))
    content = save(tensors | {name: tensors[name] + change * (seed + 1)})
    path.write_bytes(content)
    return replace(network, file=path.name, sha256=hashlib.sha256(content).hexdigest())


def packed(folder, seed, change=0.001):
    network = write_classifier(folder / "new.safetensors", seed, change)
    weights.compose(
        f"Model {seed}", weights.BUNDLED, [(folder, network)], [f"{seed:064}"], folder / "m", {"seed": seed}
    )
    packing.pack(folder / "m", file := io.BytesIO())
    return file.getvalue()
