from django.db import migrations

EVENTS = """
CREATE TABLE store_event (
    account_key bigint NOT NULL, key bigint NOT NULL,
    time timestamptz NOT NULL, known timestamptz NOT NULL, ended timestamptz NOT NULL, updated timestamptz,
    duration float8, cost float8, amount float8,
    international boolean, dear boolean, estimated boolean,
    stream text NOT NULL, namespace text NOT NULL, account text NOT NULL, id text, customer text, segment text,
    status text, currency text, country text, ip text,
    number text, direction text, origin text, number_type text,
    asn text, user_agent text, device text, browser text, system text,
    merchant text, extra text, parts bytea NOT NULL
) PARTITION BY LIST (stream);
CREATE TABLE store_event_calls PARTITION OF store_event FOR VALUES IN ('calls') PARTITION BY RANGE (time);
CREATE TABLE store_event_logins PARTITION OF store_event FOR VALUES IN ('logins') PARTITION BY RANGE (time);
CREATE TABLE store_event_payments PARTITION OF store_event FOR VALUES IN ('payments') PARTITION BY RANGE (time);
CREATE INDEX event_key ON store_event (key);
CREATE INDEX event_account_time ON store_event (account_key, time);
CREATE INDEX event_time ON store_event USING brin (time) WITH (autosummarize = on);
"""

# Payloads come compressed. A profile is rewritten often, so its page keeps room for the next copy.
STORAGE = """
ALTER TABLE store_logentry ALTER payload SET STORAGE EXTERNAL;
ALTER TABLE store_shardbatch ALTER payload SET STORAGE EXTERNAL;
ALTER TABLE store_rawblock ALTER payload SET STORAGE EXTERNAL;
ALTER TABLE store_profile SET (fillfactor = 70);
ALTER TABLE store_peak SET (fillfactor = 90);
"""


class Migration(migrations.Migration):
    dependencies = [("store", "0001_initial")]
    operations = [
        migrations.RunSQL(EVENTS, "DROP TABLE store_event"),
        migrations.RunSQL(STORAGE, migrations.RunSQL.noop),
    ]
