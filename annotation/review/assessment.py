"""A case's review as it stands: the tally, the result with its verdict, and what is in the way of a signature."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from django.forms import model_to_dict

from annotation import iscn
from annotation.cases.models import Case, Sex, Stage
from annotation.karyograms.state import KARYOTYPED
from annotation.review import evidence, policies, presets, progress
from annotation.review.evidence import Seen
from annotation.review.models import CONCLUSIVE, Action, Issue, Profile, Report, Review, Rule, Step
from annotation.review.tally import Line, tally
from inference.errors import InputError

HANDED_IN = (Stage.ANALYSED, Stage.CHECKED, Stage.SIGNED)
_CASE_FACTS = ["accession", "specimen", "indication", "referrer", "collected_on", "received_on"]
_CELL_FACTS = ["id", "number", "culture", "colony", "count", "sex_chromosomes", "findings"]


def _hash(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=str, sort_keys=True).encode()).hexdigest()


class Assessment:
    """It reads the case once, and changes nothing."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.reporting = policies.reporting_of(case.lab_id)
        self.review = Review.objects.filter(case=case).first() or Review(case=case, lab_id=case.lab_id)
        frozen = case.stage in HANDED_IN and self.review.rules
        self.profile = Profile(**self.review.rules) if frozen else policies.profile_for(case, self.review)
        self.cells = list(case.cells.order_by("number"))
        self.steps = list(case.steps.select_related("by").order_by("pk"))
        self.comments = list(case.comments.select_related("by", "answered_by", "cell").order_by("pk"))
        self.reports = list(case.reports.select_related("signed_by").order_by("number"))
        self.seen = evidence.seen_in(self.cells)
        self.tally = tally(self.seen, self.profile, self.expected_sex)
        self.goals = progress.goals(self.seen, self.tally, self.profile)
        self.clones = [line.observed for line in self.tally.lines]
        self.draft = self.no_draft = ""
        try:
            self.draft = iscn.draft(self.clones, tumour=self.profile.rule == Rule.TUMOUR)
        except InputError as error:
            self.no_draft = str(error) if self.clones else "The analysed cells make no cell line yet."

    @property
    def expected_sex(self) -> str:
        """A prenatal case's patient who has been born is the mother, whose sex says nothing of the fetus."""
        patient = self.case.patient
        return Sex.UNKNOWN if self.profile.rule == Rule.PRENATAL and patient.birth_date else patient.sex

    @cached_property
    def digest(self) -> str:
        """Changes with anything that a report rests on, so that nobody checks or signs what they have not seen."""
        cells = [(model_to_dict(each.cell, _CELL_FACTS), each.level, each.revision) for each in self.seen]
        facts = model_to_dict(self.case, _CASE_FACTS), model_to_dict(self.case.patient)
        return _hash(facts, cells, self.review.revision, policies.rules_of(self.profile), self.typed)

    @property
    def stage(self) -> str:
        """The case's own, unless what was handed in has changed since."""
        changed = self.case.stage in (Stage.ANALYSED, Stage.CHECKED) and self.digest != self.review.digest
        return Stage.OPEN if changed else self.case.stage

    @property
    def typed(self) -> str:
        return "" if self.review.failure else self.review.result or self.draft

    @cached_property
    def check(self) -> iscn.Check | None:
        return iscn.check_against(self.typed, self.clones) if self.typed else None

    @property
    def result(self) -> str:
        return self.check.text if self.check else ""

    @cached_property
    def basis(self) -> str:
        """What a verdict is about. An override lapses when it changes."""
        return _hash(self.result, [(line.karyotype, len(line.cells)) for line in self.tally.lines])

    @property
    def override(self) -> Step | None:
        step = self.last(Action.OVERRIDE)
        holds = step and self.check and step.details["basis"] == self.basis
        return step if step and holds and step.details["verdict"] != step.details["was"] else None

    @property
    def verdict(self) -> str | None:
        if self.override:
            return str(self.override.details["verdict"])
        return self.check.verdict if self.check else None

    @property
    def explanation(self) -> list[str]:
        with suppress(InputError):
            return iscn.explain(self.result)
        return []

    @property
    def method(self) -> str:
        return self.review.method or self.profile.method

    @property
    def limitations(self) -> str:
        return self.review.limitations or self.profile.limitations

    @property
    def band_level(self) -> str:
        return self.review.band_level or self.noted_band_level

    @property
    def noted_band_level(self) -> str:
        levels = sorted({each.band_level for each in self.seen if each.band_level})
        return "–".join(map(str, dict.fromkeys(levels[:1] + levels[-1:])))

    def picture_of(self, line: Line) -> Seen | None:
        """The cell that stands for a line in the report: the one chosen, or else its best whole one."""
        return max(
            (each for each in line.cells if each.analysed and each.cell.has_image),
            key=lambda each: (
                each.cell.pk in self.review.pictured,
                self.tally.karyotypes[each] == line.karyotype,
                each.level == KARYOTYPED,
                each.band_level or 0,
                each.cell.quality or 0,
            ),
            default=None,
        )

    def last(self, action: Action) -> Step | None:
        return next((step for step in reversed(self.steps) if step.action == action), None)

    @property
    def analysis(self) -> Step | None:
        return self.last(Action.ANALYSE) if self.stage in HANDED_IN else None

    @property
    def second_check(self) -> Step | None:
        step = self.last(Action.CHECK)
        return step if step and self.analysis and step.pk > self.analysis.pk else None

    @property
    def standing_report(self) -> Report | None:
        """The latest one that concluded the case."""
        return next((report for report in reversed(self.reports) if report.issue in CONCLUSIVE), None)

    @property
    def conclusion(self) -> Issue:
        """The kind of report that signing the case would issue."""
        return Issue.AMENDED if self.standing_report else Issue.FAILED if self.review.failure else Issue.FINAL

    @property
    def blockers(self) -> list[str]:
        """No report is signed with any of these."""
        found = []
        if not self.review.failure:
            if not self.result:
                found.append("There is no result yet.")
            elif self.verdict == "invalid":
                found.append("The result is invalid. Correct it, or override the verdict with a reason.")
            if not self.review.interpretation:
                found.append("The interpretation is missing.")
        unanswered = sorted({comment.cell_number for comment in self.comments if not comment.answer})
        return found + [f"A comment on cell {number} has no answer." for number in unanswered]

    @cached_property
    def concerns(self) -> list[str]:
        tallied = progress.concerns(self.seen, self.tally, self.profile, self.expected_sex)
        return [*tallied, *self._unnamed(), *self._called_normal()]

    def _unnamed(self) -> Iterator[str]:
        """Notation that cannot be compared with the cells must still name what they show."""
        if self.verdict != "unchecked":
            return
        parts = dict.fromkeys(re.findall(r",(?!idem|sd?l)([^,/\[]+)", self.draft))
        if missing := [part for part in parts if not re.search(rf",{re.escape(part)}(?![XY\d])", self.result)]:
            yield f"The cells show {', '.join(missing)}, which the result does not name."

    def _called_normal(self) -> Iterator[str]:
        """The result follows the cells, but the interpretation stays as it was written."""
        if not self.review.failure and re.fullmatch(r"(46,X[XY](\[\d+\])?/*)*", self.draft):
            return
        fact = "the culture failed" if self.review.failure else "the cells are abnormal"
        for stock in self.reporting.stock_texts:
            normal = stock["name"].casefold().startswith(presets.NORMAL_TEXTS)
            if normal and stock["text"] in self.review.interpretation:
                yield f"The interpretation holds the stock text “{stock['name']}”, but {fact}."

    @property
    def shortfalls(self) -> list[str]:
        """Signing in spite of these takes a reason, which the report prints."""
        patient, found = self.case.patient, []
        if sum(map(bool, (patient.name, patient.identifier, patient.birth_date))) < 2:
            found.append("The patient has fewer than two identifiers.")
        if self.review.failure:
            found += ["There are checked cells, but no result is reported."] * bool(self.seen)
            return [*found, *self._called_normal()]
        found += [f"{goal.name}: {goal.done} of {goal.needed}." for goal in self.goals if goal.done < goal.needed]
        return found + ["The band level is not stated."] * (not self.band_level) + self.concerns
