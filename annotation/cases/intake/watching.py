"""Taking images from the watched folder, once each is fully written."""

import io
import re
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from annotation.cases import uploads
from annotation.cases.intake import inbox
from annotation.cases.intake.folder import Sighting, folder_of, look
from annotation.cases.intake.naming import Pattern
from annotation.cases.models import InboxFile, TakenFile, WatchedFolder
from annotation.jobs.handlers import Attempt
from annotation.jobs.models import UNFINISHED, Job, Queue
from annotation.jobs.services import enqueue
from annotation.labs import audit
from annotation.labs.models import Member
from annotation.labs.services import lock_lab
from inference.errors import InputError

LOOK_JOB = "look_at_folder"
SETTLE_SECONDS = 5.0
"""How long a file must stay unchanged. It is timed here, because the camera's clock may differ from the server's."""
REST = 20
"""The pause between looks, in the time that one takes: a folder of years must not keep the worker busy."""
FILES_A_LOOK = 50


def of_lab(by: Member) -> WatchedFolder:
    found = WatchedFolder.objects.filter(lab_id=by.lab_id).select_related("job").first()
    return found or WatchedFolder(lab_id=by.lab_id, set_by=by)


@transaction.atomic
def configure(*, by: Member, **fields: Any) -> WatchedFolder:
    lock_lab(by.lab_id)
    changes = fields | {"set_by": by, "next_look_at": timezone.now()}
    folder, _ = WatchedFolder.objects.update_or_create(lab_id=by.lab_id, defaults=changes)
    audit.record(by, "folder.change", folder, fields=sorted(fields), enabled=folder.enabled)
    return folder


def tick() -> None:
    """Queue a look at each folder that is due for one. Only a folder's latest job is kept."""
    due = WatchedFolder.objects.filter(enabled=True, next_look_at__lte=timezone.now()).exclude(
        job__state__in=UNFINISHED
    )
    for lab_id in due.values_list("lab_id", flat=True):
        with transaction.atomic():
            lock_lab(lab_id)
            for folder in due.filter(lab_id=lab_id):
                earlier, folder.job = folder.job_id, enqueue(LOOK_JOB, lab_id=lab_id, queue=Queue.BULK)
                folder.next_look_at = timezone.now() + timedelta(seconds=SETTLE_SECONDS)
                folder.save(update_fields=["job", "next_look_at"])
                if earlier:
                    Job.objects.filter(pk=earlier).delete()


def scan(attempt: Attempt) -> None:
    folder = WatchedFolder.objects.select_related("set_by").filter(lab_id=attempt.job.lab_id, enabled=True).first()
    if folder is None:
        return
    root, pattern, started = folder_of(folder.lab_id), Pattern(folder.pattern), time.time()
    with suppress(OSError):
        root.mkdir(parents=True, exist_ok=True)
    unreadable: list[OSError] = []
    seen = list(look(root, unreadable))
    taken = set(TakenFile.objects.filter(lab_id=folder.lab_id).values_list("signature", flat=True))
    # A copy can give a file its final size and time first, so the time of the last change to its status counts too.
    new = {
        f"{signature} {file.status.st_ctime_ns}": file
        for file in seen
        if file.is_image and (signature := file.signature) not in taken
    }
    settling = {key: folder.settling.get(key, time.time()) for key in new}
    ready = [file for key, file in new.items() if key in folder.settling and started - settling[key] >= SETTLE_SECONDS]
    waiting = list(InboxFile.objects.filter(lab_id=folder.lab_id, waiting=True))
    addresses = inbox.addresses(folder.lab_id, pattern, [file.name for file in waiting])
    pause = max(SETTLE_SECONDS, REST * (time.time() - started))

    for file in sorted(waiting, key=lambda file: _natural(file.name)):
        _try_again(file, addresses[file.name], folder.set_by)
    done = 0
    for sighting in sorted(ready, key=lambda file: _natural(file.name)):
        done += _take(attempt, folder, pattern, sighting, unreadable)
        if done == FILES_A_LOOK:
            pause = 0
            break
    with attempt.writing():
        WatchedFolder.objects.filter(pk=folder.pk).update(
            scanned_at=timezone.now(),
            next_look_at=timezone.now() + timedelta(seconds=pause),
            settling=settling,
            passed_over=sum(not file.is_image for file in seen),
            problem=f"Karyo cannot read {unreadable[0].filename}: {unreadable[0].strerror}." if unreadable else "",
        )


def _take(attempt: Attempt, folder: WatchedFolder, pattern: Pattern, file: Sighting, unreadable: list[OSError]) -> bool:
    """Add a file to its case or to the inbox. One that cannot be opened now is left for the next look."""
    kept: InboxFile | None
    try:
        content = file.read()
    except OSError as error:
        unreadable.append(error)
        return False
    except InputError as error:
        kept = InboxFile(lab_id=folder.lab_id, name=file.name, reason=str(error), readable=False)
    else:
        if content is None:
            return False
        kept = _deliver(folder, inbox.addresses(folder.lab_id, pattern, [file.name])[file.name], file.name, content)
    with attempt.writing():
        # A camera that stalled left half of this file here.
        InboxFile.objects.filter(lab_id=folder.lab_id, name=file.name, readable=False).delete()
        TakenFile.objects.create(lab_id=folder.lab_id, signature=file.signature)
        if kept:
            kept.save()
    return True


def _deliver(folder: WatchedFolder, address: inbox.Address, name: str, content: bytes) -> InboxFile | None:
    if address.case is None:
        return inbox.draft(folder.lab_id, name, io.BytesIO(content), address.reason, waiting=True)
    try:
        uploads.upload(case=address.case, file=io.BytesIO(content), name=name, by=folder.set_by, **address.place)
    except (InputError, Http404) as error:
        return inbox.draft(folder.lab_id, name, io.BytesIO(content), _reason(error, name), waiting=False)
    return None


def _try_again(file: InboxFile, address: inbox.Address, by: Member) -> None:
    row = InboxFile.objects.filter(pk=file.pk)
    if address.case is None:
        if address.reason != file.reason:
            row.update(reason=address.reason)
    elif row.exists():
        try:
            inbox.file_into(file=file, case=address.case, by=by, **address.place)
        except (InputError, Http404) as error:
            row.update(reason=_reason(error, file.name), waiting=False)


def _reason(error: Exception, name: str) -> str:
    return str(error).removeprefix(f"{name}: ") if isinstance(error, InputError) else "Its case was deleted."


def _natural(name: str) -> list[object]:
    """Puts `cell 2` before `cell 10`."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name.lower()))]
