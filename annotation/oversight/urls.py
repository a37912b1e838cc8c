from django.urls import path
from rest_framework.routers import SimpleRouter

from annotation.oversight import api

router = SimpleRouter(use_regex_path=False)
router.register("audit", api.AuditViewSet)

urlpatterns = [path("dashboard/", api.DashboardView.as_view()), *router.urls]
