"""What the data set API answers."""

from dataclasses import asdict
from typing import Any

from django.db.models import Count, Q
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import BooleanField, CharField, ChoiceField, FloatField, IntegerField, ListField

from annotation.cases.models import Case, Cell
from annotation.cases.serializers import CaseLinkSerializer
from annotation.datasets import searching, services, versions
from annotation.datasets.api.forms import READINGS, CriteriaSerializer, ImportOptionsSerializer
from annotation.datasets.imports.options import Options
from annotation.datasets.models import Dataset, DuplicateSearch, Export, Import, Version
from annotation.datasets.selection import Criteria
from annotation.jobs.models import UNFINISHED, JobState
from annotation.karyograms.fields import label_field
from inference.formats import FORMATS

WORK = ["id", "busy", "done", "total", "error", "created_at", "finished_at"]
FAILURES_SHOWN = 200


def _answer(title: str, /, *counts: str, **fields: Any) -> type[serializers.Serializer[Any]]:
    """A serializer with these whole numbers and further fields."""
    members = {name: IntegerField() for name in counts} | fields
    return type(f"{title}Serializer", (serializers.Serializer,), members)


def _texts() -> ListField:
    return ListField(child=CharField())


def _cell() -> IntegerField:
    return IntegerField(allow_null=True, help_text="Null for a loose crop, or a cell that is gone.")


ClassCount = _answer("ClassCount", "count", label=label_field())
Remark = _answer("ImageRemark", cell=_cell(), title=CharField(), reason=CharField())
FileRemark = _answer("FileRemark", file=CharField(), text=CharField())

Summary = _answer(
    "DatasetSummary",
    *("cells", "crops", "cases", "chromosomes", "unreviewed"),
    waiting=IntegerField(help_text="Imported cells that the model has yet to outline; the gallery lacks them."),
    unread=IntegerField(help_text="Loose crops that the model has yet to read; they cannot be disputed so far."),
    classes=ClassCount(many=True),
    case_sizes=_answer("CaseSize", "cells", "cases")(many=True),
    progress=_answer("MonthProgress", "accepted", "begun", "untouched", month=CharField())(many=True),
)
Tile = _answer(
    "GalleryTile",
    id=CharField(),
    cell=_cell(),
    title=CharField(),
    label=label_field(),
    model_label=CharField(allow_null=True),
    model_probability=FloatField(allow_null=True),
    picture_url=CharField(),
)
Gallery = _answer("GalleryPage", "count", results=Tile(many=True))
Relabelled = _answer("Relabelled", "changed", reopened=Remark(many=True), refused=Remark(many=True))
Duplicate = _answer("Duplicate", cell=_cell(), title=CharField(), picture_url=CharField())
DuplicateSet = _answer("DuplicateSet", exact=BooleanField(), across_cases=BooleanField(), members=Duplicate(many=True))
Comparison = _answer("VersionComparison", "added", "removed", "changed", "moved", "same", images=Remark(many=True))
Choices = _answer("DatasetChoices", tags=_texts())

