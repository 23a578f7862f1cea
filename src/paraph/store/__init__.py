"""Signers in a database: SQLite or PostgreSQL, through one code path."""

from paraph.store.records import LogEntry, Reference, Signer
from paraph.store.store import Store

__all__ = ["LogEntry", "Reference", "Signer", "Store"]
