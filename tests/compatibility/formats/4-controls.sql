BEGIN TRANSACTION;
CREATE TABLE controls (
                       kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT, changed INTEGER NOT NULL,
                       PRIMARY KEY (kind, key)) WITHOUT ROWID;
INSERT INTO "controls" VALUES('excluded_mark','0afb6081bb56b108','e8d5eab08fa51ecd56ff3e744004ef76',1798608933047132822);
INSERT INTO "controls" VALUES('excluded_mark','7fb2005fbd71b0fb','e8d5eab08fa51ecd56ff3e744004ef76',1798608933047131199);
INSERT INTO "controls" VALUES('excluded_mark','c310689bff775148','e8d5eab08fa51ecd56ff3e744004ef76',1798608933047132571);
INSERT INTO "controls" VALUES('exclusion','/home/dev/client','yes',1798608933018866282);
INSERT INTO "controls" VALUES('forgotten','0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:54+00:00',1798608933138703903);
INSERT INTO "controls" VALUES('pause','2026-12-24T09:00:14+00:00','2026-12-24T09:00:16+00:00',1798608933069153009);
INSERT INTO "controls" VALUES('route','0df365ca17669584aa89f3caa4b225bd','22358b69983f67e2 the Claude login',1798608933091785760);
INSERT INTO "controls" VALUES('route','20cd938a2ea64f612b3523bc9219130c','22358b69983f67e2 the Claude login',1798608933381563100);
INSERT INTO "controls" VALUES('route','5a9b9fc8e986cc2fc9439778b39f965e','22358b69983f67e2 the Claude login',1798608933186026044);
INSERT INTO "controls" VALUES('route','62a2fed3d6e08c44835fce71f02210b1','22358b69983f67e2 the Claude login',1798608933480833551);
INSERT INTO "controls" VALUES('route','68c780cd132a0299c7cd3fa8649783cb','22358b69983f67e2 the Claude login',1798608933250737014);
INSERT INTO "controls" VALUES('route','a706016085b2165ee8db5b8cd64ce79e','22358b69983f67e2 the Claude login',1798608933566930073);
INSERT INTO "controls" VALUES('route','cfa5ad96f5be4fc290f591b8afd95755','22358b69983f67e2 the Claude login',1798608933043683697);
INSERT INTO "controls" VALUES('setting','daily_budget_usd','2.5',1798608933002148067);
INSERT INTO "controls" VALUES('setting','last_forget','1798608933140974069',1798608933140991896);
INSERT INTO "controls" VALUES('setting','last_question_id','3',1798608933536095394);
INSERT INTO "controls" VALUES('withheld_mark','023400981a0bbf8f','forgotten',1798608933133242242);
INSERT INTO "controls" VALUES('withheld_mark','1e5bb21d4bdaac01','forgotten',1798608933133242984);
INSERT INTO "controls" VALUES('withheld_mark','372e341a17b8f593','forgotten',1798608933133243334);
INSERT INTO "controls" VALUES('withheld_mark','e324c239163fb122d','forgotten',1798608933133243554);
COMMIT;
PRAGMA user_version = 0;
