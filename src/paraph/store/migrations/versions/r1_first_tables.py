"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "1", None

_SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _required(**columns: type[sa.types.TypeEngine]) -> list[sa.Column[object]]:  # type: ignore[type-arg]
    return [sa.Column(name, kind, nullable=False) for name, kind in columns.items()]


def _signer() -> sa.Column[int]:
    owner = sa.ForeignKey("paraph_signers.id", ondelete="CASCADE")
    return sa.Column("signer", _SERIAL, owner, nullable=False)


def upgrade() -> None:
    op.create_table(
        "paraph_keys",
        *_required(fingerprint=sa.Text, number=sa.Integer),
        sa.PrimaryKeyConstraint("fingerprint"),
        sa.UniqueConstraint("number"),
    )
    op.create_table(
        "paraph_signers",
        sa.Column("id", _SERIAL, primary_key=True),
        *_required(name=sa.Text, kind=sa.Text, reference_count=sa.Integer, revision=sa.Text),
        *_required(created=sa.Double, updated=sa.Double, sealed_by=sa.Text, secret=sa.LargeBinary),
        *_required(rejections=sa.Integer, locked_until=sa.Double, acceptances=sa.Integer),
        sa.UniqueConstraint("name"),
        sa.ForeignKeyConstraint(["sealed_by"], ["paraph_keys.fingerprint"]),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "paraph_references",
        _signer(),
        *_required(number=sa.Integer, sealed=sa.LargeBinary),
        sa.PrimaryKeyConstraint("signer", "number"),
    )
    op.create_table(
        "paraph_accepted",
        _signer(),
        *_required(number=sa.Integer, digest=sa.LargeBinary),
        sa.Column("sealed", sa.LargeBinary),
        sa.PrimaryKeyConstraint("signer", "number"),
    )
    op.create_index("paraph_accepted_digest", "paraph_accepted", ["signer", "digest"])
    op.create_table(
        "paraph_log",
        sa.Column("id", _SERIAL, primary_key=True),
        _signer(),
        *_required(time=sa.Double, accepted=sa.Boolean, score=sa.Double, threshold=sa.Double),
        *_required(reason=sa.Text, channels=sa.Text, model=sa.Text),
        sa.Column("retry_key", sa.LargeBinary),
        sa.Column("request", sa.LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_index("paraph_log_signer", "paraph_log", ["signer", "id"])
    op.create_index("paraph_log_retry", "paraph_log", ["signer", "retry_key"], unique=True)
