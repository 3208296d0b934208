from django.db import migrations

# Emptying the whole database, users and all, is how `flush` and the tests start afresh. Nothing less gets through.
GUARD = """
CREATE FUNCTION audit_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' AND NOT EXISTS (SELECT FROM users_user) THEN
        RETURN NULL;
    END IF;
    RAISE 'The audit log is append-only.' USING ERRCODE = 'restrict_violation';
END $$;
CREATE TRIGGER append_only AFTER UPDATE OR DELETE OR TRUNCATE ON audit_auditentry
    FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse_change();
"""


class Migration(migrations.Migration):
    dependencies = [("audit", "0002_indexes"), ("users", "0001_initial")]
    operations = [migrations.RunSQL([GUARD], "DROP FUNCTION audit_refuse_change CASCADE")]
