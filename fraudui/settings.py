"""Settings from the environment, listed in docs/. Importing this starts nothing and writes nothing."""

import os
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.http.request import split_domain_port
from django.utils.functional import lazystr

from fraudui.stack import environment, places
from fraudui.stack.secret import StoredSecret

PACKAGE = Path(__file__).parent
HOME = places.home()
CACHE = places.cache()

DEBUG = False
SECRET_KEY = os.environ.get("FRAUDUI_SECRET_KEY") or lazystr(StoredSecret(HOME / "secret-key"))
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.items("FRAUDUI_ALLOWED_HOSTS", ",")]

# Where people reach this install. An https address says that a TLS proxy stands in front.
PUBLIC_URL = (environment.url("FRAUDUI_URL", ("http", "https")) or "http://localhost:8000").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS.append(split_domain_port(_public.netloc)[0])
TRUSTED_PROXIES = environment.networks("FRAUDUI_TRUSTED_PROXIES")
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_SSL_HOST = _public.netloc
    CSRF_TRUSTED_ORIGINS = [f"https://{_public.netloc}"]
    # Believed from anyone: a client that lies here exposes only itself. Its address is another matter.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # A program may take a redirect for success, and its records would be lost.
    SECURE_REDIRECT_EXEMPT = [r"^(api/|health/$|metrics/?$)"]
    # Joining the browsers' preload list is for the owner of the domain to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        # Plotly and Swagger UI write style elements, and draw with data: images.
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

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
    "axes",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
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
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "fraudui.users.guards.keep_out_of_caches",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "fraudui.users.guards.refuse_redirected_writes",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "fraudui.users.sessions.keep_alive",
    "fraudui.users.guards.limit_anonymous_bodies",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
    "fraudui.operations.pressure.RefuseWhenFull",
]

ROOT_URLCONF = "fraudui.urls"
WSGI_APPLICATION = "fraudui.wsgi.application"

AUTH_USER_MODEL = "users.User"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [{"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"}]
AUTHENTICATION_BACKENDS = [
    "fraudui.users.throttling.Throttle",
    "django.contrib.auth.backends.ModelBackend",
    "fraudui.users.sso.backend.SingleSignOn",
]
SESSION_IDLE = timedelta(minutes=environment.whole_number("FRAUDUI_SESSION_IDLE_MINUTES", 60))
SESSION_LONGEST = timedelta(hours=environment.whole_number("FRAUDUI_SESSION_HOURS", 12))
REQUIRE_TWO_FACTOR = environment.choice("FRAUDUI_TWO_FACTOR", ("optional", "required")) == "required"
OTP_TOTP_ISSUER = "fraudui"

# One name from one address, never a name or an address alone: either would let a stranger lock others out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_USERNAME_CALLABLE = "fraudui.users.throttling.counter_name"
AXES_CLIENT_IP_CALLABLE = "fraudui.users.proxies.address_of"
AXES_LOCKOUT_CALLABLE = "fraudui.users.throttling.locked_out"
AXES_DISABLE_ACCESS_LOG = True  # the audit log has it

OIDC_ISSUER = environment.url("FRAUDUI_OIDC_ISSUER", ("https", "http"))
OIDC_RP_CLIENT_ID = environment.text("FRAUDUI_OIDC_CLIENT_ID", needed_by="FRAUDUI_OIDC_ISSUER")
OIDC_RP_CLIENT_SECRET = environment.text("FRAUDUI_OIDC_CLIENT_SECRET", needed_by="FRAUDUI_OIDC_ISSUER")
OIDC_GROUPS = {
    role: environment.items(f"FRAUDUI_OIDC_{role.upper()}_GROUPS", ";") for role in ("admin", "lead", "analyst")
}
OIDC_GROUPS_CLAIM = os.environ.get("FRAUDUI_OIDC_GROUPS_CLAIM") or "groups"
OIDC_RP_SCOPES = os.environ.get("FRAUDUI_OIDC_SCOPES") or "openid profile email"
OIDC_RP_SIGN_ALGO = environment.choice("FRAUDUI_OIDC_ALGORITHM", ("RS256", "ES256"))
OIDC_AUTHENTICATION_CALLBACK_URL = "users:sso-callback"
OIDC_USE_PKCE = True
OIDC_TIMEOUT = 10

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
    # The tests check the schema. It says nothing about how an install is set up.
    "ENABLE_DJANGO_DEPLOY_CHECK": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
}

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

LEAST_FREE_BYTES = environment.whole_number("FRAUDUI_LEAST_FREE_MB", 500, most=10**9) * 2**20
LONGEST_BACKLOG = environment.whole_number("FRAUDUI_LONGEST_BACKLOG", 5_000_000, most=10**12)
FROZEN_SECONDS = environment.whole_number("FRAUDUI_FROZEN_SECONDS", 300)
RETENTION_DAYS = environment.whole_number("FRAUDUI_RETENTION_DAYS", 0, most=36_500) or None

LOG_ERROR_MESSAGES = environment.choice("FRAUDUI_LOG_ERRORS", ("discreet", "full")) == "full"
# With DEBUG off, Django would only mail its errors.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "fraudui.operations.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "CRITICAL"},  # the audit log has it
    },
}
