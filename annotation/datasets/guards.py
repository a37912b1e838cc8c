"""Only the erasure of a whole case, by an admin, may take images out of a frozen version."""

from django.db.models import Q
from rest_framework.exceptions import PermissionDenied

from annotation.cases.models import Case, Cell
from annotation.datasets.models import Entry, Snapshot
from annotation.datasets.versions import of_cases
from annotation.labs.errors import ConflictError
from annotation.labs.models import Member, Role


def guard_versions(row: Case | Cell, by: Member) -> None:
    own = Q(snapshot__in=Snapshot.objects.filter(cell=row)) if isinstance(row, Cell) else of_cases([row])
    entry = Entry.objects.filter(own).select_related("version__dataset").first()
    if entry is None:
        return
    holder = f"Version {entry.version.number} of the data set {entry.version.dataset.name}"
    if isinstance(row, Cell):
        raise ConflictError(
            f"{holder} holds cell {row.number}, so it cannot be removed. Reopen it to keep it out of later versions. "
            "To erase the patient's images, an admin can delete the whole case."
        )
    if not by.has_role(Role.ADMIN):
        raise PermissionDenied(f"{holder} holds images of this case, so only an admin can delete it.")
