"""Settings from the environment; docs/install.md lists them. Importing this starts nothing and writes nothing."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dj_database_url
from django.utils.functional import lazystr

from fraudui.stack import environment, places
from fraudui.stack.secret import StoredSecret

PACKAGE = Path(__file__).parent
HOME = places.home()
CACHE = places.cache()

DEBUG = False
SECRET_KEY = os.environ.get("FRAUDUI_SECRET_KEY") or lazystr(StoredSecret(HOME / "secret-key"))
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.items("FRAUDUI_ALLOWED_HOSTS", ",")]

# For reading records. None means that the file or its source has to say: nothing is assumed.
DEFAULT_TIMEZONE = environment.timezone("FRAUDUI_TIMEZONE")
DEFAULT_REGION = os.environ.get("FRAUDUI_REGION", "").upper() or None
GEOIP_FILES = environment.items("FRAUDUI_GEOIP", os.pathsep)

USE_TZ = True
TIME_ZONE = DEFAULT_TIMEZONE or "UTC"
USE_I18N = False

EMBEDDED_DATABASE = not os.environ.get("DATABASE_URL")
EMBEDDED_BROKER = not os.environ.get("BROKER_URL")
SYSTEM_SERVERS = environment.choice("FRAUDUI_SERVERS", ("conda-forge", "system")) == "system"
SERVICE_USER = os.environ.get("FRAUDUI_SERVICE_USER") or "nobody"
CONDA_CHANNEL = os.environ.get("FRAUDUI_CONDA_CHANNEL") or "conda-forge"

BROKER_URL = environment.url("BROKER_URL", ("redis", "rediss", "redis+socket")) or places.broker_url(HOME)
DATABASES = {
    "default": dj_database_url.parse(
        environment.url("DATABASE_URL", ("postgresql", "postgres")) or places.database_url(HOME),
        conn_max_age=600,
        conn_health_checks=True,
    )
}
DATABASES["default"]["OPTIONS"] = {"connect_timeout": 10, **(DATABASES["default"].get("OPTIONS") or {})}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

os.environ.setdefault("NUMBA_CACHE_DIR", str(CACHE / "kernels"))

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.contrib.postgres",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django_filters",
    "django_htmx",
    "fraudui.users",
    "fraudui.stack",
    "fraudui.audit",
    "fraudui.store",
    "fraudui.lists",
    "fraudui.tuning",
    "fraudui.labels",
    "fraudui.cases",
    "fraudui.pipeline",
    "fraudui.ingest",
    "fraudui.accounts",
    "fraudui.console",
    "fraudui.reports",
    "fraudui.alerts",
    "fraudui.operations",
    "fraudui.demo",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

ROOT_URLCONF = "fraudui.urls"
WSGI_APPLICATION = "fraudui.wsgi.application"

AUTH_USER_MODEL = "users.User"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [{"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"}]

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "fraudui.users.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["fraudui.users.permissions.HasRole"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    # `?format=` names the format of records.
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "fraudui",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
}

# Where people reach this install, for links in alerts.
PUBLIC_URL = (environment.url("FRAUDUI_URL", ("http", "https")) or "http://localhost:8000").rstrip("/")

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS: list[Path | tuple[str, Path]] = [PACKAGE / "static"]
# Found, not imported: most commands draw nothing.
if (_plotly := find_spec("plotly")) and _plotly.origin:
    STATICFILES_DIRS.append(("plotly", Path(_plotly.origin).parent / "package_data"))
WHITENOISE_USE_FINDERS = True

# An upload may hold card numbers, so it must not reach a temporary file before it is masked.
UPLOAD_LIMIT = 256 * 2**20
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
FILE_UPLOAD_MAX_MEMORY_SIZE = DATA_UPLOAD_MAX_MEMORY_SIZE = UPLOAD_LIMIT

# With DEBUG off, Django would only mail its errors.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
