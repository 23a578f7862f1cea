"""Tenants, API keys, signing links, the review queue, and a log of all events."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision, down_revision = "4", "3"

_SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_INDEXES = (
    ("signers", "tenant", ["tenant", "name"]),
    ("log", "tenant", ["tenant", "id"]),
    ("log", "document", ["document"]),
    ("cases", "signer", ["signer"]),
    ("cases", "tenant", ["tenant", "id"]),
    ("cases", "expiry", ["expires"]),
    ("links", "signer", ["tenant", "signer"]),
    ("links", "expiry", ["expires"]),
)


def _columns(*, nullable: bool = False, **kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=nullable) for name, kind in kinds.items()]


def _tenant() -> sa.Column[str]:
    return sa.Column("tenant", sa.Text, nullable=False, server_default="default")


def upgrade() -> None:
    op.add_column("paraph_keys", sa.Column("checked", sa.Double))
    op.add_column("paraph_signers", _tenant())
    op.add_column("paraph_references", sa.Column("traced", sa.LargeBinary))
    _widen_log()
    op.create_table("paraph_retired_keys", sa.Column("fingerprint", sa.Text, primary_key=True))
    op.create_table(
        "paraph_cases",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        _tenant(),
        *_columns(signer=_SERIAL, expires=sa.Double, sealed=sa.LargeBinary),
        sa.ForeignKeyConstraint(["signer"], ["paraph_signers.id"], ondelete="CASCADE"),
    )
    op.create_table(
        "paraph_api_keys",
        *_columns(tenant=sa.Text, name=sa.Text, role=sa.Text),
        *_columns(digest=sa.LargeBinary, created=sa.Double),
        sa.PrimaryKeyConstraint("tenant", "name"),
        sa.UniqueConstraint("digest"),
    )
    op.create_table(
        "paraph_links",
        _tenant(),
        *_columns(id=sa.Text, digest=sa.LargeBinary, signer=sa.Text, purpose=sa.Text),
        *_columns(signatures=sa.Integer, replaces=sa.Boolean, policy=sa.Text, expires=sa.Double),
        *_columns(key_name=sa.Text, document=sa.Text, nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
    )
    for table, name, columns in _INDEXES:
        op.create_index(f"paraph_{table}_{name}", f"paraph_{table}", columns)
    op.create_index("paraph_log_decision", "paraph_log", ["verification"], unique=True)


def _widen_log() -> None:
    """SQLite copies the table for this. That loses nothing, as no table refers to the log."""
    texts = dict.fromkeys(("key_name", "document", "digest", "reference_ids", "policy"), sa.Text)
    added = _columns(**texts, verification=sa.BigInteger, genuine=sa.Boolean, nullable=True)
    event = sa.Column("event", sa.Text, nullable=False, server_default="verification")
    with op.batch_alter_table("paraph_log", table_kwargs={"sqlite_autoincrement": True}) as log:
        for column in (_tenant(), event, *added):
            log.add_column(column)
        for name in ("signer", "score", "threshold"):
            log.alter_column(name, nullable=True)
