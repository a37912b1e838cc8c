"""One row of any model, made from its fields, so that tests of all routes or tables cover a new one unasked."""

import datetime
import hashlib
import uuid

from django.db import models

from annotation.labs.models import Lab

# It stands in every text of the rows, so that a leak shows.
MARKER = "Secret"
SAMPLES = {
    models.BooleanField: True,
    models.IntegerField: 1,
    models.FloatField: 0.1,
    models.DateTimeField: datetime.datetime(2026, 3, 29, 1, 30, 0, 123456, datetime.UTC),
    models.DateField: datetime.date(1969, 12, 31),
    models.BinaryField: bytes(range(256)),
    models.UUIDField: uuid.UUID(int=1),
    models.JSONField: {},
}


class Rows:
    """`rows[Model]` is the lab's row of that model. `given` has rows to use, or fields to set, by the model's label."""

    def __init__(self, lab, given):
        self._given = {Lab._meta.label: lab} | given

    def __getitem__(self, model):
        row = self._given.get(model._meta.label, {})
        if isinstance(row, dict):
            fields = {field.name: self._sample(field) for field in model._meta.concrete_fields if _is_open(field)}
            row = self._given[model._meta.label] = model._base_manager.create(**fields | row)
        return row

    def _sample(self, field):
        if field.is_relation:
            return self[field.related_model]
        if field.choices:
            return field.choices[0][0]
        if isinstance(field, models.CharField | models.TextField):
            is_hash = field.max_length == 64
            return hashlib.sha256(MARKER.encode()).hexdigest() if is_hash else f"{MARKER} é"[: field.max_length]
        return next(sample for kind, sample in SAMPLES.items() if isinstance(field, kind))


def _is_open(field):
    if field.is_relation or field.choices:
        return not (field.null or field.has_default() or field.blank)
    return not (field.auto_created or field.has_default() or field.null or field.blank) or field.name == "name"
