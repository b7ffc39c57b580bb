BEGIN TRANSACTION;
CREATE TABLE answers (
            id INTEGER PRIMARY KEY, ask_id INTEGER NOT NULL REFERENCES asks(id),
            turn INTEGER NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL,
            created_at TEXT NOT NULL);
INSERT INTO "answers" VALUES(1,1,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It runs the request a second time','2026-12-24T09:02:16+00:00');
INSERT INTO "answers" VALUES(2,2,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It waits for the first to finish','2026-12-24T09:03:23+00:00');
INSERT INTO "answers" VALUES(3,3,0,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','It replays the stored response','2026-12-24T09:04:32+00:00');
CREATE TABLE asks (
            id INTEGER PRIMARY KEY, probe_id INTEGER NOT NULL UNIQUE REFERENCES probes(id),
            asked_at TEXT NOT NULL, confidence INTEGER, outcome TEXT NOT NULL, objection TEXT,
            turns INTEGER NOT NULL, cost_usd REAL, completed_at TEXT);
INSERT INTO "asks" VALUES(1,2,'2026-12-24T09:02:16+00:00',NULL,'passed',NULL,1,0.0,'2026-12-24T09:02:16+00:00');
INSERT INTO "asks" VALUES(2,3,'2026-12-24T09:03:23+00:00',NULL,'failed',NULL,1,0.0,'2026-12-24T09:03:23+00:00');
INSERT INTO "asks" VALUES(3,4,'2026-12-24T09:04:32+00:00',NULL,'failed',NULL,1,0.0,'2026-12-24T09:04:32+00:00');
CREATE TABLE calls (
            id INTEGER PRIMARY KEY, capture_id INTEGER, stage TEXT NOT NULL, cost_usd REAL NOT NULL,
            estimated INTEGER NOT NULL, duration_ms INTEGER, failure TEXT,
            started_at TEXT NOT NULL);
INSERT INTO "calls" VALUES(1,NULL,'triage',0.01,0,5,NULL,'2026-12-24T09:01:01+00:00');
INSERT INTO "calls" VALUES(2,NULL,'seed',0.01,0,5,NULL,'2026-12-24T09:01:09+00:00');
INSERT INTO "calls" VALUES(3,NULL,'probe',0.01,0,5,NULL,'2026-12-24T09:01:14+00:00');
INSERT INTO "calls" VALUES(4,NULL,'verify',0.01,0,5,NULL,'2026-12-24T09:01:19+00:00');
INSERT INTO "calls" VALUES(5,2,'triage',0.01,0,5,NULL,'2026-12-24T09:01:53+00:00');
INSERT INTO "calls" VALUES(6,2,'seed',0.01,0,5,NULL,'2026-12-24T09:02:01+00:00');
INSERT INTO "calls" VALUES(7,2,'probe',0.01,0,5,NULL,'2026-12-24T09:02:06+00:00');
INSERT INTO "calls" VALUES(8,2,'verify',0.01,0,5,NULL,'2026-12-24T09:02:11+00:00');
INSERT INTO "calls" VALUES(9,3,'triage',0.01,0,5,NULL,'2026-12-24T09:03:00+00:00');
INSERT INTO "calls" VALUES(10,3,'seed',0.01,0,5,NULL,'2026-12-24T09:03:08+00:00');
INSERT INTO "calls" VALUES(11,3,'probe',0.01,0,5,NULL,'2026-12-24T09:03:13+00:00');
INSERT INTO "calls" VALUES(12,3,'verify',0.01,0,5,NULL,'2026-12-24T09:03:18+00:00');
INSERT INTO "calls" VALUES(13,4,'triage',0.01,0,5,NULL,'2026-12-24T09:04:09+00:00');
INSERT INTO "calls" VALUES(14,4,'seed',0.01,0,5,NULL,'2026-12-24T09:04:17+00:00');
INSERT INTO "calls" VALUES(15,4,'probe',0.01,0,5,NULL,'2026-12-24T09:04:22+00:00');
INSERT INTO "calls" VALUES(16,4,'verify',0.01,0,5,NULL,'2026-12-24T09:04:27+00:00');
INSERT INTO "calls" VALUES(17,5,'triage',0.01,0,5,NULL,'2026-12-24T09:05:22+00:00');
INSERT INTO "calls" VALUES(18,5,'seed',0.01,0,5,NULL,'2026-12-24T09:05:30+00:00');
INSERT INTO "calls" VALUES(19,5,'probe',0.01,0,5,NULL,'2026-12-24T09:05:35+00:00');
INSERT INTO "calls" VALUES(20,5,'verify',0.01,0,5,NULL,'2026-12-24T09:05:40+00:00');
INSERT INTO "calls" VALUES(21,6,'triage',0.01,0,5,NULL,'2026-12-24T09:06:17+00:00');
INSERT INTO "calls" VALUES(22,6,'probe',0.01,0,5,NULL,'2026-12-24T09:06:34+00:00');
INSERT INTO "calls" VALUES(23,6,'verify',0.01,0,5,NULL,'2026-12-24T09:06:39+00:00');
INSERT INTO "calls" VALUES(24,7,'triage',0.01,0,5,NULL,'2026-12-24T09:07:17+00:00');
INSERT INTO "calls" VALUES(25,7,'probe',0.01,0,5,NULL,'2026-12-24T09:07:35+00:00');
INSERT INTO "calls" VALUES(26,7,'verify',0.1,1,0,'network','2026-12-24T09:07:40+00:00');
INSERT INTO "calls" VALUES(27,8,'triage',0.01,0,5,NULL,'2026-12-24T09:08:19+00:00');
INSERT INTO "calls" VALUES(28,8,'seed',0.01,0,5,NULL,'2026-12-24T09:08:27+00:00');
INSERT INTO "calls" VALUES(29,8,'probe',0.01,0,5,NULL,'2026-12-24T09:08:32+00:00');
INSERT INTO "calls" VALUES(30,8,'verify',0.1,1,0,'network','2026-12-24T09:08:37+00:00');
INSERT INTO "calls" VALUES(31,9,'triage',0.01,0,5,NULL,'2026-12-24T09:09:17+00:00');
INSERT INTO "calls" VALUES(32,9,'seed',0.01,0,5,NULL,'2026-12-24T09:09:25+00:00');
INSERT INTO "calls" VALUES(33,9,'probe',0.1,1,0,'network','2026-12-24T09:09:30+00:00');
INSERT INTO "calls" VALUES(34,10,'triage',0.01,0,5,NULL,'2026-12-24T09:10:11+00:00');
INSERT INTO "calls" VALUES(35,10,'seed',0.1,1,0,'network','2026-12-24T09:10:19+00:00');
INSERT INTO "calls" VALUES(36,11,'triage',0.1,1,0,'network','2026-12-24T09:11:01+00:00');
CREATE TABLE captures (
            id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, kind TEXT NOT NULL,
            turns TEXT NOT NULL, paths TEXT NOT NULL, state TEXT NOT NULL, stage TEXT NOT NULL,
            slot INTEGER, pid INTEGER, waiting_for TEXT, attempts INTEGER NOT NULL,
            faults INTEGER NOT NULL DEFAULT 0, context_from TEXT, topic TEXT,
            verdict TEXT, detail TEXT, rejections TEXT, cost_usd REAL NOT NULL, discarded_usd REAL,
            seed_id INTEGER, probe_id INTEGER, happened_at TEXT NOT NULL, created_at TEXT NOT NULL,
            updated_at TEXT NOT NULL, progress BLOB, trigger TEXT, silence TEXT, in_place_of INTEGER, worked_in TEXT);
INSERT INTO "captures" VALUES(2,'passed','session','[0]','["/home/dev/shop", "/home/dev/shop/passed.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,1,2,'2026-12-24T09:01:31+00:00','2026-12-24T09:01:38+00:00','2026-12-24T09:02:14+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/passed.py"]');
INSERT INTO "captures" VALUES(3,'missed','session','[0]','["/home/dev/shop", "/home/dev/shop/missed.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,2,3,'2026-12-24T09:02:37+00:00','2026-12-24T09:02:44+00:00','2026-12-24T09:03:21+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/missed.py"]');
INSERT INTO "captures" VALUES(4,'disputed','session','[0]','["/home/dev/shop", "/home/dev/shop/disputed.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,3,4,'2026-12-24T09:03:45+00:00','2026-12-24T09:03:52+00:00','2026-12-24T09:04:30+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/disputed.py"]');
INSERT INTO "captures" VALUES(5,'muted','session','[0]','["/home/dev/shop", "/home/dev/shop/muted.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.04,NULL,4,5,'2026-12-24T09:04:57+00:00','2026-12-24T09:05:04+00:00','2026-12-24T09:05:43+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/muted.py"]');
INSERT INTO "captures" VALUES(6,'code','session','[0]','["/home/dev/shop", "/home/dev/shop/refund.py"]','finished','verify',NULL,NULL,NULL,0,0,NULL,NULL,'ask',NULL,NULL,0.03,NULL,5,6,'2026-12-24T09:05:51+00:00','2026-12-24T09:05:58+00:00','2026-12-24T09:06:42+00:00',NULL,'ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/refund.py"]');
INSERT INTO "captures" VALUES(7,'deferred_code','session','[0]','["/home/dev/shop", "/home/dev/shop/voucher.py"]','deferred','verify',NULL,NULL,'network',1,0,NULL,'voucher fresh_key',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:06:50+00:00','2026-12-24T09:06:57+00:00','2026-12-24T09:07:42+00:00',X'7801E5553D6FDB3010FD2B074E31901A6DC6004591B1530B244087201068F114B1A64986A4AC1881FF7BDF5192DD344087A05B3D49A7FB7C77EFF945E5A21F595D93DA73B2DD415D92DAE98267ED60F58373B0B4C17033EADC24D606E6920616C7B0635F320CF72FAA0CC9E3E923EC4F432853CE30B43D27FA4C5DE2DC375B3E5CACA444B68FBE16509EC726EA828A5E3E94106D8B346A3F879E026B581F4629A76E513978A6B10FA4634C61CF864A6F338D617086F839725B4853E2920E54026D98B2EED0B5F6866C21B8FA50D6A79A8D95C1E679133BBD61E7D8345D0ABBF387CEBADF075BC7833A3EA0ED3124931BC3ADB39E2551A75D3E4304C37F0C10F0E1E796532C15877A1D6F8F2647D65B4E705186F7EC42C48B5C043F4B9CBA31A66ED372A62E249A0F643D2DA01FFC76CE896BEA256071C08E90461603EBA7F9B1FAA2504799BDB9C0FA38ADAEC591F05B8EEFCDDDCAC7187299022E17C7959223D0C6D4DDDF8303A87325B68515C78723DE32578757B7F04E2AF487184ACFD9FE7B3E9C17B460F8078165B0C4DD84E119E6EBAB0A035860B30D22064AC9D4DA3F56D6CCE4324977553464171D10D9E8765B9DF10E2A6F644F2F102616E2A91B02A92033A7E56B2A76C7E643180A7DFF767B47A32D3DA85E9582ACE11D9061DF1E0872B3A61FBD2E6402AE067061DB094287F72FB2EB100B1A9DE6F88A0A839FBC123F0D9C453F32B70182211525409CF827A465F11375D1198E6688CEB650CE935B74FA30172D21419F208111D5168F515BA4915396C63A9B501042D5596F735F9144FF404014157AE6B4D7D2AD6072779E04620D89CD485E5BCEB4A9739376D0C74BCAD0C7191964A31D2826DD427597882A81D0F53C0321CB1D3C72B6DB574A26FF0175317FE5D715A2856A13A6EFE4D251AEA6407F6B96E9DA04F465570FC75F099A3299','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/voucher.py"]');
INSERT INTO "captures" VALUES(8,'deferred_verify','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred_verify.py"]','deferred','verify',NULL,NULL,'network',1,0,NULL,'would cursor concurrent inserts',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:07:51+00:00','2026-12-24T09:07:58+00:00','2026-12-24T09:08:39+00:00',X'7801E555C16E14310CFD952827904A05E2868410474E205AA987AA1A65279E9DB0D9248D934E47D5FE3BCF999D6D4B3955DCB8651CC77E7E7EF63C682E664BFA93D27794DD30EB33A5F7A6E06C3CACA17A0F4B1F2D7593E12E93B130975C491CE39E426118AE1F74A939E0F41EF6DB1A4B8B7935CE6A8AD55B5546527DCD1CB3E29D4B2AC789550D96B2EA63C04D4624E502532EFC4550B0DB8686411BDE91EDA6B1812B31B91E79F412F718F3658C16624416F1BD44764B77E46342C2164F0D8022A85012C7702EFE2D76E7A4C263E199BCD990F7C83FE4B87FBC189C970AC5ED7083A753CC963B4BBD778124C0603C3F7204C3FFCC1008A2FB9E722A8D88A68F97B2E1446647192EFAD4ACD616BA9777FAD56A3A9C3D67FF4922883F94A7492E2254618A321006F040938C531FB7C131D973DDBA3DD6B03BE24FA68C0BE2812062DB2D73749E9A5A450DB8FD0002E4D8DEE814B9BCA91983B5A3F9B3A5670F3BD8DE6A9194B1B629E9FABD7CADE375B841359AA95D3DD3D43F1898714E1133C1EE2F5383317018213ED21366E52CEDE14FA19FA512B547F7B81157B2230BDA6E2B71516C066AF3F5D8F7D7F752B8C8343426E58C9173ECA2AC1EFD9324312BA66095097F0244F3F0C084ED6974E57D36435B61D2A301B46E4CBF9360228A94E346FAF780354932FDFAABC284CBAACAC75C4615B727FB2ED6A27E7CBFB854932B23481832F1F80281BA126DD9D8682400CD900BBEDBC68BA9A0904523DF2443F26616BEE15822B405132778906083C7645CE1D3221B5C06D925AAC141ABE3D127D32FEAE1B5ACBA9267AC3FC0B33579D763D1AF6E35AC3E4BD30CC061AB6273A3BCA647B4180C7C446ABA07B26004AD70722900974AF0EBE8A19FB5F5AC368B348C8F01DB90E38999A7820934AD2F9A4E96957C6A710D88D9E31F8064EB5A953F123EDBFE05A2821D7DF25F4A5EA9BC39FC06D19A541D','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred_verify.py"]');
INSERT INTO "captures" VALUES(9,'deferred_probe','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred_probe.py"]','deferred','probe',NULL,NULL,'network',1,0,NULL,'scheduler across daylight saving',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:08:48+00:00','2026-12-24T09:08:55+00:00','2026-12-24T09:09:32+00:00',X'7801E554416EDC300CFC8AA0530B048BE45A20E81FDA023D0481A1B5C6B66A597248391B23D8BF87D4A6DE4D9B53D05B6F322D92C3E18C9E2D17D7C37E3176A6BC87BD32767205145C94605A6294489B3D9A83E386E0BC840B2DD08B79422A2C81BB675B164A72BA96F8C3924B2DF973588DCF605306186E07F825828CA7D015E35ACACCC6BB35867E2886DD6348FD5745C0A14FB5BF753CC2378761D570C97368A5873D977ABF48AD31E48342B33FA4B7C723629EA5772D68BA4C1593CCC339EDB6E24DD0F15EA72644B7478C02A0A33C9D7F7421EA787AED782FB80E993C371E6D0C095AA07391CF0449E0BFA547D8C1530B9A4B65A12AE36FC1F00C3782E48ADD3655778227CDB31FD2D1F1EA2DED174D44F1A95C36F89E450E4E34690882A598C0726A739F02C3EF6C5DF3B0A4F115FBECCA7042DB81480452CDB39BAB4C5505F2F34666D7634DB173E6F2692171D388F5D6E332AF91D067AB4A72DE5701DD5DEBD76F4B1DEF6516CBA8BFDE48E95F186558E72CFEE4F08E5B44FE41ACA3065676D26A82C724F791DA552731932C8E2B6F8502BCB0F6B080D5CD1DAAAFCE2BFFD81A9508425759D4B3D82C70C8FAD6D86FD0A66C18C90BBA3FC1C9DE24C1A57EB3ABE693EBEA9BA52F55279CEE5D3B6A31D5C3E90DDC5E8022EEDF1A137EA12DD2F91439BE002D80BFBD','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred_probe.py"]');
INSERT INTO "captures" VALUES(10,'deferred_seed','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred_seed.py"]','deferred','seed',NULL,NULL,'network',1,0,NULL,'uploader buffer entire files',NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:09:41+00:00','2026-12-24T09:09:48+00:00','2026-12-24T09:10:21+00:00',X'7801DD54C16A1C310CFD15A35302CB925E0BA11FD1420F210CDAB166C619AFEDCA9A6E9665FFBD92BBBB496808F412484E63C99EE7A7A7271FA00A8E045F1D54220F2B075B14E280517307A853DE255DDDDDDCEB1621C7406CB185BF962C542D3A802C6CE76E345D0BE1DC4E81A7DF1473D140F3428FA247E0E7B4773E537532915B4ACCE889DD661906FD5092C0E48610A97E83E34A39BC0EADAC933C87FD9E1510C5A1635206E242D5559FC7142AF9351C8DB20F235563A1940BCA647C3CE9C54CBE3305D6656FA0312413E5CB69D98A8492AB5C2D1C576EA6FDED8BDF3ACD5C83DD80DEAB8E67C5CEDCDBE527F9BA3E7B03BFBBD7F2C0826E87B56342FB4F78214D6FF356EBFB57DCA6B91EFB1F1515AE8631B59602D6594BDD4DAD4CC925F486F6561B4C0FF38191811FDAB34B575D037343E6D64BADA0E6B46E4D31E02E58416989AA183045DC508C7AF9C079FBB461AD3E454DA55D665F3B4FBDF5C000068CF549124DBCB0C4E7164485A3C79EB898670F1F71E2A625CD271BBFEFC0D970B537ED62414CE3C56ABAE919873661F6680D3AFB1BEC679519CCC085F3E66C4B0D459DDBAAB011677AA05E424E7F33C73F0E07B7E3','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred_seed.py"]');
INSERT INTO "captures" VALUES(11,'deferred_triage','session','[0]','["/home/dev/shop", "/home/dev/shop/deferred_triage.py"]','deferred','triage',NULL,NULL,'network',1,0,NULL,NULL,NULL,NULL,NULL,0.0,NULL,NULL,NULL,'2026-12-24T09:10:30+00:00','2026-12-24T09:10:37+00:00','2026-12-24T09:11:03+00:00',X'78016D91C14EC3300C865F25F209A469822B12E221387098A62A6BDC35344B82EDB24DD5DE1DBB2B68026EFE1DFBF767670216BF47787220142D5A393878411549B313705F8E59A3CDC3569FD0538A48A64D7E8C45904D4D202359DD83A6B9A21FE62A08F889A954159A173C8996C05B7F76A1203BE9D13132C7925D5BCA10D1E1A94642E73B6570848A47C22F705929CBFF23943ACBADFD6B51632FCE6BBF92888BAC515BF6393286355C0C3DC4BD9A5FD1AB97DEB802764884A1B9DE625DCF669B62B6033D2EE1BC2ED4C27237525AB901CFCFBF1A1BCDDD834DF12160B021F3F5BEF96780E5944D5B82D96FB6BA2298688E9E1B426F7D9D4F8C9A3F94832E398F36DB63A1C04DC0D6D8FED669631E93B2019E5AA46A6B4E379F6516FD9887AB9FCD659C6D962E9FF7C9981619487FC36AED6F3BADDCF9765009769D4A6577532B98D20F26E13BB6A29FBB0CFA02E5E3C7D9','ended',NULL,NULL,'["/home/dev/shop", "/home/dev/shop/deferred_triage.py"]');
CREATE TABLE disputes (
            probe_id INTEGER PRIMARY KEY, reason TEXT, disputed_at TEXT NOT NULL);
INSERT INTO "disputes" VALUES(4,NULL,'2026-12-24T09:04:48+00:00');
CREATE TABLE occurrences (
            id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL REFERENCES topics(id),
            session_id TEXT NOT NULL, seed_id INTEGER, wording TEXT NOT NULL, folded TEXT NOT NULL,
            seen_at TEXT NOT NULL);
INSERT INTO "occurrences" VALUES(1,2,'passed',1,'does retried payment idempotency','does retried payment idempotency','2026-12-24T09:01:31+00:00');
INSERT INTO "occurrences" VALUES(2,3,'missed',2,'webhook signature compared constant','webhook signature compared constant','2026-12-24T09:02:37+00:00');
INSERT INTO "occurrences" VALUES(3,4,'disputed',3,'does migration orders table','does migration orders table','2026-12-24T09:03:45+00:00');
INSERT INTO "occurrences" VALUES(4,5,'muted',4,'linter reorder these imports','linter reorder these imports','2026-12-24T09:04:57+00:00');
INSERT INTO "occurrences" VALUES(5,6,'code',5,'refund fresh_key','refund fresh_key','2026-12-24T09:05:51+00:00');
CREATE TABLE probes (
            id INTEGER PRIMARY KEY, seed_id INTEGER NOT NULL REFERENCES seeds(id),
            question TEXT NOT NULL, criteria TEXT NOT NULL, options TEXT, correct_idx INTEGER,
            explanation TEXT, cost_usd REAL, duration_ms INTEGER, created_at TEXT NOT NULL, reasons TEXT, unchecked INTEGER, follow_up TEXT, closed INTEGER, code TEXT);
INSERT INTO "probes" VALUES(2,1,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It runs the request a second time", "It rejects the retry as a duplicate", "It replays the stored response", "It waits for the first to finish"]',0,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:02:12+00:00','["A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(3,2,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It rejects the retry as a duplicate", "It waits for the first to finish", "It replays the stored response", "It runs the request a second time"]',3,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:03:19+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(4,3,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It waits for the first to finish", "It replays the stored response", "It rejects the retry as a duplicate", "It runs the request a second time"]',3,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:04:28+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored."]',NULL,NULL,1,NULL);
INSERT INTO "probes" VALUES(5,4,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It rejects the retry as a duplicate", "It waits for the first to finish", "It runs the request a second time", "It replays the stored response"]',2,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:05:41+00:00','["The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL,NULL);
INSERT INTO "probes" VALUES(6,5,'A client retries a timed-out POST with a fresh idempotency key. What does the server do?','[]','["It rejects the retry as a duplicate", "It runs the request a second time", "It replays the stored response", "It waits for the first to finish"]',1,'The server matches requests by key alone, so a fresh key makes a new request.',0.02,10,'2026-12-24T09:06:40+00:00','["The server cannot link the two requests without the same key.", "A fresh key matches nothing that the server has stored.", "The server cannot link the two requests without the same key.", "The server cannot link the two requests without the same key."]',NULL,NULL,NULL,'{"path": "refund.py", "line": 2, "lines": ["    refund = fresh_key()", "    post(order, refund)"]}');
CREATE TABLE seeds (
            id INTEGER PRIMARY KEY, session_id TEXT NOT NULL REFERENCES sessions(session_id),
            turn INTEGER NOT NULL, signal TEXT NOT NULL, topic TEXT NOT NULL, quotes TEXT NOT NULL,
            refs TEXT NOT NULL, decision TEXT NOT NULL, hypothesis TEXT NOT NULL, cost_usd REAL,
            duration_ms INTEGER, created_at TEXT NOT NULL, excerpt TEXT, happened_at TEXT);
INSERT INTO "seeds" VALUES(1,'passed',0,'asked_why','does retried payment idempotency','["Why does a retried payment need an idempotency key?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:01:38+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why does a retried payment need an idempotency key?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "passed.py", "line": 1, "lines": ["post(url, key=passed_key)"], "added": [0], "turn": 0}]}','2026-12-24T09:01:31+00:00');
INSERT INTO "seeds" VALUES(2,'missed',0,'asked_why','webhook signature compared constant','["Why must the webhook signature be compared in constant time?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:02:44+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why must the webhook signature be compared in constant time?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "missed.py", "line": 1, "lines": ["post(url, key=missed_key)"], "added": [0], "turn": 0}]}','2026-12-24T09:02:37+00:00');
INSERT INTO "seeds" VALUES(3,'disputed',0,'asked_why','does migration orders table','["Why does the migration lock the orders table?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:03:52+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why does the migration lock the orders table?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "disputed.py", "line": 1, "lines": ["post(url, key=disputed_key)"], "added": [0], "turn": 0}]}','2026-12-24T09:03:45+00:00');
INSERT INTO "seeds" VALUES(4,'muted',0,'asked_why','linter reorder these imports','["Why does the linter reorder these imports?"]','[]','Retries send an idempotency key.','The developer believes that any idempotency key makes a retried request safe.',0.01,5,'2026-12-24T09:05:04+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Why does the linter reorder these imports?"}, {"turn": 0, "speaker": "agent", "text": "So that a repeat is recognised."}], "hunks": [{"path": "muted.py", "line": 1, "lines": ["post(url, key=muted_key)"], "added": [0], "turn": 0}]}','2026-12-24T09:04:57+00:00');
INSERT INTO "seeds" VALUES(5,'code',0,'new_pattern','refund fresh_key','["refund = fresh_key()"]','["refund.py:2"]','','Someone who approved this would expect a retry to be safe, and it is not.',0.0,0,'2026-12-24T09:05:58+00:00','{"quotes": [{"turn": 0, "speaker": "developer", "text": "Add retries for refund."}], "hunks": [{"path": "refund.py", "line": 1, "lines": ["def send(order):", "    refund = fresh_key()", "    post(order, refund)"], "added": [0, 1, 2], "turn": 0}]}','2026-12-24T09:05:51+00:00');
CREATE TABLE sessions (
            session_id TEXT PRIMARY KEY, transcript_path TEXT NOT NULL, cwd TEXT, git_branch TEXT,
            verdict TEXT NOT NULL, signal TEXT, topic TEXT, cost_usd REAL, duration_ms INTEGER,
            discarded_usd REAL, discard_reason TEXT, triaged_at TEXT NOT NULL, read_until TEXT);
INSERT INTO "sessions" VALUES('passed','$HOME/.claude/projects/-home-dev-shop/passed.jsonl','/home/dev/shop','main','ask','asked_why','does retried payment idempotency',0.01,5,NULL,NULL,'2026-12-24T09:02:13+00:00',NULL);
INSERT INTO "sessions" VALUES('missed','$HOME/.claude/projects/-home-dev-shop/missed.jsonl','/home/dev/shop','main','ask','asked_why','webhook signature compared constant',0.01,5,NULL,NULL,'2026-12-24T09:03:20+00:00',NULL);
INSERT INTO "sessions" VALUES('disputed','$HOME/.claude/projects/-home-dev-shop/disputed.jsonl','/home/dev/shop','main','ask','asked_why','does migration orders table',0.01,5,NULL,NULL,'2026-12-24T09:04:29+00:00',NULL);
INSERT INTO "sessions" VALUES('muted','$HOME/.claude/projects/-home-dev-shop/muted.jsonl','/home/dev/shop','main','ask','asked_why','linter reorder these imports',0.01,5,NULL,NULL,'2026-12-24T09:05:42+00:00',NULL);
INSERT INTO "sessions" VALUES('code','$HOME/.claude/projects/-home-dev-shop/code.jsonl','/home/dev/shop','main','ask','new_pattern','refund fresh_key',0.01,5,NULL,NULL,'2026-12-24T09:06:41+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred_code','$HOME/.claude/projects/-home-dev-shop/deferred_code.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:07:43+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred_verify','$HOME/.claude/projects/-home-dev-shop/deferred_verify.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:08:40+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred_probe','$HOME/.claude/projects/-home-dev-shop/deferred_probe.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:09:33+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred_seed','$HOME/.claude/projects/-home-dev-shop/deferred_seed.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:10:22+00:00',NULL);
INSERT INTO "sessions" VALUES('deferred_triage','$HOME/.claude/projects/-home-dev-shop/deferred_triage.jsonl','/home/dev/shop','main','error',NULL,NULL,NULL,NULL,NULL,NULL,'2026-12-24T09:11:04+00:00',NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('min_format','3');
INSERT INTO "settings" VALUES('last_forget','1798610991029815335');
INSERT INTO "settings" VALUES('has_controls','true');
INSERT INTO "settings" VALUES('visited_through_probe','4');
CREATE TABLE sightings (
            session TEXT PRIMARY KEY, seen_at TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "sightings" VALUES('073419946742b4e379cccab9278418d9','2026-12-24T09:08:53+00:00');
INSERT INTO "sightings" VALUES('0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:44+00:00');
INSERT INTO "sightings" VALUES('0f588fc1425e93af9cbc0d262f87995a','2026-12-24T09:10:35+00:00');
INSERT INTO "sightings" VALUES('1c33629a937098eaef1dc6e2ce9a6348','2026-12-24T09:02:42+00:00');
INSERT INTO "sightings" VALUES('284d1e8c4918248233df17642bbb940c','2026-12-24T09:01:36+00:00');
INSERT INTO "sightings" VALUES('5694d08a2e53ffcae0c3103e5ad6f607','2026-12-24T09:05:56+00:00');
INSERT INTO "sightings" VALUES('8fdb32ddbb0c798822b914a583072e97','2026-12-24T09:05:02+00:00');
INSERT INTO "sightings" VALUES('a3fbe4fb2c5ed96c963f03fbd34bce35','2026-12-24T09:06:55+00:00');
INSERT INTO "sightings" VALUES('a7a9dc5bcf71adb2edc202814060a5ab','2026-12-24T09:00:27+00:00');
INSERT INTO "sightings" VALUES('adbf45596cc1861ada1abefeb1419d63','2026-12-24T09:07:56+00:00');
INSERT INTO "sightings" VALUES('bbe1b31ca5c831acd0f0f2d7852ad85c','2026-12-24T09:09:46+00:00');
INSERT INTO "sightings" VALUES('cfa5ad96f5be4fc290f591b8afd95755','2026-12-24T09:00:12+00:00');
INSERT INTO "sightings" VALUES('ed87b96031b34ce1daad810cd4bfae61','2026-12-24T09:03:50+00:00');
CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
            named INTEGER NOT NULL, muted INTEGER NOT NULL);
INSERT INTO "topics" VALUES(2,'does retried payment idempotency','does retried payment idempotency',0,0);
INSERT INTO "topics" VALUES(3,'webhook signature compared constant','webhook signature compared constant',0,0);
INSERT INTO "topics" VALUES(4,'does migration orders table','does migration orders table',0,0);
INSERT INTO "topics" VALUES(5,'linter reorder these imports','linter reorder these imports',0,1);
INSERT INTO "topics" VALUES(6,'refund fresh_key','refund fresh_key',0,0);
CREATE TABLE turns (
            identity TEXT PRIMARY KEY, capture_id INTEGER, withheld INTEGER NOT NULL, edits_read_until TEXT) WITHOUT ROWID;
INSERT INTO "turns" VALUES('01a2a07f38550385',11,0,NULL);
INSERT INTO "turns" VALUES('0250991862497c66',6,0,NULL);
INSERT INTO "turns" VALUES('03d09a30aba72165',8,0,NULL);
INSERT INTO "turns" VALUES('20a156d65da682be',11,0,NULL);
INSERT INTO "turns" VALUES('214c79db7c20c206',5,0,NULL);
INSERT INTO "turns" VALUES('21e800e1cf66e72e',10,0,NULL);
INSERT INTO "turns" VALUES('262b78885f66d181',8,0,NULL);
INSERT INTO "turns" VALUES('2826e531a61140c1',NULL,1,NULL);
INSERT INTO "turns" VALUES('34aae7756160679e',6,0,NULL);
INSERT INTO "turns" VALUES('36ea5e9537bb964b',4,0,NULL);
INSERT INTO "turns" VALUES('4c3e062b9c1e710f',10,0,NULL);
INSERT INTO "turns" VALUES('66fb416758b49f79',10,0,NULL);
INSERT INTO "turns" VALUES('787113da3cf7e47e',4,0,NULL);
INSERT INTO "turns" VALUES('7ad5c54be26c3ec2',9,0,NULL);
INSERT INTO "turns" VALUES('7aee5ac2c5b40686',NULL,1,NULL);
INSERT INTO "turns" VALUES('82df1a8c69b092b2',9,0,NULL);
INSERT INTO "turns" VALUES('8c7321144c276ae4',5,0,NULL);
INSERT INTO "turns" VALUES('9c353ea2b82527be',7,0,NULL);
INSERT INTO "turns" VALUES('a02317121cc3e82a',7,0,NULL);
INSERT INTO "turns" VALUES('a32a400103bf028f',2,0,NULL);
INSERT INTO "turns" VALUES('ae02b3e0d345c9ef',6,0,NULL);
INSERT INTO "turns" VALUES('aec3189d3fc81a74',3,0,NULL);
INSERT INTO "turns" VALUES('bc13c34e80d90c9c',3,0,NULL);
INSERT INTO "turns" VALUES('bc83c3e18cbc6fe2',8,0,NULL);
INSERT INTO "turns" VALUES('ca2b57c8eb449e85',3,0,NULL);
INSERT INTO "turns" VALUES('cb11ff4faf930757',5,0,NULL);
INSERT INTO "turns" VALUES('cd50e0c3af8d7142',NULL,1,NULL);
INSERT INTO "turns" VALUES('d33a7145dfebc361',2,0,NULL);
INSERT INTO "turns" VALUES('d4e8c0710e4baa6d',4,0,NULL);
INSERT INTO "turns" VALUES('e18427722e473af02',2,0,NULL);
INSERT INTO "turns" VALUES('e1f1d3261be2b824f',9,0,NULL);
INSERT INTO "turns" VALUES('e2997a8d7b88edee6',4,0,NULL);
INSERT INTO "turns" VALUES('e3cadc9422338d3f',2,0,NULL);
INSERT INTO "turns" VALUES('e3d8502f9f4a96367',NULL,1,NULL);
INSERT INTO "turns" VALUES('e4fa945104121937e',7,0,NULL);
INSERT INTO "turns" VALUES('e56c07085002660b5',6,0,NULL);
INSERT INTO "turns" VALUES('e948aa5b0217710b9',11,0,NULL);
INSERT INTO "turns" VALUES('ec301134c5a47e9ee',8,0,NULL);
INSERT INTO "turns" VALUES('eda58439ce84a594e',10,0,NULL);
INSERT INTO "turns" VALUES('ee10fcb2f03136347',5,0,NULL);
INSERT INTO "turns" VALUES('eee597412b96103f6',3,0,NULL);
INSERT INTO "turns" VALUES('f01157b7a28e31be',11,0,NULL);
INSERT INTO "turns" VALUES('f0decfe9b664e8b8',9,0,NULL);
INSERT INTO "turns" VALUES('fd5c564f4b67064b',7,0,NULL);
CREATE TABLE votes (
            probe_id INTEGER PRIMARY KEY, worth INTEGER NOT NULL, voted_at TEXT NOT NULL);
INSERT INTO "votes" VALUES(2,1,'2026-12-24T09:02:30+00:00');
INSERT INTO "votes" VALUES(4,0,'2026-12-24T09:04:50+00:00');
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
INSERT INTO "sqlite_sequence" VALUES('captures',11);
INSERT INTO "sqlite_sequence" VALUES('topics',6);
COMMIT;
PRAGMA user_version = 3;
