from django.urls import path
from rest_framework.routers import SimpleRouter

from annotation.labs import api

router = SimpleRouter(use_regex_path=False)
router.register("members", api.MemberViewSet)
router.register("tokens", api.TokenViewSet)

urlpatterns = [
    path("setup/", api.SetupView.as_view()),
    path("session/", api.SessionView.as_view()),
    path("me/", api.MeView.as_view()),
    path("me/password/", api.PasswordView.as_view()),
    path("me/two-factor/", api.TwoFactorView.as_view()),
    path("me/two-factor/off/", api.TwoFactorOffView.as_view()),
    *router.urls,
]
