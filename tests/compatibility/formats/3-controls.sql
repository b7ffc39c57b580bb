BEGIN TRANSACTION;
CREATE TABLE controls (
                       kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT, changed INTEGER NOT NULL,
                       PRIMARY KEY (kind, key)) WITHOUT ROWID;
INSERT INTO "controls" VALUES('excluded_mark','084bdbf64c567411','e8d5eab08fa51ecd56ff3e744004ef76',1798580450836605534);
INSERT INTO "controls" VALUES('excluded_mark','9db56e165ecb31b9','e8d5eab08fa51ecd56ff3e744004ef76',1798580450836607046);
INSERT INTO "controls" VALUES('excluded_mark','c310689bff775148','e8d5eab08fa51ecd56ff3e744004ef76',1798580450836606766);
INSERT INTO "controls" VALUES('exclusion','/home/dev/client','yes',1798580450828320657);
INSERT INTO "controls" VALUES('forgotten','0df365ca17669584aa89f3caa4b225bd','2026-12-24T09:00:52+00:00',1798580450905348844);
INSERT INTO "controls" VALUES('pause','2026-12-24T09:00:13+00:00','2026-12-24T09:00:15+00:00',1798580450850456562);
INSERT INTO "controls" VALUES('setting','daily_budget_usd','2.5',1798580450820127116);
INSERT INTO "controls" VALUES('setting','last_forget','1798580450906416486',1798580450906422134);
INSERT INTO "controls" VALUES('setting','last_question_id','3',1798580451106236289);
INSERT INTO "controls" VALUES('withheld_mark','2a731e8d50ce2eb6','forgotten',1798580450903649689);
INSERT INTO "controls" VALUES('withheld_mark','2c68da51e1754f11','forgotten',1798580450903650340);
INSERT INTO "controls" VALUES('withheld_mark','e65528aaf8d0bb4c5','forgotten',1798580450903650480);
INSERT INTO "controls" VALUES('withheld_mark','f8f16e28ae7149dd','forgotten',1798580450903650591);
COMMIT;
PRAGMA user_version = 0;
