"""Which model is live, and requests that add or remove models."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import ProtectedError, QuerySet
from django.utils import timezone
from safetensors import SafetensorError, safe_open

from annotation.jobs.handlers import Attempt
from annotation.jobs.models import Queue
from annotation.jobs.services import enqueue
from annotation.labs import audit
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member
from annotation.labs.services import lock_lab
from annotation.registry import files
from annotation.registry.models import Backbone, Origin, Promotion, TrainedModel
from inference import packing, weights
from inference.errors import InputError

IMPORT_JOB, JOIN_JOB = "import_model", "join_models"


class UnconfirmedError(ConflictError):
    """The request must be sent again, confirmed."""

    code = "unconfirmed"


@contextmanager
def writing(attempt: Attempt) -> Iterator[None]:
    """A job's transaction under the lab's lock. The lock comes first, as in requests, or the two could deadlock."""
    with transaction.atomic():
        lock_lab(attempt.job.lab_id)
        with attempt.writing():
            yield


def facts(folder: Path) -> dict[str, Any]:
    """The columns that describe the model in a folder."""
    info = weights.describe(folder)
    networks = [
        {"name": str(each.name), "kind": each.kind, "backbone": str(each.settings.get("backbone") or "")}
        for each in info.networks
    ]
    return {
        "digest": info.digest,
        "networks": networks,
        "lineage": info.lineage,
        "images": len(weights.training_images(folder)),
        "size": sum((folder / each.file).stat().st_size for each in info.networks),
    }


def bundled(lab_id: int) -> TrainedModel:
    """The lab's row for the model of this release. Each release's model has its own row and name."""
    info = files.bundled_info()
    if model := TrainedModel.objects.filter(lab_id=lab_id, digest=info.digest).first():
        return model
    columns = facts(weights.BUNDLED) | {"name": f"{info.name} {info.digest[:6]}"}
    return TrainedModel.objects.get_or_create(lab_id=lab_id, digest=info.digest, defaults=columns)[0]


def standing() -> QuerySet[Promotion]:
    """The promotions that have not been rolled back, latest first."""
    return Promotion.objects.filter(withdrawn_at=None).order_by("-pk")


def live(lab_id: int) -> TrainedModel:
    latest = standing().filter(lab_id=lab_id).select_related("model").first()
    return (latest and latest.model) or bundled(lab_id)


def before_live(lab_id: int) -> TrainedModel | None:
    """The model that a rollback would bring back."""
    latest = [each.model for each in standing().filter(lab_id=lab_id).select_related("model")[:2]]
    return ([*latest, None][1] or bundled(lab_id)) if latest else None


@transaction.atomic
def promote(*, model: TrainedModel, by: Member, concerns: Sequence[str], confirmed: bool) -> None:
    lock_lab(by.lab_id)
    files.require_usable(model)
    if (replaced := live(by.lab_id)) == model:
        raise ConflictError("This model is live already.")
    if concerns and not confirmed:
        raise UnconfirmedError("\n".join(concerns))
    Promotion.objects.create(lab_id=by.lab_id, model=model if model.file else None, concerns=concerns, created_by=by)
    audit.record(by, "model.promote", model, sha256=model.digest, replaced=replaced.pk, concerns=concerns)


@transaction.atomic
def roll_back(*, model: TrainedModel, by: Member) -> None:
    """The request names the live model, so that sending it twice does not go back twice."""
    lock_lab(by.lab_id)
    if live(by.lab_id) != model:
        raise ConflictError("This model is no longer live.")
    if (earlier := before_live(by.lab_id)) is None:
        raise ConflictError("No model was live before this one.")
    files.require_usable(earlier)
    latest = standing().filter(lab_id=by.lab_id)[0]
    latest.withdrawn_at = timezone.now()
    latest.save()
    audit.record(by, "model.rollback", model, sha256=model.digest, restored=earlier.pk)


@transaction.atomic
def request_join(*, models: Sequence[TrainedModel], name: str, by: Member) -> TrainedModel:
    for model in models:
        files.require_usable(model)
    joined = TrainedModel.objects.create(lab_id=by.lab_id, name=name, origin=Origin.JOINED, created_by=by)
    _queue(joined, JOIN_JOB, parts=[model.pk for model in models])
    return joined


def begin_import(*, file: "UploadedFile[bytes]", more: bool, by: Member) -> TrainedModel:
    name = (file.name or "").removesuffix(packing.SUFFIX)[:200]
    model = TrainedModel.objects.create(lab_id=by.lab_id, name=name, origin=Origin.IMPORTED, created_by=by)
    add_piece(model=model, file=file, offset=0, more=more)
    return model


def add_piece(*, model: TrainedModel, file: "UploadedFile[bytes]", offset: int, more: bool) -> None:
    """Store part of a packed model. After the last, a job checks it."""
    if model.job_id or model.digest:
        raise ConflictError("The upload of this model has ended.")
    if offset != model.size:
        raise ConflictError(f"{model.size:,} bytes have arrived, so the next piece cannot start at {offset:,}.")
    model.size += file.size or 0
    if model.size > packing.MAX_BYTES:
        raise InputError(f"A model's file may have at most {packing.MAX_BYTES // 10**9} GB.")
    default_storage.save(f"{model.pieces}/{offset:012}", file)
    with transaction.atomic():
        model.save(update_fields=["size"])
        if not more:
            _queue(model, IMPORT_JOB)


def _queue(model: TrainedModel, name: str, **arguments: object) -> None:
    model.job = enqueue(name, lab_id=model.lab_id, queue=Queue.BULK, key=model.pk, **arguments)
    model.save(update_fields=["job"])


@transaction.atomic
def delete_model(*, model: TrainedModel, by: Member) -> None:
    lock_lab(by.lab_id)
    if model.origin == Origin.BUNDLED or model.promotions.exists():
        raise ConflictError("A model that is bundled, or has been live, is kept for good: cells name it.")
    audit.record(by, "model.delete", model, sha256=model.digest)
    pieces = model.pieces
    model.delete()
    transaction.on_commit(lambda: files.discard(pieces))
    if model.file:
        transaction.on_commit(lambda: default_storage.delete(model.file))


def add_backbone(*, file: "UploadedFile[bytes]", by: Member) -> Backbone:
    with files.scratch() as folder, (folder / "weights").open("w+b") as copy:
        copy.writelines(file.chunks())
        copy.seek(0)
        try:
            with safe_open(copy.name, "numpy"):
                digest = hashlib.file_digest(copy, "sha256").hexdigest()
        except SafetensorError as error:
            raise InputError(
                "This is no whole safetensors file. Use the backbone's model.safetensors: "
                "Karyo does not open .bin or .pth files, which can run code."
            ) from error
    columns = {"name": file.name, "size": file.size}
    default_storage.save(Backbone(lab_id=by.lab_id, digest=digest).file, file)
    with transaction.atomic():
        backbone, _ = Backbone.objects.update_or_create(lab_id=by.lab_id, digest=digest, defaults=columns)
        audit.record(by, "backbone.add", backbone, sha256=digest)
    return backbone


@transaction.atomic
def delete_backbone(*, backbone: Backbone, by: Member) -> None:
    audit.record(by, "backbone.delete", backbone, sha256=backbone.digest)
    try:
        backbone.delete()
    except ProtectedError as error:
        raise ConflictError("A run that has not finished uses this file. Delete the run first.") from error
    transaction.on_commit(lambda: default_storage.delete(backbone.file))
