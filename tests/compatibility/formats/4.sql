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
INSERT INTO "asks" VALUES(2,2,'2026-12-24T09:08:41+00:00',NULL,'premise_rejected','We never retry that call.',0,NULL,NULL);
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
INSERT INTO "calls" VALUES(7,4,'triage',0.01,NULL,NULL,NULL,'2026-12-24T09:07:31+00:00');
INSERT INTO "calls" VALUES(8,4,'seed',0.01,NULL,NULL,NULL,'2026-12-24T09:07:56+00:00');
INSERT INTO "calls" VALUES(9,4,'probe',0.01,NULL,NULL,NULL,'2026-12-24T09:08:12+00:00');
INSERT INTO "calls" VALUES(10,4,'verify',0.01,NULL,NULL,NULL,'2026-12-24T09:08:24+00:00');
INSERT INTO "calls" VALUES(11,5,'triage',0.01,NULL,NULL,NULL,'2026-12-24T09:10:09+00:00');
INSERT INTO "calls" VALUES(12,5,'seed',0.01,NULL,NULL,NULL,'2026-12-24T09:10:35+00:00');
INSERT INTO "calls" VALUES(13,5,'probe',0.01,NULL,NULL,NULL,'2026-12-24T09:10:51+00:00');
INSERT INTO "calls" VALUES(14,5,'verify',0.01,NULL,NULL,NULL,'2026-12-24T09:11:03+00:00');
INSERT INTO "calls" VALUES(15,6,'triage',0.01,NULL,NULL,NULL,'2026-12-24T09:12:34+00:00');
INSERT INTO "calls" VALUES(16,6,'seed',0.01,NULL,NULL,NULL,'2026-12-24T09:13:01+00:00');
INSERT INTO "calls" VALUES(17,6,'probe',0.01,NULL,NULL,NULL,'2026-12-24T09:13:17+00:00');
INSERT INTO "calls" VALUES(18,6,'verify',0.1,NULL,NULL,'usage_limit','2026-12-24T09:13:29+00:00');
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
INSERT INTO "captures" VALUES(4,'rejected','session',NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,NULL,NULL,2,2,'2026-12-24T09:06:29+00:00','2026-12-24T09:06:50+00:00','2026-12-24T09:08:27+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]',NULL);
INSERT INTO "captures" VALUES(5,'pending','session',NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,NULL,NULL,3,3,'2026-12-24T09:09:04+00:00','2026-12-24T09:09:25+00:00','2026-12-24T09:11:06+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]',NULL);
INSERT INTO "captures" VALUES(6,'deferred','session',NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]','deferred','verify',NULL,NULL,'usage_limit',0,0,NULL,'would cursor concurrent inserts',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:11:26+00:00','2026-12-24T09:11:47+00:00','2026-12-24T09:13:31+00:00',X'7801E5554D6B1B3110FD2B42A716D290D25BA1841E7B6A69023984601469D6AB5A96361A29F662F2DFFB46BB769C26A7901E4A0F0649FB3C1F6F66DEEC3417B324FD59E97BCABE1BF589D26B53703601AF3BCD7DDA449CAECF6EF0894C0E9EB2DCE57A57532196DB4E979A057786671EC8AC1A4A3BBAA790065CF05E685B00D157FDA836A906A74A4FCAD6CC292B5EF941E5B46155A3A3AC6C8AF8922916E523532E7CAE1F4E10D1CB8E90452CC74E2E12AC9BA28CCA8478608571B269193D933BD50F92804D4E9247F88329BDC4E6A8237875A743E322F828808FC0CAB1E5AA87C4E55DCDE144AD68FC82DF7B2DC68C73E4C45AA36A1F66F333F3B6D8FBBB41263A65BFF4C259AC01B6C0FBB80829AD1675C063C995F0684D74DEA122CF696EEC03F97A3E619FFD32B6526BC32B728B4DDFF22E69F0566C4F759A6BF4BC26C2B8B48844A72F51CD43C155B3A73A9456AA9CC9708AA7AD42627BE185AA39F34CC1DC5208F0DFE5B47EFCD0F920F4CF302107B7EB9BC669C97EA25BB83F7C3AA60CD827EDF21F13065A686B290F3280BB7F7F70FB1A57F344FCDDC9658CAEEDDBF469D11F6D83F1D2A14F3AEB0DA6A81F87844161FFC22861363C849467458BA3F28ED6C053B4A388905A4370B9695D1B0B8CDB5D252E8A4D476DE81EA5FAF572218396A96BBCCBD991F5EC934898FE49E298155374CAC43F0384DEE20F262E8FE7D965D315B126F2DA11B95B6365C0B5A8448B7F328E2D544838D75F950513580979766754F16B721F522DEAC7F78B4BB5F1A5070F5D26EE9F05A1AE6423B8D49824C49AB1F5703F1787692870D792D3DFC4C310CC289403581256029E78008204DD10BFC8960921F18C903CB8767508DE42B167D8C67880F63AD8F98CB294A43A8F45D4EF4DD5B8B733D5CD2038A82D3624D26BDB05CBA22F0B8FDDB805139F10026D11613412B57023EA3B67840D2E3DBBEF0256B75397989022960AA70343C7BD1369B3FF476B9949B20FD5AE11362D76049C752670DB4ED3FE147D96FA1668F8847FF80D07A8C720','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]',NULL);
CREATE TABLE disputes (
            probe_id INTEGER PRIMARY KEY, reason TEXT, disputed_at TEXT NOT NULL);
