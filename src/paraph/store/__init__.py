"""Signers in a database: SQLite or PostgreSQL, through one code path."""

from paraph.store.records import LogEntry, Signer
from paraph.store.store import Store

__all__ = ["LogEntry", "Signer", "Store"]
