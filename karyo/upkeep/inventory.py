"""Which rows own which stored files."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from annotation.cases import files
from annotation.cases.models import Cell, InboxFile
from annotation.datasets.models import Export, Import
from annotation.registry.models import Backbone, TrainedModel
from annotation.review.models import Report
from annotation.training.models import Run

# The folders of a lab that are accounted for here. A file elsewhere is backed up, and never taken for an orphan.
AREAS = ("originals", "derived", "inbox", "exports", "imports", "models", "backbones", "runs", "reports")


def area(name: str) -> str:
    return "".join(PurePosixPath(name).parts[2:3])


@dataclass
class Inventory:
    needed: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each file that must exist, a row that owns it and its SHA-256, if that is known."""
    allowed: set[str] = field(default_factory=set)
    """Files that may exist, and folders in which any may."""

    def owns(self, name: str) -> bool:
        folders = map(str, PurePosixPath(name).parents)
        return name in self.needed or name in self.allowed or not self.allowed.isdisjoint(folders)


def take() -> Inventory:
    found = Inventory()
    for cell in Cell.objects.imaged().only("lab_id", "case_id", "file_hash", "pixel_hash").iterator():
        owner = f"cell {cell.pk} of case {cell.case_id}"
        found.needed[files.original_path(cell)] = owner, cell.file_hash
        found.allowed.add(files.derived_path(cell, "").rstrip("/"))
    for waiting in InboxFile.objects.filter(readable=True):
        found.needed |= dict.fromkeys([waiting.path, waiting.thumbnail_path], (f"inbox file {waiting.pk}", ""))
    for report in Report.objects.iterator():
        found.needed[report.path] = f"report {report.number} of case {report.case_id}", report.sha256
    for backbone in Backbone.objects.all():
        found.needed[backbone.file] = f"backbone {backbone.pk}", backbone.digest
    for model in TrainedModel.objects.all():
        if model.file:
            found.needed[model.file] = f"model {model.pk}", ""
        else:
            found.allowed.add(model.pieces)
    found.allowed.update(run.folder for run in Run.objects.only("lab_id"))
    found.allowed.update(export.path for export in Export.objects.only("lab_id"))
    unfinished = Import.objects.filter(finished_at=None).values_list("lab_id", "pk")
    found.allowed.update(f"labs/{lab}/imports/{key}" for lab, key in unfinished)
    return found
