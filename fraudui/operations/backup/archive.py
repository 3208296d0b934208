"""A backup is a zip file of three members, so it can also be restored with unzip and pg_restore alone."""

from django.db.migrations.loader import MigrationLoader

FORMAT = 1
MANIFEST, SECRET_KEY, DATABASE = "manifest.json", "secret-key", "database.dump"


def newest_migrations() -> list[tuple[str, str]]:
    return MigrationLoader(None).graph.leaf_nodes()


def known_migrations() -> set[tuple[str, str]]:
    found = MigrationLoader(None).disk_migrations
    return {*found, *(replaced for migration in found.values() for replaced in migration.replaces)}