SideCounts = _answer(
    "SideCounts",
    *("patients", "cases", "cells", "male_cells", "abnormal_cells", "crops", "chromosomes"),
    name=CharField(),
    classes=ClassCount(many=True),
)
Card = _answer(
    "VersionCard",
    *("masks_by_people", "masks_by_model", "boxes_only", "duplicate_sets"),
    whole=SideCounts(),
    sides=SideCounts(many=True),
    leaks=ListField(child=CharField(), help_text="Show these beside every figure from the version."),
    warnings=_texts(),
)
LeftOut = _answer("LeftOutGroup", "images", cases=CaseLinkSerializer(many=True))
ReadLabel = _answer("ReadLabel", "count", given=CharField(), read_as=ChoiceField(READINGS, allow_null=True))
Preview = _answer(
    "ImportPreview",
    *("cells", "crops", "chromosomes", "cases", "left_out_count"),
    format=CharField(),
    labels=ReadLabel(many=True),
    from_zero=BooleanField(help_text="A class is numbered 0."),
    known_cases=ListField(child=CharField(), help_text="Some of the accession numbers that the lab has already."),
    examples=FileRemark(many=True, help_text="Some files, each with its case."),
    left_out=FileRemark(many=True),
    repeats=IntegerField(default=0, help_text="Images that their case held twice, and now holds once."),
    notes=_texts(),
    questions=ListField(child=CharField(), help_text="To be answered in the options before the import can start."),
)
ImportedCells = _answer("ImportedCells", "waiting", "accepted", "unreviewed", "failed", attention=Remark(many=True))


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    criteria = CriteriaSerializer(required=False)
    version_count = IntegerField(read_only=True)
    case_links = serializers.SerializerMethodField(help_text="The cases that the criteria name.")

    class Meta:
        model = Dataset
        fields = ["id", "name", "description", "criteria", "case_links", "version_count", "created_at"]

    @extend_schema_field(CaseLinkSerializer(many=True))
    def get_case_links(self, dataset: Dataset) -> Any:
        return _links(dataset.lab_id, dataset.criteria["cases"])

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Criteria are replaced whole."""
        if "criteria" in attrs or not self.partial:
            attrs["criteria"] = asdict(Criteria(**attrs.get("criteria", {})))
        return attrs


class WorkSerializer(serializers.Serializer[Any]):
    busy = BooleanField(help_text="Its job is waiting or running.")
    error = CharField(help_text="Why its job failed.")


class DuplicatesSerializer(WorkSerializer, serializers.ModelSerializer[DuplicateSearch]):
    sets = DuplicateSet(many=True)

    class Meta:
        model = DuplicateSearch
        fields = read_only_fields = ["busy", "error", "finished_at", "count", "sets"]

    def to_representation(self, search: DuplicateSearch) -> dict[str, Any]:
        state = {name: getattr(search, name) for name in ("busy", "error", "finished_at")}
        return state | searching.shown(search)


class ExportSerializer(WorkSerializer, serializers.ModelSerializer[Export]):
    format = ChoiceField(FORMATS)

    class Meta:
        model = Export
        fields = [*WORK, "version", "format", "size"]


class VersionSerializer(WorkSerializer, serializers.ModelSerializer[Version]):
    dataset_name = CharField(source="dataset.name")
    criteria = CriteriaSerializer()
    card = Card(allow_null=True)

    class Meta:
        model = Version
        fields = [*WORK, "dataset", "dataset_name", "number", "digest", "criteria", "card"]
        fields += ["grouping", "seed", "validation", "test", "folds"]


class VersionDetailSerializer(VersionSerializer):
    missing = serializers.SerializerMethodField(help_text="Images erased or barred since, which make it incomplete.")
    left_out = serializers.SerializerMethodField(help_text="Groups that would have straddled the test side.")
    exports = serializers.SerializerMethodField()

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "missing", "left_out", "exports"]

    def get_missing(self, version: Version) -> int:
        return versions.missing(version)

    @extend_schema_field(LeftOut(many=True))
    def get_left_out(self, version: Version) -> Any:
        groups = (version.card or {}).get("left_out", [])
        return [group | {"cases": _links(version.lab_id, group["cases"])} for group in groups]

    @extend_schema_field(ExportSerializer(many=True))
    def get_exports(self, version: Version) -> Any:
        return ExportSerializer(services.current(version.exports.select_related("job").order_by("pk")), many=True).data


class ImportSerializer(WorkSerializer, serializers.ModelSerializer[Import]):
    options = serializers.SerializerMethodField()
    preview = Preview(allow_null=True)

    class Meta:
        model = Import
        fields = [*WORK, "kind", "received", "options", "preview", "tag", "stain", "specimen"]

    @extend_schema_field(ImportOptionsSerializer)
    def get_options(self, row: Import) -> Any:
        return asdict(Options(**row.options))


class ImportDetailSerializer(ImportSerializer):
    cells = serializers.SerializerMethodField(help_text="How far the model has got with them.")

    class Meta(ImportSerializer.Meta):
        fields = [*ImportSerializer.Meta.fields, "cells"]

    @extend_schema_field(ImportedCells)
    def get_cells(self, row: Import) -> Any:
        cells = Cell.objects.filter(imported__source=row)
        failed, done = Q(job__state=JobState.FAILED), Q(job__state=JobState.DONE)
        states = {
            "waiting": Q(job__state__in=UNFINISHED),
            "accepted": done & Q(reviewed=True),
            "unreviewed": done & Q(reviewed=False),
            "failed": failed,
        }
        wanting = (
            cells.filter(failed | states["unreviewed"]).select_related("karyogram", "job").order_by("-job__error", "pk")
        )
        return cells.aggregate(**{name: Count("pk", filter=state) for name, state in states.items()}) | {
            "attention": [
                {"cell": cell.pk, "title": cell.file_name, "reason": cell.error or _doubts(cell)}
                for cell in wanting[:FAILURES_SHOWN]
            ]
        }


def _doubts(cell: Cell) -> str:
    notices = cell.karyogram.facts.get("notices") if hasattr(cell, "karyogram") else None
    return " ".join(notices or ["Nobody has accepted it."])


def _links(lab_id: int, keys: list[int]) -> Any:
    return CaseLinkSerializer(Case.objects.filter(lab_id=lab_id, pk__in=keys).order_by("pk"), many=True).data
