BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL);
INSERT INTO "answers" VALUES(1,1,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It runs the request a second time','2026-12-24T09:06:01+00:00');
CREATE TABLE asks (
            id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
            asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
            turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
INSERT INTO "asks" VALUES(1,1,'2026-12-24T09:06:01+00:00',NULL,'passed',NULL,1,0.0,'2026-12-24T09:06:01+00:00');
INSERT INTO "asks" VALUES(2,2,'2026-12-24T09:08:42+00:00',NULL,'premise_rejected','We never retry that call.',0,0.0,'2026-12-24T09:08:42+00:00');
CREATE TABLE calls (
            id INTEGER PRIMARY KEY, capture_id INTEGER, stage TEXT NOT NULL, cost_usd REAL NOT NULL,
            estimated INTEGER, duration_ms INTEGER, failure TEXT,
            started_at TEXT NOT NULL);
INSERT INTO "calls" VALUES(1,NULL,'triage',0.01,NULL,5,NULL,'2026-12-24T09:01:31+00:00');
INSERT INTO "calls" VALUES(2,2,'triage',0.01,NULL,5,NULL,'2026-12-24T09:03:12+00:00');
INSERT INTO "calls" VALUES(3,3,'triage',0.01,NULL,5,NULL,'2026-12-24T09:04:52+00:00');
INSERT INTO "calls" VALUES(4,3,'seed',0.01,NULL,5,NULL,'2026-12-24T09:05:16+00:00');
INSERT INTO "calls" VALUES(5,3,'probe',0.01,NULL,5,NULL,'2026-12-24T09:05:32+00:00');
INSERT INTO "calls" VALUES(6,3,'verify',0.01,NULL,5,NULL,'2026-12-24T09:05:44+00:00');
INSERT INTO "calls" VALUES(7,4,'triage',0.01,NULL,5,NULL,'2026-12-24T09:07:32+00:00');
INSERT INTO "calls" VALUES(8,4,'seed',0.01,NULL,5,NULL,'2026-12-24T09:07:57+00:00');
INSERT INTO "calls" VALUES(9,4,'probe',0.01,NULL,5,NULL,'2026-12-24T09:08:13+00:00');
INSERT INTO "calls" VALUES(10,4,'verify',0.01,NULL,5,NULL,'2026-12-24T09:08:25+00:00');
INSERT INTO "calls" VALUES(11,5,'triage',0.01,NULL,5,NULL,'2026-12-24T09:10:11+00:00');
INSERT INTO "calls" VALUES(12,5,'seed',0.01,NULL,5,NULL,'2026-12-24T09:10:37+00:00');
INSERT INTO "calls" VALUES(13,5,'probe',0.01,NULL,5,NULL,'2026-12-24T09:10:53+00:00');
INSERT INTO "calls" VALUES(14,5,'verify',0.01,NULL,5,NULL,'2026-12-24T09:11:05+00:00');
INSERT INTO "calls" VALUES(15,6,'triage',0.01,NULL,5,NULL,'2026-12-24T09:12:36+00:00');
INSERT INTO "calls" VALUES(16,6,'seed',0.01,NULL,5,NULL,'2026-12-24T09:13:03+00:00');
INSERT INTO "calls" VALUES(17,6,'probe',0.01,NULL,5,NULL,'2026-12-24T09:13:19+00:00');
INSERT INTO "calls" VALUES(18,6,'verify',0.1,NULL,0,'usage_limit','2026-12-24T09:13:31+00:00');
CREATE TABLE captures (
            id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, kind TEXT NOT NULL,
            turns TEXT, paths TEXT NOT NULL, state TEXT NOT NULL, stage TEXT NOT NULL,
            slot INTEGER, pid INTEGER, waiting_for TEXT, attempts INTEGER NOT NULL,
            faults INTEGER NOT NULL DEFAULT 0, context_from TEXT, topic TEXT,
            verdict TEXT, detail TEXT, rejections TEXT, cost_usd REAL NOT NULL, discarded_usd REAL,
            seed_id INTEGER, probe_id INTEGER, happened_at TEXT NOT NULL, created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL, progress BLOB, trigger TEXT, silence TEXT, in_place_of INTEGER, worked_in TEXT, code_size INTEGER);
INSERT INTO "captures" VALUES(2,'silent','session',NULL,'["/home/dev/shop", "/home/dev/shop/silent.py"]','finished','seed',NULL,NULL,NULL,0,0,NULL,NULL,'silent',NULL,NULL,0.01,NULL,NULL,NULL,'2026-12-24T09:02:13+00:00','2026-12-24T09:02:34+00:00','2026-12-24T09:03:33+00:00',NULL,'ended','nothing_to_ask',NULL,'["/home/dev/shop", "/home/dev/shop/silent.py"]',NULL);
INSERT INTO "captures" VALUES(3,'answered','session',NULL,'["/home/dev/shop", "/home/dev/shop/answered.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,1,1,'2026-12-24T09:03:53+00:00','2026-12-24T09:04:14+00:00','2026-12-24T09:05:47+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/answered.py"]',NULL);
INSERT INTO "captures" VALUES(4,'rejected','session',NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,2,2,'2026-12-24T09:06:30+00:00','2026-12-24T09:06:51+00:00','2026-12-24T09:08:28+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]',NULL);
INSERT INTO "captures" VALUES(5,'pending','session',NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,3,3,'2026-12-24T09:09:06+00:00','2026-12-24T09:09:27+00:00','2026-12-24T09:11:08+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]',NULL);
INSERT INTO "captures" VALUES(6,'deferred','session',NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]','deferred','verify',NULL,NULL,'usage_limit',0,0,NULL,'would cursor concurrent inserts',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:11:28+00:00','2026-12-24T09:11:49+00:00','2026-12-24T09:13:33+00:00',X'7801E555C16ADC3010FD15A1530BDB905E0B25F4D8534B13C8212C8B228DD7EA6A254723C76B96FC7BDFC85E2769720AEDA1F46090ACD1CC9B379A3747CDC56C497F52FA9EB26F46BD527A6F0AD626E0EF51739B8688D5CDF91A476472F094652FDBBB3E1562D91D75E9B3D89DE337776476D54A3BBAA7903A6CF0BFD0A1C0445FB7A31A521F9C2A2D29DB674E59F1CE772AA781551F1D656553C449A658948F4CB9F0857E5801D1EB8190452C4F835C2678374519950978E085B1B2691B3D933BD30F92804D4E9207FCCE9456B0396A0851DD5957B9083E8AC147D8CAB2E6AABBC4E55D9FC34AED68FC8CEFBD1667C63972E2AD52758259E3CCBC6D4EF1D6C844A7ECB75E388B7D802F3DF8D2B614DC269AFD14A94234D1798792BCE4B9D22FA0DF4C28A2B2DFC65A6B6D78476E33B435F1923A6FC5F754A8B9482F8B2294CB1B1174FA0AE55C2AAEAA3FD5A0B652E64C86533CAB2512DF1B2F5CCDA9670AE6964240FC26A7FDE341E383F03F9B859476D8DDAC2BA925FB896FA16939C2DA9E2883EDB3F7F21F13065AE8602977D281C77FBF73DB3EEEE68EF8BBADCBE85DDBD6EED32240DA06E3E5853E7B597FA08BDAB14B6814F6AFB4127AC343497996B4382AEF680F7B8A761415527B282E57B1AB6D8176BBEB898B62D3506DBA47AD7EBB5C48A3656A2AEFB276643DFB241AA67F900466C5149D32F17780105C5C3071FBB49F5D364D116FA2AF0D91BB35561A5C8B4A54FC93738CA142C2B9FEA22C98C04CC87338A38ADF93FB90FAA2BE7FBBBC52A2A2E0A1C9C4ED0B10EA5A46824B954902D68CB187FD85044C5D41B89A9CFE8A087D14BE45B9262A0DEC2180985A8828176034185F78D1B8C667505E926A3CA64C3BDB64FA49165693AF9247282310BABE0BDE42D817B32E987132E392308310993B20A23A5E302DDAB2F1188E07302173960EB8118DA0166EAE8075CE08235CDEEC093AABDBE995989022AD14A785A1A76F27D270BA519FCC24D94BB5FB089F163302C11A13188E4E0354F459EA5BA0E18BFD94F789D2F5C32F8BC8CD1A','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]',NULL);
CREATE TABLE disputes (
            probe_id INTEGER PRIMARY KEY, reason TEXT, disputed_at TEXT NOT NULL);
INSERT INTO "disputes" VALUES(1,NULL,'2026-12-24T09:06:21+00:00');
CREATE TABLE occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
INSERT INTO "occurrences" VALUES(1,1,'answered',1,'does retried payment idempotency','does retried payment idempotency','2026-12-24T09:03:53+00:00');
INSERT INTO "occurrences" VALUES(2,2,'rejected',2,'webhook signature compared constant','webhook signature compared constant','2026-12-24T09:06:30+00:00');
INSERT INTO "occurrences" VALUES(3,3,'pending',3,'caduca sesión después reinicio','caduca sesión después reinicio','2026-12-24T09:09:06+00:00');
CREATE TABLE probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL, reasons TEXT, unchecked INTEGER, follow_up TEXT, closed INTEGER, code TEXT);
INSERT INTO "probes" VALUES(1,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It waits for the first to finish", "It rejects the retry as a duplicate", "It replays the stored response"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:05:45+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(2,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It replays the stored response", "It waits for the first to finish", "It runs the request a second time", "It rejects the retry as a duplicate"]',2,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:08:26+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(3,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It rejects the retry as a duplicate", "It waits for the first to finish", "It replays the stored response", "It runs the request a second time"]',3,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:11:06+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored."]',NULL,NULL,NULL,NULL);
CREATE TABLE seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL, excerpt TEXT, happened_at TEXT, checkout TEXT, project TEXT, branch TEXT);
INSERT INTO "seeds" VALUES(1,'answered',0,'asked_why','does retried payment idempotency','["Why does a retried payment need an idempotency key?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:04:14+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why does a retried payment need an idempotency key?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "answered.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}], "searches": ""}','2026-12-24T09:03:53+00:00',NULL,NULL,NULL);
INSERT INTO "seeds" VALUES(2,'rejected',0,'asked_why','webhook signature compared constant','["Why must the webhook signature be compared in constant time?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:06:51+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why must the webhook signature be compared in constant time?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "rejected.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}], "searches": ""}','2026-12-24T09:06:30+00:00',NULL,NULL,NULL);
INSERT INTO "seeds" VALUES(3,'pending',0,'asked_why','caduca sesión después reinicio','["\u00bfPor qu\u00e9 caduca la sesi\u00f3n despu\u00e9s del reinicio?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:09:27+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "¿Por qué caduca la sesión después del reinicio?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "pending.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}], "searches": ""}','2026-12-24T09:09:06+00:00',NULL,NULL,NULL);
CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL, read_until TEXT);
INSERT INTO "sessions" VALUES('silent','/home/dev/.claude/projects/-home-dev-shop/silent.jsonl','/home/dev/shop','main','silent',NULL,NULL,0.01,5,NULL,NULL,'2026-12-24T09:03:32+00:00',NULL);
INSERT INTO "sessions" VALUES('answered','/home/dev/.claude/projects/-home-dev-shop/answered.jsonl','/home/dev/shop','main','ask','asked_why','does retried payment idempotency',0.01,5,NULL,NULL,'2026-12-24T09:05:46+00:00',NULL);
INSERT INTO "sessions" VALUES('rejected','/home/dev/.claude/projects/-home-dev-shop/rejected.jsonl','/home/dev/shop','main','ask','asked_why','webhook signature compared constant',0.01,5,NULL,NULL,'2026-12-24T09:08:27+00:00',NULL);
INSERT INTO "sessions" VALUES('pending','/home/dev/.claude/projects/-home-dev-shop/pending.jsonl','/home/dev/shop','main','ask','asked_why','caduca sesión después reinicio',0.01,5,NULL,NULL,'2026-12-24T09:11:07+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred','/home/dev/.claude/projects/-home-dev-shop/deferred.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:13:34+00:00',NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('min_format','4');
INSERT INTO "settings" VALUES('last_excluded','["2026-12-24T09:00:09+00:00", "e8d5eab08fa51ecd56ff3e744004ef76"]');
INSERT INTO "settings" VALUES('last_forget','1798610611877053308');
INSERT INTO "settings" VALUES('has_controls','true');
INSERT INTO "settings" VALUES('visited_through_probe','2');
CREATE TABLE sightings (
            session TEXT PRIMARY KEY, seen_at TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "sightings" VALUES('0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:51+00:00');
INSERT INTO "sightings" VALUES('20cd938a2ea64f612b3523bc9219130c','2026-12-24T09:06:49+00:00');
INSERT INTO "sightings" VALUES('5a9b9fc8e986cc2fc9439778b39f965e','2026-12-24T09:02:32+00:00');
INSERT INTO "sightings" VALUES('62a2fed3d6e08c44835fce71f02210b1','2026-12-24T09:09:25+00:00');
INSERT INTO "sightings" VALUES('68c780cd132a0299c7cd3fa8649783cb','2026-12-24T09:04:12+00:00');
INSERT INTO "sightings" VALUES('a706016085b2165ee8db5b8cd64ce79e','2026-12-24T09:11:47+00:00');
INSERT INTO "sightings" VALUES('cfa5ad96f5be4fc290f591b8afd95755','2026-12-24T09:00:18+00:00');
CREATE TABLE todos (probe_id INTEGER PRIMARY KEY, kept_at TEXT NOT NULL);
INSERT INTO "todos" VALUES(1,'2026-12-24T09:06:23+00:00');
CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
INSERT INTO "topics" VALUES(1,'does retried payment idempotency','does retried payment idempotency',0,0);
INSERT INTO "topics" VALUES(2,'webhook signature compared constant','webhook signature compared constant',0,0);
INSERT INTO "topics" VALUES(3,'caduca sesión después reinicio','caduca sesión después reinicio',0,0);
CREATE TABLE turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL, edits_read_until TEXT) WITHOUT ROWID;
INSERT INTO "turns" VALUES('064aeacfec78cf3d',NULL,1,NULL);
INSERT INTO "turns" VALUES('091c98ea4b479b20',5,0,NULL);
INSERT INTO "turns" VALUES('0f3c00d92c558494',4,0,NULL);
INSERT INTO "turns" VALUES('1034bd167778a792',NULL,1,NULL);
INSERT INTO "turns" VALUES('13f670ae41d52037',6,0,NULL);
INSERT INTO "turns" VALUES('1d533b2737847430',6,0,NULL);
INSERT INTO "turns" VALUES('1e8455672974205f',4,0,NULL);
INSERT INTO "turns" VALUES('412bd98b427a9e9b',3,0,NULL);
INSERT INTO "turns" VALUES('57a61a50d95de0ad',3,0,NULL);
INSERT INTO "turns" VALUES('61fa7ba24b0084e7',5,0,NULL);
INSERT INTO "turns" VALUES('65da2c2ea60d45dc',2,0,NULL);
INSERT INTO "turns" VALUES('6dffc40442ec3b07',NULL,1,NULL);
INSERT INTO "turns" VALUES('703adc9370966a60',2,0,NULL);
INSERT INTO "turns" VALUES('92dc4e12c9c4f8ea',3,0,NULL);
INSERT INTO "turns" VALUES('aaab24af6c331af1',4,0,NULL);
INSERT INTO "turns" VALUES('bdc1ecb30f0454c7',2,0,NULL);
INSERT INTO "turns" VALUES('d56ea9575d560a6a',6,0,NULL);
INSERT INTO "turns" VALUES('e1980f86d013eba58',3,0,NULL);
INSERT INTO "turns" VALUES('e2f15262a2a96fe8d',NULL,1,NULL);
INSERT INTO "turns" VALUES('e4a121af746f4abaf',6,0,NULL);
INSERT INTO "turns" VALUES('e834ce0fc35d467c9',4,0,NULL);
INSERT INTO "turns" VALUES('ec2e6dae0ddee8c9',5,0,NULL);
INSERT INTO "turns" VALUES('ee1b549fb3502e0e0',5,0,NULL);
INSERT INTO "turns" VALUES('effb4cb5017f12dea',2,0,NULL);
CREATE TABLE votes (
            probe_id INTEGER PRIMARY KEY, worth INTEGER NOT NULL, voted_at TEXT NOT NULL);
INSERT INTO "votes" VALUES(1,1,'2026-12-24T09:06:20+00:00');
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
