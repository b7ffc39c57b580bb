BEGIN TRANSACTION;
CREATE TABLE controls (
                       kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT, changed INTEGER NOT NULL,
                       PRIMARY KEY (kind, key)) WITHOUT ROWID;
INSERT INTO "controls" VALUES('excluded_mark','4e7c88d6cf2d06e4','e8d5eab08fa51ecd56ff3e744004ef76',1798594703851326099);
INSERT INTO "controls" VALUES('excluded_mark','c310689bff775148','e8d5eab08fa51ecd56ff3e744004ef76',1798594703851325848);
INSERT INTO "controls" VALUES('excluded_mark','e4bd2051e71bfe38','e8d5eab08fa51ecd56ff3e744004ef76',1798594703851325257);
INSERT INTO "controls" VALUES('exclusion','/home/dev/client','yes',1798594703841239704);
INSERT INTO "controls" VALUES('forgotten','0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:54+00:00',1798594703890026944);
INSERT INTO "controls" VALUES('pause','2026-12-24T09:00:14+00:00','2026-12-24T09:00:16+00:00',1798594703862626999);
INSERT INTO "controls" VALUES('route','0df365ca17669584aa89f3caa4b225bd','34c7bcc6af824d90 the Claude login',1798594703871254169);
INSERT INTO "controls" VALUES('route','20cd938a2ea64f612b3523bc9219130c','34c7bcc6af824d90 the Claude login',1798594703981543861);
INSERT INTO "controls" VALUES('route','5a9b9fc8e986cc2fc9439778b39f965e','34c7bcc6af824d90 the Claude login',1798594703906677582);
INSERT INTO "controls" VALUES('route','62a2fed3d6e08c44835fce71f02210b1','34c7bcc6af824d90 the Claude login',1798594704023643967);
INSERT INTO "controls" VALUES('route','68c780cd132a0299c7cd3fa8649783cb','34c7bcc6af824d90 the Claude login',1798594703926353439);
INSERT INTO "controls" VALUES('route','a706016085b2165ee8db5b8cd64ce79e','34c7bcc6af824d90 the Claude login',1798594704057718592);
INSERT INTO "controls" VALUES('route','cfa5ad96f5be4fc290f591b8afd95755','34c7bcc6af824d90 the Claude login',1798594703849964687);
INSERT INTO "controls" VALUES('setting','daily_budget_usd','2.5',1798594703831518254);
INSERT INTO "controls" VALUES('setting','last_forget','1798594703891652441',1798594703891657590);
INSERT INTO "controls" VALUES('setting','last_question_id','3',1798594704045454506);
INSERT INTO "controls" VALUES('withheld_mark','023400981a0bbf8f','forgotten',1798594703888686822);
INSERT INTO "controls" VALUES('withheld_mark','0b12d89b6826b325','forgotten',1798594703888687373);
INSERT INTO "controls" VALUES('withheld_mark','9767ddb9e2bf007f','forgotten',1798594703888687554);
INSERT INTO "controls" VALUES('withheld_mark','e66edd0efee1ab67e','forgotten',1798594703888687744);
COMMIT;
PRAGMA user_version = 0;
