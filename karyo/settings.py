"""Django settings. docs/admin.md lists the environment variables that they read."""

import os
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote, urlsplit

from karyo import environment

DATA_DIR = environment.data_dir()
PUBLIC_URL = environment.public_url()

DEBUG = False
SECRET_KEY = environment.secret_key(DATA_DIR)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(PUBLIC_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_NAME = "karyo_session"
SESSION_COOKIE_AGE = 12 * 60 * 60
IDLE_MINUTES = environment.idle_minutes()
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60  # Sent over TLS only.

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "rest_framework",
    "drf_spectacular",
    "karyo",
    "annotation.labs",
    "annotation.jobs",
    "annotation.registry",
    "annotation.cases",
    "annotation.karyograms",
    "annotation.review",
    "annotation.datasets",
    "annotation.training",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "karyo.headers.cautious_defaults",
    "karyo.precedence.changes_first",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "karyo.urls"
APPEND_SLASH = False  # The redirect would silently turn a script's POST into a GET.
USE_I18N = False
TIME_ZONE = "UTC"

DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "labs.Member"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]

MEDIA_ROOT = DATA_DIR / "files"
WATCH_DIR = environment.watch_dir(DATA_DIR)
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "tmp"
STORAGES = {
    "default": environment.storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATIC_ROOT = Path(__file__).parent / "static"
WHITENOISE_IMMUTABLE_FILE_TEST = r"^/static/assets/"

REST_FRAMEWORK = {
    # The first class decides the answer to a stranger: 401, which the pages tell apart from a refusal.
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.labs.authentication.TokenAuthentication",
        "annotation.labs.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["karyo.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["karyo.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "karyo.schema.Schema",
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "karyo.negotiation.ByAddress",
    "EXCEPTION_HANDLER": "annotation.labs.errors.error_response",
    "URL_FORMAT_OVERRIDE": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Karyo",
    "VERSION": version("karyo"),
    "SCHEMA_PATH_PREFIX": "/api",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "karyo.schema.describe_errors"],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "ENUM_NAME_OVERRIDES": {
        "LabelEnum": "inference.karyotype.LABELS",
        "ClassEnum": "inference.karyotype.CLASSES",
        "ModelOriginEnum": "annotation.registry.models.Origin",
        "KindEnum": "annotation.karyograms.state.MARK_KINDS",
        "FormatEnum": "inference.formats.FORMATS",
        "ReadingEnum": "annotation.datasets.api.forms.READINGS",
        "ImportKindEnum": "annotation.datasets.models.ImportKind",
        "StainEnum": "annotation.datasets.models.Staining",
        "IssueEnum": "annotation.review.models.Issue",
        "StageEnum": "annotation.cases.models.Stage",
        "MicroscopeLevelEnum": "annotation.cases.models.MicroscopeLevel",
        "LevelEnum": "annotation.karyograms.state.LEVELS",
        "QueueEnum": "annotation.jobs.models.Queue",
        "SpecimenEnum": "annotation.cases.models.Specimen",
    },
}

BROKER_FILE = DATA_DIR / "broker.sqlite3"
REDIS_URL = environment.redis_url()
CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{quote(str(BROKER_FILE))}"
if REDIS_URL:
    # A request does not wait for a Redis that is down: the sweep sends its message later.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "global_keyprefix": "karyo:",
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 10,
        "socket_keepalive": True,
    }
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "logging.Formatter" if os.environ.get("KARYO_LOG_DETAILS") == "1" else "karyo.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
