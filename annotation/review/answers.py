"""The shapes of `screen`'s JSON, for the API's schema."""

from typing import Any

from rest_framework import serializers
from rest_framework.serializers import BooleanField, CharField, ChoiceField, DateTimeField, IntegerField, ListField

from annotation.cases.models import Stage
from annotation.review.forms import VERDICTS, WrittenSerializer
from annotation.review.models import Issue, Rule


class _Shape(serializers.Serializer[Any]):
    pass


def _numbers() -> ListField:
    return ListField(child=IntegerField(), help_text="Cell numbers.")


def _sentences(help_text: str) -> ListField:
    return ListField(child=CharField(), help_text=help_text)


class CaseProfileSerializer(_Shape):
    id = IntegerField()
    name = CharField()
    rule = ChoiceField(Rule.choices)


class GoalSerializer(_Shape):
    name = CharField()
    done = IntegerField()
    needed = IntegerField()


class CellLineSerializer(_Shape):
    karyotype = CharField()
    cells = _numbers()
    pictured = IntegerField(allow_null=True, help_text="The id of the cell that the report shows.")


class TalliedFindingSerializer(_Shape):
    name = CharField()
    cells = _numbers()
    clonal = BooleanField(help_text="It is part of the result.")
    mosaicism = CharField(help_text="The prenatal level: I, II, III or blank.")


class TalliedCellSerializer(_Shape):
    id = IntegerField()
    number = IntegerField()
    has_image = BooleanField()
    culture = CharField()
    colony = CharField()
    count = IntegerField(allow_null=True, help_text="The model's, while the cell is unreviewed.")
    checked_as = CharField(help_text="counted, analysed or karyotyped; blank while unreviewed.")
    karyotype = CharField()


class IscnProblemSerializer(_Shape):
    start = IntegerField()
    end = IntegerField()
    cause = CharField()
    fix = CharField()


class IscnCheckSerializer(_Shape):
    typed = CharField(help_text="The text that the problems' positions refer to.")
    verdict = ChoiceField(VERDICTS)
    problems = IscnProblemSerializer(many=True)
    suggestion = CharField(allow_null=True)


class ReviewStepSerializer(_Shape):
    action = CharField(help_text="override, analyse, return, check, void, sign or reopen.")
    outcome = CharField(help_text="The verdict given, the stage voided or the kind of report.")
    by = CharField()
    at = DateTimeField()
    reason = CharField()


class CellCommentSerializer(_Shape):
    id = IntegerField()
    cell = IntegerField(allow_null=True, help_text="Null once the cell has left the case.")
    cell_number = IntegerField()
    text = CharField()
    by = CharField()
    at = DateTimeField()
    answer = CharField()
    answered_by = CharField()


class SignedReportSerializer(_Shape):
    number = IntegerField()
    issue = ChoiceField(Issue.choices)
    result = CharField()
    sha256 = CharField()
    by = CharField()
    at = DateTimeField()
    replaced = BooleanField()
    url = CharField()


class ReviewDefaultsSerializer(_Shape):
    """What stands in for a blank text."""

    result = CharField(help_text="The draft.")
    method = CharField()
    limitations = CharField()
    band_level = CharField()


class ReviewSerializer(_Shape):
    stage = ChoiceField(Stage.choices)
    digest = CharField(help_text="Send it with a step, which is refused if the case has changed since.")
    revision = IntegerField(help_text="Send it with an edit.")
    profile = CaseProfileSerializer()
    goals = GoalSerializer(many=True)
    cells = TalliedCellSerializer(many=True)
    lines = CellLineSerializer(many=True)
    findings = TalliedFindingSerializer(many=True)
    outside = _numbers()
    concerns = _sentences("What makes the tally doubtful.")

    written = WrittenSerializer()
    defaults = ReviewDefaultsSerializer()
    no_draft = CharField(help_text="Why there is no draft.")
    result = CharField()
    check = IscnCheckSerializer(allow_null=True)
    override = ReviewStepSerializer(allow_null=True)
    verdict = CharField(allow_null=True, help_text="The override's, or else the check's.")
    explanation = _sentences("The result in plain words.")
    interpretation = CharField()
    method = CharField()
    limitations = CharField()
    band_level = CharField()
    failure = CharField()

    blockers = _sentences("The case goes no further with any of these.")
    shortfalls = _sentences("Signing in spite of these takes a reason.")
    conclusion = ChoiceField(Issue.choices)
    analysis = ReviewStepSerializer(allow_null=True)
    second_check = ReviewStepSerializer(allow_null=True)
    needs_check = BooleanField()
    why_not_check = CharField(help_text="Blank if you can check the case now.")
    why_not_sign = CharField(help_text="Blank if you can sign the case now.")
    comments = CellCommentSerializer(many=True)
    history = ReviewStepSerializer(many=True)
    reports = SignedReportSerializer(many=True)


class ChangeSerializer(_Shape):
    text = CharField(help_text="The change in ISCN; blank if there is a problem.")
    meaning = CharField()
    problem = CharField()


class UsedMarkSerializer(_Shape):
    text = CharField()
    cells = IntegerField()
