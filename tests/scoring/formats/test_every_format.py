"""Checks that hold for all formats. A new format adds one example here."""

import json

import pyarrow as pa
import pytest

from scoring.formats import FORMATS
from scoring.read import load
from scoring.reading import DAMAGE, LINE, Masking, ReadError, Reading
from tests.scoring.formats import (
    test_asterisk,
    test_asterisk_channels,
    test_cucm,
    test_freeswitch,
    test_logins,
    test_radius,
    test_twilio,
)
from tests.scoring.formats.asterisk_rows import master, row
from tests.scoring.formats.reading import as_table, parsed

EXAMPLES = {
    "asterisk": master(row()),
    "asterisk-channels": test_asterisk_channels.concise(60),
    "freepbx": as_table([test_asterisk.freepbx()]),
    "freeswitch": test_freeswitch.file_of(test_freeswitch.leg()),
    "freeswitch-json": json.dumps(test_freeswitch.document()),
    "radius": test_radius.cisco("answer", "1"),
    "cucm": as_table([test_cucm.record()]),
    "twilio": json.dumps(test_twilio.call()),
    "okta": json.dumps(test_logins.okta()),
    "entra": json.dumps(test_logins.entra()),
    "auth0": json.dumps(test_logins.auth0()),
    "ecs": json.dumps(test_logins.ecs()),
    "keycloak": json.dumps(test_logins.keycloak()),
}
PLAIN_TABLES = [
    "id,account,time,number,direction,duration,status\n1,a,2025-06-02T12:00:00Z,100,out,5,answered\n",
    "user,timestamp,type,ip,message\na,2025-06-02T12:00:00Z,LOGIN,203.0.113.7,hello\n",
    ",".join(map(str, range(20))) + "\n",
]


def cells_of(text):
    (raw,) = load(text.encode(), "upload", Masking(b"key"))
    return raw.rows.drop_columns([LINE, DAMAGE])


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_claims_its_own_file_and_no_other(name):
    claimed = [text for text in [*EXAMPLES.values(), *PLAIN_TABLES] if FORMATS[name].recognises(cells_of(text))]
    assert claimed == [EXAMPLES[name]]


@pytest.mark.parametrize("name", FORMATS)
def test_the_wrong_format_gives_a_message_or_no_events(name):
    for text in [*PLAIN_TABLES, EXAMPLES["okta" if name != "okta" else "twilio"]]:
        try:
            assert len(parsed(text, format=name, timezone="UTC").records) == 0
        except ReadError as error:
            assert str(error)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("junk", [None, "", "-/;2@%", "9" * 18])
def test_junk_in_any_cell_leaves_the_other_rows_alone(name, junk):
    table, reading = cells_of(EXAMPLES[name]), Reading(timezone="UTC")
    last = table.to_pylist()[-1]
    spoiled = pa.Table.from_pylist([last | {column: junk} for column in last], table.schema)
    alone, together = (FORMATS[name].translate(each, reading) for each in (table, pa.concat_tables([table, spoiled])))
    assert {len(column) for column in together.columns.values()} == {len(table) + len(spoiled)}
    assert together.columns["account"][: len(table)].to_pylist() == alone.columns["account"].to_pylist()
