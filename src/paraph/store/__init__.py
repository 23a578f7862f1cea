"""Signers in a database: SQLite or PostgreSQL, through one code path."""

from paraph.store.api_keys import ApiKey
from paraph.store.links import Link
from paraph.store.records import Case, Decision, LogEntry, Reference, Signer
from paraph.store.store import Store

__all__ = ["ApiKey", "Case", "Decision", "Link", "LogEntry", "Reference", "Signer", "Store"]
