from datetime import timedelta

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("store", "0008_label_clock")]
    operations = [
        migrations.AddField(
            model_name="sequencer",
            name="longest_event",
            field=models.DurationField(default=timedelta, help_text="No stored event's records span more."),
        ),
        # Events that are already stored were never measured. This is how far back their ids were looked for.
        migrations.RunSQL("UPDATE store_sequencer SET longest_event = '35 days'", migrations.RunSQL.noop),
    ]
