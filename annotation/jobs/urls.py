from django.urls import path
from rest_framework.routers import SimpleRouter

from annotation.jobs import api

router = SimpleRouter(use_regex_path=False)
router.register("failed-jobs", api.FailedJobViewSet)

urlpatterns = [path("system/", api.SystemView.as_view()), path("stalled/", api.StalledView.as_view()), *router.urls]
