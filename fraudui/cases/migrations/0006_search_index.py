from django.db import migrations

# pg_trgm comes with PostgreSQL, but some servers leave it out or forbid it. Search then finds the same, more slowly.
# The expressions are those of Django's `icontains`. With no pending list, a search never reads a backlog of writes.
CREATE = """
    DO $$ BEGIN
        CREATE EXTENSION IF NOT EXISTS pg_trgm;
        CREATE INDEX case_names ON cases_case
            USING gin (upper(account) gin_trgm_ops, upper(customer) gin_trgm_ops) WITH (fastupdate = off);
        ANALYZE cases_case;
    EXCEPTION WHEN feature_not_supported OR undefined_file OR insufficient_privilege OR undefined_object THEN
        RAISE WARNING 'pg_trgm is not available, so a search reads every case.';
    END $$"""


class Migration(migrations.Migration):
    dependencies = [("cases", "0005_report_indexes")]

    operations = [migrations.RunSQL([CREATE], "DROP INDEX IF EXISTS case_names")]
