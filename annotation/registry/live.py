"""The model that analyses a lab's cells. This module loads torch, so only workers import it."""

from dataclasses import dataclass

from django.db.models import OuterRef, Subquery

from annotation.labs.models import Lab
from annotation.registry import files, services
from annotation.registry.models import TrainedModel
from inference.analyzer import Analyzer

MOST_LOADED = 3

_loaded: dict[str, Analyzer] = {}
"""By stored file, which is blank for the bundled model; the one used last comes last."""


@dataclass(frozen=True)
class LiveModel:
    record: TrainedModel
    analyzer: Analyzer


def live_model(lab_id: int) -> LiveModel:
    """Asks the database each time, so a promotion holds from the next job, and drops what is live in no lab."""
    record = services.live(lab_id)
    analyzer = _loaded.pop(record.file, None)
    if _loaded:
        latest = services.standing().filter(lab=OuterRef("pk")).values("model__file")[:1]
        wanted = {file or "" for file in Lab.objects.values_list(Subquery(latest), flat=True)}
        for file in _loaded.keys() - set([file for file in _loaded if file in wanted][1 - MOST_LOADED :]):
            del _loaded[file]
    if analyzer is None:
        with files.opened(record) as folder:
            analyzer = Analyzer(folder)
    _loaded[record.file] = analyzer
    return LiveModel(record, analyzer)


def preload() -> None:
    """Load the first lab's model; before there is a lab, the one that it will start with."""
    if lab := Lab.objects.order_by("pk").first():
        live_model(lab.pk)
    else:
        _loaded[""] = Analyzer()
