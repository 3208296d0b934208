from contextlib import contextmanager

from django.db import connection

from fraudui.store.models import Event, FailedWork


@contextmanager
def refusing(table, condition, how="RAISE check_violation"):
    """Until the block ends, as if a release with a bug were then replaced."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"""CREATE FUNCTION bug() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {how}; RETURN NULL; END $$;
                CREATE TRIGGER bug AFTER INSERT ON {table} FOR EACH ROW WHEN (new.{condition}) EXECUTE FUNCTION bug()"""
        )
        try:
            yield
        finally:
            cursor.execute("DROP FUNCTION bug CASCADE")


def failed():
    return list(FailedWork.objects.values_list("kind", "size"))


def stored_ids():
    return set(Event.objects.values_list("id", flat=True))
