from django.urls import path
from rest_framework.routers import SimpleRouter

from annotation.cases import api, files
from annotation.cases.intake import api as intake

router = SimpleRouter(use_regex_path=False)
router.register("patients", api.PatientViewSet)
router.register("cases", api.CaseViewSet)
router.register("cells", api.CellViewSet)
router.register("assignees", api.AssigneeViewSet, basename="assignee")
router.register("inbox", intake.InboxViewSet)

urlpatterns = [
    path("cases/import/", intake.CaseImportView.as_view()),
    path("watched-folder/", intake.WatchedFolderView.as_view()),
    path("watched-folder/trial/", intake.TrialView.as_view()),
    path("patients/<int:pk>/erasure/", api.ErasureView.as_view()),
    path("retention/", api.RetentionView.as_view()),
    path("cases/<int:pk>/cells/", api.CaseCellsView.as_view()),
    path(f"cells/<int:pk>/{files.DISPLAY}", api.CellViewSet.as_view({"get": "display"})),
    path(f"cells/<int:pk>/{files.THUMBNAIL}", api.CellViewSet.as_view({"get": "thumbnail"})),
    *router.urls,
]
