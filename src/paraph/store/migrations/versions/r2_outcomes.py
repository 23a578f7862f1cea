"""The log holds one of three outcomes, and a code for the reason, and where the signature lay."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "2", "1"

_log = sa.table("paraph_log", *map(sa.column, ("outcome", "code", "reason")))
_accepted = sa.column("accepted", sa.Boolean)
_CODES = {"% copy of %": "copy", "% replay of %": "replay", "%too simple%": "too_simple"}
_CODES |= {"%too little ink%": "too_simple"}


def upgrade() -> None:
    # SQLite takes a required column only with a default.
    op.add_column("paraph_log", sa.Column("outcome", sa.Text, nullable=False, server_default=""))
    op.add_column("paraph_log", sa.Column("code", sa.Text, nullable=False, server_default=""))
    guarded = [(_log.c.reason.like(words), code) for words, code in _CODES.items()]
    op.execute(
        _log.update().values(
            outcome=sa.case((_accepted, "accepted"), else_="rejected"),
            code=sa.case((_accepted, "match"), *guarded, else_="mismatch"),
        )
    )
    op.add_column("paraph_log", sa.Column("page", sa.Integer))
    op.add_column("paraph_log", sa.Column("box", sa.Text))
    op.drop_column("paraph_log", "accepted")
