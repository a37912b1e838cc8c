"""The API under /api/, the health check, and the pages everywhere else."""

from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from karyo import views

api: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularJSONAPIView.as_view()),
    path("", include("annotation.labs.urls")),
    path("", include("annotation.jobs.urls")),
    path("", include("annotation.cases.urls")),
    path("", include("annotation.karyograms.urls")),
    path("", include("annotation.review.urls")),
    path("", include("annotation.datasets.urls")),
    path("", include("annotation.oversight.urls")),
    path("", include("annotation.registry.urls")),
    path("", include("annotation.training.urls")),
]

urlpatterns = [
    path("api/", include(api)),
    path("healthz", views.health),
    re_path(r"^(?!api/|static/)", views.page),
]

handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error
