"""The form of the cell screen's answers, for the API's schema.

`screen` builds them as plain values, which is many times faster than these classes would; a test compares the two.
"""

from typing import Any, get_args

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from annotation.karyograms.fields import PointField, PointsField, label_field
from annotation.karyograms.state import LEVELS, MARK_KINDS
from inference.karyotype import Doubt

Answer = Serializer[Any]


class LabelledSerializer(Answer):
    label = label_field()  # type: ignore[assignment]


class CellImageSerializer(Answer):
    url = CharField()
    width = IntegerField()
    height = IntegerField()
    bright = BooleanField(help_text="The chromosomes are lighter than the background.")
    chromosome_width = FloatField()


class AcceptanceSerializer(Answer):
    level = ChoiceField(LEVELS)
    by = CharField()
    at = DateTimeField()


class ExtentSerializer(Answer):
    """How far the chromosome reaches from its centromere once it is turned and mirrored."""

    left = FloatField()
    right = FloatField()
    above = FloatField()
    below = FloatField()


class AlternativeSerializer(LabelledSerializer):
    probability = FloatField()


class SuggestionSerializer(LabelledSerializer):
    score = FloatField(help_text="The probability that this is one whole chromosome of that class.")
    alternatives = AlternativeSerializer(many=True)


class PosedSerializer(Answer):
    id = CharField()
    axis = PointsField(help_text="Evenly spaced, p end first.")
    length = FloatField()
    centromere = PointField()
    centromere_fraction = FloatField(help_text="From the p end.")
    angle = FloatField(help_text="Degrees clockwise, about the centromere, that stand it upright.")
    extent = ExtentSerializer()
    mirrored = BooleanField(help_text="Left to right, after turning.")
    straight_url = CharField()
    decided_by = ChoiceField(["model", "person"])
    doubts = ListField(child=ChoiceField(get_args(Doubt)), help_text="Those that no person has settled.")
    flag = BooleanField(help_text="`doubts` holds `structure`: a hint of a structural change, and no finding.")
    oddity = ListField(
        child=FloatField(),
        min_length=2,
        max_length=2,
        allow_null=True,
        help_text="With a flag: where the bands look wrong, from and to, as fractions from the p end.",
    )
    abnormality = CharField()


class ChromosomeSerializer(PosedSerializer, LabelledSerializer):
    number = IntegerField(help_text="From the top of the spread down.")
    also_in = IntegerField(help_text="With a flag: the other cells of the case with this class flagged or abnormal.")
    outline = ListField(child=PointsField(), help_text="Closed rings, to fill by the even-odd rule.")
    box = ListField(child=IntegerField(), min_length=4, max_length=4, help_text="x, y, width and height.")
    straightened = BooleanField()
    rotated = BooleanField(help_text="A person set the angle.")
    suggestion = SuggestionSerializer(allow_null=True)
    pending = BooleanField(help_text="The model has yet to look at it.")


class SlotSerializer(LabelledSerializer):
    group = CharField()
    chromosomes = ListField(child=CharField(), help_text="Ids, from left to right.")


class LeftoverSerializer(Answer):
    """Stained material that belongs to no chromosome."""

    outline = ListField(child=PointsField())
    point = PointField(help_text="Inside it.")
    area = IntegerField()


class MarkSerializer(Answer):
    id = CharField()
    kind = ChoiceField(MARK_KINDS)
    point = PointField()
    tail = PointField(allow_null=True)
    text = CharField()
    chromosome = CharField(allow_null=True)
    along = FloatField(allow_null=True, help_text="The fraction of that chromosome's axis, from the p end.")


class StepSerializer(Answer):
    key = CharField()
    summary = CharField()


class KaryogramSerializer(Answer):
    cell = IntegerField()
    case = IntegerField()
    case_name = CharField()
    synthetic = BooleanField()
    name = CharField()
    number = IntegerField()
    previous = IntegerField(allow_null=True)
    next = IntegerField(allow_null=True)
    position = IntegerField()
    cells = IntegerField()
    image = CellImageSerializer()
    revision = IntegerField(help_text="Grows by one with each edit, undo and redo.")
    stamp = IntegerField(help_text="Grows with every change, the model's included.")
    busy = BooleanField(help_text="An analysis or a suggestion is on its way.")
    editable = BooleanField()
    signed = BooleanField(help_text="Its case is signed, so nobody can edit it.")
    rejection = CharField(help_text="Why the cell is not used; blank if it is.")
    accepted = AcceptanceSerializer(allow_null=True, help_text="Null while the cell is unreviewed.")
    count = IntegerField(help_text="Counting dots if there are any, otherwise chromosomes.")
    sex = CharField()
    band_level = IntegerField(allow_null=True)
    notices = ListField(child=CharField())
    model = CharField(allow_null=True)
    chromosomes = ChromosomeSerializer(many=True)
    rows = ListField(child=SlotSerializer(many=True))
    doubtful = ListField(child=CharField(), help_text="Ids: flags that recur in the case, then the least sure.")
    leftovers = LeftoverSerializer(many=True)
    marks = MarkSerializer(many=True)
    undo = StepSerializer(many=True, help_text="The next one first.")
    redo = StepSerializer(many=True, help_text="The next one first.")


class HistoryEntrySerializer(StepSerializer):
    revision = IntegerField()
    op = CharField()
    by = CharField()
    at = DateTimeField()
    undone = BooleanField()


class EditResultSerializer(Answer):
    revision = IntegerField(help_text="The one that this edit made; after a retry the cell's may be higher.")
    summary = CharField()
    changed = ListField(child=CharField(), help_text="Ids of what it made or changed, the main one first.")
    karyogram = KaryogramSerializer()


class ConflictSerializer(Answer):
    detail = CharField()
    code = CharField()
    edits = HistoryEntrySerializer(many=True, help_text="Those made since the revision sent, newest first.")
    karyogram = KaryogramSerializer()


class ProfileSerializer(Answer):
    id = CharField()
    length = FloatField()
    centromere_fraction = FloatField()
    values = ListField(child=FloatField(), help_text="Stain from p to q, evenly spaced; 1 is typical of the cell.")


class BandSerializer(Answer):
    name = CharField()
    start = FloatField()
    end = FloatField()
    stain = CharField()


class IdeogramSerializer(LabelledSerializer):
    """Positions are fractions of the chromosome from its p end."""

    length = FloatField(help_text="Chromosome 1 has length 1.")
    centromere = FloatField()
    bands = BandSerializer(many=True)


class ComparedChromosomeSerializer(PosedSerializer):
    upright_url = CharField()


class ComparedCellSerializer(Answer):
    cell = IntegerField()
    number = IntegerField()
    name = CharField()
    analysed = BooleanField(help_text="If not, having no chromosomes says nothing.")
    accepted = BooleanField()
    chromosomes = ComparedChromosomeSerializer(many=True)
