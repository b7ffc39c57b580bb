BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL);
INSERT INTO "answers" VALUES(1,1,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It rejects the retry as a duplicate','2026-12-24T09:02:19+00:00');
CREATE TABLE asks (
            id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
            asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
            turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
INSERT INTO "asks" VALUES(1,1,'2026-12-24T09:02:19+00:00',NULL,'failed',NULL,1,0.0,'2026-12-24T09:02:19+00:00');
INSERT INTO "asks" VALUES(2,2,'2026-12-24T09:03:28+00:00',NULL,'premise_rejected','We never retry that call.',0,0.0,'2026-12-24T09:03:28+00:00');
CREATE TABLE calls (
            id INTEGER PRIMARY KEY, capture_id INTEGER, stage TEXT NOT NULL, cost_usd REAL NOT NULL,
            estimated INTEGER NOT NULL, duration_ms INTEGER, failure TEXT,
            started_at TEXT NOT NULL);
INSERT INTO "calls" VALUES(1,NULL,'triage',0.01,0,5,NULL,'2026-12-24T09:00:43+00:00');
INSERT INTO "calls" VALUES(2,2,'triage',0.01,0,5,NULL,'2026-12-24T09:01:20+00:00');
INSERT INTO "calls" VALUES(3,3,'triage',0.01,0,5,NULL,'2026-12-24T09:01:56+00:00');
INSERT INTO "calls" VALUES(4,3,'seed',0.01,0,5,NULL,'2026-12-24T09:02:04+00:00');
INSERT INTO "calls" VALUES(5,3,'probe',0.01,0,5,NULL,'2026-12-24T09:02:09+00:00');
INSERT INTO "calls" VALUES(6,3,'verify',0.01,0,5,NULL,'2026-12-24T09:02:14+00:00');
INSERT INTO "calls" VALUES(7,4,'triage',0.01,0,5,NULL,'2026-12-24T09:03:05+00:00');
INSERT INTO "calls" VALUES(8,4,'seed',0.01,0,5,NULL,'2026-12-24T09:03:13+00:00');
INSERT INTO "calls" VALUES(9,4,'probe',0.01,0,5,NULL,'2026-12-24T09:03:18+00:00');
INSERT INTO "calls" VALUES(10,4,'verify',0.01,0,5,NULL,'2026-12-24T09:03:23+00:00');
INSERT INTO "calls" VALUES(11,5,'triage',0.01,0,5,NULL,'2026-12-24T09:04:10+00:00');
INSERT INTO "calls" VALUES(12,5,'seed',0.01,0,5,NULL,'2026-12-24T09:04:18+00:00');
INSERT INTO "calls" VALUES(13,5,'probe',0.01,0,5,NULL,'2026-12-24T09:04:23+00:00');
INSERT INTO "calls" VALUES(14,5,'verify',0.01,0,5,NULL,'2026-12-24T09:04:28+00:00');
INSERT INTO "calls" VALUES(15,6,'triage',0.01,0,5,NULL,'2026-12-24T09:05:03+00:00');
INSERT INTO "calls" VALUES(16,6,'seed',0.01,0,5,NULL,'2026-12-24T09:05:11+00:00');
INSERT INTO "calls" VALUES(17,6,'probe',0.01,0,5,NULL,'2026-12-24T09:05:16+00:00');
INSERT INTO "calls" VALUES(18,6,'verify',0.1,1,0,'usage_limit','2026-12-24T09:05:21+00:00');
CREATE TABLE captures (
            id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, kind TEXT NOT NULL,
            turns TEXT NOT NULL, paths TEXT NOT NULL, state TEXT NOT NULL, stage TEXT NOT NULL,
            slot INTEGER, pid INTEGER, waiting_for TEXT, attempts INTEGER NOT NULL,
            faults INTEGER NOT NULL DEFAULT 0, context_from TEXT, topic TEXT,
            verdict TEXT, detail TEXT, rejections TEXT, cost_usd REAL NOT NULL, discarded_usd REAL,
            seed_id INTEGER, probe_id INTEGER, happened_at TEXT NOT NULL, created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL, progress BLOB, trigger TEXT, silence TEXT, in_place_of INTEGER, worked_in TEXT);
INSERT INTO "captures" VALUES(2,'silent','session','[0]','["/home/dev/shop", "/home/dev/shop/silent.py"]','finished','seed',NULL,NULL,NULL,0,0,NULL,NULL,'silent',NULL,NULL,0.01,NULL,NULL,NULL,'2026-12-24T09:00:59+00:00','2026-12-24T09:01:05+00:00','2026-12-24T09:01:24+00:00',NULL,'ended','nothing_to_ask',NULL,'["/home/dev/shop", "/home/dev/shop/silent.py"]');
INSERT INTO "captures" VALUES(3,'answered','session','[0]','["/home/dev/shop", "/home/dev/shop/answered.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,1,1,'2026-12-24T09:01:35+00:00','2026-12-24T09:01:41+00:00','2026-12-24T09:02:17+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/answered.py"]');
INSERT INTO "captures" VALUES(4,'rejected','session','[0]','["/home/dev/shop", "/home/dev/shop/rejected.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,2,2,'2026-12-24T09:02:43+00:00','2026-12-24T09:02:49+00:00','2026-12-24T09:03:26+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]');
INSERT INTO "captures" VALUES(5,'pending','session','[0]','["/home/dev/shop", "/home/dev/shop/pending.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,3,3,'2026-12-24T09:03:47+00:00','2026-12-24T09:03:53+00:00','2026-12-24T09:04:31+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]');
INSERT INTO "captures" VALUES(6,'deferred','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred.py"]','deferred','verify',NULL,NULL,'usage_limit',1,0,NULL,'would cursor concurrent inserts',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:04:39+00:00','2026-12-24T09:04:45+00:00','2026-12-24T09:05:23+00:00',X'7801E555C16ADC3010FD15A1530B6948E9AD504A8F3DB534811C4258B4D678ADAE565234521C13F6DFFB465E6F926E4EA1B71E0CB23C9A797AF3E6F95173311BD29F95BEA7ECFA499F29BD33056BE3B11BAAF7D8E9A2A5D5687895C9586C975C4902E38E42616CDC3CEA5273C0EA02FB77359696F37A98D418ABB7AA0CA4BA9A3966C55B97548E23AB1A2C65D5C5802F1999940B4CB9F05741C16E131A066D784B76350E0D5C89C975A8A3E7BC879CA7395A8A015524F60AD52DDD938F09055B3ED5038AA0C295388673896FB9574E6E78B878266FD6E43DEAF739EE9E3EF4CECB0D256C7F8BA363CC9657963AEF024982DE787EE2081BFF334320881E3ACAA934229A3E4E65C389CC963242F4B159AD2DF420E7F49BD5B43F7BC9FEB342107F28CF8B5C46A8C21465200CE0812619AB2E6E8263B2E7BA757BA8617BC09F4C1966C43D41C4F63C35998A0CB0FD113797650BD62972795733266A4BD3173CEFB568C758DB247373216FCB1CED6F015B33B54F2FC4F30F2663985284F8D9BD321ED0BBC3ACF081873029676987780ADD24C8D50E6DE2C650C98E2CF8B9ABC445B1E9A90DD25383DFDE34E12253DF98933566CBB18BE231FA174961564CC12A13FE06882EE180099BE38CCAF96CFAE655D2931EB4AE4DB79564D2FD94E35AFAF5083F241973FD4D6194C593F2A19651C5EDC87E88B5A89F3F2EAFD4E8CA0012FA4C3C9C2050D722221B1B8D04A019FE8AF7666D31155C64D6C477A9F09BBA227C8B1B953CC1A190D8D6E45D072F16802D2C7933CD615C22B486684E48B4448CC621CD626CBDCBE84989AA77D0EEB064A961A93437CD001CEC13168DEB353DA2C560E013AAD2034A0623688513B1D1C34DF08FE8A01F20685958AD6769181F036C8FE39199E78209342E279A4E66EF3DB6B806E4EC60F628B6F8A7FC7AF0DA8C16880ACCF8183F13B75079BBFF0387594A95','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]');
CREATE TABLE disputes (
            probe_id INTEGER PRIMARY KEY, reason TEXT, disputed_at TEXT NOT NULL);
INSERT INTO "disputes" VALUES(1,NULL,'2026-12-24T09:02:35+00:00');
CREATE TABLE occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
INSERT INTO "occurrences" VALUES(1,1,'answered',1,'does retried payment idempotency','does retried payment idempotency','2026-12-24T09:01:35+00:00');
INSERT INTO "occurrences" VALUES(2,2,'rejected',2,'webhook signature compared constant','webhook signature compared constant','2026-12-24T09:02:43+00:00');
INSERT INTO "occurrences" VALUES(3,3,'pending',3,'caduca sesión después reinicio','caduca sesión después reinicio','2026-12-24T09:03:47+00:00');
CREATE TABLE probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL, reasons TEXT, unchecked INTEGER, follow_up TEXT, closed INTEGER, code TEXT);
INSERT INTO "probes" VALUES(1,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It rejects the retry as a duplicate", "It runs the request a second time", "It replays the stored response", "It waits for the first to finish"]',1,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:02:15+00:00','["The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(2,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It replays the stored response", "It rejects the retry as a duplicate", "It waits for the first to finish", "It runs the request a second time"]',3,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:03:24+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(3,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It replays the stored response", "It runs the request a second time", "It rejects the retry as a duplicate"]',2,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:04:29+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL,NULL);
CREATE TABLE seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL, excerpt TEXT, happened_at TEXT);
INSERT INTO "seeds" VALUES(1,'answered',0,'asked_why','does retried payment idempotency','["Why does a retried payment need an idempotency key?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:01:41+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why does a retried payment need an idempotency key?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "answered.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}]}','2026-12-24T09:01:35+00:00');
INSERT INTO "seeds" VALUES(2,'rejected',0,'asked_why','webhook signature compared constant','["Why must the webhook signature be compared in constant time?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:02:49+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why must the webhook signature be compared in constant time?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "rejected.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}]}','2026-12-24T09:02:43+00:00');
INSERT INTO "seeds" VALUES(3,'pending',0,'asked_why','caduca sesión después reinicio','["\u00bfPor qu\u00e9 caduca la sesi\u00f3n despu\u00e9s del reinicio?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:03:53+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "¿Por qué caduca la sesión después del reinicio?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "pending.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}]}','2026-12-24T09:03:47+00:00');
CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL, read_until TEXT);
INSERT INTO "sessions" VALUES('silent','/home/dev/.claude/projects/-home-dev-shop/silent.jsonl','/home/dev/shop','main','silent',NULL,NULL,0.01,5,NULL,NULL,'2026-12-24T09:01:23+00:00',NULL);
INSERT INTO "sessions" VALUES('answered','/home/dev/.claude/projects/-home-dev-shop/answered.jsonl','/home/dev/shop','main','ask','asked_why','does retried payment idempotency',0.01,5,NULL,NULL,'2026-12-24T09:02:16+00:00',NULL);
INSERT INTO "sessions" VALUES('rejected','/home/dev/.claude/projects/-home-dev-shop/rejected.jsonl','/home/dev/shop','main','ask','asked_why','webhook signature compared constant',0.01,5,NULL,NULL,'2026-12-24T09:03:25+00:00',NULL);
INSERT INTO "sessions" VALUES('pending','/home/dev/.claude/projects/-home-dev-shop/pending.jsonl','/home/dev/shop','main','ask','asked_why','caduca sesión después reinicio',0.01,5,NULL,NULL,'2026-12-24T09:04:30+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred','/home/dev/.claude/projects/-home-dev-shop/deferred.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:05:24+00:00',NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('min_format','3');
INSERT INTO "settings" VALUES('has_controls','true');
INSERT INTO "settings" VALUES('last_forget','1798580450906416486');
INSERT INTO "settings" VALUES('visited_through_probe','2');
CREATE TABLE sightings (
            session TEXT PRIMARY KEY, route TEXT, route_name TEXT, seen_at TEXT NOT NULL)
            WITHOUT ROWID;
INSERT INTO "sightings" VALUES('0df365ca17669584aa89f3caa4b225bd','d615ad7233266ae9','the Claude login','2026-12-24T09:00:26+00:00');
INSERT INTO "sightings" VALUES('20cd938a2ea64f612b3523bc9219130c','d615ad7233266ae9','the Claude login','2026-12-24T09:02:47+00:00');
INSERT INTO "sightings" VALUES('5a9b9fc8e986cc2fc9439778b39f965e','d615ad7233266ae9','the Claude login','2026-12-24T09:01:03+00:00');
INSERT INTO "sightings" VALUES('62a2fed3d6e08c44835fce71f02210b1','d615ad7233266ae9','the Claude login','2026-12-24T09:03:51+00:00');
INSERT INTO "sightings" VALUES('68c780cd132a0299c7cd3fa8649783cb','d615ad7233266ae9','the Claude login','2026-12-24T09:01:39+00:00');
INSERT INTO "sightings" VALUES('a706016085b2165ee8db5b8cd64ce79e','d615ad7233266ae9','the Claude login','2026-12-24T09:04:43+00:00');
INSERT INTO "sightings" VALUES('cfa5ad96f5be4fc290f591b8afd95755','d615ad7233266ae9','the Claude login','2026-12-24T09:00:08+00:00');
CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
INSERT INTO "topics" VALUES(1,'does retried payment idempotency','does retried payment idempotency',0,0);
INSERT INTO "topics" VALUES(2,'webhook signature compared constant','webhook signature compared constant',0,0);
INSERT INTO "topics" VALUES(3,'caduca sesión después reinicio','caduca sesión después reinicio',0,0);
CREATE TABLE turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL, edits_read_until TEXT) WITHOUT ROWID;
INSERT INTO "turns" VALUES('00f4533fc0ec171c',4,0,NULL);
INSERT INTO "turns" VALUES('19bc1be7fae553c1',6,0,NULL);
INSERT INTO "turns" VALUES('1a48ec7f51deadc5',3,0,NULL);
INSERT INTO "turns" VALUES('2a731e8d50ce2eb6',NULL,1,NULL);
INSERT INTO "turns" VALUES('2c68da51e1754f11',NULL,1,NULL);
INSERT INTO "turns" VALUES('39dca623a3717a2d',4,0,NULL);
INSERT INTO "turns" VALUES('44680e0a4622b4c5',6,0,NULL);
INSERT INTO "turns" VALUES('4e2817617de03bb6',6,0,NULL);
INSERT INTO "turns" VALUES('58a735d121400b76',5,0,NULL);
INSERT INTO "turns" VALUES('6b25ca136e8281f6',4,0,NULL);
INSERT INTO "turns" VALUES('6e11a77fe634fbf2',2,0,NULL);
INSERT INTO "turns" VALUES('8ae7e239ef477dea',2,0,NULL);
INSERT INTO "turns" VALUES('a61a0c3753d9cbe2',3,0,NULL);
INSERT INTO "turns" VALUES('b5a3b0dde5d6612a',5,0,NULL);
INSERT INTO "turns" VALUES('bb3157b958979659',5,0,NULL);
INSERT INTO "turns" VALUES('e2da2d24f03515511',3,0,NULL);
INSERT INTO "turns" VALUES('e35c3aa1707e77e5e',5,0,NULL);
INSERT INTO "turns" VALUES('e378a9415cd5f06f2',6,0,NULL);
INSERT INTO "turns" VALUES('e65528aaf8d0bb4c5',NULL,1,NULL);
INSERT INTO "turns" VALUES('e8a9a84de5d8938a3',4,0,NULL);
INSERT INTO "turns" VALUES('ea24b2a26651ea691',2,0,NULL);
INSERT INTO "turns" VALUES('ee134f85e2c4208f',2,0,NULL);
INSERT INTO "turns" VALUES('f8f16e28ae7149dd',NULL,1,NULL);
INSERT INTO "turns" VALUES('f9ec5136693b9a67',3,0,NULL);
CREATE TABLE votes (
            probe_id INTEGER PRIMARY KEY, worth INTEGER NOT NULL, voted_at TEXT NOT NULL);
INSERT INTO "votes" VALUES(1,1,'2026-12-24T09:02:34+00:00');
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
