BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL);
INSERT INTO "answers" VALUES(1,1,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It waits for the first to finish','2026-12-24T09:06:01+00:00');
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
INSERT INTO "captures" VALUES(6,'deferred','session',NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]','deferred','verify',NULL,NULL,'usage_limit',0,0,NULL,'would cursor concurrent inserts',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:11:26+00:00','2026-12-24T09:11:47+00:00','2026-12-24T09:13:31+00:00',X'7801E5554D6BDC3010FD2B42A716D2905E0B25F4D8534B13C8212C8B228DD7EA6A254723C76B96FCF7BE91EDCDA6C929B487D283411FE3F978A3F7E6A0B9980DE94F4A3F50F6CDA8CF94DE9982B509383D686ED310B1BABD58E18A4C0E9EB2EC657BDFA7422CBB832E7D16BB0B1C7347665BADB4A3070AA9C306E785F60526FAA61DD590FAE0546949D93E73CA8AB7BE53390DACFAE8282B9B226E32C5A27C64CA852FF5E319327A3D10AA88E534C855827753945199900FBC3056366DA26772E7FA510AB0C949F148BF33A595DC1C3584A8EEBCAB58041FC5E0236C65596BD55DE2F2AECFE14C6D69FC8CEFBD1667C63972E2AD42B5A459E3CCB8AD97782B54A253F61B2F98C53EC017701FD721A5EDBAEF7058724F38B4263AEFD091973057F461F9763CE19FFD26D6566BC35B72EBA1AD7597D4792BBEA73ECD3D7AD913415C9E8864A7AFD1CD63C355F5A71AB456BA9CC9708AE7B543E27BED05AAB9F24CC1DC510888DFE4B47BBA687C10F867330107BBDB55C5B4643FC12DD81FAF4E2183EDB3E7F21F030658686F297742C0C3BF4FDCB68FDB99117F97B90CEADAB6B24F8BFE681B8C9717FAEC65FD0116B563974014F6AF5009DCF010529E152D8ECA3BDAC19EA21D4584D40E82CB55EB2A2D40B7FB9EB828360D55D23D49F5DBE5428896A9A9B8CBDA91F5EC934898FE411298155374CAC4DF1384DEE2071337A77C76D93445BC89BC3644EECE5821B81695A8F94FCE31850A09E6FA8BB240022321CFE18C2A7E47EE43EA8BFAFEEDEA5A0DBEB4C0A1C9C4ED8B24D48D4C04972A92845C33A61EF69712307505E16A71FA2B22F451F016E59AA034B08700626821A2FC2046F4936C59EC4A1EA17A88EEFA2E780BD13E9A75C18C93199784F1823FB943B4C562301E6E16B16C7C46EF4A528DC7B46AEB74C1B068CBDA6336EE81848C59DAC36B3492B56023EA3B5784092E6F76499DD5DDF44A4C48114385D311A1D3B7136958FEA84F6692EC63B7FB089F163302C11A13B84EA7697E8A3E4B7F0B34FC683F61B340BA7AFC051BF2CCF5','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred.py"]',NULL);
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
INSERT INTO "probes" VALUES(1,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It runs the request a second time", "It rejects the retry as a duplicate", "It replays the stored response"]',1,'The server matches requests by key alone, so a fresh key makes a new request.',NULL,NULL,'2026-12-24T09:05:45+00:00','["The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(2,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It replays the stored response", "It runs the request a second time", "It rejects the retry as a duplicate", "It waits for the first to finish"]',1,'The server matches requests by key alone, so a fresh key makes a new request.',NULL,NULL,'2026-12-24T09:08:25+00:00','["The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(3,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It rejects the retry as a duplicate", "It replays the stored response", "It waits for the first to finish"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',NULL,NULL,'2026-12-24T09:11:04+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL,NULL);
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
INSERT INTO "settings" VALUES('last_forget','1798612216879950416');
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
INSERT INTO "turns" VALUES('00286d23c5ea17be',4,0,NULL);
INSERT INTO "turns" VALUES('016182b3fdbb93c4',3,0,NULL);
INSERT INTO "turns" VALUES('1034bd167778a792',NULL,1,NULL);
INSERT INTO "turns" VALUES('14665e28008a313a',4,0,NULL);
INSERT INTO "turns" VALUES('24609b4ab94512a5',4,0,NULL);
INSERT INTO "turns" VALUES('25797787d828bdd6',NULL,1,NULL);
INSERT INTO "turns" VALUES('29887f81b26ebc1f',6,0,NULL);
INSERT INTO "turns" VALUES('412bd98b427a9e9b',3,0,NULL);
INSERT INTO "turns" VALUES('5602e885a634fa74',NULL,1,NULL);
INSERT INTO "turns" VALUES('70bfbbe7c02b2684',6,0,NULL);
INSERT INTO "turns" VALUES('8d6e6898a6be9dbc',5,0,NULL);
INSERT INTO "turns" VALUES('bdc1ecb30f0454c7',2,0,NULL);
INSERT INTO "turns" VALUES('c001e0ad4118018a',5,0,NULL);
INSERT INTO "turns" VALUES('d1ae408e095c410e',2,0,NULL);
INSERT INTO "turns" VALUES('d4848663a7e1d65c',6,0,NULL);
INSERT INTO "turns" VALUES('dfee229451a121a7',3,0,NULL);
INSERT INTO "turns" VALUES('e0c12a07057d89c08',6,0,NULL);
INSERT INTO "turns" VALUES('e0cb26bebbfb1bbf6',2,0,NULL);
INSERT INTO "turns" VALUES('e3944a4e8ebeb371a',NULL,1,NULL);
INSERT INTO "turns" VALUES('e498d11ee3227d214',3,0,NULL);
INSERT INTO "turns" VALUES('e87174e2dbb31ae20',5,0,NULL);
INSERT INTO "turns" VALUES('efdf9baaa00787c2b',4,0,NULL);
INSERT INTO "turns" VALUES('f3bdbdced4e83002',2,0,NULL);
INSERT INTO "turns" VALUES('fcc16969c3ad12d9',5,0,NULL);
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
