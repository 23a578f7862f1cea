"""References have ids, dates and origins, and the log tells a signature that was seen before."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "3", "2"

_ADDED = (
    ("paraph_signers", "last_reference", sa.Integer, "0"),
    ("paraph_references", "id", sa.Integer, "0"),
    ("paraph_references", "added", sa.Double, "0"),
    ("paraph_references", "origin", sa.Text, "enrolled"),
    ("paraph_log", "seen_before", sa.Boolean, sa.false()),
)


def upgrade() -> None:
    for table, name, kind, default in _ADDED:
        op.add_column(table, sa.Column(name, kind(), nullable=False, server_default=default))
    op.execute("UPDATE paraph_signers SET last_reference = reference_count")
    # The signer's latest change is the only date that is known.
    op.execute(
        "UPDATE paraph_references SET id = number + 1, added = "
        "(SELECT updated FROM paraph_signers WHERE paraph_signers.id = paraph_references.signer)"
    )
    op.execute("UPDATE paraph_log SET seen_before = (code = 'replay')")
