"""Moving networks between memory and a model's folder."""

import hashlib
import os
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import timm
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from inference.devices import best_precision
from inference.errors import InputError
from inference.training.session import Session
from inference.weights import Network, network_bytes

Module = TypeVar("Module", bound=nn.Module)


def create_backbone(name: str, session: Session | None, **arguments: Any) -> Any:
    """A timm network: with ImageNet weights for a training session, else with random ones to be replaced."""
    if not timm.is_model(name) or ":" in name:
        raise InputError(f"timm has no backbone {name!r}. Give a name such as resnet50.a1_in1k or convnext_atto.")
    if session is None:
        return timm.create_model(name, **arguments)
    file = session.backbone_file
    if file is not None and file.suffix != ".safetensors":
        raise InputError(
            f"{file.name} is not a safetensors file. Karyo reads no other weights, since they can hold code."
        )
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        return timm.create_model(name, True, pretrained_cfg_overlay=file and {"file": str(file)}, **arguments)
    except Exception as error:  # The hub's client, timm and safetensors share no narrower type.
        if file is not None:
            raise InputError(
                f"The backbone file does not hold weights for {name}. Check the name and the file."
            ) from error
        raise InputError(
            f"The weights of {name} could not be downloaded. On a machine with internet access, fetch "
            f"model.safetensors from huggingface.co/timm/{name}, and supply it as the backbone file."
        ) from error


def store_weights(weights: Mapping[str, Tensor], path: Path) -> str:
    """Write the weights, with the matrices, which are nearly all of them, in half precision. Returns their SHA-256."""
    small = {
        name: value.half() if value.ndim > 1 and value.is_floating_point() else value for name, value in weights.items()
    }
    content = save({name: value.cpu().contiguous() for name, value in small.items()})
    path.write_bytes(content)
    return hashlib.sha256(content).hexdigest()


def load_weights(module: Module, folder: Path, network: Network) -> Module:
    try:
        module.load_state_dict(load(network_bytes(folder, network)))
    except (RuntimeError, SafetensorError) as error:
        raise InputError(f"{network.file} does not hold the network that the model's manifest describes.") from error
    return module


def for_inference(module: Module, device: torch.device) -> Module:
    """Fold each batch norm into the convolution before it, and cast once what mixed precision would cast each time.

    Only for networks, like Karyo's own, in which a batch norm that is declared after a convolution also follows it.
    """
    module.eval().requires_grad_(False)
    for parent in list(module.modules()):
        for (name, layer), (next_name, following) in pairwise(list(parent.named_children())):
            if isinstance(layer, nn.Conv2d) and type(following) is nn.BatchNorm2d:
                setattr(parent, name, fuse_conv_bn_eval(layer, following))
                setattr(parent, next_name, nn.Identity())
    for layer in module.modules():
        if isinstance(layer, nn.Conv2d | nn.Linear):
            layer.to(best_precision(device))
    module.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    return module
