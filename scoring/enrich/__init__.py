"""What can be worked out about a record from the record alone, never from the others in its batch."""

import pyarrow as pa

from scoring.columns import whole
from scoring.enrich.addresses import plain_addresses, plain_networks
from scoring.enrich.agents import browsers_and_systems
from scoring.enrich.countries import country_code, country_name
from scoring.reading import Lookups, Reading
from scoring.streams import Stream
from scoring.texts import per_value

__all__ = ["country_name", "enrich"]


def enrich(stream: Stream, records: pa.Table, reading: Reading, lookups: Lookups) -> pa.Table:
    """The same table, with its derived fields filled in and its numbers, addresses and codes in one spelling."""
    if not len(records):
        return records
    for name, column in ENRICHERS[stream.name](records, reading, lookups).items():
        place = records.schema.get_field_index(name)
        records = records.set_column(place, records.field(place), column)
    return records


def _calls(records: pa.Table, reading: Reading, lookups: Lookups) -> dict[str, pa.Array]:
    from scoring.enrich.calls import destinations  # The numbering plans take a while to import.

    addresses = plain_addresses(whole(records["ip"]))
    place = _located(addresses, {"country": whole(records["origin"])}, lookups)
    return {
        **destinations(records, reading, lookups.rates),
        "ip": addresses,
        "origin": per_value(place["country"], country_code),
    }


def _logins(records: pa.Table, reading: Reading, lookups: Lookups) -> dict[str, pa.Array]:
    addresses = plain_addresses(whole(records["ip"]))
    stated = {"asn": plain_networks(whole(records["asn"])), "country": whole(records["country"])}
    place = _located(addresses, stated, lookups)
    return {
        **browsers_and_systems(records["user_agent"]),
        "ip": addresses,
        "asn": plain_networks(place["asn"]),
        "country": per_value(place["country"], country_code),
    }


def _payments(records: pa.Table, reading: Reading, lookups: Lookups) -> dict[str, pa.Array]:
    return {"country": per_value(records["country"], country_code)}


def _located(addresses: pa.Array, known: dict[str, pa.Array], lookups: Lookups) -> dict[str, pa.Array]:
    if not lookups.geoip_files:
        return known
    from scoring.enrich.geoip import locate

    return locate(addresses, known, lookups.geoip_files)


ENRICHERS = {"calls": _calls, "logins": _logins, "payments": _payments}
