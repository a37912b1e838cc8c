from django.apps import AppConfig


class DatasetsConfig(AppConfig):
    name = "annotation.datasets"

    def ready(self) -> None:
        from annotation.cases.removal import CLEAN_UPS, GUARDS, HOLDERS
        from annotation.datasets.erasing import discard_exports, touched_versions
        from annotation.datasets.guards import guard_versions

        GUARDS.append(guard_versions)
        CLEAN_UPS.append(discard_exports)
        HOLDERS.append(touched_versions)
