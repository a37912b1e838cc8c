from contextlib import ExitStack, suppress
from pathlib import Path

from annotation.jobs.handlers import Attempt, handler, warm_up
from annotation.jobs.models import Queue
from annotation.registry import files, services
from annotation.registry.models import TrainedModel
from inference import weights
from inference.errors import InputError


@warm_up(Queue.INTERACTIVE)
@warm_up(Queue.BULK)
def load_model() -> None:
    """Neither the first upload nor the first edit waits for torch. The training worker loads it when a job needs it."""
    from annotation.registry.live import preload

    preload()


@handler(services.IMPORT_JOB)
def import_model(attempt: Attempt, *, key: int) -> None:
    with suppress(TrainedModel.DoesNotExist):
        model = TrainedModel.objects.get(pk=key, digest="")
        try:
            with files.unpacked(files.listed(model.pieces)) as folder:
                name = "".join(filter(str.isprintable, weights.describe(folder).name)).strip()
                model.name = name[:200] or model.name
                _admit(model, folder, attempt)
        except InputError:
            files.discard(model.pieces)
            raise
        files.discard(model.pieces)


@handler(services.JOIN_JOB)
def join_models(attempt: Attempt, *, key: int, parts: list[int]) -> None:
    with suppress(TrainedModel.DoesNotExist), files.scratch() as out, ExitStack() as stack:
        model, found = TrainedModel.objects.get(pk=key, digest=""), TrainedModel.objects.in_bulk(parts)
        if len(found) < len(parts):
            raise InputError("One of the models was deleted before they could be joined.")
        weights.join(model.name, [stack.enter_context(files.opened(found[part])) for part in parts], out)
        _admit(model, out, attempt)


def _admit(model: TrainedModel, folder: Path, attempt: Attempt) -> None:
    from annotation.registry.admission import admit

    if (row := admit(model, folder, attempt)) != model:
        raise InputError(f"The registry has these weights as “{row.name}”.")
