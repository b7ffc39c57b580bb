BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL);
INSERT INTO "answers" VALUES(1,1,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It replays the stored response','2026-12-20T09:03:47+00:00');
INSERT INTO "answers" VALUES(2,2,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It runs the request a second time','2026-12-20T09:04:48+00:00');
INSERT INTO "answers" VALUES(3,5,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It rejects the retry as a duplicate','2026-12-21T09:07:54+00:00');
INSERT INTO "answers" VALUES(4,6,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It waits for the first to finish','2026-12-21T09:08:56+00:00');
CREATE TABLE asks (
            id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
            asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
            turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
INSERT INTO "asks" VALUES(1,1,'2026-12-20T09:03:47+00:00',NULL,'failed',NULL,1,0.0,'2026-12-20T09:03:47+00:00');
INSERT INTO "asks" VALUES(2,2,'2026-12-20T09:04:48+00:00',NULL,'passed',NULL,1,0.0,'2026-12-20T09:04:48+00:00');
INSERT INTO "asks" VALUES(3,3,'2026-12-20T09:05:51+00:00',NULL,'skipped',NULL,0,0.0,'2026-12-20T09:05:51+00:00');
INSERT INTO "asks" VALUES(4,4,'2026-12-20T09:06:53+00:00',NULL,'premise_rejected','We never run two.',0,0.0,'2026-12-20T09:06:53+00:00');
INSERT INTO "asks" VALUES(5,5,'2026-12-21T09:07:54+00:00',NULL,'failed',NULL,1,0.0,'2026-12-21T09:07:54+00:00');
INSERT INTO "asks" VALUES(6,6,'2026-12-21T09:08:56+00:00',NULL,'failed',NULL,1,0.0,'2026-12-21T09:08:56+00:00');
CREATE TABLE calls (
            id INTEGER PRIMARY KEY, capture_id INTEGER, stage TEXT NOT NULL, cost_usd REAL NOT NULL,
            estimated INTEGER NOT NULL, duration_ms INTEGER, failure TEXT,
            started_at TEXT NOT NULL);
INSERT INTO "calls" VALUES(1,1,'triage',0.01,0,5,NULL,'2026-12-20T09:01:01+00:00');
INSERT INTO "calls" VALUES(2,NULL,'triage',0.01,0,5,NULL,'2026-12-20T09:01:33+00:00');
INSERT INTO "calls" VALUES(3,NULL,'seed',0.01,0,5,NULL,'2026-12-20T09:01:39+00:00');
INSERT INTO "calls" VALUES(4,NULL,'probe',0.01,0,5,NULL,'2026-12-20T09:01:44+00:00');
INSERT INTO "calls" VALUES(5,NULL,'verify',0.01,0,5,NULL,'2026-12-20T09:01:49+00:00');
INSERT INTO "calls" VALUES(6,NULL,'triage',0.01,0,5,NULL,'2026-12-20T09:02:20+00:00');
INSERT INTO "calls" VALUES(7,4,'triage',0.01,0,5,NULL,'2026-12-20T09:02:54+00:00');
INSERT INTO "calls" VALUES(8,5,'triage',0.01,0,5,NULL,'2026-12-20T09:03:26+00:00');
INSERT INTO "calls" VALUES(9,5,'seed',0.01,0,5,NULL,'2026-12-20T09:03:32+00:00');
INSERT INTO "calls" VALUES(10,5,'probe',0.01,0,5,NULL,'2026-12-20T09:03:37+00:00');
INSERT INTO "calls" VALUES(11,5,'verify',0.01,0,5,NULL,'2026-12-20T09:03:42+00:00');
INSERT INTO "calls" VALUES(12,6,'triage',0.01,0,5,NULL,'2026-12-20T09:04:27+00:00');
INSERT INTO "calls" VALUES(13,6,'seed',0.01,0,5,NULL,'2026-12-20T09:04:33+00:00');
INSERT INTO "calls" VALUES(14,6,'probe',0.01,0,5,NULL,'2026-12-20T09:04:38+00:00');
INSERT INTO "calls" VALUES(15,6,'verify',0.01,0,5,NULL,'2026-12-20T09:04:43+00:00');
INSERT INTO "calls" VALUES(16,7,'triage',0.01,0,5,NULL,'2026-12-20T09:05:30+00:00');
INSERT INTO "calls" VALUES(17,7,'seed',0.01,0,5,NULL,'2026-12-20T09:05:36+00:00');
INSERT INTO "calls" VALUES(18,7,'probe',0.01,0,5,NULL,'2026-12-20T09:05:41+00:00');
INSERT INTO "calls" VALUES(19,7,'verify',0.01,0,5,NULL,'2026-12-20T09:05:46+00:00');
INSERT INTO "calls" VALUES(20,8,'triage',0.01,0,5,NULL,'2026-12-20T09:06:32+00:00');
INSERT INTO "calls" VALUES(21,8,'seed',0.01,0,5,NULL,'2026-12-20T09:06:38+00:00');
INSERT INTO "calls" VALUES(22,8,'probe',0.01,0,5,NULL,'2026-12-20T09:06:43+00:00');
INSERT INTO "calls" VALUES(23,8,'verify',0.01,0,5,NULL,'2026-12-20T09:06:48+00:00');
INSERT INTO "calls" VALUES(24,9,'triage',0.01,0,5,NULL,'2026-12-21T09:07:33+00:00');
INSERT INTO "calls" VALUES(25,9,'seed',0.01,0,5,NULL,'2026-12-21T09:07:39+00:00');
INSERT INTO "calls" VALUES(26,9,'probe',0.01,0,5,NULL,'2026-12-21T09:07:44+00:00');
INSERT INTO "calls" VALUES(27,9,'verify',0.01,0,5,NULL,'2026-12-21T09:07:49+00:00');
INSERT INTO "calls" VALUES(28,10,'triage',0.01,0,5,NULL,'2026-12-21T09:08:34+00:00');
INSERT INTO "calls" VALUES(29,10,'seed',0.01,0,5,NULL,'2026-12-21T09:08:40+00:00');
INSERT INTO "calls" VALUES(30,10,'probe',0.01,0,5,NULL,'2026-12-21T09:08:45+00:00');
INSERT INTO "calls" VALUES(31,10,'verify',0.1,1,0,'server_error','2026-12-21T09:08:50+00:00');
INSERT INTO "calls" VALUES(32,11,'triage',0.01,0,5,NULL,'2026-12-21T09:09:36+00:00');
INSERT INTO "calls" VALUES(33,11,'seed',0.01,0,5,NULL,'2026-12-21T09:09:42+00:00');
INSERT INTO "calls" VALUES(34,11,'probe',0.01,0,5,NULL,'2026-12-21T09:09:47+00:00');
INSERT INTO "calls" VALUES(35,11,'verify',0.1,1,0,'server_error','2026-12-21T09:09:52+00:00');
INSERT INTO "calls" VALUES(36,12,'triage',0.01,0,5,NULL,'2026-12-21T09:10:23+00:00');
INSERT INTO "calls" VALUES(37,12,'seed',0.01,0,5,NULL,'2026-12-21T09:10:29+00:00');
INSERT INTO "calls" VALUES(38,12,'probe',0.01,0,5,NULL,'2026-12-21T09:10:34+00:00');
INSERT INTO "calls" VALUES(39,12,'verify',0.01,0,5,NULL,'2026-12-21T09:10:39+00:00');
INSERT INTO "calls" VALUES(40,13,'triage',0.01,0,5,NULL,'2026-12-24T08:00:26+00:00');
INSERT INTO "calls" VALUES(41,14,'probe',0.1,1,0,'usage_limit','2026-12-24T08:00:48+00:00');
INSERT INTO "calls" VALUES(42,15,'triage',0.1,1,0,'usage_limit','2026-12-24T08:01:18+00:00');
INSERT INTO "calls" VALUES(43,16,'triage',0.01,0,5,NULL,'2026-12-24T08:01:50+00:00');
INSERT INTO "calls" VALUES(44,16,'seed',0.1,1,0,'usage_limit','2026-12-24T08:01:56+00:00');
INSERT INTO "calls" VALUES(45,17,'triage',0.01,0,5,NULL,'2026-12-24T08:02:29+00:00');
INSERT INTO "calls" VALUES(46,17,'seed',0.01,0,5,NULL,'2026-12-24T08:02:35+00:00');
INSERT INTO "calls" VALUES(47,17,'probe',0.1,1,0,'usage_limit','2026-12-24T08:02:40+00:00');
INSERT INTO "calls" VALUES(48,18,'triage',0.01,0,5,NULL,'2026-12-24T08:03:14+00:00');
INSERT INTO "calls" VALUES(49,18,'seed',0.01,0,5,NULL,'2026-12-24T08:03:20+00:00');
INSERT INTO "calls" VALUES(50,18,'probe',0.01,0,5,NULL,'2026-12-24T08:03:25+00:00');
INSERT INTO "calls" VALUES(51,18,'verify',0.1,1,0,'usage_limit','2026-12-24T08:03:30+00:00');
INSERT INTO "calls" VALUES(52,19,'triage',0.01,0,5,NULL,'2026-12-24T08:04:04+00:00');
CREATE TABLE captures (
            id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, kind TEXT NOT NULL,
            turns TEXT NOT NULL, paths TEXT NOT NULL, state TEXT NOT NULL, stage TEXT NOT NULL,
            slot INTEGER, pid INTEGER, waiting_for TEXT, attempts INTEGER NOT NULL,
            faults INTEGER NOT NULL DEFAULT 0, context_from TEXT, topic TEXT,
            verdict TEXT, detail TEXT, rejections TEXT, cost_usd REAL NOT NULL, discarded_usd REAL,
            seed_id INTEGER, probe_id INTEGER, happened_at TEXT NOT NULL, created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL, progress BLOB);
INSERT INTO "captures" VALUES(1,'outlasting','session','[0,2]','["/home/dev/shop", "/home/dev/shop/outlasting.py", "/home/dev/shop/corriveau.py", "/home/dev/shop/imports.py"]','finished','triage',NULL,NULL,NULL,0,0,NULL,NULL,'silent',NULL,NULL,0.01,NULL,NULL,NULL,'2026-12-20T09:00:42+00:00','2026-12-20T09:00:48+00:00','2026-12-20T09:01:03+00:00',NULL);
INSERT INTO "captures" VALUES(4,'silent','session','[0]','["/home/dev/shop", "/home/dev/shop/silent.py"]','finished','triage',NULL,NULL,NULL,0,0,NULL,NULL,'silent',NULL,NULL,0.01,NULL,NULL,NULL,'2026-12-20T09:02:35+00:00','2026-12-20T09:02:41+00:00','2026-12-20T09:02:56+00:00',NULL);
INSERT INTO "captures" VALUES(5,'followed','session','[0]','["/home/dev/shop", "/home/dev/shop/followed.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,1,1,'2026-12-20T09:03:07+00:00','2026-12-20T09:03:13+00:00','2026-12-20T09:03:45+00:00',NULL);
INSERT INTO "captures" VALUES(6,'passed','session','[0]','["/home/dev/shop", "/home/dev/shop/passed.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,2,2,'2026-12-20T09:04:08+00:00','2026-12-20T09:04:14+00:00','2026-12-20T09:04:46+00:00',NULL);
INSERT INTO "captures" VALUES(7,'muted','session','[0]','["/home/dev/shop", "/home/dev/shop/muted.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,3,3,'2026-12-20T09:05:11+00:00','2026-12-20T09:05:17+00:00','2026-12-20T09:05:49+00:00',NULL);
INSERT INTO "captures" VALUES(8,'rejected','session','[0]','["/home/dev/shop", "/home/dev/shop/rejected.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,4,4,'2026-12-20T09:06:13+00:00','2026-12-20T09:06:19+00:00','2026-12-20T09:06:51+00:00',NULL);
INSERT INTO "captures" VALUES(9,'missed','session','[0]','["/home/dev/shop", "/home/dev/shop/missed.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,5,5,'2026-12-21T09:07:14+00:00','2026-12-21T09:07:20+00:00','2026-12-21T09:07:52+00:00',NULL);
INSERT INTO "captures" VALUES(10,'unchecked_answered','session','[0]','["/home/dev/shop", "/home/dev/shop/unchecked_answered.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask','kept unchecked because the API returned a server error',NULL,0.13,NULL,6,6,'2026-12-21T09:08:15+00:00','2026-12-21T09:08:21+00:00','2026-12-21T09:08:54+00:00',NULL);
INSERT INTO "captures" VALUES(11,'unchecked','session','[0]','["/home/dev/shop", "/home/dev/shop/unchecked.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask','kept unchecked because the API returned a server error',NULL,0.13,NULL,7,7,'2026-12-21T09:09:17+00:00','2026-12-21T09:09:23+00:00','2026-12-21T09:09:56+00:00',NULL);
INSERT INTO "captures" VALUES(12,'pending','session','[0]','["/home/dev/shop", "/home/dev/shop/pending.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,8,8,'2026-12-21T09:10:04+00:00','2026-12-21T09:10:10+00:00','2026-12-21T09:10:42+00:00',NULL);
INSERT INTO "captures" VALUES(13,'quiet','session','[0]','["/home/dev/shop", "/home/dev/shop/quiet.py"]','finished','triage',NULL,NULL,NULL,0,0,NULL,NULL,'silent',NULL,NULL,0.01,NULL,NULL,NULL,'2026-12-24T08:00:07+00:00','2026-12-24T08:00:13+00:00','2026-12-24T08:00:28+00:00',NULL);
INSERT INTO "captures" VALUES(14,'followed','follow_up','[]','["/home/dev/shop", "/home/dev/shop/followed.py"]','deferred','probe',1,13839,'usage_limit',1,0,NULL,'cache return stale prices',NULL,NULL,NULL,0.0,NULL,1,NULL,'2026-12-24T08:00:38+00:00','2026-12-24T08:00:39+00:00','2026-12-24T08:00:50+00:00',X'78018D52D14EC3300CFC152B4FA0C160AF68837D0320F1B0A2296BAE5B58E694246354887FC7EE449990907869DDBBFA6C9FFD6172B16B981B326D8A2B980B32B16990F2328758046F6CC81074670B92B74120DE87A048DC814B1660F13C7CFED078AF915A953053873784D82211CF2A735D99DB8A9F361DB9884C6503AA6D2DCF84B24F4CD25200B5C9D7C877154FAF8674499BC2F97222D3C410E2016EDC7615CFE77439A1D184E6F38A2FDB98CBD93E85F38A47DFF1056DD1CDBE9396F221ECF44A45555CBCE053F58728EDD942567A6B2181CF12D571CD3E4B4D4DED536ED5B80C3875E35A629BB770CBC3A653E2CFE9947C94C187016985E0C52C7545CB7247DE61D7C602AE3BED9D76762BB43654928793F7EB1EB950B60DC622B830FF74D6C8D6FACDDDF74A9932D849C9DF15C7FAA3B1BC0EFD9D588EB2B1B43C02C2B8649BFE0C74EE463C58D97AAB6BD7E98E5735DC4C4108C3C524BCA02E3EF211F9FC024DB3DBB0');
INSERT INTO "captures" VALUES(15,'deferred_triage','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred_triage.py"]','deferred','triage',1,13839,'usage_limit',1,0,NULL,NULL,NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T08:00:58+00:00','2026-12-24T08:01:04+00:00','2026-12-24T08:01:20+00:00',X'78015D50C16AC3300CFD15E1D34AD3925E0763F9871D764843706D25CDEAD846B2E942E9BF4F5ED775EC60787AEF497AD64571D223AA675089A6822A50611890B86717920889320A39EB84E270C2B46DDD55D0CABBA8BAD4B5E8EFC705CE213B0BE98860327120E0D31481C299217B8B04267851087D82C93352E25759D8AAB7205D3A8106C28802261664C2E82746BB55655DAB2C4A2E42DBDFA26EE352D2360D6C76B0DE41D3ECFD26064E4F99DC6AEFD7775CC10997977FDDBD702BD575DD5586AB39CC128ACB671EA5543E3B27327E1AA458AEA1CA4A46B40F51FBD1950BFE782DE9E17B52B9CA20CE8336A77B67A470F8E34DE8DCEF52C20F34690AFEC65CBF005073856C');
INSERT INTO "captures" VALUES(16,'deferred_seed','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred_seed.py"]','deferred','seed',1,13839,'usage_limit',1,0,NULL,'does migration orders table',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T08:01:29+00:00','2026-12-24T08:01:35+00:00','2026-12-24T08:01:58+00:00',X'7801B553C16EC2300CFD15CBA721182B57048C7FD8A41DDA0A85C6858E34A992B00D21FE7D76D856384D43DAA195E3E4D9CFF6F31143541BC2296020D2380274754D3EAC827191DDD1EF899DAD8AE41B65D893E75939829CBF236672CEF8FE657B00ED2840DC12B4CDC6ABD8380BC655BBE4725E7350886A6DE891B3E4F8E4F8424550E0A923369AC056E536B609A4C7283972D4C4643CE995B01B770721B85CC2FD048613582E0B7BDFB910EFF6DE0C0A3BFCB647B0A3C3FC0ABB62CF00CBB23C71606C5D4B3686733537D04715764CEA7D9B08A5C2FBA22F6B15BECFDC124D6F645C471E12126AE7535F3CA9E0EC989FD9BD31E77FD933BCB5BDFFCB8F6BA28F8A7C2702C1595F9B9D179815B828EC9FF450D8D9C34F1006CF483711FA605783641114F67609482E092F6958F8F632CF2F921468822C64AA695DA65F6343653746B6E83C45D45ED5495EB21B354B77ADAA9D344B909D77EB8BB7918C494A94B17B7AA54A56E7EC397D02D30136C4');
INSERT INTO "captures" VALUES(17,'deferred_probe','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred_probe.py"]','deferred','probe',1,13839,'usage_limit',1,0,NULL,'thumbnail worker leaking memory',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T08:02:07+00:00','2026-12-24T08:02:13+00:00','2026-12-24T08:02:42+00:00',X'7801CD53C16ED4400CFD156B4EA0B6DBF65A6DCB7E032071D854ABD9CCCBEE908927782694A8E2DFB1B3B4052EA8E2C221C9E4C5CFCFB19F1F5DA9FE0077436E94BC873B2797BB0E527625E5AA7895090A0EBE42A24F8AF09492217900D7A2C0767BA5EF9F8E33C542F508BDA661CF3E267AC8D24328C1F7910F3460C832BF33155F7A84DDC371B697BF102CE4A3E60DF88A94474DB8B0A9CBB2E8097CC9BCD2B0536D76BFBF57D2A9462BF17FAC500BC4B716325A9FDDFAE5EFF8B671578DBB6BF8154D6D787DF99C42A96B8458E92555808E55B4E7CBA057E3DCF0664317D774764D9B4DC317632EF5CD24E96DC3674FE773EA31DFFE4EDD29A431EB4B1330213510FFAAF421EB547C254F82117A505B08DA7CE0581056465D287736D70284A701FD9B27F648510D62163471563B060C63AEE076B6FFA0C1F7FAD9CAAA1211F4F96542A9547C0773CFF6552656836DCD64EF976C850A38A8EC9FAA2B67419E0FC9D6ECE7F204F1DDB23BE6CB4E5BB0F76D6F2EB0969C36F139B622A565CD2C8FE033DA1A339F90EF3F00C36B4904');
INSERT INTO "captures" VALUES(18,'deferred_verify','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred_verify.py"]','deferred','verify',1,13839,'usage_limit',1,0,NULL,'search index behind deletions',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T08:02:51+00:00','2026-12-24T08:02:57+00:00','2026-12-24T08:03:32+00:00',X'7801CD54C16EDB300CFD1542A70D6DD2E63AA45D76DC69C35AA0073B08148B8EB5289227C94D8D61FFBE47274ED3DC8A5D76492CEA917C241FF55BA5AC37AC3E917AE668EB5E5D930A75CD31AD920B191739760CE34E6700B483C577CE8925ECD8E7044351DCE2FCD4F4640227CA0D53621DAB86AC37FC424E6F68CD0D0E64D871B6C1A7CF9249A72D9BD5BE19D2BE71B9840BFA11710D3FB30B2D471A7CA90E71C81759A7E0A7801DD8C9EF7279622924FF4F8EA0C82F15C7567AADE6AFF5F9BB52DD96EABEF4EF6C6CE9E737A730709FB3B1995EC319C67823FA7E98F8B4ED4BBF58D0644657335A2C4A3F6943CA1FBAE83E96FE6AFCBEA62DF77717BE2BD8009ADF480A49052DF9F35C0F01D3D19934456E191F36E1AB0A1B6F139BA9B80E2EF732DFC46CC641FD8B32D6EC2C64224294D4BE276B78D786CCBEEAA50CDAE92DAE85548E960DFE7F759C32255DB368A878B79821B542E4F6638898A07F885DFBCBCC532520ED374E76EEB84826EA7AD8A319EE6A3461ADABADA8419AD2C6B0166CA1BE5085BAD0DE036BE19FED8ECD247499BE7F7B78A4BDCD0DAC75E484D57B5BF3949EA41B670B1A317F9C65110BF555C2B64EF7C7F5CD010A8129B5D855162282E8FCE17AEC97469D5540A5426404F14FAEF288CBB1C7A68294E95A672B3C2247D85E5B80C6F5AD6D44FB73A0DA42198D74499A211B9F78208AF7A76A30B463EA44EBC328B50B1EEF530AA7C2CF07EC793F7A0C7345DC5ABBC43285CCCE0DAF971CE2C05A1E26E9F5F2CF5F14E6BD6C');
INSERT INTO "captures" VALUES(19,'deferred_select','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred_select.py"]','deferred','select',0,13839,'interrupted',0,0,NULL,NULL,NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T08:03:39+00:00','2026-12-24T08:03:57+00:00','2026-12-24T08:04:06+00:00',X'78019592C14EC3300C865FC5CA896963DAAE4888BE03481CBA6ACA12772DCBE2C84E8169DABBE3B44C435C108756AEFDDBF99CBF6723D9EED13C80110CE8B25980A1B64596AD04CA5A686D10D4ECD166E4DE064DD5F5AA5940ADCFD9ACCAF74AEBAFDD093C81A3215114D0B9EE00D63189801B9831BA1EE5490FA8CD3341EE6C060B8C0935E8452347FBD80BFAA529D36BE3513918FD76425BA653A1AB2AB85FC37C0D55B589F78924DF0D1C669B38BFC60B38E0E9F157F7567333D334CD45879B231D31669976F917BCB17250A48F6E84F963DBC2FBD221787CC7400919C66E6889F5025077B64271A9B2388430BD9B1B9FE24D79839F0E39153B4C992988FE56B4711F8A85DF5ACFB61D572BAEB4AADCA913D7CEC4B4FBA1CD18C2780BE550C637FD037A754FD57573F902E485B1DE');
CREATE TABLE excluded_turns (
            identity TEXT PRIMARY KEY, folder TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "excluded_turns" VALUES('67cb55baa9b313be','e8d5eab08fa51ecd56ff3e744004ef76');
CREATE TABLE exclusions (path TEXT PRIMARY KEY);
INSERT INTO "exclusions" VALUES('/home/dev/client');
CREATE TABLE forgotten (digest TEXT PRIMARY KEY, forgotten_at TEXT NOT NULL);
INSERT INTO "forgotten" VALUES('0df365ca17669584aa89f3caa4b225bd','2026-12-20T09:01:54+00:00');
INSERT INTO "forgotten" VALUES('244210e48437b6556980a70249a99369','2026-12-20T09:02:27+00:00');
INSERT INTO "forgotten" VALUES('74750c323f1c5ed4fa39e71bddd12c87','2026-12-20T09:02:28+00:00');
CREATE TABLE occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
INSERT INTO "occurrences" VALUES(1,2,'followed',1,'cache return stale prices','cache return stale prices','2026-12-20T09:03:07+00:00');
INSERT INTO "occurrences" VALUES(2,3,'passed',2,'does retried payment idempotency','does retried payment idempotency','2026-12-20T09:04:08+00:00');
INSERT INTO "occurrences" VALUES(3,4,'muted',3,'webhook signature compared constant','webhook signature compared constant','2026-12-20T09:05:11+00:00');
INSERT INTO "occurrences" VALUES(4,5,'rejected',4,'would scheduler start overnight','would scheduler start overnight','2026-12-20T09:06:13+00:00');
INSERT INTO "occurrences" VALUES(5,6,'missed',5,'rounding pennies between invoices','rounding pennies between invoices','2026-12-21T09:07:14+00:00');
INSERT INTO "occurrences" VALUES(6,7,'unchecked_answered',6,'timezone offsets weekly report','timezone offsets weekly report','2026-12-21T09:08:15+00:00');
INSERT INTO "occurrences" VALUES(7,8,'unchecked',7,'does uploader exhaust descriptors','does uploader exhaust descriptors','2026-12-21T09:09:17+00:00');
INSERT INTO "occurrences" VALUES(8,9,'pending',8,'caduca sesión después reinicio','caduca sesión después reinicio','2026-12-21T09:10:04+00:00');
CREATE TABLE pauses (
            id INTEGER PRIMARY KEY, started_at TEXT NOT NULL, ends_at TEXT);
INSERT INTO "pauses" VALUES(1,'2026-12-20T09:00:23+00:00','2026-12-20T09:00:35+00:00');
CREATE TABLE probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL, reasons TEXT, unchecked INTEGER, follow_up TEXT, closed INTEGER);
INSERT INTO "probes" VALUES(1,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It replays the stored response", "It waits for the first to finish", "It rejects the retry as a duplicate"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-20T09:03:43+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1);
INSERT INTO "probes" VALUES(2,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It rejects the retry as a duplicate", "It waits for the first to finish", "It replays the stored response"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-20T09:04:44+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1);
INSERT INTO "probes" VALUES(3,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It rejects the retry as a duplicate", "It waits for the first to finish", "It replays the stored response"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-20T09:05:47+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1);
INSERT INTO "probes" VALUES(4,4,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It rejects the retry as a duplicate", "It waits for the first to finish", "It replays the stored response"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-20T09:06:49+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1);
INSERT INTO "probes" VALUES(5,5,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It runs the request a second time", "It rejects the retry as a duplicate", "It replays the stored response"]',1,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-21T09:07:50+00:00','["The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1);
INSERT INTO "probes" VALUES(6,6,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It replays the stored response", "It rejects the retry as a duplicate", "It runs the request a second time", "It waits for the first to finish"]',2,'The server matches requests by key alone, so a fresh key makes a new request.',0.11,5,'2026-12-21T09:08:52+00:00',NULL,1,NULL,1);
INSERT INTO "probes" VALUES(7,7,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It rejects the retry as a duplicate", "It replays the stored response", "It runs the request a second time"]',3,'The server matches requests by key alone, so a fresh key makes a new request.',0.11,5,'2026-12-21T09:09:54+00:00',NULL,1,NULL,NULL);
INSERT INTO "probes" VALUES(8,8,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It waits for the first to finish", "It rejects the retry as a duplicate", "It replays the stored response"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-21T09:10:40+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL);
CREATE TABLE seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL, excerpt TEXT, happened_at TEXT);
INSERT INTO "seeds" VALUES(1,'followed',0,'asked_why','cache return stale prices','["Why does the cache return stale prices?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-20T09:03:13+00:00','<developer n="0">
Why does the cache return stale prices?
</developer>
<edit n="0">
followed.py
@@ -1 +1 @@
-post(url)
+post(url, key=followed_key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-20T09:03:07+00:00');
INSERT INTO "seeds" VALUES(2,'passed',0,'asked_why','does retried payment idempotency','["Why does a retried payment need an idempotency key?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-20T09:04:14+00:00','<developer n="0">
Why does a retried payment need an idempotency key?
</developer>
<edit n="0">
passed.py
@@ -1 +1 @@
-post(url)
+post(url, key=passed_key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-20T09:04:08+00:00');
INSERT INTO "seeds" VALUES(3,'muted',0,'asked_why','webhook signature compared constant','["Why must the webhook signature be compared in constant time?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-20T09:05:17+00:00','<developer n="0">
Why must the webhook signature be compared in constant time?
</developer>
<edit n="0">
muted.py
@@ -1 +1 @@
-post(url)
+post(url, key=muted_key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-20T09:05:11+00:00');
INSERT INTO "seeds" VALUES(4,'rejected',0,'asked_why','would scheduler start overnight','["Why would the scheduler start twice overnight?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-20T09:06:19+00:00','<developer n="0">
Why would the scheduler start twice overnight?
</developer>
<edit n="0">
rejected.py
@@ -1 +1 @@
-post(url)
+post(url, key=rejected_key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-20T09:06:13+00:00');
INSERT INTO "seeds" VALUES(5,'missed',0,'asked_why','rounding pennies between invoices','["Why does rounding lose pennies between invoices?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-21T09:07:20+00:00','<developer n="0">
Why does rounding lose pennies between invoices?
</developer>
<edit n="0">
missed.py
@@ -1 +1 @@
-post(url)
+post(url, key=missed_key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-21T09:07:14+00:00');
INSERT INTO "seeds" VALUES(6,'unchecked_answered',0,'asked_why','timezone offsets weekly report','["Why do timezone offsets break the weekly report?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-21T09:08:21+00:00','<developer n="0">
Why do timezone offsets break the weekly report?
</developer>
<edit n="0">
unchecked_answered.py
@@ -1 +1 @@
-post(url)
+post(url, key=unchecked_answered_key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-21T09:08:15+00:00');
INSERT INTO "seeds" VALUES(7,'unchecked',0,'asked_why','does uploader exhaust descriptors','["Why does the uploader exhaust file descriptors?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-21T09:09:23+00:00','<developer n="0">
Why does the uploader exhaust file descriptors?
</developer>
<edit n="0">
unchecked.py
@@ -1 +1 @@
-post(url)
+post(url, key=unchecked_key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-21T09:09:17+00:00');
INSERT INTO "seeds" VALUES(8,'pending',0,'asked_why','caduca sesión después reinicio','["\u00bfPor qu\u00e9 caduca la sesi\u00f3n despu\u00e9s del reinicio?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-21T09:10:10+00:00','<developer n="0">
¿Por qué caduca la sesión después del reinicio?
</developer>
<edit n="0">
pending.py
@@ -1 +1 @@
-post(url)
+post(url, key=pending_key)
</edit>
<agent n="0">
So that a repeat is recognised.
</agent>','2026-12-21T09:10:04+00:00');
CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL);
INSERT INTO "sessions" VALUES('outlasting','$HOME/.claude/projects/-home-dev-shop/outlasting.jsonl','/home/dev/shop','main','silent',NULL,NULL,0.01,5,NULL,NULL,'2026-12-20T09:01:02+00:00');
INSERT INTO "sessions" VALUES('silent','$HOME/.claude/projects/-home-dev-shop/silent.jsonl','/home/dev/shop','main','silent',NULL,NULL,0.01,5,NULL,NULL,'2026-12-20T09:02:55+00:00');
INSERT INTO "sessions" VALUES('followed','$HOME/.claude/projects/-home-dev-shop/followed.jsonl','/home/dev/shop','main','ask','asked_why','cache return stale prices',0.01,5,NULL,NULL,'2026-12-20T09:03:44+00:00');
INSERT INTO "sessions" VALUES('passed','$HOME/.claude/projects/-home-dev-shop/passed.jsonl','/home/dev/shop','main','ask','asked_why','does retried payment idempotency',0.01,5,NULL,NULL,'2026-12-20T09:04:45+00:00');
INSERT INTO "sessions" VALUES('muted','$HOME/.claude/projects/-home-dev-shop/muted.jsonl','/home/dev/shop','main','ask','asked_why','webhook signature compared constant',0.01,5,NULL,NULL,'2026-12-20T09:05:48+00:00');
INSERT INTO "sessions" VALUES('rejected','$HOME/.claude/projects/-home-dev-shop/rejected.jsonl','/home/dev/shop','main','ask','asked_why','would scheduler start overnight',0.01,5,NULL,NULL,'2026-12-20T09:06:50+00:00');
INSERT INTO "sessions" VALUES('missed','$HOME/.claude/projects/-home-dev-shop/missed.jsonl','/home/dev/shop','main','ask','asked_why','rounding pennies between invoices',0.01,5,NULL,NULL,'2026-12-21T09:07:51+00:00');
INSERT INTO "sessions" VALUES('unchecked_answered','$HOME/.claude/projects/-home-dev-shop/unchecked_answered.jsonl','/home/dev/shop','main','ask','asked_why','timezone offsets weekly report',0.01,5,NULL,NULL,'2026-12-21T09:08:53+00:00');
INSERT INTO "sessions" VALUES('unchecked','$HOME/.claude/projects/-home-dev-shop/unchecked.jsonl','/home/dev/shop','main','ask','asked_why','does uploader exhaust descriptors',0.01,5,NULL,NULL,'2026-12-21T09:09:55+00:00');
INSERT INTO "sessions" VALUES('pending','$HOME/.claude/projects/-home-dev-shop/pending.jsonl','/home/dev/shop','main','ask','asked_why','caduca sesión después reinicio',0.01,5,NULL,NULL,'2026-12-21T09:10:41+00:00');
INSERT INTO "sessions" VALUES('quiet','$HOME/.claude/projects/-home-dev-shop/quiet.jsonl','/home/dev/shop','main','silent',NULL,NULL,0.01,5,NULL,NULL,'2026-12-24T08:00:27+00:00');
INSERT INTO "sessions" VALUES('deferred_triage','$HOME/.claude/projects/-home-dev-shop/deferred_triage.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T08:01:21+00:00');
INSERT INTO "sessions" VALUES('deferred_seed','$HOME/.claude/projects/-home-dev-shop/deferred_seed.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T08:01:59+00:00');
INSERT INTO "sessions" VALUES('deferred_probe','$HOME/.claude/projects/-home-dev-shop/deferred_probe.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T08:02:43+00:00');
INSERT INTO "sessions" VALUES('deferred_verify','$HOME/.claude/projects/-home-dev-shop/deferred_verify.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T08:03:33+00:00');
INSERT INTO "sessions" VALUES('deferred_select','$HOME/.claude/projects/-home-dev-shop/deferred_select.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T08:04:07+00:00');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('daily_budget_usd','2.5');
INSERT INTO "settings" VALUES('open_seeds','[[1, 2, 3, 4, 5, 6, 7, 8], 8]');
INSERT INTO "settings" VALUES('open_topics','[[2, 3, 6, 7], 6]');
INSERT INTO "settings" VALUES('visited_through_probe','8');
CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
INSERT INTO "topics" VALUES(2,'cache return stale prices','cache return stale prices',0,0);
INSERT INTO "topics" VALUES(3,'does retried payment idempotency','does retried payment idempotency',0,0);
INSERT INTO "topics" VALUES(4,'webhook signature compared constant','webhook signature compared constant',0,1);
INSERT INTO "topics" VALUES(5,'would scheduler start overnight','would scheduler start overnight',0,0);
INSERT INTO "topics" VALUES(6,'rounding pennies between invoices','rounding pennies between invoices',0,0);
INSERT INTO "topics" VALUES(7,'timezone offsets weekly report','timezone offsets weekly report',0,0);
INSERT INTO "topics" VALUES(8,'does uploader exhaust descriptors','does uploader exhaust descriptors',0,0);
INSERT INTO "topics" VALUES(9,'caduca sesión después reinicio','caduca sesión después reinicio',0,0);
CREATE TABLE turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "turns" VALUES('1fca0da38588d3cd',8,0);
INSERT INTO "turns" VALUES('281b61e5a6ebe5a7',5,0);
INSERT INTO "turns" VALUES('345ea06ca5a02990',18,0);
INSERT INTO "turns" VALUES('4d262ae290b98d2e',NULL,1);
INSERT INTO "turns" VALUES('5489d99bee09f43a',9,0);
INSERT INTO "turns" VALUES('65ccec501356fa64',4,0);
INSERT INTO "turns" VALUES('6d2b9fe631f804a8',7,0);
INSERT INTO "turns" VALUES('7b7a12015daa785e',13,0);
INSERT INTO "turns" VALUES('8140b7f8dcb649ae',16,0);
INSERT INTO "turns" VALUES('88c6a816afa79f42',1,0);
INSERT INTO "turns" VALUES('9519fac558632493',15,0);
INSERT INTO "turns" VALUES('9d7d44a3abcbe5e7',NULL,1);
INSERT INTO "turns" VALUES('a27c097166a00320',17,0);
INSERT INTO "turns" VALUES('a83503c542fcd926',1,0);
INSERT INTO "turns" VALUES('b0f7ba7a02c7d615',19,0);
INSERT INTO "turns" VALUES('c77b6b49635ae786',12,0);
INSERT INTO "turns" VALUES('d3788d77a662aa57',11,0);
INSERT INTO "turns" VALUES('d58c059070226b33',10,0);
INSERT INTO "turns" VALUES('e3040a2ac0383faf',6,0);
INSERT INTO "turns" VALUES('ea5ca19ed0a50d90',NULL,1);
INSERT INTO "turns" VALUES('ed75fc5e3e20c893',NULL,1);
CREATE TABLE votes (
            probe_id INTEGER PRIMARY KEY, worth INTEGER NOT NULL, voted_at TEXT NOT NULL);
INSERT INTO "votes" VALUES(2,1,'2026-12-20T09:05:04+00:00');
INSERT INTO "votes" VALUES(3,0,'2026-12-20T09:06:06+00:00');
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
INSERT INTO "sqlite_sequence" VALUES('captures',19);
INSERT INTO "sqlite_sequence" VALUES('topics',9);
COMMIT;
PRAGMA user_version = 2;
