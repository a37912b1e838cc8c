"""The one way into the registry: a model is tried before it is stored. This module loads torch."""

import json
import logging
from pathlib import Path

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from safetensors import safe_open

from annotation.jobs.handlers import Attempt
from annotation.labs import audit
from annotation.registry import files, services
from annotation.registry.models import TrainedModel
from inference import packing, synthetic
from inference.analyzer import Analyzer
from inference.errors import InputError

TRIAL = synthetic.Style(width=10, crossings=0, touching=0, nuclei=0, debris=0)
BROKEN = (
    "This model does not load, or fails on a test cell, so it was not added. It may be damaged, come from a later "
    "release of Karyo, or need more memory than this machine has."
)

logger = logging.getLogger(__name__)


def admit(model: TrainedModel, folder: Path, attempt: Attempt) -> TrainedModel:
    """Complete the row with the model in `folder`; or return the lab's row that has these weights already."""
    columns = try_out(folder)
    services.bundled(model.lab_id)
    same = TrainedModel.objects.filter(lab_id=model.lab_id, digest=columns["digest"])
    if (twin := same.first()) and files.is_usable(twin):
        return twin
    with files.scratch() as scratch, (scratch / "packed").open("w+b") as packed:
        packing.pack(folder, packed)
        name = default_storage.save(f"labs/{model.lab_id}/models/{columns['digest']}{packing.SUFFIX}", File(packed))
    with services.writing(attempt):
        if model.pk and not TrainedModel.objects.filter(pk=model.pk).exists():
            raise TrainedModel.DoesNotExist
        # A row with no file is that of an earlier release's model, which a lab has kept and now imports.
        row = same.first() or model
        for column, value in (columns | {"file": name}).items():
            setattr(row, column, value)
        row.save()
        audit.record(model.created_by, "model.add", row, sha256=row.digest, origin=model.origin)
    return row


def try_out(folder: Path) -> dict[str, object]:
    """Load the model and analyse a drawn cell with it. Returns the columns that describe it."""
    grey, truth = synthetic.spread(0, synthetic.normal("XY")[::8], TRIAL)
    try:
        analyzer = Analyzer(folder)
        found = [*analyzer.analyze(grey).chromosomes, *analyzer.classify(grey, truth.chromosomes, {}).chromosomes]
        columns = services.facts(folder)
        text = json.dumps([columns, [each.score for each in found]], allow_nan=False, ensure_ascii=False).encode()
        sound = b"\\u0000" not in text and all(map(_is_finite, folder.glob("*.safetensors")))
    except Exception as error:
        logger.exception("A model failed its trial")
        raise InputError(BROKEN) from error
    if not sound:
        raise InputError(BROKEN)
    return columns


def _is_finite(path: Path) -> bool:
    with safe_open(path, "pt") as file:
        return all(np.isfinite(file.get_tensor(name).float().numpy()).all() for name in file.keys())  # noqa: SIM118
