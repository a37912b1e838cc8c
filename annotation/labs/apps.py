from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_migrate


class LabsConfig(AppConfig):
    name = "annotation.labs"

    def ready(self) -> None:
        from annotation.labs.audit import install_triggers
        from annotation.labs.sessions import mark_active

        post_migrate.connect(install_triggers, sender=self)
        user_logged_in.connect(mark_active)
