"""What the deletion of a patient or a case does to data sets."""

from django.db.models import Count

from annotation.cases.models import Case, Patient
from annotation.cases.removal import TouchedVersion
from annotation.datasets.models import Entry, Export
from annotation.datasets.services import discard
from annotation.datasets.versions import of_cases
from annotation.jobs.models import JobState
from annotation.labs.errors import ConflictError


def touched_versions(patient: Patient) -> list[TouchedVersion]:
    entries = Entry.objects.filter(of_cases(patient.cases.all()))
    versions = entries.values_list("version", "version__dataset__name", "version__number")
    return [TouchedVersion(*row) for row in versions.annotate(images=Count("pk")).order_by("version")]


def discard_exports(case: Case) -> None:
    """A stored export holds copies of the case's images. One that is still queued will leave them out."""
    exports = Export.objects.filter(version__in=Entry.objects.filter(of_cases([case])).values("version"))
    if exports.filter(job__state=JobState.RUNNING).exists():
        raise ConflictError(f"An export with images of {case.accession} is being written. Try again once it is done.")
    discard(exports)
