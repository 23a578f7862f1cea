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

REVISION, VERSION_TABLE = "4", "paraph_version"
DEFAULT_TENANT = "default"

metadata = MetaData()
_SERIAL = BigInteger().with_variant(Integer, "sqlite")

# The keys in use, by their fingerprints. The one with the highest number seals new signers.
keys = Table(
    "paraph_keys",
    metadata,
    Column("fingerprint", Text, primary_key=True),
    Column("number", Integer, nullable=False, unique=True),
    # A check of health writes the time here, to learn whether the store still takes writes.
    Column("checked", Double),
)
retired_keys = Table("paraph_retired_keys", metadata, Column("fingerprint", Text, primary_key=True))


def _tenant() -> Column[str]:
    return Column("tenant", Text, nullable=False, server_default=DEFAULT_TENANT)


signers = Table(
    "paraph_signers",
    metadata,
    Column("id", _SERIAL, primary_key=True),
    # "tenant/id", or the bare id in the default tenant. Sealed data are bound to this name.
    Column("name", Text, nullable=False, unique=True),
    _tenant(),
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
    Index("paraph_signers_tenant", "tenant", "name"),
    sqlite_autoincrement=True,
)


def _signer(*, primary_key: bool = False, nullable: bool = False) -> Column[int]:
    owner = ForeignKey(signers.c.id, ondelete="CASCADE")
    return Column("signer", _SERIAL, owner, primary_key=primary_key, nullable=nullable)


references = Table(
    "paraph_references",
    metadata,
    _signer(primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("sealed", LargeBinary, nullable=False),
    Column("id", Integer, nullable=False, server_default="0"),
    Column("added", Double, nullable=False, server_default="0"),
    Column("origin", Text, nullable=False, server_default="enrolled"),
    # Of a scan, its traced strokes, sealed. They only save lifting it again.
    Column("traced", LargeBinary),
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
# Verifications and all other events. The columns of a verdict are empty for the others.
log = Table(
    "paraph_log",
    metadata,
    Column("id", _SERIAL, primary_key=True),
    _signer(nullable=True),
    _tenant(),
    Column("time", Double, nullable=False),
    Column("event", Text, nullable=False, server_default="verification"),
    Column("key_name", Text),
    Column("document", Text),
    Column("digest", Text),
    Column("reference_ids", Text),
    Column("policy", Text),
    # Of a decision: the verification that it is on, and whether that was genuine.
    Column("verification", BigInteger),
    Column("genuine", Boolean),
    Column("outcome", Text, nullable=False, server_default=""),
    Column("code", Text, nullable=False, server_default=""),
    Column("score", Double),
    Column("threshold", Double),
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
    Index("paraph_log_tenant", "tenant", "id"),
    Index("paraph_log_document", "document"),
    Index("paraph_log_decision", "verification", unique=True),
    Index("paraph_log_retry", "signer", "retry_key", unique=True),
    sqlite_autoincrement=True,
)
# Signatures that wait for a reviewer. `id` is their verification's in the log.
cases = Table(
    "paraph_cases",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    _signer(),
    _tenant(),
    Column("expires", Double, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
    Index("paraph_cases_signer", "signer"),
    Index("paraph_cases_tenant", "tenant", "id"),
    Index("paraph_cases_expiry", "expires"),
)
api_keys = Table(
    "paraph_api_keys",
    metadata,
    Column("tenant", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("created", Double, nullable=False),
)
# A link that was used has an entry in the log. Its signer may not be enrolled yet.
links = Table(
    "paraph_links",
    metadata,
    Column("id", Text, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    _tenant(),
    Column("key_name", Text),
    Column("signer", Text, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("document", Text),
    Column("signatures", Integer, nullable=False),
    Column("replaces", Boolean, nullable=False),
    Column("policy", Text, nullable=False),
    Column("expires", Double, nullable=False),
    Index("paraph_links_signer", "tenant", "signer"),
    Index("paraph_links_expiry", "expires"),
)
