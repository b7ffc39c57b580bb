"""Making and reading database files without the product's help."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from grask_core import clock, paths
from grask_core.cli.main import main
from grask_core.storage.database import database_path

# Before multiple choice and before timings, with one answered and one unanswered question.
_EARLY = """
CREATE TABLE sessions (
    session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
    verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, triaged_at TEXT NOT NULL);
CREATE TABLE seeds (
    id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
    turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
    refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
    created_at TEXT NOT NULL);
CREATE TABLE probes (
    id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id), question TEXT NOT NULL,
    criteria TEXT NOT NULL, cost_usd REAL, created_at TEXT NOT NULL);
CREATE TABLE asks (
    id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
    asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
    turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id), turn INTEGER NOT NULL,
    question TEXT NOT NULL, answer TEXT NOT NULL, created_at TEXT NOT NULL);
CREATE TABLE criterion_results (id INTEGER PRIMARY KEY, ask_id INTEGER, met INTEGER);

INSERT INTO sessions VALUES
    ('early', '/home/dev/early.jsonl', '/home/dev/shop', 'main', 'ask', 'asked_why', 'locks', 0.1,
     '{at}');
INSERT INTO seeds VALUES
    (1, 'early', 0, 'asked_why', 'locks', '["why lock?"]', '[]', '', 'Thinks reads lock.', 0.1,
     '{at}');
INSERT INTO probes VALUES
    (1, 1, 'Explain the lock.', '["names the writer"]', 0.1, '{at}'),
    (2, 1, 'Explain the retry.', '["names the timeout"]', 0.1, '{at}');
INSERT INTO asks VALUES (1, 1, '{at}', 3, 'passed', NULL, 1, 0.1, '{at}');
INSERT INTO answers VALUES (1, 1, 0, 'Explain the lock.', 'Only one writer.', '{at}');
INSERT INTO criterion_results VALUES (1, 1, 1);
"""


def data_file():
    path = Path(database_path())
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def create(script, name=paths.DATABASE):
    """Replace the user's database, or their controls, with a file made by this SQL."""
    path = data_file().with_name(name)
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def early_file():
    create(_EARLY.format(at=clock.ago(days=2)))


def every_row():
    with closing(sqlite3.connect(data_file())) as db:
        db.row_factory = sqlite3.Row
        tables = [row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type='table'")]
        return {name: list(map(dict, db.execute(f"SELECT * FROM {name}"))) for name in tables}


def assert_rows_kept(before):
    """Every earlier row still has its values. Rows and columns may have been added."""
    after = every_row()
    for table, rows in before.items():
        for row in rows:
            assert any(row.items() <= kept.items() for kept in after[table]), (table, row)


def reply_to(capsys, *arguments):
    capsys.readouterr()
    main(list(map(str, arguments)))
    return json.loads(capsys.readouterr().out)
