"""Writes the stored database that `test_upgrade.py` opens, from simulated payments.

    python -m tests.operations.make_stored_database

Run it again only while the stored format is unreleased. After a release, give the new file a name of its own.
"""

import os
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import django

FILE = Path(__file__).parent / "stored" / "format-1.zip"
STREAM, ACCOUNTS, DAYS = "payments", 28, 20
LISTED_MERCHANT = "a listed merchant"
WAITING_FOR_SHARDS, WAITING_IN_LOG = 20, 10


def write(file, fill):
    """`fill` works on an empty install, and may give more members for the file, by name."""
    with tempfile.TemporaryDirectory(prefix="fraudui-stored-") as folder:
        for name in "DATABASE_URL", "BROKER_URL", "FRAUDUI_SECRET_KEY":
            os.environ.pop(name, None)
        os.environ.update(FRAUDUI_HOME=f"{folder}/home", DJANGO_SETTINGS_MODULE="fraudui.settings")
        os.environ["FRAUDUI_ALLOWED_HOSTS"] = "testserver"
        django.setup()
        from fraudui.operations.backup.writing import write_backup
        from fraudui.stack.command import ready_database

        with ready_database():
            more = fill() or {}
            write_backup(backup := Path(folder, "backup.zip"))
        file.parent.mkdir(exist_ok=True)
        with ZipFile(backup) as members, ZipFile(file, "w", ZIP_DEFLATED) as smaller:
            for name in members.namelist():
                smaller.writestr(name, members.read(name))
            for name, text in more.items():
                smaller.writestr(name, text)
    print(f"{file}: {file.stat().st_size:,} bytes")


def fill():
    from fraudui.cases.actions import decide
    from fraudui.cases.models import Case
    from fraudui.lists.actions import add_entries
    from fraudui.pipeline.sequence import sequence_step
    from fraudui.tuning.actions import promote
    from fraudui.tuning.models import TrainedModel
    from fraudui.users.actions import add_user
    from scoring.simulate import simulate
    from scoring.streams import STREAMS
    from tests.pipeline.feeding import feed, post, settle
    from tests.scoring.engine.trained import as_text, trained

    attacks = {"incidents": 12, "kinds": ("stolen_card", "bust_out"), "attacks_from_day": 14, "scale": (0.9, 1)}
    records = simulate(STREAM, accounts=ACCOUNTS, days=DAYS, seed=6, **attacks).records
    scored = len(records) - WAITING_FOR_SHARDS - WAITING_IN_LOG
    feed(as_text(records[:scored]), STREAM)

    lead = add_user("simulator", "lead")
    first, second, *_ = Case.objects.filter(link="").order_by("-risk")
    decide(first.pk, lead, "fraud", note="This verdict is simulated.")
    decide(second.pk, lead, "legit", note="This verdict is simulated.")
    add_entries(STREAM, "block", "merchant", [LISTED_MERCHANT], lead)
    # Training needs more traffic than is worth storing.
    models = trained(STREAM).configuration.models
    model = TrainedModel.objects.create(stream=STREAM, payload=models.to_bytes(), facts=models.facts)
    promote(model, lead)
    settle(STREAM)

    post(as_text(records[scored:-WAITING_IN_LOG]), STREAM)
    sequence_step(STREAMS[STREAM])
    post(as_text(records[-WAITING_IN_LOG:]), STREAM)


if __name__ == "__main__":
    write(FILE, fill)
