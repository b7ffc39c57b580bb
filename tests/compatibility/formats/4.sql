BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL);
INSERT INTO "answers" VALUES(1,1,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It runs the request a second time','2026-12-24T09:02:23+00:00');
CREATE TABLE asks (
            id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
            asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
            turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
INSERT INTO "asks" VALUES(1,1,'2026-12-24T09:02:23+00:00',NULL,'passed',NULL,1,0.0,'2026-12-24T09:02:23+00:00');
INSERT INTO "asks" VALUES(2,2,'2026-12-24T09:03:32+00:00',NULL,'premise_rejected','We never retry that call.',0,0.0,'2026-12-24T09:03:32+00:00');
CREATE TABLE calls (
            id INTEGER PRIMARY KEY, capture_id INTEGER, stage TEXT NOT NULL, cost_usd REAL NOT NULL,
            estimated INTEGER, duration_ms INTEGER, failure TEXT,
            started_at TEXT NOT NULL);
INSERT INTO "calls" VALUES(1,NULL,'triage',0.01,NULL,5,NULL,'2026-12-24T09:00:45+00:00');
INSERT INTO "calls" VALUES(2,2,'triage',0.01,NULL,5,NULL,'2026-12-24T09:01:23+00:00');
INSERT INTO "calls" VALUES(3,3,'triage',0.01,NULL,5,NULL,'2026-12-24T09:02:00+00:00');
INSERT INTO "calls" VALUES(4,3,'seed',0.01,NULL,5,NULL,'2026-12-24T09:02:08+00:00');
INSERT INTO "calls" VALUES(5,3,'probe',0.01,NULL,5,NULL,'2026-12-24T09:02:13+00:00');
INSERT INTO "calls" VALUES(6,3,'verify',0.01,NULL,5,NULL,'2026-12-24T09:02:18+00:00');
INSERT INTO "calls" VALUES(7,4,'triage',0.01,NULL,5,NULL,'2026-12-24T09:03:09+00:00');
INSERT INTO "calls" VALUES(8,4,'seed',0.01,NULL,5,NULL,'2026-12-24T09:03:17+00:00');
INSERT INTO "calls" VALUES(9,4,'probe',0.01,NULL,5,NULL,'2026-12-24T09:03:22+00:00');
INSERT INTO "calls" VALUES(10,4,'verify',0.01,NULL,5,NULL,'2026-12-24T09:03:27+00:00');
INSERT INTO "calls" VALUES(11,5,'triage',0.01,NULL,5,NULL,'2026-12-24T09:04:15+00:00');
INSERT INTO "calls" VALUES(12,5,'seed',0.01,NULL,5,NULL,'2026-12-24T09:04:23+00:00');
INSERT INTO "calls" VALUES(13,5,'probe',0.01,NULL,5,NULL,'2026-12-24T09:04:28+00:00');
INSERT INTO "calls" VALUES(14,5,'verify',0.01,NULL,5,NULL,'2026-12-24T09:04:33+00:00');
INSERT INTO "calls" VALUES(15,6,'triage',0.01,NULL,5,NULL,'2026-12-24T09:05:09+00:00');
INSERT INTO "calls" VALUES(16,6,'seed',0.01,NULL,5,NULL,'2026-12-24T09:05:17+00:00');
INSERT INTO "calls" VALUES(17,6,'probe',0.01,NULL,5,NULL,'2026-12-24T09:05:22+00:00');
INSERT INTO "calls" VALUES(18,6,'verify',0.1,NULL,0,'usage_limit','2026-12-24T09:05:27+00:00');
CREATE TABLE captures (
            id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, kind TEXT NOT NULL,
            turns TEXT, paths TEXT NOT NULL, state TEXT NOT NULL, stage TEXT NOT NULL,
            slot INTEGER, pid INTEGER, waiting_for TEXT, attempts INTEGER NOT NULL,
            faults INTEGER NOT NULL DEFAULT 0, context_from TEXT, topic TEXT,
            verdict TEXT, detail TEXT, rejections TEXT, cost_usd REAL NOT NULL, discarded_usd REAL,
            seed_id INTEGER, probe_id INTEGER, happened_at TEXT NOT NULL, created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL, progress BLOB, trigger TEXT, silence TEXT, in_place_of INTEGER, worked_in TEXT, code_size INTEGER);
INSERT INTO "captures" VALUES(2,'silent','session',NULL,'["/home/dev/shop", "/home/dev/shop/silent.py"]','finished','seed',NULL,NULL,NULL,0,0,NULL,NULL,'silent',NULL,NULL,0.01,NULL,NULL,NULL,'2026-12-24T09:01:01+00:00','2026-12-24T09:01:08+00:00','2026-12-24T09:01:27+00:00',NULL,'ended','nothing_to_ask',NULL,'["/home/dev/shop", "/home/dev/shop/silent.py"]',NULL);
INSERT INTO "captures" VALUES(3,'answered','session',NULL,'["/home/dev/shop", "/home/dev/shop/answered.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,1,1,'2026-12-24T09:01:38+00:00','2026-12-24T09:01:45+00:00','2026-12-24T09:02:21+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/answered.py"]',NULL);
INSERT INTO "captures" VALUES(4,'rejected','session',NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,2,2,'2026-12-24T09:02:46+00:00','2026-12-24T09:02:53+00:00','2026-12-24T09:03:30+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/rejected.py"]',NULL);
INSERT INTO "captures" VALUES(5,'pending','session',NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,3,3,'2026-12-24T09:03:51+00:00','2026-12-24T09:03:58+00:00','2026-12-24T09:04:36+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/pending.py"]',NULL);
INSERT INTO "captures" VALUES(6,'deferred','session',NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]','deferred','verify',NULL,NULL,'usage_limit',1,0,NULL,'would cursor concurrent inserts',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:04:44+00:00','2026-12-24T09:04:51+00:00','2026-12-24T09:05:29+00:00',X'7801E555C16ADC3010FD15A1530B6948AF85527AECA9A509E410C2A248E3B5BA5AC9D148F19AB0FFDE37B2D7499A9E426F3D2CC8D268E6E9CD9BB78F9A8BD992FEA4F40365DF4DFA4CE9BD29589B80DD5843C08E4D8E36A3E14D26E3B05D7225D936D1798768C6DECDA32E3547AC2E70745F536969AFFB498DA906A74A4FCAD6CC292BDEF941E534B2AAD1515636459C648A45F9C8940B7F1120ECB7B1C1D08677E43663DFF09534788B3A7ACEBBE47C9DA3A5E8514562AF50DDD1038534A060CBA73A4011547815A7782EF12DF7C6CB2397B7670AE68E4240FD2EA7FDD341E783BC50C28EB7B83AA6EC78E3C8061F49127426F00B9AB0F73F93048EE860290FA511D124F25A393C90D95146885EFBD53A4307B9A7DF2CA8E3D94BF69F15C208C4F2BCC86582304C5106DA001EC892B1B2691B3D933BD7ADE17D8DBB05FF604A3F23EE083A76E74353AA2801DB1FF17259B6603D242EEF6AC65CED68FA8CDF7B2DF231CE35D5DC5CC8D769948EB780AD6D305E94F7423DFF603AFA69481800F67F191168DE635E7821224ECA3BDA239EA29D04BADAA34FDC282AD9930341F795B828361DB5617AEAF0DBBB266464EA1A75B2C67C79F6497C46FF2429CC8A293A65E29F00D1265C3071BBCEA9DCCFA62B924D9AD211B93B6377924CDADFF0CFC91FE18C249CEBAF0A132DD69497724615BF27F721D5A27E7CBFBC52A32F3D78E83271FF0A84BA1621B9D4982460CD705A7C37874B4341B95917DFA4C210CC249423B02408095B3C2082049E44D4381F9FC836C808EB83BD02D312341A5F7875B7CE6734A524D579A8B73F25A25F641135FB5FC9133C116F707508DEC2D29B26B3DFF665E3E1D18785313A006134825AB8B912A0F38BF0AF6121A5930A58DDCD2A312145B820A795A1E7DA89349E6E34C9CC56BC76BB46E4B4F07E145BED147F46F86CBE0B520ABC798DCFED55274A6F8FBF01D70651BE','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]',NULL);
CREATE TABLE disputes (
            probe_id INTEGER PRIMARY KEY, reason TEXT, disputed_at TEXT NOT NULL);
INSERT INTO "disputes" VALUES(1,NULL,'2026-12-24T09:02:38+00:00');
CREATE TABLE occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
INSERT INTO "occurrences" VALUES(1,1,'answered',1,'does retried payment idempotency','does retried payment idempotency','2026-12-24T09:01:38+00:00');
INSERT INTO "occurrences" VALUES(2,2,'rejected',2,'webhook signature compared constant','webhook signature compared constant','2026-12-24T09:02:46+00:00');
INSERT INTO "occurrences" VALUES(3,3,'pending',3,'caduca sesión después reinicio','caduca sesión después reinicio','2026-12-24T09:03:51+00:00');
CREATE TABLE probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL, reasons TEXT, unchecked INTEGER, follow_up TEXT, closed INTEGER, code TEXT);
INSERT INTO "probes" VALUES(1,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It replays the stored response", "It rejects the retry as a duplicate", "It waits for the first to finish"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:02:19+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(2,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It rejects the retry as a duplicate", "It runs the request a second time", "It replays the stored response", "It waits for the first to finish"]',1,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:03:28+00:00','["The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(3,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It rejects the retry as a duplicate", "It runs the request a second time", "It replays the stored response"]',2,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:04:34+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL,NULL);
CREATE TABLE seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL, excerpt TEXT, happened_at TEXT, checkout TEXT, project TEXT, branch TEXT);
INSERT INTO "seeds" VALUES(1,'answered',0,'asked_why','does retried payment idempotency','["Why does a retried payment need an idempotency key?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:01:45+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why does a retried payment need an idempotency key?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "answered.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}]}','2026-12-24T09:01:38+00:00',NULL,NULL,NULL);
INSERT INTO "seeds" VALUES(2,'rejected',0,'asked_why','webhook signature compared constant','["Why must the webhook signature be compared in constant time?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:02:53+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why must the webhook signature be compared in constant time?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "rejected.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}]}','2026-12-24T09:02:46+00:00',NULL,NULL,NULL);
INSERT INTO "seeds" VALUES(3,'pending',0,'asked_why','caduca sesión después reinicio','["\u00bfPor qu\u00e9 caduca la sesi\u00f3n despu\u00e9s del reinicio?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:03:58+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "¿Por qué caduca la sesión después del reinicio?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "pending.py", "line": 1, "lines": ["post(url, key=key)"], "added": [0], "turn": 0}]}','2026-12-24T09:03:51+00:00',NULL,NULL,NULL);
CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL, read_until TEXT);
INSERT INTO "sessions" VALUES('silent','/home/dev/.claude/projects/-home-dev-shop/silent.jsonl','/home/dev/shop','main','silent',NULL,NULL,0.01,5,NULL,NULL,'2026-12-24T09:01:26+00:00',NULL);
INSERT INTO "sessions" VALUES('answered','/home/dev/.claude/projects/-home-dev-shop/answered.jsonl','/home/dev/shop','main','ask','asked_why','does retried payment idempotency',0.01,5,NULL,NULL,'2026-12-24T09:02:20+00:00',NULL);
INSERT INTO "sessions" VALUES('rejected','/home/dev/.claude/projects/-home-dev-shop/rejected.jsonl','/home/dev/shop','main','ask','asked_why','webhook signature compared constant',0.01,5,NULL,NULL,'2026-12-24T09:03:29+00:00',NULL);
INSERT INTO "sessions" VALUES('pending','/home/dev/.claude/projects/-home-dev-shop/pending.jsonl','/home/dev/shop','main','ask','asked_why','caduca sesión después reinicio',0.01,5,NULL,NULL,'2026-12-24T09:04:35+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred','/home/dev/.claude/projects/-home-dev-shop/deferred.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:05:30+00:00',NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('min_format','4');
INSERT INTO "settings" VALUES('last_forget','1798608933140974069');
INSERT INTO "settings" VALUES('has_controls','true');
INSERT INTO "settings" VALUES('visited_through_probe','2');
CREATE TABLE sightings (
            session TEXT PRIMARY KEY, seen_at TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "sightings" VALUES('0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:28+00:00');
INSERT INTO "sightings" VALUES('20cd938a2ea64f612b3523bc9219130c','2026-12-24T09:02:51+00:00');
INSERT INTO "sightings" VALUES('5a9b9fc8e986cc2fc9439778b39f965e','2026-12-24T09:01:06+00:00');
INSERT INTO "sightings" VALUES('62a2fed3d6e08c44835fce71f02210b1','2026-12-24T09:03:56+00:00');
INSERT INTO "sightings" VALUES('68c780cd132a0299c7cd3fa8649783cb','2026-12-24T09:01:43+00:00');
INSERT INTO "sightings" VALUES('a706016085b2165ee8db5b8cd64ce79e','2026-12-24T09:04:49+00:00');
INSERT INTO "sightings" VALUES('cfa5ad96f5be4fc290f591b8afd95755','2026-12-24T09:00:09+00:00');
CREATE TABLE todos (probe_id INTEGER PRIMARY KEY, kept_at TEXT NOT NULL);
INSERT INTO "todos" VALUES(1,'2026-12-24T09:02:39+00:00');
CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
INSERT INTO "topics" VALUES(1,'does retried payment idempotency','does retried payment idempotency',0,0);
INSERT INTO "topics" VALUES(2,'webhook signature compared constant','webhook signature compared constant',0,0);
INSERT INTO "topics" VALUES(3,'caduca sesión después reinicio','caduca sesión después reinicio',0,0);
CREATE TABLE turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL, edits_read_until TEXT) WITHOUT ROWID;
INSERT INTO "turns" VALUES('01166318fc464047',4,0,NULL);
INSERT INTO "turns" VALUES('023400981a0bbf8f',NULL,1,NULL);
INSERT INTO "turns" VALUES('1a502a4080a17117',6,0,NULL);
INSERT INTO "turns" VALUES('1a5f12e79106eae4',3,0,NULL);
INSERT INTO "turns" VALUES('1e5bb21d4bdaac01',NULL,1,NULL);
INSERT INTO "turns" VALUES('372e341a17b8f593',NULL,1,NULL);
INSERT INTO "turns" VALUES('3dad58521793a364',5,0,NULL);
INSERT INTO "turns" VALUES('48715b04c3cb0adb',3,0,NULL);
INSERT INTO "turns" VALUES('4b36141c2d50dde8',2,0,NULL);
INSERT INTO "turns" VALUES('6435cc6fd6f5aea9',6,0,NULL);
INSERT INTO "turns" VALUES('7f4e04910c09a95a',3,0,NULL);
INSERT INTO "turns" VALUES('902e238430bdb200',4,0,NULL);
INSERT INTO "turns" VALUES('b3c980828cc9a867',5,0,NULL);
INSERT INTO "turns" VALUES('b76425b166e6655f',4,0,NULL);
INSERT INTO "turns" VALUES('dfb65b1127de5c38',2,0,NULL);
INSERT INTO "turns" VALUES('e324c239163fb122d',NULL,1,NULL);
INSERT INTO "turns" VALUES('e3763624e2911eddf',2,0,NULL);
INSERT INTO "turns" VALUES('e4715d55fbe343e98',3,0,NULL);
INSERT INTO "turns" VALUES('e52e36c2312067240',4,0,NULL);
INSERT INTO "turns" VALUES('e769255fbedcd058a',6,0,NULL);
INSERT INTO "turns" VALUES('e85e37eb6851cb19',6,0,NULL);
INSERT INTO "turns" VALUES('e9742ad228f3401e',5,0,NULL);
INSERT INTO "turns" VALUES('ed48ccedab70c27f',2,0,NULL);
INSERT INTO "turns" VALUES('ed9552ffa8de018a3',5,0,NULL);
CREATE TABLE votes (
            probe_id INTEGER PRIMARY KEY, worth INTEGER NOT NULL, voted_at TEXT NOT NULL);
INSERT INTO "votes" VALUES(1,1,'2026-12-24T09:02:37+00:00');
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
