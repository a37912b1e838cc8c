from rest_framework.routers import SimpleRouter

from annotation.registry import api

router = SimpleRouter()
router.register("models", api.ModelViewSet)
router.register("backbones", api.BackboneViewSet)

urlpatterns = router.urls
