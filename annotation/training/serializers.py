from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import BooleanField, CharField, ChoiceField, DictField, FloatField, IntegerField, ListField

from annotation.datasets.api.forms import StrictSerializer
from annotation.datasets.models import Version
from annotation.registry.serializers import ModelLinkSerializer
from annotation.training import comparisons, exports
from annotation.training.models import Call, Comparison, HeldOut, Phase, Run, Step
from inference.karyotype import CLASSES
from inference.recipes import default
from inference.recipes.parts import MOST_EPOCHS, MOST_MEMBERS, MOST_MINUTES


def _key(**options: Any) -> IntegerField:
    return IntegerField(min_value=1, max_value=2**62, **options)


def _texts(**options: Any) -> ListField:
    return ListField(child=CharField(), **options)


def _class() -> ChoiceField:
    return ChoiceField(CLASSES)


class RecipeOptionsSerializer(StrictSerializer):
    minutes = FloatField(min_value=0.001, max_value=MOST_MINUTES, required=False, help_text="For each network.")
    epochs = FloatField(min_value=0.001, max_value=MOST_EPOCHS, required=False)
    seed = IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    members = IntegerField(min_value=1, max_value=MOST_MEMBERS, required=False)
    segmentation = BooleanField(required=False)
    from_imagenet = BooleanField(required=False)
    backbone = CharField(max_length=100, required=False, help_text="A timm architecture.")
    features = CharField(max_length=10, required=False)
    grouping = CharField(max_length=10, required=False)
    hidden = IntegerField(min_value=1, max_value=4096, required=False)
    studies = BooleanField(required=False)


class RunPlanSerializer(StrictSerializer):
    version = _key()
    recipe = CharField(max_length=500, default=default.NAME)
    options = RecipeOptionsSerializer(default=dict)
    held_out = ChoiceField(HeldOut.choices, default=HeldOut.TEST)


class NewRunSerializer(RunPlanSerializer):
    name = CharField(max_length=200, allow_blank=True, default="", help_text="Its model is given the same.")
    backbone_file = _key(allow_null=True, default=None, help_text="One of /api/backbones/, in place of a download.")


class RunEstimateSerializer(serializers.Serializer[Any]):
    seconds = FloatField(help_text="On one worker.")
    networks = serializers.SerializerMethodField()
    cores = IntegerField()
    gpu = BooleanField()
    cautions = serializers.SerializerMethodField()

    def get_networks(self, plan: Any) -> int:
        return sum(step.member is not None for step in plan.steps)

    def get_cautions(self, plan: Any) -> list[str]:
        return exports.cautions(plan.run)


class RecipeOfferSerializer(serializers.Serializer[Any]):
    name = CharField()
    title = CharField()
    description = CharField()
    options = _texts(help_text="Those that it heeds.")


class VersionLinkSerializer(serializers.ModelSerializer[Version]):
    dataset_name = CharField(source="dataset.name")

    class Meta:
        model = Version
        fields = ["id", "dataset_name", "number"]


class RunStepSerializer(serializers.ModelSerializer[Step]):
    phase = ChoiceField(Phase.choices)

    class Meta:
        model = Step
        fields = ["id", "name", "task", "phase", "preparing", "share", "seconds"]


class RunSerializer(serializers.ModelSerializer[Run]):
    version = VersionLinkSerializer()
    recipe = CharField(source="recipe.name")
    phase = ChoiceField(Phase.choices)
    error = CharField(help_text="Why it failed, and what to do.")
    share = FloatField(help_text="Of the work, from 0 to 1.")
    seconds_left = FloatField(help_text="On one worker.")
    model = ModelLinkSerializer(allow_null=True)
    accuracy = FloatField(source="metrics.accuracy", allow_null=True, default=None)
    leaks = _texts(help_text="Why its figures are too high. Show these beside them.")
    by = CharField(source="created_by.name")

    class Meta:
        model = Run
        fields = [
            *("id", "name", "version", "recipe", "held_out", "phase", "error", "share", "seconds_left"),
            *("model", "accuracy", "leaks", "by", "created_at", "finished_at"),
        ]


