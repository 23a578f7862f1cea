"""The tables as they are now. Any change needs a migration. Times are seconds since 1970."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

REVISION, VERSION_TABLE = "3", "paraph_version"

metadata = MetaData()
_SERIAL = BigInteger().with_variant(Integer, "sqlite")

# The keys in use, by their fingerprints. The one with the highest number seals new signers.
keys = Table(
    "paraph_keys",
    metadata,
    Column("fingerprint", Text, primary_key=True),
    Column("number", Integer, nullable=False, unique=True),
)
signers = Table(
    "paraph_signers",
    metadata,
    Column("id", _SERIAL, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("reference_count", Integer, nullable=False),
    # Random, and new with every change to the references, so that a cached template can tell.
    Column("revision", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("updated", Double, nullable=False),
    Column("sealed_by", ForeignKey(keys.c.fingerprint), nullable=False),
    Column("secret", LargeBinary, nullable=False),
    Column("rejections", Integer, nullable=False),
    Column("locked_until", Double, nullable=False),
    # The numbers of the latest row in `accepted`, and of the latest reference's id.
    Column("acceptances", Integer, nullable=False),
    Column("last_reference", Integer, nullable=False, server_default="0"),
    sqlite_autoincrement=True,
)


def _signer(*, primary_key: bool) -> Column[int]:
    owner = ForeignKey(signers.c.id, ondelete="CASCADE")
    return Column("signer", _SERIAL, owner, primary_key=primary_key, nullable=False)


references = Table(
    "paraph_references",
    metadata,
    _signer(primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("sealed", LargeBinary, nullable=False),
    Column("id", Integer, nullable=False, server_default="0"),
    Column("added", Double, nullable=False, server_default="0"),
    Column("origin", Text, nullable=False, server_default="enrolled"),
)
# Accepted signatures and former references, to recognise replays. Only the latest keep their
# `sealed` fingerprint.
accepted = Table(
    "paraph_accepted",
    metadata,
    _signer(primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("digest", LargeBinary, nullable=False),
    Column("sealed", LargeBinary),
    Index("paraph_accepted_digest", "signer", "digest"),
)
log = Table(
    "paraph_log",
    metadata,
    Column("id", _SERIAL, primary_key=True),
    _signer(primary_key=False),
    Column("time", Double, nullable=False),
    Column("outcome", Text, nullable=False, server_default=""),
    Column("code", Text, nullable=False, server_default=""),
    Column("score", Double, nullable=False),
    Column("threshold", Double, nullable=False),
    Column("reason", Text, nullable=False),
    Column("channels", Text, nullable=False),
    Column("page", Integer),
    Column("box", Text),
    Column("seen_before", Boolean, nullable=False, server_default=false()),
    Column("model", Text, nullable=False),
    # Keyed digests of the idempotency key, and of what was asked under it.
    Column("retry_key", LargeBinary),
    Column("request", LargeBinary),
    Index("paraph_log_signer", "signer", "id"),
    Index("paraph_log_retry", "signer", "retry_key", unique=True),
    sqlite_autoincrement=True,
)
