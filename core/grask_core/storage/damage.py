"""Telling a damaged file from a bug. SQLite hands over a damaged value without complaint."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grask_core.storage.database import Database

_STORED_AS = {"TEXT": "'text'", "INTEGER": "'integer'", "REAL": "'real', 'integer'"}


def is_damaged(db: Database) -> bool:
    if db.value("PRAGMA integrity_check(1)") != "ok":
        return True
    columns = db.rows(
        """SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c
           WHERE t.type = 'table'"""
    )
    for table, column, kind in columns:
        misfit = f"""typeof("{column}") NOT IN ('null', {_STORED_AS.get(kind)})"""
        if kind in _STORED_AS and db.row(f'SELECT 1 FROM "{table}" WHERE {misfit} LIMIT 1'):
            return True
    return False
