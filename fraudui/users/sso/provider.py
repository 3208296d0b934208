"""The provider's addresses, from its discovery document."""

from typing import Any

import requests
from django.conf import settings
from django.core.cache import cache

DISCOVERED = {
    "OIDC_OP_ISSUER": "issuer",
    "OIDC_OP_AUTHORIZATION_ENDPOINT": "authorization_endpoint",
    "OIDC_OP_TOKEN_ENDPOINT": "token_endpoint",
    "OIDC_OP_USER_ENDPOINT": "userinfo_endpoint",
    "OIDC_OP_JWKS_ENDPOINT": "jwks_uri",
}
REMEMBERED_SECONDS = 3600


class Discovering:
    """For mozilla-django-oidc's classes, which would want each address in the settings."""

    @staticmethod
    def get_settings(name: str, *default: Any) -> Any:
        if name not in DISCOVERED and name != "OIDC_TOKEN_USE_BASIC_AUTH":
            return getattr(settings, name, *default)
        document: Any = cache.get_or_set(f"oidc:{settings.OIDC_ISSUER}", _document, REMEMBERED_SECONDS)
        if name in DISCOVERED:
            return document[DISCOVERED[name]]
        return "client_secret_basic" in document.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])


def _document() -> dict[str, Any]:
    address = f"{str(settings.OIDC_ISSUER).rstrip('/')}/.well-known/openid-configuration"
    response = requests.get(address, timeout=settings.OIDC_TIMEOUT)
    response.raise_for_status()
    document = response.json()
    if not isinstance(document, dict) or not document.keys() >= set(DISCOVERED.values()):
        raise requests.exceptions.InvalidJSONError
    return document
