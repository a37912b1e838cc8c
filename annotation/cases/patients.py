"""Which patient a case belongs to. A record number names one patient; without one, a patient has one case.

Callers hold the lab's lock.
"""

from collections.abc import Mapping
from typing import Any

from rest_framework.exceptions import ValidationError

from annotation.cases import queries
from annotation.cases.lock import void_check
from annotation.cases.models import Patient, Sex
from annotation.labs import audit
from annotation.labs.models import Member

UNSTATED = ("", None, Sex.UNKNOWN)


def find_or_create(*, by: Member, details: Mapping[str, Any]) -> Patient:
    """The patient with this record number, or a new one. Details that contradict the known ones are refused."""
    patient = _known(by.lab_id, details.get("identifier", ""))
    if patient is None:
        patient = Patient.objects.create(lab_id=by.lab_id, **details)
        audit.record(by, "patient.create", patient)
        return patient
    return update(patient, by, gaps(patient, details))


def gaps(patient: Patient, details: Mapping[str, Any]) -> dict[str, Any]:
    """Those details that the patient's record lacks. Raises if the others contradict it."""
    stated = {name: value for name, value in details.items() if value not in UNSTATED}
    missing = {name: value for name, value in stated.items() if getattr(patient, name) in UNSTATED}
    for name in stated.keys() - missing.keys():
        if _words(stated[name]) != _words(getattr(patient, name)):
            message = (
                f"Record number {patient.identifier} is on file with the {name.replace('_', ' ')} "
                f"{getattr(patient, name)}. Check the number, or correct the patient in their earlier case."
            )
            raise ValidationError({"patient": {name: message}})
    return missing


def correct(*, patient: Patient, by: Member, details: Mapping[str, Any]) -> Patient:
    """The patient of a case after an edit. A new record number moves that case alone, never the patient's others."""
    identifier = details.get("identifier", patient.identifier)
    owner = _known(patient.lab_id, identifier)
    if identifier == patient.identifier or owner == patient or (owner is None and patient.cases.count() == 1):
        return update(patient, by, details)
    return find_or_create(by=by, details=details)


def delete_if_unused(*, patient: Patient, by: Member) -> None:
    if not patient.cases.exists():
        audit.record(by, "patient.delete", patient)
        patient.delete()


def _known(lab_id: int, identifier: str) -> Patient | None:
    patients = Patient.objects.filter(lab_id=lab_id).exclude(identifier="")
    return queries.named(patients, "identifier", [identifier]).first()


def update(patient: Patient, by: Member, details: Mapping[str, Any]) -> Patient:
    changed = sorted(name for name, value in details.items() if getattr(patient, name) != value)
    if changed:
        for name in changed:
            setattr(patient, name, details[name])
        patient.save(update_fields=changed)
        audit.record(by, "patient.change", patient, fields=changed)
        for case in patient.cases.select_for_update(no_key=True):
            void_check(case, by)
    return patient


def _words(value: object) -> list[str]:
    """In no order, so that `Lee, Ann` is `Ann Lee`."""
    return sorted(queries.folded(str(value)).replace(",", " ").split())
