from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("cases", "0006_search_index")]
    operations = [
        migrations.AddField(
            model_name="case",
            name="summary_lag",
            field=models.IntegerField(
                help_text="For a case too large to sum up while it is scored, the changes that these figures lack.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(condition=models.Q(("summary_lag__gt", 0)), fields=["id"], name="lagging_summaries"),
        ),
    ]
