"""The schema, as an append-only list of steps.

A step that older releases could not work with sets `min_format` in `settings`, and they then
refuse the file. Steps spell out stored values, so that no later renaming can alter them.
"""

from __future__ import annotations

from grask_core.storage import format_2, format_3, grask_0_1, settings
from grask_core.storage.connection import Connection
from grask_core.storage.controls import Controls


def migrate(db: Connection, controls: Controls) -> None:
    # Workers race to get here, so the version is read again under the write lock.
    with db.transaction():
        for version, step in enumerate(STEPS, start=1):
            if db.value("PRAGMA user_version") < version:
                step(db, controls)
                db.run(f"PRAGMA user_version = {version}")


def _run_all(db: Connection, script: str) -> None:
    for statement in script.split(";"):
        db.run(statement)


def _add_columns(db: Connection, table: str, **kinds: str) -> None:
    present = {row["name"] for row in db.rows(f"PRAGMA table_info({table})")}
    for name, kind in kinds.items():
        if name not in present:
            db.run(f"ALTER TABLE {table} ADD COLUMN {name} {kind}")


def _tables_of_grask_0_1(db: Connection, _: Controls) -> None:
    _run_all(
        db,
        """
        CREATE TABLE IF NOT EXISTS sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS asks (
            id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
            asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
            turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
        CREATE TABLE IF NOT EXISTS answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL)
        """,
    )
    # Files from early 0.1 releases lack these.
    _add_columns(db, "sessions", duration_ms="INTEGER", discarded_usd="REAL", discard_reason="TEXT")
    _add_columns(db, "seeds", duration_ms="INTEGER")
    _add_columns(
        db,
        "probes",
        options="TEXT",
        correct_idx="INTEGER",
        explanation="TEXT",
        duration_ms="INTEGER",
    )


def _jobs_topics_and_controls(db: Connection, _: Controls) -> None:
    _add_columns(db, "seeds", excerpt="TEXT", happened_at="TEXT")
    _add_columns(
        db, "probes", reasons="TEXT", unchecked="INTEGER", follow_up="TEXT", closed="INTEGER"
    )
    _run_all(
        db,
        """
        CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS captures (
            id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, kind TEXT NOT NULL,
            turns TEXT NOT NULL, paths TEXT NOT NULL, state TEXT NOT NULL, stage TEXT NOT NULL,
            slot INTEGER, pid INTEGER, waiting_for TEXT, attempts INTEGER NOT NULL,
            faults INTEGER NOT NULL DEFAULT 0, context_from TEXT, topic TEXT,
            verdict TEXT, detail TEXT, rejections TEXT, cost_usd REAL NOT NULL, discarded_usd REAL,
            seed_id INTEGER, probe_id INTEGER, happened_at TEXT NOT NULL, created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL, progress BLOB);
        CREATE TABLE IF NOT EXISTS turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS excluded_turns (
            identity TEXT PRIMARY KEY, folder TEXT NOT NULL) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS calls (
            id INTEGER PRIMARY KEY, capture_id INTEGER, stage TEXT NOT NULL, cost_usd REAL NOT NULL,
            estimated INTEGER NOT NULL, duration_ms INTEGER, failure TEXT,
            started_at TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
        CREATE TABLE IF NOT EXISTS occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS votes (
            probe_id INTEGER PRIMARY KEY, worth INTEGER NOT NULL, voted_at TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS pauses (
            id INTEGER PRIMARY KEY, started_at TEXT NOT NULL, ends_at TEXT);
        CREATE TABLE IF NOT EXISTS exclusions (path TEXT PRIMARY KEY);
        CREATE TABLE IF NOT EXISTS forgotten (digest TEXT PRIMARY KEY, forgotten_at TEXT NOT NULL);

        UPDATE probes SET closed = 1 WHERE id IN (SELECT probe_id FROM asks);

        CREATE INDEX IF NOT EXISTS probes_open ON probes(created_at) WHERE closed IS NULL;
        CREATE INDEX IF NOT EXISTS probes_by_time ON probes(created_at);
        CREATE INDEX IF NOT EXISTS probes_by_seed ON probes(seed_id);
        CREATE INDEX IF NOT EXISTS seeds_by_session ON seeds(session_id);
        CREATE INDEX IF NOT EXISTS answers_by_ask ON answers(ask_id);
        CREATE INDEX IF NOT EXISTS sessions_by_verdict ON sessions(verdict, triaged_at);
        CREATE INDEX IF NOT EXISTS captures_open ON captures(state) WHERE state <> 'finished';
        CREATE INDEX IF NOT EXISTS captures_by_session ON captures(session_id);
        CREATE INDEX IF NOT EXISTS calls_by_time ON calls(started_at);
        CREATE INDEX IF NOT EXISTS calls_by_capture ON calls(capture_id);
        CREATE INDEX IF NOT EXISTS occurrences_by_seed ON occurrences(seed_id);
        CREATE INDEX IF NOT EXISTS occurrences_by_session ON occurrences(session_id);
        CREATE INDEX IF NOT EXISTS occurrences_by_topic ON occurrences(topic_id);
        CREATE INDEX IF NOT EXISTS occurrences_by_wording ON occurrences(folded)
        """,
    )


def _code_disputes_and_accounts(db: Connection, controls: Controls) -> None:
    _add_columns(db, "probes", code="TEXT")
    _add_columns(
        db, "captures", trigger="TEXT", silence="TEXT", in_place_of="INTEGER", worked_in="TEXT"
    )
    _add_columns(db, "sessions", read_until="TEXT")
    _add_columns(db, "turns", edits_read_until="TEXT")
    _run_all(
        db,
        """
        CREATE TABLE IF NOT EXISTS disputes (
            probe_id INTEGER PRIMARY KEY, reason TEXT, disputed_at TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS sightings (
            session TEXT PRIMARY KEY, seen_at TEXT NOT NULL) WITHOUT ROWID;
        CREATE INDEX IF NOT EXISTS turns_by_capture ON turns(capture_id)
        """,
    )
    format_2.take_over(db, controls)
    grask_0_1.take_over(db)
    # Older releases know nothing of accounts, and would finish a job on the wrong account.
    settings.write(db, settings.MIN_FORMAT, 3)


def _repositories_and_todos(db: Connection, _: Controls) -> None:
    _add_columns(db, "seeds", checkout="TEXT", project="TEXT", branch="TEXT")
    _add_columns(db, "captures", code_size="INTEGER")
    db.run("CREATE TABLE IF NOT EXISTS todos (probe_id INTEGER PRIMARY KEY, kept_at TEXT NOT NULL)")
    format_3.take_over(db)
    # Older releases cannot read the saved progress, and would send code that a limit has delayed.
    settings.write(db, settings.MIN_FORMAT, 4)


STEPS = (
    _tables_of_grask_0_1,
    _jobs_topics_and_controls,
    _code_disputes_and_accounts,
    _repositories_and_todos,
)
