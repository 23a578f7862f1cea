"""Where a store is: a SQLite file, or a PostgreSQL database."""

import os
import re
from pathlib import Path

import sqlalchemy as sa
from platformdirs import user_data_path

from paraph._support.files import PathLike, as_path
from paraph.errors import StoreError, import_extra

_POSTGRES = "postgresql+psycopg"
# Taken for a path, such a string would put its password into a file's name.
_KEYWORDS = re.compile(r"(?i)(^|[\s;])(host(addr)?|dbname|password|service|sslmode|user|port)\s*=")
_SEVERAL_HOSTS = re.compile(r"postgres(ql)?://([^@]*@)?[^@/?]*,[^@]*$")


def data_folder() -> Path:
    return user_data_path("paraph", appauthor=False)


def default_file() -> Path:
    return data_folder() / "signers.db"


def url_of(location: PathLike | None) -> sa.URL:
    """None stands for `PARAPH_STORE`, or else the default file."""
    given = location or os.environ.get("PARAPH_STORE") or default_file()
    if isinstance(given, str):
        if _SEVERAL_HOSTS.match(given) or ("://" not in given and _KEYWORDS.search(given)):
            return _from_libpq(given)
        if "://" in given:
            if (url := _from_url(given)).drivername == _POSTGRES:
                return url
            given = str(url.database)
    return sa.URL.create("sqlite", database=str(as_path(given).expanduser().absolute()))


def _from_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise StoreError("the store's URL is malformed") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername=_POSTGRES)
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise StoreError("the store must be a file's path, or a postgresql:// URL")
    return url


def _from_libpq(text: str) -> sa.URL:
    psycopg = import_extra("psycopg", "postgres", "a store in PostgreSQL")
    try:
        parts = psycopg.conninfo.conninfo_to_dict(text)
    except psycopg.Error:
        raise StoreError("the store's connection string is malformed") from None
    return sa.URL.create(_POSTGRES, database=parts.pop("dbname", None), query=parts)