INSERT INTO "disputes" VALUES(1,NULL,'2026-12-24T09:06:21+00:00');
CREATE TABLE occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
INSERT INTO "occurrences" VALUES(1,1,'answered',1,'does retried payment idempotency','does retried payment idempotency','2026-12-24T09:03:53+00:00');
INSERT INTO "occurrences" VALUES(2,2,'rejected',2,'webhook signature compared constant','webhook signature compared constant','2026-12-24T09:06:29+00:00');
INSERT INTO "occurrences" VALUES(3,3,'pending',3,'caduca sesión después reinicio','caduca sesión después reinicio','2026-12-24T09:09:04+00:00');
CREATE TABLE probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL, reasons TEXT, unchecked INTEGER, follow_up TEXT, closed INTEGER, code TEXT);
INSERT INTO "probes" VALUES(1,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It rejects the retry as a duplicate", "It waits for the first to finish", "It replays the stored response", "It runs the request a second time"]',3,'The server matches requests by key alone, so a fresh key makes a new request.',NULL,NULL,'2026-12-24T09:05:45+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(2,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It rejects the retry as a duplicate", "It replays the stored response", "It runs the request a second time"]',3,'The server matches requests by key alone, so a fresh key makes a new request.',NULL,NULL,'2026-12-24T09:08:25+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(3,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It replays the stored response", "It runs the request a second time", "It waits for the first to finish", "It rejects the retry as a duplicate"]',1,'The server matches requests by key alone, so a fresh key makes a new request.',NULL,NULL,'2026-12-24T09:11:04+00:00','["The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL,NULL);
CREATE TABLE seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL, excerpt TEXT, happened_at TEXT, checkout TEXT, project TEXT, branch TEXT);
INSERT INTO "seeds" VALUES(1,'answered',0,'asked_why','does retried payment idempotency','["Why does a retried payment need an idempotency key?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',NULL,NULL,'2026-12-24T09:04:14+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why does a retried payment need an idempotency key?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "answered.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}], "searches": ""}','2026-12-24T09:03:53+00:00',NULL,NULL,NULL);
INSERT INTO "seeds" VALUES(2,'rejected',0,'asked_why','webhook signature compared constant','["Why must the webhook signature be compared in constant time?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',NULL,NULL,'2026-12-24T09:06:50+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why must the webhook signature be compared in constant time?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "rejected.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}], "searches": ""}','2026-12-24T09:06:29+00:00',NULL,NULL,NULL);
INSERT INTO "seeds" VALUES(3,'pending',0,'asked_why','caduca sesión después reinicio','["\u00bfPor qu\u00e9 caduca la sesi\u00f3n despu\u00e9s del reinicio?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',NULL,NULL,'2026-12-24T09:09:25+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "¿Por qué caduca la sesión después del reinicio?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "pending.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}], "searches": ""}','2026-12-24T09:09:04+00:00',NULL,NULL,NULL);
CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL, read_until TEXT);
INSERT INTO "sessions" VALUES('silent','/home/dev/.claude/projects/-home-dev-shop/silent.jsonl','/home/dev/shop','main','silent',NULL,NULL,NULL,NULL,0.0,NULL,'2026-12-24T09:03:32+00:00',NULL);
INSERT INTO "sessions" VALUES('answered','/home/dev/.claude/projects/-home-dev-shop/answered.jsonl','/home/dev/shop','main','ask',NULL,NULL,NULL,NULL,0.0,NULL,'2026-12-24T09:05:46+00:00',NULL);
INSERT INTO "sessions" VALUES('rejected','/home/dev/.claude/projects/-home-dev-shop/rejected.jsonl','/home/dev/shop','main','ask',NULL,NULL,NULL,NULL,0.0,NULL,'2026-12-24T09:08:26+00:00',NULL);
INSERT INTO "sessions" VALUES('pending','/home/dev/.claude/projects/-home-dev-shop/pending.jsonl','/home/dev/shop','main','ask',NULL,NULL,NULL,NULL,0.0,NULL,'2026-12-24T09:11:05+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred','/home/dev/.claude/projects/-home-dev-shop/deferred.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:13:32+00:00',NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('min_format','4');
INSERT INTO "settings" VALUES('last_excluded','["2026-12-24T09:00:09+00:00", "e8d5eab08fa51ecd56ff3e744004ef76"]');
INSERT INTO "settings" VALUES('last_forget','1798612805406720115');
INSERT INTO "settings" VALUES('visited_through_probe','2');
CREATE TABLE sightings (
            session TEXT PRIMARY KEY, seen_at TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "sightings" VALUES('0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:51+00:00');
INSERT INTO "sightings" VALUES('20cd938a2ea64f612b3523bc9219130c','2026-12-24T09:06:48+00:00');
INSERT INTO "sightings" VALUES('5a9b9fc8e986cc2fc9439778b39f965e','2026-12-24T09:02:32+00:00');
INSERT INTO "sightings" VALUES('62a2fed3d6e08c44835fce71f02210b1','2026-12-24T09:09:23+00:00');
INSERT INTO "sightings" VALUES('68c780cd132a0299c7cd3fa8649783cb','2026-12-24T09:04:12+00:00');
INSERT INTO "sightings" VALUES('a706016085b2165ee8db5b8cd64ce79e','2026-12-24T09:11:45+00:00');
INSERT INTO "sightings" VALUES('cfa5ad96f5be4fc290f591b8afd95755','2026-12-24T09:00:18+00:00');
CREATE TABLE todos (probe_id INTEGER PRIMARY KEY, kept_at TEXT NOT NULL);
INSERT INTO "todos" VALUES(1,'2026-12-24T09:06:22+00:00');
CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
INSERT INTO "topics" VALUES(1,'does retried payment idempotency','does retried payment idempotency',0,0);
INSERT INTO "topics" VALUES(2,'webhook signature compared constant','webhook signature compared constant',0,0);
INSERT INTO "topics" VALUES(3,'caduca sesión después reinicio','caduca sesión después reinicio',0,0);
CREATE TABLE turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL, edits_read_until TEXT) WITHOUT ROWID;
INSERT INTO "turns" VALUES('1034bd167778a792',NULL,1,NULL);
INSERT INTO "turns" VALUES('14665e28008a313a',4,0,NULL);
INSERT INTO "turns" VALUES('2a4486d42bdfac03',2,0,NULL);
INSERT INTO "turns" VALUES('379512a59509a39c',NULL,1,NULL);
INSERT INTO "turns" VALUES('3cbf0741fed164d4',3,0,NULL);
INSERT INTO "turns" VALUES('412bd98b427a9e9b',3,0,NULL);
INSERT INTO "turns" VALUES('4f3992b895c13ad6',NULL,1,NULL);
INSERT INTO "turns" VALUES('4f73e3ae81bbb472',5,0,NULL);
INSERT INTO "turns" VALUES('7554bdc7a490e4fb',3,0,NULL);
INSERT INTO "turns" VALUES('7e7402b467f90136',4,0,NULL);
INSERT INTO "turns" VALUES('8d6e6898a6be9dbc',5,0,NULL);
INSERT INTO "turns" VALUES('b05523ed9e0bcd4b',6,0,NULL);
INSERT INTO "turns" VALUES('b22241a3ab32f62b',5,0,NULL);
INSERT INTO "turns" VALUES('b387b3de4df55ee6',6,0,NULL);
INSERT INTO "turns" VALUES('bb4a595ec5d45d92',4,0,NULL);
INSERT INTO "turns" VALUES('bdc1ecb30f0454c7',2,0,NULL);
INSERT INTO "turns" VALUES('d4848663a7e1d65c',6,0,NULL);
INSERT INTO "turns" VALUES('d79652fe939c4478',2,0,NULL);
INSERT INTO "turns" VALUES('e8714d4baa6d794e9',6,0,NULL);
INSERT INTO "turns" VALUES('e95269b6b527b9b2a',2,0,NULL);
INSERT INTO "turns" VALUES('eab94b4322db2d341',3,0,NULL);
INSERT INTO "turns" VALUES('ec51aa9c5d9677537',4,0,NULL);
INSERT INTO "turns" VALUES('ece4f5a8cc8ff3b63',NULL,1,NULL);
INSERT INTO "turns" VALUES('ed98507ae361b6150',5,0,NULL);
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
