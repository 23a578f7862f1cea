"""Alembic runs this, inside the transaction that `Database` has opened."""

from alembic import context

from paraph.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
