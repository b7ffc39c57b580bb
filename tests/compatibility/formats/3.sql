BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL);
INSERT INTO "answers" VALUES(1,1,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It rejects the retry as a duplicate','2026-12-24T09:02:23+00:00');
CREATE TABLE asks (
            id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
            asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
            turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
INSERT INTO "asks" VALUES(1,1,'2026-12-24T09:02:23+00:00',NULL,'failed',NULL,1,0.0,'2026-12-24T09:02:23+00:00');
INSERT INTO "asks" VALUES(2,2,'2026-12-24T09:03:33+00:00',NULL,'premise_rejected','We never retry that call.',0,0.0,'2026-12-24T09:03:33+00:00');
CREATE TABLE calls (
            id INTEGER PRIMARY KEY, capture_id INTEGER, stage TEXT NOT NULL, cost_usd REAL NOT NULL,
            estimated INTEGER NOT NULL, duration_ms INTEGER, failure TEXT,
            started_at TEXT NOT NULL);
INSERT INTO "calls" VALUES(1,NULL,'triage',0.01,0,5,NULL,'2026-12-24T09:00:45+00:00');
INSERT INTO "calls" VALUES(2,2,'triage',0.01,0,5,NULL,'2026-12-24T09:01:23+00:00');
INSERT INTO "calls" VALUES(3,3,'triage',0.01,0,5,NULL,'2026-12-24T09:02:00+00:00');
INSERT INTO "calls" VALUES(4,3,'seed',0.01,0,5,NULL,'2026-12-24T09:02:08+00:00');
INSERT INTO "calls" VALUES(5,3,'probe',0.01,0,5,NULL,'2026-12-24T09:02:13+00:00');
INSERT INTO "calls" VALUES(6,3,'verify',0.01,0,5,NULL,'2026-12-24T09:02:18+00:00');
INSERT INTO "calls" VALUES(7,4,'triage',0.01,0,5,NULL,'2026-12-24T09:03:10+00:00');
INSERT INTO "calls" VALUES(8,4,'seed',0.01,0,5,NULL,'2026-12-24T09:03:18+00:00');
INSERT INTO "calls" VALUES(9,4,'probe',0.01,0,5,NULL,'2026-12-24T09:03:23+00:00');
INSERT INTO "calls" VALUES(10,4,'verify',0.01,0,5,NULL,'2026-12-24T09:03:28+00:00');
INSERT INTO "calls" VALUES(11,5,'triage',0.01,0,5,NULL,'2026-12-24T09:04:16+00:00');
INSERT INTO "calls" VALUES(12,5,'seed',0.01,0,5,NULL,'2026-12-24T09:04:24+00:00');
INSERT INTO "calls" VALUES(13,5,'probe',0.01,0,5,NULL,'2026-12-24T09:04:29+00:00');
INSERT INTO "calls" VALUES(14,5,'verify',0.01,0,5,NULL,'2026-12-24T09:04:34+00:00');
INSERT INTO "calls" VALUES(15,6,'triage',0.01,0,5,NULL,'2026-12-24T09:05:10+00:00');
INSERT INTO "calls" VALUES(16,6,'seed',0.01,0,5,NULL,'2026-12-24T09:05:18+00:00');
INSERT INTO "calls" VALUES(17,6,'probe',0.01,0,5,NULL,'2026-12-24T09:05:23+00:00');
INSERT INTO "calls" VALUES(18,6,'verify',0.1,1,0,'usage_limit','2026-12-24T09:05:28+00:00');
CREATE TABLE captures (
            id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, kind TEXT NOT NULL,
            turns TEXT NOT NULL, paths TEXT NOT NULL, state TEXT NOT NULL, stage TEXT NOT NULL,
            slot INTEGER, pid INTEGER, waiting_for TEXT, attempts INTEGER NOT NULL,
            faults INTEGER NOT NULL DEFAULT 0, context_from TEXT, topic TEXT,
            verdict TEXT, detail TEXT, rejections TEXT, cost_usd REAL NOT NULL, discarded_usd REAL,
            seed_id INTEGER, probe_id INTEGER, happened_at TEXT NOT NULL, created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL, progress BLOB, trigger TEXT, silence TEXT, in_place_of INTEGER, worked_in TEXT);
INSERT INTO "captures" VALUES(2,'silent','session','[0]','["/home/dev/shop", "/home/dev/shop/silent.py"]','finished','seed',NULL,NULL,NULL,0,0,NULL,NULL,'silent',NULL,NULL,0.01,NULL,NULL,NULL,'2026-12-24T09:01:01+00:00','2026-12-24T09:01:08+00:00','2026-12-24T09:01:27+00:00',NULL,'ended','nothing_to_ask',NULL,'["/home/dev/shop", "/home/dev/shop/silent.py"]');
INSERT INTO "captures" VALUES(3,'answered','session','[0]','["/home/dev/shop", "/home/dev/shop/answered.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,1,1,'2026-12-24T09:01:38+00:00','2026-12-24T09:01:45+00:00','2026-12-24T09:02:21+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/answered.py"]');
INSERT INTO "captures" VALUES(4,'rejected','session','[0]','["/home/dev/shop", "/home/dev/shop/rejected.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,2,2,'2026-12-24T09:02:47+00:00','2026-12-24T09:02:54+00:00','2026-12-24T09:03:31+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]');
INSERT INTO "captures" VALUES(5,'pending','session','[0]','["/home/dev/shop", "/home/dev/shop/pending.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,3,3,'2026-12-24T09:03:52+00:00','2026-12-24T09:03:59+00:00','2026-12-24T09:04:37+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]');
INSERT INTO "captures" VALUES(6,'deferred','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred.py"]','deferred','verify',NULL,NULL,'usage_limit',1,0,NULL,'would cursor concurrent inserts',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:04:45+00:00','2026-12-24T09:04:52+00:00','2026-12-24T09:05:30+00:00',X'7801E555C16ADC3010FD15A1530B6948AF85527AECA9A509E410C2A2B5C66B75B592A291E235CBFE7BDFC8BB4ED2F4147AEBC120CBA399A7376F9E0F9A8BD990FEA4F42365D74FFA42E99D29581B8FDD50BDC74E172DAD46C3AB4CC662BBE44A121877140A63E3EEA04BCD01AB2BEC3FD4585ACEDB615263ACDEAA3290EA6AE698156F5D52398EAC6AB094551703BE6464522E30E5C25F0405BB4D6818B4E12DD9D53834702526D7A18E9EF39E72BECED1520CA822B137A86EE9917C4C28D8F2A91E500415AEC4315C4A7CCBBD7272C3D3C53379B326EF51BFCF71F7F4A1775E6E2861C77B1C1D63B6BCB2D479174812F4C6F31347D8F89F190241B4EF28A7D28868FA782D1B4E64B69411A29766B5B6D05ECEE937ABE978F192FD678520FE509E17B98E508529CA4018C0034D32565DDC04C7642F75EBF650C3F6843F9932CC887B8288ED656A32151960FB236E2ECB16AC53E4F2AE664CD496A6CF78DE6BD18EB1B649E6EE4ADECE7374BC076CCDD43EBD10CF3F988C614A11E267F797F180DE1D66854F3C8449394B3BC453E82641AE76681337864A7664C1CF43252E8A4D4F6D909E1AFCF6A6091799FAC69CAC315B8E5D148FD13F490AB3620A5699F027407409074CD82C332AE7B3E99B57494F7AD0BA36DD569249F7538E6BE9D7017E4832E6FAABC2288B27E5532DA38ADB91FD106B513FBE5FDFA8D1950124F49978788540DD8A886C6C34128066F82BDE9BB5C55470915913DF8A1A8D2BBCF851EF32A82C51F50E921B041D62720DD210B1AB996B839C703D382B509D83E817754835C7953CC1EA80D0D6E45D07535FC29237D31CC62542B4C8CA0988A8E9112D06034213ED11198CA0154E6E50FF7413FC233AE8E70C87D57A9686F131C0F6382ECC3C174CA0F17CA2E964F6DEA5C535206707B347B1B37FCAAF07AFCD6881A8C08C97F8DCEE7BA6F2FEF81B62054A93','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]');
CREATE TABLE disputes (
            probe_id INTEGER PRIMARY KEY, reason TEXT, disputed_at TEXT NOT NULL);
INSERT INTO "disputes" VALUES(1,NULL,'2026-12-24T09:02:39+00:00');
CREATE TABLE occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
INSERT INTO "occurrences" VALUES(1,1,'answered',1,'does retried payment idempotency','does retried payment idempotency','2026-12-24T09:01:38+00:00');
INSERT INTO "occurrences" VALUES(2,2,'rejected',2,'webhook signature compared constant','webhook signature compared constant','2026-12-24T09:02:47+00:00');
INSERT INTO "occurrences" VALUES(3,3,'pending',3,'caduca sesión después reinicio','caduca sesión después reinicio','2026-12-24T09:03:52+00:00');
CREATE TABLE probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL, reasons TEXT, unchecked INTEGER, follow_up TEXT, closed INTEGER, code TEXT);
INSERT INTO "probes" VALUES(1,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It rejects the retry as a duplicate", "It waits for the first to finish", "It runs the request a second time", "It replays the stored response"]',2,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:02:19+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(2,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It rejects the retry as a duplicate", "It replays the stored response", "It runs the request a second time"]',3,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:03:29+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(3,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It replays the stored response", "It waits for the first to finish", "It runs the request a second time", "It rejects the retry as a duplicate"]',2,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:04:35+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL,NULL);
CREATE TABLE seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL, excerpt TEXT, happened_at TEXT);
INSERT INTO "seeds" VALUES(1,'answered',0,'asked_why','does retried payment idempotency','["Why does a retried payment need an idempotency key?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:01:45+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why does a retried payment need an idempotency key?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "answered.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}]}','2026-12-24T09:01:38+00:00');
INSERT INTO "seeds" VALUES(2,'rejected',0,'asked_why','webhook signature compared constant','["Why must the webhook signature be compared in constant time?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:02:54+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why must the webhook signature be compared in constant time?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "rejected.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}]}','2026-12-24T09:02:47+00:00');
INSERT INTO "seeds" VALUES(3,'pending',0,'asked_why','caduca sesión después reinicio','["\u00bfPor qu\u00e9 caduca la sesi\u00f3n despu\u00e9s del reinicio?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:03:59+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "¿Por qué caduca la sesión después del reinicio?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "pending.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}]}','2026-12-24T09:03:52+00:00');
CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL, read_until TEXT);
INSERT INTO "sessions" VALUES('silent','/home/dev/.claude/projects/-home-dev-shop/silent.jsonl','/home/dev/shop','main','silent',NULL,NULL,0.01,5,NULL,NULL,'2026-12-24T09:01:26+00:00',NULL);
INSERT INTO "sessions" VALUES('answered','/home/dev/.claude/projects/-home-dev-shop/answered.jsonl','/home/dev/shop','main','ask','asked_why','does retried payment idempotency',0.01,5,NULL,NULL,'2026-12-24T09:02:20+00:00',NULL);
INSERT INTO "sessions" VALUES('rejected','/home/dev/.claude/projects/-home-dev-shop/rejected.jsonl','/home/dev/shop','main','ask','asked_why','webhook signature compared constant',0.01,5,NULL,NULL,'2026-12-24T09:03:30+00:00',NULL);
INSERT INTO "sessions" VALUES('pending','/home/dev/.claude/projects/-home-dev-shop/pending.jsonl','/home/dev/shop','main','ask','asked_why','caduca sesión después reinicio',0.01,5,NULL,NULL,'2026-12-24T09:04:36+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred','/home/dev/.claude/projects/-home-dev-shop/deferred.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:05:31+00:00',NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('min_format','3');
INSERT INTO "settings" VALUES('last_forget','1798594703891652441');
INSERT INTO "settings" VALUES('has_controls','true');
INSERT INTO "settings" VALUES('visited_through_probe','2');
CREATE TABLE sightings (
            session TEXT PRIMARY KEY, seen_at TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "sightings" VALUES('0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:28+00:00');
INSERT INTO "sightings" VALUES('20cd938a2ea64f612b3523bc9219130c','2026-12-24T09:02:52+00:00');
INSERT INTO "sightings" VALUES('5a9b9fc8e986cc2fc9439778b39f965e','2026-12-24T09:01:06+00:00');
INSERT INTO "sightings" VALUES('62a2fed3d6e08c44835fce71f02210b1','2026-12-24T09:03:57+00:00');
INSERT INTO "sightings" VALUES('68c780cd132a0299c7cd3fa8649783cb','2026-12-24T09:01:43+00:00');
INSERT INTO "sightings" VALUES('a706016085b2165ee8db5b8cd64ce79e','2026-12-24T09:04:50+00:00');
INSERT INTO "sightings" VALUES('cfa5ad96f5be4fc290f591b8afd95755','2026-12-24T09:00:09+00:00');
CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
INSERT INTO "topics" VALUES(1,'does retried payment idempotency','does retried payment idempotency',0,0);
INSERT INTO "topics" VALUES(2,'webhook signature compared constant','webhook signature compared constant',0,0);
INSERT INTO "topics" VALUES(3,'caduca sesión después reinicio','caduca sesión después reinicio',0,0);
CREATE TABLE turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL, edits_read_until TEXT) WITHOUT ROWID;
INSERT INTO "turns" VALUES('023400981a0bbf8f',NULL,1,NULL);
INSERT INTO "turns" VALUES('0b12d89b6826b325',NULL,1,NULL);
INSERT INTO "turns" VALUES('20e1c304575b0d5f',5,0,NULL);
INSERT INTO "turns" VALUES('2c5caed069282c1f',4,0,NULL);
INSERT INTO "turns" VALUES('30c7aa3e5ce8ecb4',3,0,NULL);
INSERT INTO "turns" VALUES('48715b04c3cb0adb',3,0,NULL);
INSERT INTO "turns" VALUES('52694697a2dd55a2',6,0,NULL);
INSERT INTO "turns" VALUES('7beb1c86446c7ea4',2,0,NULL);
INSERT INTO "turns" VALUES('7c73c2c8305b8584',3,0,NULL);
INSERT INTO "turns" VALUES('83c2be36588f2024',6,0,NULL);
INSERT INTO "turns" VALUES('8d924387cdaff649',4,0,NULL);
INSERT INTO "turns" VALUES('9767ddb9e2bf007f',NULL,1,NULL);
INSERT INTO "turns" VALUES('a424cb5bb27af01a',5,0,NULL);
INSERT INTO "turns" VALUES('b0da0954422ffd31',4,0,NULL);
INSERT INTO "turns" VALUES('d9583a382d18ebf3',6,0,NULL);
INSERT INTO "turns" VALUES('dbcb9ac27cae9a97',2,0,NULL);
INSERT INTO "turns" VALUES('dfb65b1127de5c38',2,0,NULL);
INSERT INTO "turns" VALUES('e38311e77cbfe4358',3,0,NULL);
INSERT INTO "turns" VALUES('e66edd0efee1ab67e',NULL,1,NULL);
INSERT INTO "turns" VALUES('e8a7cdd7d49d59dc6',5,0,NULL);
INSERT INTO "turns" VALUES('ea668638c08eb84b4',2,0,NULL);
INSERT INTO "turns" VALUES('eab068c3b336da019',6,0,NULL);
INSERT INTO "turns" VALUES('ef2abeaaf40f17e11',4,0,NULL);
INSERT INTO "turns" VALUES('f167ee6144bbf8bd',5,0,NULL);
CREATE TABLE votes (
            probe_id INTEGER PRIMARY KEY, worth INTEGER NOT NULL, voted_at TEXT NOT NULL);
INSERT INTO "votes" VALUES(1,1,'2026-12-24T09:02:38+00:00');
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
CREATE INDEX turns_by_capture ON turns(capture_id)
        ;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('captures',6);
INSERT INTO "sqlite_sequence" VALUES('topics',3);
COMMIT;
PRAGMA user_version = 3;