class FigureTableSerializer(serializers.Serializer[Any]):
    title = CharField()
    note = CharField()
    columns = _texts()
    rows = ListField(child=_texts())


class ConfusionSerializer(serializers.Serializer[Any]):
    labels = ListField(child=_class())
    counts = ListField(child=ListField(child=IntegerField()), help_text="By true class, then by called class.")


class RunDetailSerializer(RunSerializer):
    options = DictField()
    base = ModelLinkSerializer()
    steps = RunStepSerializer(many=True)
    cautions = serializers.SerializerMethodField(help_text="Its leaks, and the warnings on its version's card.")
    metrics = DictField(allow_null=True, help_text="As `karyo evaluate` writes them.")
    confusion = ConfusionSerializer(source="metrics.confusion", allow_null=True, default=None)
    tables = serializers.SerializerMethodField(help_text="The metrics, written out.")

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "options", "base", "steps", "cautions", "metrics", "confusion", "tables"]

    def get_cautions(self, run: Run) -> list[str]:
        return exports.cautions(run)

    @extend_schema_field(FigureTableSerializer(many=True))
    def get_tables(self, run: Run) -> Any:
        return [table.in_words() for table in exports.tables(run)]


class CurveQuerySerializer(serializers.Serializer[Any]):
    step = _key()


class CurvePointSerializer(serializers.Serializer[Any]):
    share = FloatField(help_text="Of the schedule.")
    figures = DictField(child=FloatField(), help_text="`loss` and its parts, `data wait`, and at times `check`.")


class CallQuerySerializer(serializers.Serializer[Any]):
    true = _class()
    predicted = _class()


class RunCallSerializer(serializers.ModelSerializer[Call]):
    cell = IntegerField(source="entry.snapshot.cell_id", allow_null=True, help_text="Null for a loose crop.")
    title = serializers.SerializerMethodField()
    picture_url = serializers.SerializerMethodField()

    class Meta:
        model = Call
        fields = ["id", "cell", "title", "probability", "picture_url"]

    def get_title(self, call: Any) -> str:
        cell, crop = call.entry.snapshot.cell, call.entry.snapshot.crop
        return f"{cell.case.accession} · cell {cell.number}" if cell else str(crop.file_name)

    def get_picture_url(self, call: Call) -> str:
        return f"/api/runs/{call.run_id}/calls/{call.pk}/picture.png"


class TransformQuerySerializer(serializers.Serializer[Any]):
    chromosome = _class()
    seed = IntegerField(min_value=0, max_value=2**31 - 1, default=0)


class TransformSerializer(serializers.Serializer[Any]):
    title = CharField()
    picture = CharField(help_text="A PNG, as a data URL.")


class ComparisonLineSerializer(serializers.Serializer[Any]):
    measure = CharField()
    count = IntegerField(help_text="The chromosomes or cells that it was taken on.")
    candidate = CharField()
    live = CharField()
    worse = BooleanField()


class ModelComparisonSerializer(serializers.ModelSerializer[Comparison]):
    busy = BooleanField()
    error = CharField()
    live = ModelLinkSerializer(help_text="The model that was live when it was asked for.")
    version = VersionLinkSerializer()
    lines = serializers.SerializerMethodField()
    leaks = _texts()

    class Meta:
        model = Comparison
        fields = [
            *("id", "busy", "done", "total", "error", "created_at", "finished_at"),
            *("live", "version", "patients", "lines", "leaks"),
        ]

    @extend_schema_field(ComparisonLineSerializer(many=True))
    def get_lines(self, row: Comparison) -> Any:
        return ComparisonLineSerializer([comparisons.in_words(line) for line in row.lines], many=True).data


class NewComparisonSerializer(serializers.Serializer[Any]):
    version = _key()


class PromoteSerializer(serializers.Serializer[Any]):
    confirmed = BooleanField(default=False, help_text="Promote it in spite of the concerns that were answered.")
