"""What the review's API accepts."""

import re
from base64 import b64encode
from typing import Any
from zoneinfo import available_timezones

from rest_framework import serializers
from rest_framework.serializers import CharField, ChoiceField, IntegerField, ListField, ValidationError

from annotation.cases.models import Specimen
from annotation.iscn.composing import PICKABLE
from annotation.review.models import MAX_REASON, MAX_TEXT, OPTIONAL_PARTS, Part, Profile, Reporting, Review

VERDICTS = ("valid", "invalid", "unchecked")
MAX_ID = 2**63 - 1
MAX_STOCK_TEXTS = 500


class _Form(serializers.Serializer[Any]):
    pass


def _id(**options: Any) -> IntegerField:
    return IntegerField(min_value=1, max_value=MAX_ID, **options)


class WrittenSerializer(serializers.ModelSerializer[Review]):
    profile = _id(source="profile_id", allow_null=True, required=False, help_text="Null follows the specimen.")
    pictured = ListField(child=_id(), max_length=100, required=False, help_text="Ids of the cells to show.")

    class Meta:
        model = Review
        fields = ["profile", "result", "interpretation", "method", "limitations", "band_level", "failure", "pictured"]


class ReviewEditSerializer(WrittenSerializer):
    revision = IntegerField(min_value=0, help_text="The one that you saw. Required.")

    class Meta(WrittenSerializer.Meta):
        fields = [*WrittenSerializer.Meta.fields, "revision"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "revision" not in attrs:
            raise ValidationError({"revision": "This field is required."})
        return attrs


class SeenSerializer(_Form):
    digest = CharField(max_length=64, help_text="The review's, as you saw it.")


class OverrideSerializer(SeenSerializer):
    verdict = ChoiceField(VERDICTS)
    reason = CharField(max_length=MAX_REASON)


class SignatureSerializer(SeenSerializer):
    password = CharField(max_length=1000, trim_whitespace=False)


class ConclusionSerializer(SignatureSerializer):
    reason = CharField(max_length=MAX_REASON, default="", allow_blank=True, help_text="Needed if there are shortfalls.")


class AddendumSerializer(SignatureSerializer):
    text = CharField(max_length=MAX_TEXT)


class ReturnSerializer(_Form):
    reason = CharField(
        max_length=MAX_REASON, default="", allow_blank=True, help_text="Optional beside an open comment."
    )


class ReopenSerializer(_Form):
    reason = CharField(max_length=MAX_REASON, help_text="The amended report prints it.")


class NewCommentSerializer(_Form):
    cell = _id()
    text = CharField(max_length=MAX_REASON)


class CommentAnswerSerializer(_Form):
    comment = _id()
    text = CharField(max_length=MAX_REASON)


class CountingProfileSerializer(serializers.ModelSerializer[Profile]):
    specimens = ListField(child=ChoiceField(Specimen.choices), required=False)

    class Meta:
        model = Profile
        exclude = ["lab"]


class ReportSectionSerializer(_Form):
    part = ChoiceField(Part.choices)
    title = CharField(max_length=100)
    shown = serializers.BooleanField()


class StockTextSerializer(_Form):
    name = CharField(max_length=100)
    text = CharField(max_length=MAX_TEXT)


class ReportingSerializer(serializers.ModelSerializer[Reporting]):
    sections = ReportSectionSerializer(many=True, required=False, help_text="Each part once, in the report's order.")
    stock_texts = ListField(child=StockTextSerializer(), max_length=MAX_STOCK_TEXTS, required=False)
    logo = serializers.SerializerMethodField(help_text="A data URL, or blank.")

    class Meta:
        model = Reporting
        exclude = ["id", "lab"]

    def get_logo(self, reporting: Reporting) -> str:
        return f"data:image/png;base64,{b64encode(reporting.logo).decode()}" if reporting.logo else ""

    def validate_time_zone(self, name: str) -> str:
        if name not in available_timezones():
            raise ValidationError("Name a time zone such as Europe/Lisbon.")
        return name

    def validate_sections(self, sections: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if sorted(section.get("part", "") for section in sections) != sorted(Part.values):
            raise ValidationError(f"List each of these parts once: {', '.join(Part.values)}.")
        for section in _whole(sections, ReportSectionSerializer):
            if not section["shown"] and section["part"] not in OPTIONAL_PARTS:
                raise ValidationError(f"A report cannot do without its section {section['title']}.")
        return sections

    def validate_stock_texts(self, texts: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return _whole(texts, StockTextSerializer)


def _whole(items: list[dict[str, Any]], form: type[_Form]) -> list[dict[str, Any]]:
    """A PATCH may leave out a list, but no part of one of its items."""
    form(data=items, many=True).is_valid(raise_exception=True)
    return items


class LogoSerializer(_Form):
    file = serializers.FileField()


class ChangeQuerySerializer(_Form):
    text = CharField(max_length=200, required=False, help_text="A change as typed. Or give a symbol and points.")
    symbol = ChoiceField(PICKABLE, required=False)
    points = ListField(
        child=serializers.RegexField(r"^(1?[1-9]|10|2[012]|X|Y)[pq][0-9.]{1,6}$"),
        max_length=100,
        default=list,
        help_text="Breakpoints such as `20q11.2`. The first of an insertion is its place.",
    )

    def validate_points(self, points: list[str]) -> list[list[str]]:
        return [re.split("(?=[pq])", point) for point in points]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "text" not in attrs and not ("symbol" in attrs and attrs["points"]):
            raise ValidationError("Give a text, or a symbol and its points.")
        return attrs
