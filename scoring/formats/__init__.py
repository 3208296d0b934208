"""The vendors' formats that are understood without a column mapping. A new one is a module and a place in the list."""

from scoring.formats.asterisk import ASTERISK
from scoring.formats.asterisk_channels import ASTERISK_CHANNELS
from scoring.formats.auth0 import AUTH0
from scoring.formats.cucm import CUCM
from scoring.formats.ecs import ECS
from scoring.formats.entra import ENTRA
from scoring.formats.format import Format, Translation
from scoring.formats.freepbx import FREEPBX
from scoring.formats.freeswitch import FREESWITCH
from scoring.formats.freeswitch_json import FREESWITCH_JSON
from scoring.formats.keycloak import KEYCLOAK
from scoring.formats.okta import OKTA
from scoring.formats.radius import RADIUS
from scoring.formats.twilio import TWILIO

CALL_FORMATS = (FREEPBX, ASTERISK, ASTERISK_CHANNELS, FREESWITCH, FREESWITCH_JSON, RADIUS, CUCM, TWILIO)
LOGIN_FORMATS = (OKTA, ENTRA, AUTH0, ECS, KEYCLOAK)

FORMATS: dict[str, Format] = {each.name: each for each in (*CALL_FORMATS, *LOGIN_FORMATS)}

__all__ = ["FORMATS", "Format", "Translation"]
