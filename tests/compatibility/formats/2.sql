BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL);
INSERT INTO "answers" VALUES(1,1,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It waits for the first to finish','2026-12-24T09:01:52+00:00');
CREATE TABLE asks (
            id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
            asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
            turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
INSERT INTO "asks" VALUES(1,1,'2026-12-24T09:01:52+00:00',NULL,'failed',NULL,1,0.0,'2026-12-24T09:01:52+00:00');
INSERT INTO "asks" VALUES(2,2,'2026-12-24T09:02:52+00:00',NULL,'premise_rejected','We never retry that call.',0,0.0,'2026-12-24T09:02:52+00:00');
CREATE TABLE calls (
            id INTEGER PRIMARY KEY, capture_id INTEGER, stage TEXT NOT NULL, cost_usd REAL NOT NULL,
            estimated INTEGER NOT NULL, duration_ms INTEGER, failure TEXT,
            started_at TEXT NOT NULL);
INSERT INTO "calls" VALUES(1,NULL,'triage',0.01,0,93,NULL,'2026-12-24T09:00:35+00:00');
INSERT INTO "calls" VALUES(2,2,'triage',0.01,0,96,NULL,'2026-12-24T09:01:03+00:00');
INSERT INTO "calls" VALUES(3,3,'triage',0.01,0,143,NULL,'2026-12-24T09:01:30+00:00');
INSERT INTO "calls" VALUES(4,3,'seed',0.01,0,127,NULL,'2026-12-24T09:01:36+00:00');
INSERT INTO "calls" VALUES(5,3,'probe',0.01,0,62,NULL,'2026-12-24T09:01:41+00:00');
INSERT INTO "calls" VALUES(6,3,'verify',0.01,0,138,NULL,'2026-12-24T09:01:46+00:00');
INSERT INTO "calls" VALUES(7,4,'triage',0.01,0,103,NULL,'2026-12-24T09:02:30+00:00');
INSERT INTO "calls" VALUES(8,4,'seed',0.01,0,141,NULL,'2026-12-24T09:02:36+00:00');
INSERT INTO "calls" VALUES(9,4,'probe',0.01,0,128,NULL,'2026-12-24T09:02:41+00:00');
INSERT INTO "calls" VALUES(10,4,'verify',0.01,0,177,NULL,'2026-12-24T09:02:46+00:00');
INSERT INTO "calls" VALUES(11,5,'triage',0.01,0,178,NULL,'2026-12-24T09:03:29+00:00');
INSERT INTO "calls" VALUES(12,5,'seed',0.01,0,125,NULL,'2026-12-24T09:03:35+00:00');
INSERT INTO "calls" VALUES(13,5,'probe',0.01,0,150,NULL,'2026-12-24T09:03:40+00:00');
INSERT INTO "calls" VALUES(14,5,'verify',0.01,0,92,NULL,'2026-12-24T09:03:45+00:00');
INSERT INTO "calls" VALUES(15,6,'triage',0.01,0,107,NULL,'2026-12-24T09:04:14+00:00');
INSERT INTO "calls" VALUES(16,6,'seed',0.01,0,106,NULL,'2026-12-24T09:04:20+00:00');
INSERT INTO "calls" VALUES(17,6,'probe',0.01,0,106,NULL,'2026-12-24T09:04:25+00:00');
INSERT INTO "calls" VALUES(18,6,'verify',0.0,0,75,'usage_limit','2026-12-24T09:04:30+00:00');
CREATE TABLE captures (
            id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, kind TEXT NOT NULL,
            turns TEXT NOT NULL, paths TEXT NOT NULL, state TEXT NOT NULL, stage TEXT NOT NULL,
            slot INTEGER, pid INTEGER, waiting_for TEXT, attempts INTEGER NOT NULL,
            faults INTEGER NOT NULL DEFAULT 0, context_from TEXT, topic TEXT,
            verdict TEXT, detail TEXT, rejections TEXT, cost_usd REAL NOT NULL, discarded_usd REAL,
            seed_id INTEGER, probe_id INTEGER, happened_at TEXT NOT NULL, created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL, progress BLOB);
INSERT INTO "captures" VALUES(2,'silent','session','[0]','["/home/dev/shop", "/home/dev/shop/pay.py"]','finished','triage',NULL,NULL,NULL,0,0,NULL,NULL,'silent',NULL,NULL,0.01,NULL,NULL,NULL,'2026-12-24T09:00:45+00:00','2026-12-24T09:00:56+00:00','2026-12-24T09:01:05+00:00',NULL);
INSERT INTO "captures" VALUES(3,'answered','session','[0]','["/home/dev/shop", "/home/dev/shop/pay.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,1,1,'2026-12-24T09:01:12+00:00','2026-12-24T09:01:23+00:00','2026-12-24T09:01:49+00:00',NULL);
INSERT INTO "captures" VALUES(4,'rejected','session','[0]','["/home/dev/shop", "/home/dev/shop/pay.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,2,2,'2026-12-24T09:02:12+00:00','2026-12-24T09:02:23+00:00','2026-12-24T09:02:49+00:00',NULL);
INSERT INTO "captures" VALUES(5,'pending','session','[0]','["/home/dev/shop", "/home/dev/shop/pay.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,3,3,'2026-12-24T09:03:11+00:00','2026-12-24T09:03:22+00:00','2026-12-24T09:03:48+00:00',NULL);
INSERT INTO "captures" VALUES(6,'deferred','session','[0]','["/home/dev/shop", "/home/dev/shop/pay.py"]','deferred','verify',0,6860,'usage_limit',1,0,NULL,'would cursor concurrent inserts',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:03:55+00:00','2026-12-24T09:04:07+00:00','2026-12-24T09:04:32+00:00',X'7801CD544D6FDB300CFD2B844F1BDAA40D761BD22E3BEEB4612DD0435C148A45C75A14C913E566C6B0FFBE473B4E86F5D65D7688A30FEAF1918FE4CF42B2D972F19E8A674EAEEE8B4B2A625D739227F131E3A2365E18A77B9361613C8E42E7BD9EC43D872C3858AFAFB17F687A3AC4CE5BCA0D53D525898964E75A4AF120D405CB89AA187093F0905C104E593EA84F233BB64F87662030821C015E3E50FB7B78B0FCCC3EB6001D5E530D77EA39B19118E6301B89EAF7F1F14458F9FEF774C1967F549C5A95A0589E430D3765715D16B765786DBACBB0BC3AE10167C9D6653AE3B6A69FB77D19562B9A2DE86241AB5519666D94FCA64BFE6D192EA6F525EDB8BFC10F87CB2B855138D413C43DE3DD45A862321908D332164EB0AAE23638613BD7A7C3935BD55598ED24D0BFD5C486BD4381C8D179E8C959DEB73173A87A254E7BB3C3B5D2CAC9B1C5FFF78E2593989AB57AD6AFAF6854DB5A2BEEEB002D241C2C99F0378579A146266CBDB6E0B1AD6C32F5D0550BDCD5C8C7C6543BAD02CD4F9BE2466DD7C547AA1020323DD2D740B2DBB39DC52ED397CF77F77470B9C1699D589A179EE94135B17148108360C200C05EBB715D7C52D86F5C654D9F76544E3DBA0C68B66BBDAB300B94CD60D67AD38F6692631AF2286D446F1F2D0EC601666ACEDA25A43847AA1DF46F26942E4C9E460D0C18A1F3314A109366E91DDC69D31F89621A550DB81F3513DA8C9A1A1F03A695C453E07F2A1DF830BD180406EE30DE5485CCDE0FB34C3763F00E5168AE1F7FFD063265C711');
CREATE TABLE excluded_turns (
            identity TEXT PRIMARY KEY, folder TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "excluded_turns" VALUES('d382a3e9ec3a1029','e8d5eab08fa51ecd56ff3e744004ef76');
CREATE TABLE exclusions (path TEXT PRIMARY KEY);
INSERT INTO "exclusions" VALUES('/home/dev/client');
CREATE TABLE forgotten (digest TEXT PRIMARY KEY, forgotten_at TEXT NOT NULL);
INSERT INTO "forgotten" VALUES('0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:40+00:00');
CREATE TABLE occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
INSERT INTO "occurrences" VALUES(1,1,'answered',1,'does retried payment idempotency','does retried payment idempotency','2026-12-24T09:01:12+00:00');
INSERT INTO "occurrences" VALUES(2,2,'rejected',2,'webhook signature compared constant','webhook signature compared constant','2026-12-24T09:02:12+00:00');
INSERT INTO "occurrences" VALUES(3,3,'pending',3,'caduca sesión después reinicio','caduca sesión después reinicio','2026-12-24T09:03:11+00:00');
CREATE TABLE pauses (
            id INTEGER PRIMARY KEY, started_at TEXT NOT NULL, ends_at TEXT);
INSERT INTO "pauses" VALUES(1,'2026-12-24T09:00:10+00:00','2026-12-24T09:00:12+00:00');
CREATE TABLE probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL, reasons TEXT, unchecked INTEGER, follow_up TEXT, closed INTEGER);
INSERT INTO "probes" VALUES(1,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It replays the stored response", "It runs the request a second time", "It rejects the retry as a duplicate"]',2,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,200,'2026-12-24T09:01:47+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key."]',NULL,NULL,1);
INSERT INTO "probes" VALUES(2,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It replays the stored response", "It rejects the retry as a duplicate", "It runs the request a second time", "It waits for the first to finish"]',2,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,305,'2026-12-24T09:02:47+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key."]',NULL,NULL,1);
INSERT INTO "probes" VALUES(3,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It replays the stored response", "It rejects the retry as a duplicate", "It waits for the first to finish"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,242,'2026-12-24T09:03:46+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL);
CREATE TABLE seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL, excerpt TEXT, happened_at TEXT);
INSERT INTO "seeds" VALUES(1,'answered',0,'asked_why','does retried payment idempotency','["Why does a retried payment need an idempotency key?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,127,'2026-12-24T09:01:23+00:00','<developer n="0">
Why does a retried payment need an idempotency key?
</developer>
<edit n="0">
pay.py
@@ -1 +1 @@
-post(url)
+post(url, key=key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-24T09:01:12+00:00');
INSERT INTO "seeds" VALUES(2,'rejected',0,'asked_why','webhook signature compared constant','["Why must the webhook signature be compared in constant time?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,141,'2026-12-24T09:02:23+00:00','<developer n="0">
Why must the webhook signature be compared in constant time?
</developer>
<edit n="0">
pay.py
@@ -1 +1 @@
-post(url)
+post(url, key=key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-24T09:02:12+00:00');
INSERT INTO "seeds" VALUES(3,'pending',0,'asked_why','caduca sesión después reinicio','["\u00bfPor qu\u00e9 caduca la sesi\u00f3n despu\u00e9s del reinicio?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,125,'2026-12-24T09:03:22+00:00','<developer n="0">
¿Por qué caduca la sesión después del reinicio?
</developer>
<edit n="0">
pay.py
@@ -1 +1 @@
-post(url)
+post(url, key=key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-24T09:03:11+00:00');
CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL);
INSERT INTO "sessions" VALUES('silent','/home/dev/silent.jsonl','/home/dev/shop','main','silent',NULL,NULL,0.01,96,NULL,NULL,'2026-12-24T09:01:04+00:00');
INSERT INTO "sessions" VALUES('answered','/home/dev/answered.jsonl','/home/dev/shop','main','ask','asked_why','does retried payment idempotency',0.01,143,NULL,NULL,'2026-12-24T09:01:48+00:00');
INSERT INTO "sessions" VALUES('rejected','/home/dev/rejected.jsonl','/home/dev/shop','main','ask','asked_why','webhook signature compared constant',0.01,103,NULL,NULL,'2026-12-24T09:02:48+00:00');
INSERT INTO "sessions" VALUES('pending','/home/dev/pending.jsonl','/home/dev/shop','main','ask','asked_why','caduca sesión después reinicio',0.01,178,NULL,NULL,'2026-12-24T09:03:47+00:00');
INSERT INTO "sessions" VALUES('deferred','/home/dev/deferred.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:04:33+00:00');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('daily_budget_usd','2.5');
INSERT INTO "settings" VALUES('quiet','{"after_ask": 0, "skipped": []}');
INSERT INTO "settings" VALUES('visited_through_probe','3');
INSERT INTO "settings" VALUES('open_seeds','[[1, 2, 3], 3]');
CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
INSERT INTO "topics" VALUES(1,'does retried payment idempotency','does retried payment idempotency',0,0);
INSERT INTO "topics" VALUES(2,'webhook signature compared constant','webhook signature compared constant',0,0);
INSERT INTO "topics" VALUES(3,'caduca sesión después reinicio','caduca sesión después reinicio',0,0);
CREATE TABLE turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "turns" VALUES('1b8cd09ab5e4d76a',5,0);
INSERT INTO "turns" VALUES('530b573a5cb84cee',4,0);
INSERT INTO "turns" VALUES('8f8867234031b396',2,0);
INSERT INTO "turns" VALUES('c543e05e9c077476',NULL,1);
INSERT INTO "turns" VALUES('df8ab1ba81298854',3,0);
INSERT INTO "turns" VALUES('e77bcd0638ccfcf1',6,0);
CREATE TABLE votes (
            probe_id INTEGER PRIMARY KEY, worth INTEGER NOT NULL, voted_at TEXT NOT NULL);
INSERT INTO "votes" VALUES(1,1,'2026-12-24T09:02:07+00:00');
CREATE INDEX probes_open ON probes(created_at) WHERE closed IS NULL;
CREATE INDEX probes_by_time ON probes(created_at);
CREATE INDEX probes_by_seed ON probes(seed_id);
CREATE INDEX seeds_by_session ON seeds(session_id);
CREATE INDEX answers_by_ask ON answers(ask_id);
CREATE INDEX sessions_by_verdict ON sessions(verdict, triaged_at);
CREATE INDEX captures_open ON captures(state) WHERE state <> 'finished';
CREATE INDEX captures_by_session ON captures(session_id);
CREATE INDEX calls_by_time ON calls(started_at);
CREATE INDEX calls_by_capture ON calls(capture_id);
CREATE INDEX occurrences_by_seed ON occurrences(seed_id);
CREATE INDEX occurrences_by_session ON occurrences(session_id);
CREATE INDEX occurrences_by_topic ON occurrences(topic_id);
CREATE INDEX occurrences_by_wording ON occurrences(folded)
        ;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('captures',6);
INSERT INTO "sqlite_sequence" VALUES('topics',3);
COMMIT;
PRAGMA user_version = 2;
