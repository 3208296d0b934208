"""Builds Asterisk's records, by default extension 100 calling Paris through the trunk `carrier`."""

import csv
from datetime import timedelta
from zoneinfo import ZoneInfo

from tests.scoring.formats.reading import as_csv, at

NOON = at("12:00:00")
PARIS, LIBERIA, CALLER = "+33142685300", "+231770123456", "+441632960001"
BASE = (
    "accountcode src dst dcontext clid channel dstchannel lastapp lastdata start answer end duration billsec "
    "disposition amaflags"
)
OPTIONAL = {
    "16": "",
    "17": "uniqueid",
    "17 with the user field": "userfield",
    "18": "uniqueid userfield",
    "19": "peeraccount linkedid sequence",
    "20": "uniqueid peeraccount linkedid sequence",
    "20 with the user field": "userfield peeraccount linkedid sequence",
    "21": "uniqueid userfield peeraccount linkedid sequence",
}


def unique_id(counter=1, began=NOON):
    return f"{int(began.timestamp())}.{counter}"


def row(began=NOON, after=0, ring=5, talk=60, zone="UTC", counter=1, **changes):
    """`after` is how long the channel had been up when this record started."""

    def clock(seconds):
        return f"{(began + timedelta(seconds=after + seconds)).astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M:%S}"

    return {
        "accountcode": "",
        "src": "100",
        "dst": "0033142685300",
        "dcontext": "office",
        "clid": '"Ann, Sales" <100>',
        "channel": f"PJSIP/100-{counter:08x}",
        "dstchannel": "PJSIP/carrier-000000f0",
        "lastapp": "Dial",
        "lastdata": "PJSIP/0033142685300@carrier,60,T",
        "start": clock(0),
        "answer": clock(ring) if talk else "",
        "end": clock(ring + talk),
        "duration": ring + talk,
        "billsec": talk,
        "disposition": "ANSWERED" if talk else "NO ANSWER",
        "amaflags": "DOCUMENTATION",
        "uniqueid": unique_id(counter, began),
        "userfield": "a note",
        "peeraccount": "",
        "linkedid": unique_id(counter, began),
        "sequence": counter,
    } | changes


def internal(extension, **changes):
    target = {"dst": extension, "dstchannel": f"PJSIP/{extension}-000000e0", "lastdata": f"PJSIP/{extension},20"}
    return row(**target | changes)


def incoming(extension="200", **changes):
    return internal(extension, **{"src": "01632960001", "channel": "PJSIP/carrier-000000a0"} | changes)


def local_half(name, counter, **changes):
    """The row of a Local channel's second half, calling Liberia."""
    half = {"channel": f"Local/{name};2", "dst": "00231770123456", "lastdata": "PJSIP/00231770123456@carrier"}
    return row(counter=counter, **half | {"linkedid": unique_id()} | changes)


def master(*rows, width="21"):
    names = f"{BASE} {OPTIONAL[width]}".split()
    return as_csv([[each[name] for name in names] for each in rows], quoting=csv.QUOTE_NONNUMERIC)
