from typing import Any

from rest_framework import serializers
from rest_framework.fields import BooleanField, CharField, DictField, FileField, IntegerField, ListField

from annotation.registry import files
from annotation.registry.models import Backbone, Promotion, TrainedModel
from inference.recipes.parts import MOST_MEMBERS


class NetworkSerializer(serializers.Serializer[Any]):
    name = CharField()
    kind = CharField()
    backbone = CharField()


class ModelLinkSerializer(serializers.ModelSerializer[TrainedModel]):
    class Meta:
        model = TrainedModel
        fields = ["id", "name"]


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    live = serializers.SerializerMethodField()
    usable = serializers.SerializerMethodField(help_text="It is ready, and its weights are installed.")
    busy = BooleanField(help_text="It is being imported or joined.")
    error = CharField(help_text="Why that failed.")
    networks = NetworkSerializer(many=True)
    lineage = DictField(help_text="From a run: `dataset` (its hash), `recipe`, `options`, `seed`, `code` and `base`.")

    class Meta:
        model = TrainedModel
        fields = [
            *("id", "name", "digest", "origin", "live", "usable", "busy", "error"),
            *("size", "networks", "lineage", "images", "created_at"),
        ]

    def get_live(self, model: TrainedModel) -> bool:
        return bool(model == self.context["live"])

    def get_usable(self, model: TrainedModel) -> bool:
        return files.is_usable(model)


class PromotionSerializer(serializers.ModelSerializer[Promotion]):
    model = ModelLinkSerializer(allow_null=True, help_text="Null for the bundled model.")
    by = CharField(source="created_by.name")
    concerns = ListField(child=CharField())

    class Meta:
        model = Promotion
        fields = ["id", "model", "concerns", "by", "created_at", "withdrawn_at"]


class LiveSerializer(serializers.Serializer[Any]):
    model = ModelLinkSerializer()
    before = ModelLinkSerializer(allow_null=True, help_text="What a rollback would bring back.")
    promotions = PromotionSerializer(many=True, help_text="The latest 50.")


class ModelFileSerializer(serializers.Serializer[Any]):
    file = FileField()
    more = BooleanField(default=False, help_text="Further pieces of the file will follow.")


class ModelPieceSerializer(ModelFileSerializer):
    offset = IntegerField(min_value=1, help_text="Where this piece starts in the file.")


class JoinSerializer(serializers.Serializer[Any]):
    name = CharField(max_length=200)
    models = ListField(
        child=IntegerField(min_value=1, max_value=2**62),
        min_length=2,
        max_length=MOST_MEMBERS,
        help_text="The first supplies the segmenter.",
    )

    def validate_models(self, keys: list[int]) -> list[int]:
        if len(set(keys)) < len(keys):
            raise serializers.ValidationError("Name each model once.")
        return keys


class BackboneSerializer(serializers.ModelSerializer[Backbone]):
    class Meta:
        model = Backbone
        fields = ["id", "name", "digest", "size", "created_at"]


class BackboneFileSerializer(serializers.Serializer[Any]):
    file = FileField()
