from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "stream", "part", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("stream", models.TextField()),
                ("part", models.SmallIntegerField()),
                (
                    "session",
                    models.IntegerField(help_text="PostgreSQL's process id. Null once the step has ended.", null=True),
                ),
                ("deaths", models.IntegerField(help_text="How many steps in a row never ended.")),
            ],
        ),
        migrations.RunSQL("ALTER TABLE pipeline_attempt SET UNLOGGED", migrations.RunSQL.noop),
    ]
