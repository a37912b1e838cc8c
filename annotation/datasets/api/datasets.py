from django.db.models import Count, Q
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.cases.api import KEEP_IN_BROWSER
from annotation.cases.models import Case
from annotation.datasets import gallery, overview, relabelling, services
from annotation.datasets.api import answers, forms
from annotation.datasets.models import CaseTerms, Crop, Dataset, DuplicateSearch, Import, Tag
from annotation.datasets.selection import Selection
from annotation.labs.access import LabView, LabViewSet, visible
from annotation.labs.errors import validated
from annotation.labs.pagination import Pages


class DatasetViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, LabViewSet[Dataset]):
    """Your lab's data sets, newest first. Each follows the lab's work until a version freezes it."""

    queryset = Dataset.objects.annotate(
        version_count=Count("versions", filter=Q(versions__finished_at__isnull=False))
    ).order_by("-pk")
    serializer_class = answers.DatasetSerializer
    pagination_class = Pages

    @extend_schema(responses={201: answers.DatasetSerializer})
    def create(self, request: Request) -> Response:
        """By default it takes every accepted cell of the lab's real cases that are not barred."""
        return self._save(Dataset(lab_id=self.member.lab_id, created_by=self.member), status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: str) -> Response:
        """Rename it, or replace its criteria. Its versions stay as they are."""
        return self._save(self.get_object(), status.HTTP_200_OK)

    def _save(self, dataset: Dataset, code: int) -> Response:
        services.save_dataset(dataset=dataset, by=self.member, **validated(answers.DatasetSerializer, self.request))
        return Response(self.get_serializer(self.get_queryset().get(pk=dataset.pk)).data, code)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a data set that has no version. Its cells stay."""
        services.delete_dataset(dataset=self.get_object(), by=self.member)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=answers.Choices)
    @action(detail=False)
    def choices(self, request: Request) -> Response:
        """The tags in use."""
        tags = set(visible(Tag.objects.all(), self.member).values_list("name", flat=True).distinct())
        tags.update(visible(Import.objects.exclude(tag=""), self.member).values_list("tag", flat=True))
        return Response({"tags": sorted(tags)})

    @extend_schema(responses=answers.Summary)
    @action(detail=True)
    def summary(self, request: Request, pk: str) -> Response:
        """Counts, class balance, cells a case and labelling progress, as they stand now."""
        return Response(overview.summary(Selection.of(self.get_object())))

    @extend_schema(responses=answers.DuplicatesSerializer)
    @action(detail=True)
    def duplicates(self, request: Request, pk: str) -> Response:
        """The images of one cell or chromosome that the latest search found: 200 sets, those across cases first."""
        search = getattr(self.get_object(), "search", None) or DuplicateSearch()
        return Response(answers.DuplicatesSerializer(search).data)

    @extend_schema(request=None, responses={202: answers.DuplicatesSerializer})
    @duplicates.mapping.post
    def find_duplicates(self, request: Request, pk: str) -> Response:
        """Search for duplicates, as a job."""
        search = services.request_search(dataset=self.get_object(), by=self.member)
        return Response(answers.DuplicatesSerializer(search).data, status.HTTP_202_ACCEPTED)

    @extend_schema(parameters=[forms.GalleryQuerySerializer], responses=answers.Gallery)
    @action(detail=True)
    def gallery(self, request: Request, pk: str) -> Response:
        """The chromosomes of one class, or those whose class the model disputes."""
        selection = Selection.of(self.get_object())
        query = validated(forms.GalleryQuerySerializer, request)
        if query["disputed"]:
            return Response(gallery.disputed(selection, query.get("label"), query["offset"], query["limit"]))
        if "label" not in query:
            raise ValidationError({"label": "Choose a class."})
        return Response(gallery.of_class(selection, query["label"], query["offset"], query["limit"]))

    @extend_schema(request=forms.RelabelSerializer, responses=answers.Relabelled)
    @action(detail=False, methods=["post"])
    def relabel(self, request: Request) -> Response:
        """Give tiles of the gallery a class. Each cell changes wholly or not at all, by edits that can be undone."""
        sent = validated(forms.RelabelSerializer, request)
        return Response(vars(relabelling.relabel(seen=sent["tiles"], label=sent["label"], by=self.member)))

    @extend_schema(request=forms.SplitSerializer, responses={202: answers.VersionSerializer})
    @action(detail=True, methods=["post"])
    def freeze(self, request: Request, pk: str) -> Response:
        """Make the next version, as a job."""
        dataset = self.get_object()
        version = services.request_version(dataset=dataset, by=self.member, **validated(forms.SplitSerializer, request))
        return Response(answers.VersionSerializer(version).data, status.HTTP_202_ACCEPTED)


class CaseTermsView(LabView[Case]):
    queryset = Case.objects.all()
    serializer_class = forms.CaseTermsSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Whether data sets may use the case, and the stain and tags by which they choose it."""
        case = self.get_object()
        terms = getattr(case, "terms", None) or CaseTerms()
        tags = sorted(case.tags.values_list("name", flat=True))
        return Response({"barred": terms.barred, "stain": terms.stain, "tags": tags})

    def patch(self, request: Request, pk: int) -> Response:
        """Bar the case or allow it, or change its stain or tags."""
        services.set_terms(case=self.get_object(), by=self.member, **validated(forms.CaseTermsSerializer, request))
        return self.get(request, pk)


class CropPictureView(LabView[Crop]):
    queryset = Crop.objects.all()

    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """A loose crop in 8 bits."""
        return HttpResponse(gallery.crop_picture(self.get_object()), content_type="image/png", headers=KEEP_IN_BROWSER)
