from django.urls import path
from rest_framework.routers import SimpleRouter

from annotation.training import api

router = SimpleRouter()
router.register("runs", api.RunViewSet)

urlpatterns = [
    path("runs/<int:pk>/calls/<int:call>/picture.png", api.CallPictureView.as_view()),
    path("runs/<int:pk>/evaluation.pdf", api.ReportView.as_view()),
    path("runs/<int:pk>/figures.csv", api.FiguresView.as_view()),
    path("runs/<int:pk>/predictions.csv", api.PredictionsView.as_view()),
    path("versions/<int:pk>/transforms/", api.TransformsView.as_view()),
    path("models/<int:pk>/comparisons/", api.ComparisonsView.as_view()),
    path("models/<int:pk>/promote/", api.PromoteView.as_view()),
    *router.urls,
]
