"""Calls and logins as each vendor writes them. A template's `$name` is a column of `cells`."""

import json
import re

import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import SECOND
from scoring.columns import to_array, to_times, whole
from scoring.simulate.text import glue

_ASTERISK = (
    '"$account","$extension","$number","office","<$extension>","PJSIP/$extension-$counter","PJSIP/carrier-$counter",'
    '"Dial","PJSIP/$number@carrier,60,T","$clock","$answer","$end",$talk,$talk,"$disposition","DOCUMENTATION",'
    '"$epoch.$counter",""'
)
_FREEPBX = (
    "calldate,clid,src,dst,dcontext,channel,dstchannel,lastapp,lastdata,duration,billsec,disposition,amaflags,"
    "accountcode,uniqueid,userfield,did,cnum",
    "$clock,$extension,$extension,$number,from-internal,PJSIP/$extension-$counter,PJSIP/carrier-$counter,Dial,"
    "PJSIP/$number@carrier,$talk,$talk,$disposition,3,$account,$epoch.$counter,,,$extension",
)
_FREESWITCH = (
    '"$account","$extension","$number","default","$clock","$answer","$end","$talk","$talk","$cause","$id","",'
    '"$account","PCMA","PCMA"'
)
_CUCM = (
    "cdrRecordType,globalCallID_callManagerId,globalCallID_callId,dateTimeOrigination,callingPartyNumber,"
    "origCause_value,originalCalledPartyNumber,finalCalledPartyNumber,destCause_value,dateTimeConnect,lastRedirectDn,"
    "callingPartyNumberPartition,duration,origDeviceName,destDeviceName",
    "1,1,$counter,$epoch,$extension,16,$number,$number,0,$connected,$number,Office,$talk,SEP0000000$extension,gateway",
)
_RADIUS = """Mon Jun  2 13:00:00 2025
\tUser-Name = "$account"
\tAcct-Status-Type = Stop
\tAcct-Session-Id = "$id"
\tNAS-IP-Address = 192.0.2.1
\tCalling-Station-Id = "$extension"
\tCalled-Station-Id = "$number"
\tAcct-Session-Time = $talk
\tTimestamp = $ended
"""
_DOCUMENTS = {
    "freeswitch-json": {
        "core-uuid": "core",
        "variables": {
            "uuid": "$id",
            "call_uuid": "$id",
            "direction": "inbound",
            "accountcode": "$account",
            "channel_name": "sofia/internal/$extension",
            "start_epoch": "$epoch",
            "answer_epoch": "$connected",
            "billsec": "$talk",
            "hangup_cause": "$cause",
        },
        "callflow": [{"caller_profile": {"username": "$extension", "destination_number": "$number"}}],
    },
    "twilio": {
        "sid": "CA$id",
        "parent_call_sid": None,
        "account_sid": "AC$account",
        "from": "+12025550100",
        "to": "$number",
        "status": "$progress",
        "direction": "outbound-api",
        "date_created": "$stamp",
        "start_time": "$stamp",
        "duration": "$talk",
        "price": "-$cost",
        "price_unit": "USD",
    },
    "okta": {
        "uuid": "$id",
        "published": "$stamp",
        "eventType": "user.session.start",
        "actor": {"id": "$account", "type": "User", "alternateId": "$account@example.com"},
        "outcome": {"result": "$result"},
        "client": {"ipAddress": "$ip", "userAgent": {"rawUserAgent": "$user_agent"}},
    },
    "entra": {
        "id": "$id",
        "createdDateTime": "$stamp",
        "userPrincipalName": "$account@example.com",
        "ipAddress": "$ip",
        "isInteractive": True,
        "status": {"errorCode": "$code"},
        "deviceDetail": {"browser": "Firefox 128.0", "operatingSystem": "Linux", "deviceId": "$device"},
        "location": {"countryOrRegion": "$country"},
    },
    "auth0": {
        "log_id": "$id",
        "date": "$stamp",
        "type": "$letter",
        "user_name": "$account@example.com",
        "ip": "$ip",
        "user_agent": "$user_agent",
        "location_info": {"country_code": "$country"},
    },
    "ecs": {
        "@timestamp": "$stamp",
        "event": {"id": "$id", "category": ["authentication"], "type": ["start"], "outcome": "$status"},
        "user": {"name": "$account"},
        "source": {"ip": "$ip", "geo": {"country_iso_code": "$country"}},
        "user_agent": {"original": "$user_agent"},
    },
    "keycloak": {
        "id": "$id",
        "time": "${epoch}000",
        "type": "$kind",
        "error": "$error",
        "realmId": "shop",
        "userId": "$account",
        "ipAddress": "$ip",
    },
}
# Each format's header, if it has one, and the template of a record.
TEMPLATES = {
    "asterisk": ("", _ASTERISK),
    "freepbx": _FREEPBX,
    "freeswitch": ("", _FREESWITCH),
    "cucm": _CUCM,
    "radius": ("", _RADIUS),
} | {name: ("", json.dumps(document)) for name, document in _DOCUMENTS.items()}
STREAM_OF = {name: "calls" if "$number" in template else "logins" for name, (_, template) in TEMPLATES.items()}
# A name, then its word for a success and for a failure.
_OUTCOMES = {
    "disposition": ("ANSWERED", "NO ANSWER"),
    "cause": ("NORMAL_CLEARING", "NO_ANSWER"),
    "progress": ("completed", "no-answer"),
    "result": ("SUCCESS", "FAILURE"),
    "code": ("0", "50126"),
    "letter": ("s", "fp"),
    "kind": ("LOGIN", "LOGIN_ERROR"),
    "error": ("", "invalid_user_credentials"),
}


def file_of(name: str, records: pa.Table) -> bytes:
    (header, template), columns = TEMPLATES[name], cells(records)
    pieces = re.split(r"\$\{?([a-z_]+)(?:\}(?=\d))?", template)
    lines = glue(*(columns[piece] if place % 2 else piece for place, piece in enumerate(pieces)))
    return "\n".join([*filter(None, [header]), *lines.to_pylist(), ""]).encode()


def cells(records: pa.Table) -> dict[str, pa.Array]:
    columns = {name: whole(records[name]).cast(pa.string()).fill_null("") for name in records.column_names}
    start, succeeded = (
        to_array(records["time"]) // SECOND,
        pc.is_in(columns["status"], pa.array(["answered", "success"])),
    )
    talk = to_array(records["duration"]).astype(int) if "duration" in columns else 0 * start
    clock, end = (
        to_times(moment * SECOND).cast(pa.timestamp("s")).cast(pa.string()) for moment in (start, start + talk)
    )
    return columns | {
        **{name: pc.if_else(succeeded, *words) for name, words in _OUTCOMES.items()},
        "extension": glue(10_000 + to_array(columns["account"].dictionary_encode().indices)),
        "counter": pc.utf8_slice_codeunits(columns["id"], -8),
        "stamp": glue(pc.replace_substring(clock, " ", "T"), "Z"),
        "clock": clock,
        "answer": pc.if_else(succeeded, clock, ""),
        "end": end,
        "epoch": glue(start),
        "connected": pc.if_else(succeeded, glue(start), "0"),
        "ended": glue(start + talk),
        "talk": glue(talk),
    }
