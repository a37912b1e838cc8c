"""What the deletion of a patient or a case does to data sets."""

from django.db.models import Count, Q, QuerySet

from annotation.cases.models import Case, Patient
from annotation.cases.removal import TouchedVersion
from annotation.datasets.models import Entry, Export, Snapshot
from annotation.datasets.services import discard
from annotation.jobs.models import JobState
from annotation.labs.errors import ConflictError


def touched_versions(patient: Patient) -> list[TouchedVersion]:
    versions = _entries(list(patient.cases.all())).values_list("version", "version__dataset__name", "version__number")
    return [TouchedVersion(*row) for row in versions.annotate(images=Count("pk")).order_by("version")]


def discard_exports(case: Case) -> None:
    """A stored export holds copies of the case's images. One that is still queued will leave them out."""
    exports = Export.objects.filter(version__in=_entries([case]).values("version"))
    if exports.filter(job__state=JobState.RUNNING).exists():
        raise ConflictError(f"An export with images of {case.accession} is being written. Try again once it is done.")
    discard(exports)


def _entries(cases: list[Case]) -> QuerySet[Entry]:
    cells, crops = Snapshot.objects.filter(cell__case__in=cases), Snapshot.objects.filter(crop__group__case__in=cases)
    return Entry.objects.filter(Q(snapshot__in=cells) | Q(snapshot__in=crops))
