BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL);
INSERT INTO "answers" VALUES(1,1,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It rejects the retry as a duplicate','2026-12-24T09:06:01+00:00');
CREATE TABLE asks (
            id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
            asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
            turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
INSERT INTO "asks" VALUES(1,1,'2026-12-24T09:06:01+00:00',NULL,'failed',NULL,1,NULL,NULL);
INSERT INTO "asks" VALUES(2,2,'2026-12-24T09:08:49+00:00',NULL,'premise_rejected','We never retry that call.',0,NULL,NULL);
CREATE TABLE calls (
            id INTEGER PRIMARY KEY, capture_id INTEGER, stage TEXT NOT NULL, cost_usd REAL NOT NULL,
            estimated INTEGER, duration_ms INTEGER, failure TEXT,
            started_at TEXT NOT NULL);
INSERT INTO "calls" VALUES(1,NULL,'triage',0.01,NULL,NULL,NULL,'2026-12-24T09:01:31+00:00');
INSERT INTO "calls" VALUES(2,2,'triage',0.01,NULL,NULL,NULL,'2026-12-24T09:03:12+00:00');
INSERT INTO "calls" VALUES(3,3,'triage',0.01,NULL,NULL,NULL,'2026-12-24T09:04:52+00:00');
INSERT INTO "calls" VALUES(4,3,'seed',0.01,NULL,NULL,NULL,'2026-12-24T09:05:16+00:00');
INSERT INTO "calls" VALUES(5,3,'probe',0.01,NULL,NULL,NULL,'2026-12-24T09:05:32+00:00');
INSERT INTO "calls" VALUES(6,3,'verify',0.01,NULL,NULL,NULL,'2026-12-24T09:05:44+00:00');
INSERT INTO "calls" VALUES(7,4,'triage',0.01,NULL,NULL,NULL,'2026-12-24T09:07:39+00:00');
INSERT INTO "calls" VALUES(8,4,'seed',0.01,NULL,NULL,NULL,'2026-12-24T09:08:04+00:00');
INSERT INTO "calls" VALUES(9,4,'probe',0.01,NULL,NULL,NULL,'2026-12-24T09:08:20+00:00');
INSERT INTO "calls" VALUES(10,4,'verify',0.01,NULL,NULL,NULL,'2026-12-24T09:08:32+00:00');
INSERT INTO "calls" VALUES(11,5,'triage',0.01,NULL,NULL,NULL,'2026-12-24T09:10:18+00:00');
INSERT INTO "calls" VALUES(12,5,'seed',0.01,NULL,NULL,NULL,'2026-12-24T09:10:44+00:00');
INSERT INTO "calls" VALUES(13,5,'probe',0.01,NULL,NULL,NULL,'2026-12-24T09:11:00+00:00');
INSERT INTO "calls" VALUES(14,5,'verify',0.01,NULL,NULL,NULL,'2026-12-24T09:11:12+00:00');
INSERT INTO "calls" VALUES(15,6,'triage',0.01,NULL,NULL,NULL,'2026-12-24T09:12:43+00:00');
INSERT INTO "calls" VALUES(16,6,'seed',0.01,NULL,NULL,NULL,'2026-12-24T09:13:10+00:00');
INSERT INTO "calls" VALUES(17,6,'probe',0.01,NULL,NULL,NULL,'2026-12-24T09:13:26+00:00');
INSERT INTO "calls" VALUES(18,6,'verify',0.1,NULL,NULL,'usage_limit','2026-12-24T09:13:38+00:00');
CREATE TABLE captures (
            id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, kind TEXT NOT NULL,
            turns TEXT, paths TEXT NOT NULL, state TEXT NOT NULL, stage TEXT NOT NULL,
            slot INTEGER, pid INTEGER, waiting_for TEXT, attempts INTEGER NOT NULL,
            faults INTEGER NOT NULL DEFAULT 0, context_from TEXT, topic TEXT,
            verdict TEXT, detail TEXT, rejections TEXT, cost_usd REAL, discarded_usd REAL,
            seed_id INTEGER, probe_id INTEGER, happened_at TEXT NOT NULL, created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL, progress BLOB, trigger TEXT, silence TEXT, in_place_of INTEGER, worked_in TEXT, code_size INTEGER);
INSERT INTO "captures" VALUES(2,'silent','session',NULL,'["/home/dev/shop", "/home/dev/shop/silent.py"]','finished','seed',NULL,NULL,NULL,0,0,NULL,NULL,'silent',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:02:13+00:00','2026-12-24T09:02:34+00:00','2026-12-24T09:03:33+00:00',NULL,'ended','nothing_to_ask',NULL,'["/home/dev/shop", "/home/dev/shop/silent.py"]',NULL);
INSERT INTO "captures" VALUES(3,'answered','session',NULL,'["/home/dev/shop", "/home/dev/shop/answered.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,NULL,NULL,1,1,'2026-12-24T09:03:53+00:00','2026-12-24T09:04:14+00:00','2026-12-24T09:05:47+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/answered.py"]',NULL);
INSERT INTO "captures" VALUES(4,'rejected','session',NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,NULL,NULL,2,2,'2026-12-24T09:06:37+00:00','2026-12-24T09:06:58+00:00','2026-12-24T09:08:35+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]',NULL);
INSERT INTO "captures" VALUES(5,'pending','session',NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,NULL,NULL,3,3,'2026-12-24T09:09:13+00:00','2026-12-24T09:09:34+00:00','2026-12-24T09:11:15+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]',NULL);
INSERT INTO "captures" VALUES(6,'deferred','session',NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]','deferred','verify',NULL,NULL,'usage_limit',0,0,NULL,'would cursor concurrent inserts',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:11:35+00:00','2026-12-24T09:11:56+00:00','2026-12-24T09:13:40+00:00',X'7801E555C16ADC3010FD15A1530BDB90D25BA1841E7B6A690239846551A4F15A5DADE468E478CD927FEF1BD9DEA44D4EA13D941E0C923D9E37F366E6CD5173315BD21F95BEA7EC9B51AF94DE9B82B309787BD4DCA621E27473BEC627323978CA7297EB5D9F0AB1DC8EBAF459ECCEF19A3B32BB6AA51DDD53481D2E785FE85060A2AFDB510DA90F4E959694ED33A7AC78E73B95D3C0AA8F8EB2B229E24BA658948F4CB9F0857E5821A2978190452C4F412E13BC9BA28CCA8478E08571B2691B3D933BD30F92804D4E9247F89D29ADC4E6A821A0BAB3AE72117C1483F7B09563CD557789CB9B3E8795DAD1F809CF5B2DCE8C73E4C45BA56A09B3E2CCBC6D16BC3532D129FBAD17CE621FE04B0FBEB42D05B789663F21D5104D74DEA124CF79AEF44BD0AF2614A8ECB7B1D65A1BDE91DB0C6D4DBCA4CE5BF13D156A2ED2F3A208E5D223129DBE42394F1557D59F6A505B297326C3299ED51289EF8D17AEE6D43305734B2100BFC969FFF8A1F141F89FCD424A3BDC6ED695D492FDC4B7D074FA84B35D2883ED2FFDF21F13065AE86029773281C77F7F72DB3EEEE689F8BBA3CB985DDBD6E9D32240DA06E3A5437FE9AC3F3045EDD8250C0AFB174609B3E1A1A43C4B5A1C9577B4873D453B8A0AA93D1497ABD8D5B1C0B8DDF5C445B169A80EDDA356BF5E2E64D032359577393BB29E7D120DD3DF4980593145A74CFC3D40082E7E3071FB749E5D364D116FA2AF0D91BB3556065C8B4AD4F827E75843858473FD595930819D906738A38ADF937B97FAA2BE7DBDBC52A2A2E0A1C9C4EDB320D4B5AC04972A93845833D61EEE170298BA02B89A9CFE22083FC816A15CC4ABE4118206C7AEEF82B7D063F9056683F1305A54AEF119A497A41A8F3DD3CE36D840C18C932B2E09EB051EB903D8E225F771419AEA66101CD4162B12E9D5F5826DD1968DC7723C80890F40A703DC4623510B37A2BE734658E1D2B340A9DE58DD4E5D62428AB4529C4E0C3DED9D48C3F2476D9949B24FD5EE237C5AEC08803526301C2D0B54F459EA5BA0E127FB89C085D2F5C34FA00ACD1D','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]',NULL);
CREATE TABLE disputes (
            probe_id INTEGER PRIMARY KEY, reason TEXT, disputed_at TEXT NOT NULL);
INSERT INTO "disputes" VALUES(1,NULL,'2026-12-24T09:06:28+00:00');
CREATE TABLE occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
INSERT INTO "occurrences" VALUES(1,1,'answered',1,'does retried payment idempotency','does retried payment idempotency','2026-12-24T09:03:53+00:00');
INSERT INTO "occurrences" VALUES(2,2,'rejected',2,'webhook signature compared constant','webhook signature compared constant','2026-12-24T09:06:37+00:00');
INSERT INTO "occurrences" VALUES(3,3,'pending',3,'caduca sesión después reinicio','caduca sesión después reinicio','2026-12-24T09:09:13+00:00');
CREATE TABLE probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL, reasons TEXT, unchecked INTEGER, follow_up TEXT, closed INTEGER, code TEXT);
INSERT INTO "probes" VALUES(1,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It rejects the retry as a duplicate", "It runs the request a second time", "It waits for the first to finish", "It replays the stored response"]',1,'The server matches requests by key alone, so a fresh key makes a new request.',NULL,NULL,'2026-12-24T09:05:45+00:00','["The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(2,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It replays the stored response", "It rejects the retry as a duplicate", "It runs the request a second time"]',3,'The server matches requests by key alone, so a fresh key makes a new request.',NULL,NULL,'2026-12-24T09:08:33+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(3,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It replays the stored response", "It runs the request a second time", "It waits for the first to finish", "It rejects the retry as a duplicate"]',1,'The server matches requests by key alone, so a fresh key makes a new request.',NULL,NULL,'2026-12-24T09:11:13+00:00','["The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL,NULL);
CREATE TABLE seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL, excerpt TEXT, happened_at TEXT, checkout TEXT, project TEXT, branch TEXT);
INSERT INTO "seeds" VALUES(1,'answered',0,'asked_why','does retried payment idempotency','["Why does a retried payment need an idempotency key?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',NULL,NULL,'2026-12-24T09:04:14+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why does a retried payment need an idempotency key?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "answered.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}], "searches": ""}','2026-12-24T09:03:53+00:00',NULL,NULL,NULL);
INSERT INTO "seeds" VALUES(2,'rejected',0,'asked_why','webhook signature compared constant','["Why must the webhook signature be compared in constant time?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',NULL,NULL,'2026-12-24T09:06:58+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why must the webhook signature be compared in constant time?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "rejected.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}], "searches": ""}','2026-12-24T09:06:37+00:00',NULL,NULL,NULL);
INSERT INTO "seeds" VALUES(3,'pending',0,'asked_why','caduca sesión después reinicio','["\u00bfPor qu\u00e9 caduca la sesi\u00f3n despu\u00e9s del reinicio?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',NULL,NULL,'2026-12-24T09:09:34+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "¿Por qué caduca la sesión después del reinicio?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "pending.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}], "searches": ""}','2026-12-24T09:09:13+00:00',NULL,NULL,NULL);
CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL, read_until TEXT);
INSERT INTO "sessions" VALUES('silent','/home/dev/.claude/projects/-home-dev-shop/silent.jsonl','/home/dev/shop','main','silent',NULL,NULL,NULL,NULL,0.0,NULL,'2026-12-24T09:03:32+00:00',NULL);
INSERT INTO "sessions" VALUES('answered','/home/dev/.claude/projects/-home-dev-shop/answered.jsonl','/home/dev/shop','main','ask',NULL,NULL,NULL,NULL,0.0,NULL,'2026-12-24T09:05:46+00:00',NULL);
INSERT INTO "sessions" VALUES('rejected','/home/dev/.claude/projects/-home-dev-shop/rejected.jsonl','/home/dev/shop','main','ask',NULL,NULL,NULL,NULL,0.0,NULL,'2026-12-24T09:08:34+00:00',NULL);
INSERT INTO "sessions" VALUES('pending','/home/dev/.claude/projects/-home-dev-shop/pending.jsonl','/home/dev/shop','main','ask',NULL,NULL,NULL,NULL,0.0,NULL,'2026-12-24T09:11:14+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred','/home/dev/.claude/projects/-home-dev-shop/deferred.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:13:41+00:00',NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('min_format','4');
INSERT INTO "settings" VALUES('last_excluded','["2026-12-24T09:00:09+00:00", "e8d5eab08fa51ecd56ff3e744004ef76"]');
INSERT INTO "settings" VALUES('last_forget','1798611228157154582');
INSERT INTO "settings" VALUES('visited_through_probe','2');
CREATE TABLE sightings (
            session TEXT PRIMARY KEY, seen_at TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "sightings" VALUES('0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:51+00:00');
INSERT INTO "sightings" VALUES('20cd938a2ea64f612b3523bc9219130c','2026-12-24T09:06:56+00:00');
INSERT INTO "sightings" VALUES('5a9b9fc8e986cc2fc9439778b39f965e','2026-12-24T09:02:32+00:00');
INSERT INTO "sightings" VALUES('62a2fed3d6e08c44835fce71f02210b1','2026-12-24T09:09:32+00:00');
INSERT INTO "sightings" VALUES('68c780cd132a0299c7cd3fa8649783cb','2026-12-24T09:04:12+00:00');
INSERT INTO "sightings" VALUES('a706016085b2165ee8db5b8cd64ce79e','2026-12-24T09:11:54+00:00');
INSERT INTO "sightings" VALUES('cfa5ad96f5be4fc290f591b8afd95755','2026-12-24T09:00:18+00:00');
CREATE TABLE todos (probe_id INTEGER PRIMARY KEY, kept_at TEXT NOT NULL);
INSERT INTO "todos" VALUES(1,'2026-12-24T09:06:30+00:00');
CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
INSERT INTO "topics" VALUES(1,'does retried payment idempotency','does retried payment idempotency',0,0);
INSERT INTO "topics" VALUES(2,'webhook signature compared constant','webhook signature compared constant',0,0);
INSERT INTO "topics" VALUES(3,'caduca sesión después reinicio','caduca sesión después reinicio',0,0);
CREATE TABLE turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL, edits_read_until TEXT) WITHOUT ROWID;
INSERT INTO "turns" VALUES('02c8052020819991',3,0,NULL);
INSERT INTO "turns" VALUES('0cf4fb52dd86d819',5,0,NULL);
INSERT INTO "turns" VALUES('1034bd167778a792',NULL,1,NULL);
INSERT INTO "turns" VALUES('412bd98b427a9e9b',3,0,NULL);
INSERT INTO "turns" VALUES('5e4f10a5035a8d17',2,0,NULL);
INSERT INTO "turns" VALUES('6d982792dae6ff80',4,0,NULL);
INSERT INTO "turns" VALUES('7e30c4155cd10bcc',NULL,1,NULL);
INSERT INTO "turns" VALUES('86485ef323c60391',6,0,NULL);
INSERT INTO "turns" VALUES('8b42f6fc83182b71',4,0,NULL);
INSERT INTO "turns" VALUES('ad8d3869d1948eae',2,0,NULL);
INSERT INTO "turns" VALUES('b08152542e7ed2a6',5,0,NULL);
INSERT INTO "turns" VALUES('b8d6edfea8e252d3',6,0,NULL);
INSERT INTO "turns" VALUES('bdc1ecb30f0454c7',2,0,NULL);
INSERT INTO "turns" VALUES('c9951dc7a8e8aa80',4,0,NULL);
INSERT INTO "turns" VALUES('cda3c4830357daf6',NULL,1,NULL);
INSERT INTO "turns" VALUES('ce6d9636a2ca4d1b',6,0,NULL);
INSERT INTO "turns" VALUES('d734c0e72e36f755',3,0,NULL);
INSERT INTO "turns" VALUES('dd17f9ef0a07bd70',5,0,NULL);
INSERT INTO "turns" VALUES('e273f4ad6e9982501',NULL,1,NULL);
INSERT INTO "turns" VALUES('e7d6ba75995a8984b',6,0,NULL);
INSERT INTO "turns" VALUES('e84fd1fa50251fdf1',3,0,NULL);
INSERT INTO "turns" VALUES('ebb3803dfa9b2cb7a',2,0,NULL);
INSERT INTO "turns" VALUES('ee5314ab0beb775b4',5,0,NULL);
INSERT INTO "turns" VALUES('eeb234e4ae48f33fd',4,0,NULL);
CREATE TABLE votes (
            probe_id INTEGER PRIMARY KEY, worth INTEGER NOT NULL, voted_at TEXT);
INSERT INTO "votes" VALUES(1,1,NULL);
CREATE INDEX probes_open ON probes(created_at) WHERE closed IS NULL;
CREATE INDEX probes_by_time ON probes(created_at);
CREATE INDEX probes_by_seed ON probes(seed_id);
CREATE INDEX seeds_by_session ON seeds(session_id);
CREATE INDEX answers_by_ask ON answers(ask_id);
CREATE INDEX sessions_by_verdict ON sessions(verdict, triaged_at);
CREATE INDEX occurrences_by_seed ON occurrences(seed_id);
CREATE INDEX occurrences_by_session ON occurrences(session_id);
CREATE INDEX occurrences_by_topic ON occurrences(topic_id);
CREATE INDEX occurrences_by_wording ON occurrences(folded)
        ;
CREATE INDEX turns_by_capture ON turns(capture_id)
        ;
CREATE INDEX captures_open ON captures(state) WHERE state <> 'finished';
CREATE INDEX captures_by_session ON captures(session_id);
CREATE INDEX calls_by_time ON calls(started_at);
CREATE INDEX calls_by_capture ON calls(capture_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('captures',6);
INSERT INTO "sqlite_sequence" VALUES('topics',3);
COMMIT;
PRAGMA user_version = 4;
