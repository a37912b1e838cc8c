from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "annotation.review"

    def ready(self) -> None:
        from annotation.cases.removal import CLEAN_UPS
        from annotation.review.reports import delete_files

        CLEAN_UPS.append(delete_files)
