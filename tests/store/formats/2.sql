BEGIN TRANSACTION;
CREATE TABLE adjustments (
	lesson_id INTEGER NOT NULL, 
	feedback_id INTEGER NOT NULL, 
	vector BLOB NOT NULL, 
	votes JSON NOT NULL, 
	CONSTRAINT pk_adjustments PRIMARY KEY (lesson_id, feedback_id), 
	CONSTRAINT fk_adjustments_lesson_id FOREIGN KEY(lesson_id) REFERENCES lessons (id) ON DELETE CASCADE, 
	CONSTRAINT fk_adjustments_feedback_id FOREIGN KEY(feedback_id) REFERENCES feedback (id) ON DELETE CASCADE
);
INSERT INTO "adjustments" VALUES(1,1,X'C911C911C911C911C911C911C911C911C911A839C911C911C911C911A839C911','[["place","file:///docs/prices.csv",1.0,true,false],["strategy","auto",1.0,false,false]]');
INSERT INTO "adjustments" VALUES(1,2,X'C911C911C911C911A839C911C911C911A839C911C911C911C911C911C911C911','[["place","file:///docs/gate.md#gate",1.0,true,false],["strategy","auto",1.0,false,false]]');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('2');
CREATE TABLE alerts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kind TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	value FLOAT NOT NULL, 
	usual FLOAT NOT NULL, 
	is_sent BOOLEAN NOT NULL
);
INSERT INTO "alerts" VALUES(1,'latency','2026-12-29 20:24:55.620964',9.0,1.0,0);
CREATE TABLE changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	at DATETIME NOT NULL
);
INSERT INTO "changes" VALUES(1,1,'stored','2026-12-29 20:24:53.190079');
INSERT INTO "changes" VALUES(2,1,'embedded','2026-12-29 20:24:53.205069');
INSERT INTO "changes" VALUES(3,2,'stored','2026-12-29 20:24:53.285865');
INSERT INTO "changes" VALUES(4,2,'embedded','2026-12-29 20:24:53.299291');
INSERT INTO "changes" VALUES(5,1,'stored','2026-12-29 20:24:55.424762');
INSERT INTO "changes" VALUES(6,1,'embedded','2026-12-29 20:24:55.431482');
CREATE TABLE citations (
	run_id TEXT NOT NULL, 
	n INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	uri TEXT NOT NULL, 
	version_id INTEGER, 
	span_start INTEGER, 
	span_end INTEGER, 
	CONSTRAINT pk_citations PRIMARY KEY (run_id, n), 
	CONSTRAINT fk_citations_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_citations_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE
);
INSERT INTO "citations" VALUES('451584319093433c94dee4fb65d76934',1,'passage','file:///docs/gate.md#gate',1,8,30);
INSERT INTO "citations" VALUES('0717999081544d9c83d7b01612293fb1',1,'passage','file:///docs/prices.csv',2,42,67);
INSERT INTO "citations" VALUES('7cc84a51a2944e0492585d94cd098708',1,'passage','file:///docs/gate.md#gate',1,8,60);
CREATE TABLE data_rows (
	table_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	cells JSON NOT NULL, 
	CONSTRAINT pk_data_rows PRIMARY KEY (table_id, position), 
	CONSTRAINT fk_data_rows_table_id FOREIGN KEY(table_id) REFERENCES data_tables (id) ON DELETE CASCADE
);
INSERT INTO "data_rows" VALUES(1,0,'["key",4]');
INSERT INTO "data_rows" VALUES(1,1,'["lock",12]');
CREATE TABLE data_tables (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	fields JSON NOT NULL, 
	row_count INTEGER NOT NULL, 
	CONSTRAINT fk_data_tables_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "data_tables" VALUES(1,2,'prices','[{"name":"item","type":"text","note":null},{"name":"price","type":"integer","note":null}]',2);
CREATE TABLE documents (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	uri TEXT NOT NULL, 
	record_id TEXT, 
	version_id INTEGER, 
	cutting TEXT, 
	CONSTRAINT uq_documents_uri UNIQUE (uri)
);
INSERT INTO "documents" VALUES(1,'file:///docs/gate.md',NULL,3,'1 256 32 words');
INSERT INTO "documents" VALUES(2,'file:///docs/prices.csv',NULL,2,'1 256 32 words');
CREATE TABLE events (
	run_id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	type TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	payload JSON NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (run_id, position), 
	CONSTRAINT fk_events_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',0,'started','2026-12-29 20:24:53.808020','{"id":"451584319093433c94dee4fb65d76934","session":"7d771a2924f54986ba0b26d63c0ed139","question":"Who won the cup in 1966?","strategy":"auto","brief":false,"sources":[],"tools":[],"plan":null,"user":{"name":"owner","groups":[],"admin":true,"role":null},"piece":null,"by_agent":false,"type":"started"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',1,'tool_started','2026-12-29 20:24:54.776752','{"tool_name":"search","arguments":{"query":"Who won the cup in 1966?"},"type":"tool_started"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',2,'tool_finished','2026-12-29 20:24:54.779530','{"tool_name":"search","evidence":[{"kind":"passage","uri":"file:///docs/gate.md#gate","title":"Gate","markdown":"The gate code is 4417. See [the prices](prices.csv).","text":"The gate code is 4417. See the prices.","fetched_at":"2026-12-29T20:24:53.182573Z","heading":"","record_id":null,"page":null,"lines":[3,3],"pin":{"version":1,"start":8,"end":60},"lead":0,"score":0.43782349911420193,"relevance":-10.0,"why":{"keyword":null,"vector":0.5174911618232727,"reranker":-10.0,"defines":null,"path":[],"duplicates":[],"unlearned":null},"dated":"2026-12-29T20:24:51.434489Z","is_part":false},{"kind":"passage","uri":"file:///docs/prices.csv","title":"prices","markdown":"| item | price |\n| --- | --- |\n| key | 4 |\n| lock | 12 |","text":"| item | price |\n| --- | --- |\n| key | 4 |\n| lock | 12 |","fetched_at":"2026-12-29T20:24:53.278859Z","heading":"","record_id":null,"page":null,"lines":null,"pin":{"version":2,"start":11,"end":67},"lead":0,"score":0.10139947480925389,"relevance":-10.0,"why":{"keyword":null,"vector":0.0016436184523627162,"reranker":-10.0,"defines":null,"path":[],"duplicates":[],"unlearned":null},"dated":"2026-12-29T20:24:51.434659Z","is_part":false}],"latency_ms":10,"unknown_names":[],"error":null,"fault":null,"values":[],"is_cut":false,"origins":[],"type":"tool_finished"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',3,'decided','2026-12-29 20:24:54.882786','{"about":"route","choice":"documents","reason":"it is a question","type":"decided"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',4,'decided','2026-12-29 20:24:54.883639','{"about":"evidence","choice":"look again","reason":"the chance that the evidence answers the question is 39%","type":"decided"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',5,'decided','2026-12-29 20:24:54.884240','{"about":"evidence","choice":"not enough","reason":"the chance that the evidence answers the question is 39%","type":"decided"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',6,'wrote','2026-12-29 20:24:54.884786','{"text":"I don''t know.","type":"wrote"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',7,'wrote','2026-12-29 20:24:54.889587','{"text":" I found nothing that clearly answers this.","type":"wrote"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',8,'wrote','2026-12-29 20:24:54.890533','{"text":" These come closest:","type":"wrote"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',9,'wrote','2026-12-29 20:24:54.891123','{"text":"\n\n- Gate [1]","type":"wrote"}');
INSERT INTO "events" VALUES('451584319093433c94dee4fb65d76934',10,'finished','2026-12-29 20:24:54.900014','{"answer":{"id":"451584319093433c94dee4fb65d76934","session":"7d771a2924f54986ba0b26d63c0ed139","status":"unknown","text":"I don''t know. I found nothing that clearly answers this. These come closest:\n\n- Gate [1]","claims":[],"citations":[{"n":1,"kind":"passage","uri":"file:///docs/gate.md#gate","record_id":null,"title":"Gate","heading":"","quote":"The gate code is 4417.","fetched_at":"2026-12-29T20:24:53.182573Z","page":null,"lines":[3,3],"pin":{"version":1,"start":8,"end":30}}],"risk":0.0,"truncated":false,"model":"none","steps":[{"step":1,"action":"call_tool","tool_name":"search","latency_ms":10,"prompt_tokens":0,"completion_tokens":0}],"usage":{"model_calls":0,"prompt_tokens":0,"completion_tokens":0,"seconds":1.056,"cost":null},"choices":[],"pending":null,"overdue":[]},"type":"finished"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',0,'started','2026-12-29 20:24:54.922314','{"id":"0717999081544d9c83d7b01612293fb1","session":"889501ee4cdb4425b639c459cd12d7af","question":"What is the price of a lock?","strategy":"auto","brief":false,"sources":[],"tools":[],"plan":null,"user":{"name":"owner","groups":[],"admin":true,"role":null},"piece":null,"by_agent":false,"type":"started"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',1,'tool_started','2026-12-29 20:24:54.961920','{"tool_name":"search","arguments":{"query":"What is the price of a lock?"},"type":"tool_started"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',2,'tool_finished','2026-12-29 20:24:54.964192','{"tool_name":"search","evidence":[{"kind":"passage","uri":"file:///docs/prices.csv","title":"prices","markdown":"| item | price |\n| --- | --- |\n| key | 4 |\n| lock | 12 |","text":"| item | price |\n| --- | --- |\n| key | 4 |\n| lock | 12 |","fetched_at":"2026-12-29T20:24:53.278859Z","heading":"","record_id":null,"page":null,"lines":null,"pin":{"version":2,"start":11,"end":67},"lead":0,"score":0.43782349911420193,"relevance":10.0,"why":{"keyword":1.4186089038848877,"vector":0.894688069820404,"reranker":10.0,"defines":null,"path":[],"duplicates":[],"unlearned":null},"dated":"2026-12-29T20:24:51.434659Z","is_part":false},{"kind":"passage","uri":"file:///docs/gate.md#gate","title":"Gate","markdown":"The gate code is 4417. See [the prices](prices.csv).","text":"The gate code is 4417. See the prices.","fetched_at":"2026-12-29T20:24:53.182573Z","heading":"","record_id":null,"page":null,"lines":[3,3],"pin":{"version":1,"start":8,"end":60},"lead":0,"score":0.00527255897907541,"relevance":0.0,"why":{"keyword":0.3788391053676605,"vector":0.6334782242774963,"reranker":0.0,"defines":null,"path":[],"duplicates":[],"unlearned":null},"dated":"2026-12-29T20:24:51.434489Z","is_part":false}],"latency_ms":16,"unknown_names":[],"error":null,"fault":null,"values":[],"is_cut":false,"origins":[],"type":"tool_finished"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',3,'decided','2026-12-29 20:24:55.004481','{"about":"route","choice":"tables","reason":"they explain all of it","type":"decided"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',4,'tool_started','2026-12-29 20:24:55.009458','{"tool_name":"find_tables","arguments":{"question":"What is the price of a lock?"},"type":"tool_started"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',5,'tool_finished','2026-12-29 20:24:55.011233','{"tool_name":"find_tables","evidence":[{"kind":"tool","uri":"file:///docs/prices.csv","title":"prices","markdown":"CREATE TABLE prices (item TEXT, price INTEGER);\n-- prices.item = ''lock''","text":"CREATE TABLE prices (item TEXT, price INTEGER);\n-- prices.item = ''lock''","fetched_at":"2026-12-29T20:24:55.002779Z","heading":"prices","record_id":null,"page":null,"lines":null,"pin":null,"lead":0,"score":0.0,"relevance":null,"why":{"keyword":null,"vector":null,"reranker":null,"defines":null,"path":[],"duplicates":[],"unlearned":null},"dated":null,"is_part":false}],"latency_ms":3,"unknown_names":[],"error":null,"fault":null,"values":[],"is_cut":false,"origins":[2],"type":"tool_finished"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',6,'decided','2026-12-29 20:24:55.044077','{"about":"evidence","choice":"search the text","reason":"Querying tables needs a chat model.","type":"decided"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',7,'decided','2026-12-29 20:24:55.045136','{"about":"evidence","choice":"enough","reason":"the chance that the evidence answers the question is 93%","type":"decided"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',8,'wrote','2026-12-29 20:24:55.050468','{"text":"| item | price |\n| --- | --- |\n| key | 4 |\n| lock | 12 |\n\n[1]","type":"wrote"}');
INSERT INTO "events" VALUES('0717999081544d9c83d7b01612293fb1',9,'finished','2026-12-29 20:24:55.052612','{"answer":{"id":"0717999081544d9c83d7b01612293fb1","session":"889501ee4cdb4425b639c459cd12d7af","status":"answered","text":"| item | price |\n| --- | --- |\n| key | 4 |\n| lock | 12 |\n\n[1]","claims":[{"text":"| item | price |\n| --- | --- |\n| key | 4 |\n| lock | 12 |","citations":[1],"verdict":"supported"}],"citations":[{"n":1,"kind":"passage","uri":"file:///docs/prices.csv","record_id":null,"title":"prices","heading":"","quote":"| key | 4 |\n| lock | 12 |","fetched_at":"2026-12-29T20:24:53.278859Z","page":null,"lines":null,"pin":{"version":2,"start":42,"end":67}}],"risk":0.067,"truncated":false,"model":"none","steps":[{"step":1,"action":"call_tool","tool_name":"search","latency_ms":16,"prompt_tokens":0,"completion_tokens":0},{"step":2,"action":"call_tool","tool_name":"find_tables","latency_ms":3,"prompt_tokens":0,"completion_tokens":0}],"usage":{"model_calls":0,"prompt_tokens":0,"completion_tokens":0,"seconds":0.111,"cost":null},"choices":[],"pending":null,"overdue":[]},"type":"finished"}');
INSERT INTO "events" VALUES('7cc84a51a2944e0492585d94cd098708',0,'started','2026-12-29 20:24:55.091086','{"id":"7cc84a51a2944e0492585d94cd098708","session":"96c196e04dcc4647b10e11149b2a252d","question":"What is the gate code?","strategy":"auto","brief":false,"sources":[],"tools":[],"plan":null,"user":{"name":"ann","groups":["staff"],"admin":false,"role":null},"piece":null,"by_agent":false,"type":"started"}');
INSERT INTO "events" VALUES('7cc84a51a2944e0492585d94cd098708',1,'tool_started','2026-12-29 20:24:55.152325','{"tool_name":"search","arguments":{"query":"What is the gate code?"},"type":"tool_started"}');
INSERT INTO "events" VALUES('7cc84a51a2944e0492585d94cd098708',2,'tool_finished','2026-12-29 20:24:55.153747','{"tool_name":"search","evidence":[{"kind":"passage","uri":"file:///docs/gate.md#gate","title":"Gate","markdown":"The gate code is 4417. See [the prices](prices.csv).","text":"The gate code is 4417. See the prices.","fetched_at":"2026-12-29T20:24:53.182573Z","heading":"","record_id":null,"page":null,"lines":[3,3],"pin":{"version":1,"start":8,"end":60},"lead":0,"score":0.5250041250206465,"relevance":10.0,"why":{"keyword":1.9477747678756714,"vector":0.6334782242774963,"reranker":10.0,"defines":"gate","path":[],"duplicates":[],"unlearned":null},"dated":"2026-12-29T20:24:51.434489Z","is_part":false},{"kind":"passage","uri":"file:///docs/prices.csv","title":"prices","markdown":"| item | price |\n| --- | --- |\n| key | 4 |\n| lock | 12 |","text":"| item | price |\n| --- | --- |\n| key | 4 |\n| lock | 12 |","fetched_at":"2026-12-29T20:24:53.278859Z","heading":"","record_id":null,"page":null,"lines":null,"pin":{"version":2,"start":11,"end":67},"lead":0,"score":0.0014567683208710604,"relevance":-10.0,"why":{"keyword":null,"vector":0.22507509589195251,"reranker":-10.0,"defines":null,"path":[{"uri":"file:///docs/gate.md#gate","title":"Gate","kind":"link","name":"the prices"}],"duplicates":[],"unlearned":null},"dated":"2026-12-29T20:24:51.434659Z","is_part":false}],"latency_ms":23,"unknown_names":[],"error":null,"fault":null,"values":[],"is_cut":false,"origins":[],"type":"tool_finished"}');
INSERT INTO "events" VALUES('7cc84a51a2944e0492585d94cd098708',3,'decided','2026-12-29 20:24:55.167458','{"about":"route","choice":"documents","reason":"it is a question","type":"decided"}');
INSERT INTO "events" VALUES('7cc84a51a2944e0492585d94cd098708',4,'decided','2026-12-29 20:24:55.168267','{"about":"evidence","choice":"enough","reason":"the chance that the evidence answers the question is 91%","type":"decided"}');
INSERT INTO "events" VALUES('7cc84a51a2944e0492585d94cd098708',5,'wrote','2026-12-29 20:24:55.168863','{"text":"The gate code is 4417. See the prices. [1]","type":"wrote"}');
INSERT INTO "events" VALUES('7cc84a51a2944e0492585d94cd098708',6,'finished','2026-12-29 20:24:55.170587','{"answer":{"id":"7cc84a51a2944e0492585d94cd098708","session":"96c196e04dcc4647b10e11149b2a252d","status":"answered","text":"The gate code is 4417. See the prices. [1]","claims":[{"text":"The gate code is 4417. See the prices.","citations":[1],"verdict":"supported"}],"citations":[{"n":1,"kind":"passage","uri":"file:///docs/gate.md#gate","record_id":null,"title":"Gate","heading":"","quote":"The gate code is 4417. See [the prices](prices.csv).","fetched_at":"2026-12-29T20:24:53.182573Z","page":null,"lines":[3,3],"pin":{"version":1,"start":8,"end":60}}],"risk":0.086,"truncated":false,"model":"none","steps":[{"step":1,"action":"call_tool","tool_name":"search","latency_ms":23,"prompt_tokens":0,"completion_tokens":0}],"usage":{"model_calls":0,"prompt_tokens":0,"completion_tokens":0,"seconds":0.067,"cost":null},"choices":[],"pending":null,"overdue":[]},"type":"finished"}');
CREATE TABLE failures (
	source_id INTEGER NOT NULL, 
	uri TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	is_given_up BOOLEAN NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_failures PRIMARY KEY (source_id, uri), 
	CONSTRAINT fk_failures_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
INSERT INTO "failures" VALUES(1,'file:///docs/torn.pdf','the PDF file is truncated or damaged; copy or export it again',0,'2026-12-29 20:24:55.436985');
CREATE TABLE feedback (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_id TEXT NOT NULL, 
	user_name TEXT NOT NULL, 
	rating INTEGER NOT NULL, 
	comment TEXT, 
	preferred_uri TEXT, 
	at DATETIME NOT NULL, is_set_aside BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT fk_feedback_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "feedback" VALUES(1,'0717999081544d9c83d7b01612293fb1','owner',5,NULL,NULL,'2026-12-29 20:24:55.068522',0);
INSERT INTO "feedback" VALUES(2,'7cc84a51a2944e0492585d94cd098708','ann',5,NULL,NULL,'2026-12-29 20:24:55.192361',0);
CREATE TABLE gaps (
	run_id TEXT NOT NULL, 
	question TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	tries INTEGER NOT NULL, 
	asked_at DATETIME NOT NULL, 
	tried_at DATETIME, 
	closed_by TEXT, 
	CONSTRAINT pk_gaps PRIMARY KEY (run_id), 
	CONSTRAINT fk_gaps_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_gaps_closed_by FOREIGN KEY(closed_by) REFERENCES runs (id) ON DELETE SET NULL
);
INSERT INTO "gaps" VALUES('451584319093433c94dee4fb65d76934','Who won the cup in 1966?','unanswered',1,'2026-12-29 20:24:55.395814','2026-12-29 20:24:55.395662',NULL);
CREATE TABLE goals (
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	set_by_agent BOOLEAN NOT NULL, 
	priority INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	state TEXT NOT NULL, 
	failures INTEGER NOT NULL, 
	due_at DATETIME NOT NULL, 
	moved_at DATETIME NOT NULL, 
	"plan" JSON NOT NULL, 
	outcome TEXT NOT NULL, 
	reflection TEXT NOT NULL, 
	"key" TEXT, 
	source_id INTEGER, 
	run_id TEXT, 
	CONSTRAINT pk_goals PRIMARY KEY (id), 
	CONSTRAINT uq_goals_key UNIQUE ("key"), 
	CONSTRAINT fk_goals_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE, 
	CONSTRAINT fk_goals_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "goals" VALUES('451584319093433c94dee4fb65d76934','answer','Who won the cup in 1966?',0,50,'done','IDLE',0,'2026-12-29 20:24:53.774911','2026-12-29 20:24:54.881738','["Use search","Look further if that is not enough","Answer, and check each sentence"]','unknown','It is a gap: unanswered.',NULL,NULL,'451584319093433c94dee4fb65d76934');
INSERT INTO "goals" VALUES('0717999081544d9c83d7b01612293fb1','answer','What is the price of a lock?',0,50,'done','IDLE',0,'2026-12-29 20:24:54.916764','2026-12-29 20:24:55.042858','["Use search","Look further if that is not enough","Answer, and check each sentence"]','answered','Claims borne out: 1 of 1. The risk is 0.07.',NULL,NULL,'0717999081544d9c83d7b01612293fb1');
INSERT INTO "goals" VALUES('7cc84a51a2944e0492585d94cd098708','answer','What is the gate code?',0,50,'done','IDLE',0,'2026-12-29 20:24:55.089721','2026-12-29 20:24:55.166749','["Use search","Look further if that is not enough","Answer, and check each sentence"]','answered','Claims borne out: 1 of 1. The risk is 0.09.',NULL,NULL,'7cc84a51a2944e0492585d94cd098708');
INSERT INTO "goals" VALUES('fd9fbe470f664a66adc55f03f43d417b','retry','file:///docs',1,30,'open','ERROR',1,'2026-12-29 20:29:55.248241','2026-12-29 20:24:55.248249','["Try again what failed (1)","Read all of it, and store what has changed"]','Documents: 2 unchanged. Failed: 1. The first is file:///docs/torn.pdf: the PDF file is truncated or damaged; copy or export it again','','retry 1',1,NULL);
INSERT INTO "goals" VALUES('619d1462dbb545599b44bc67797d0dec','learn','new ratings',1,20,'done','IDLE',0,'2026-12-29 20:24:55.217129','2026-12-29 20:24:55.273340','["Work out what the ratings teach (2)","Replay each rated answer by what the others teach, and withhold what does harm"]','In the replay, 0 rated answers went better and 0 worse.','The lesson is adopted. Adjustments: 4. Withheld: 0.',NULL,NULL,NULL);
INSERT INTO "goals" VALUES('48a4a5dae9ac452784355ee40736d5c5','fill','Who won the cup in 1966?',1,1,'done','IDLE',0,'2026-12-29 20:24:55.217586','2026-12-29 20:24:55.397051','["Look for new and unread pages in 0 of the sources","Ask again, of the library"]','Documents added or updated: 0. Asked again: unknown.','The gap is still open.',NULL,NULL,'451584319093433c94dee4fb65d76934');
INSERT INTO "goals" VALUES('6562130cdafb4976901fe96d721bdbf1','refresh','file:///docs',0,50,'done','IDLE',0,'2026-12-29 20:24:55.406309','2026-12-29 20:24:55.614682','["Read all of it, and store what has changed"]','Documents: 1 updated, 1 unchanged. Failed: 1.','Earlier answers checked again: 1. No longer true: 1. Its interval is 3.22 days.',NULL,1,NULL);
CREATE TABLE holdings (
	source_id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	resource_id INTEGER, 
	CONSTRAINT pk_holdings PRIMARY KEY (source_id, document_id), 
	CONSTRAINT fk_holdings_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT fk_holdings_resource_id FOREIGN KEY(resource_id) REFERENCES resources (id), 
	CONSTRAINT fk_holdings_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
INSERT INTO "holdings" VALUES(1,1,1);
INSERT INTO "holdings" VALUES(1,2,2);
CREATE TABLE lessons (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	status TEXT NOT NULL, 
	feedback_to INTEGER NOT NULL, 
	embedder TEXT NOT NULL, 
	replay JSON NOT NULL, 
	at DATETIME NOT NULL
);
INSERT INTO "lessons" VALUES(1,'adopted',2,'words','{"helped":0,"harmed":0,"ratings":2,"adjustments":4,"withheld":0}','2026-12-29 20:24:55.266210');
CREATE TABLE links (
	passage_id INTEGER NOT NULL, 
	target TEXT NOT NULL, 
	label TEXT NOT NULL, 
	CONSTRAINT fk_links_passage_id FOREIGN KEY(passage_id) REFERENCES passages (id) ON DELETE CASCADE
);
INSERT INTO "links" VALUES(3,'prices.csv','the prices');
CREATE TABLE memories (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	text TEXT NOT NULL, 
	at DATETIME NOT NULL
, about TEXT DEFAULT '' NOT NULL);
INSERT INTO "memories" VALUES(1,'ann','fact','I work nights.','2026-12-29 20:24:55.196513','');
CREATE TABLE passages (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	text_hash TEXT NOT NULL, 
	span_start INTEGER NOT NULL, 
	span_end INTEGER NOT NULL, 
	lead INTEGER NOT NULL, 
	anchor TEXT, 
	page INTEGER, 
	first_line INTEGER, 
	last_line INTEGER, 
	headings JSON NOT NULL, 
	phrases JSON NOT NULL, 
	context TEXT NOT NULL, 
	context_line TEXT, 
	text TEXT NOT NULL, 
	markdown TEXT, 
	CONSTRAINT fk_passages_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "passages" VALUES(2,2,'6ddc3431cf213294d6b61efda3f3b693',11,67,0,NULL,NULL,NULL,NULL,'[]','[]','prices',NULL,'| item | price |
| --- | --- |
| key | 4 |
| lock | 12 |',NULL);
INSERT INTO "passages" VALUES(3,1,'dc22ce7683baf702013fab2b2cc9ffc6',8,60,0,'gate',NULL,3,3,'[]','["See"]','Gate',NULL,'The gate code is 9000. See the prices.','The gate code is 9000. See [the prices](prices.csv).');
CREATE TABLE properties (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_properties PRIMARY KEY (name)
);
INSERT INTO "properties" VALUES('embedder','words');
INSERT INTO "properties" VALUES('vectors_swept','{"embedder": "words", "change": 6, "document": 2, "embedded_to": 3}');
CREATE TABLE resources (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	source_id INTEGER NOT NULL, 
	uri TEXT NOT NULL, 
	fingerprint TEXT, 
	conversion TEXT, 
	skipped TEXT, 
	visit JSON, 
	checked_at DATETIME NOT NULL, quiet FLOAT DEFAULT '0' NOT NULL, changes FLOAT DEFAULT '0' NOT NULL, changing FLOAT DEFAULT '0' NOT NULL, pace FLOAT DEFAULT '1' NOT NULL, fills_gap BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT fk_resources_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE, 
	CONSTRAINT uq_resources_source_id UNIQUE (source_id, uri)
);
INSERT INTO "resources" VALUES(1,1,'file:///docs/gate.md','dda3a465b7d6d44a6edaf4088dec9cc2','2+ocr',NULL,'{"etag":null,"last_modified":null,"links":[],"link_texts":[],"images":[],"image_labels":[],"label":null,"canonical":null,"marks":[],"digest":null,"headings_digest":null,"wording_digest":null}','2026-12-29 20:24:55.425252',2.36227194926515046908e-05,1.0,2.27971064814814822468e-06,1.0,0);
INSERT INTO "resources" VALUES(2,1,'file:///docs/prices.csv','2b012769fef4598fa68e9780f533f8ac','2+ocr',NULL,'{"etag":null,"last_modified":null,"links":[],"link_texts":[],"images":[],"image_labels":[],"label":null,"canonical":null,"marks":[],"digest":null,"headings_digest":null,"wording_digest":null}','2026-12-29 20:24:55.433982',2.48522796961535146495e-05,0.0,0.0,1.0,0);
CREATE TABLE revisions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	title TEXT NOT NULL, 
	sections JSON NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT fk_revisions_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "revisions" VALUES(1,1,'changed','Gate','[{"heading":"","kind":"changed"}]','2026-12-29 20:24:55.420086');
CREATE TABLE run_documents (
	run_id TEXT NOT NULL, 
	document_id INTEGER NOT NULL, 
	CONSTRAINT pk_run_documents PRIMARY KEY (run_id, document_id), 
	CONSTRAINT fk_run_documents_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT fk_run_documents_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "run_documents" VALUES('451584319093433c94dee4fb65d76934',1);
INSERT INTO "run_documents" VALUES('451584319093433c94dee4fb65d76934',2);
INSERT INTO "run_documents" VALUES('0717999081544d9c83d7b01612293fb1',1);
INSERT INTO "run_documents" VALUES('0717999081544d9c83d7b01612293fb1',2);
INSERT INTO "run_documents" VALUES('7cc84a51a2944e0492585d94cd098708',1);
INSERT INTO "run_documents" VALUES('7cc84a51a2944e0492585d94cd098708',2);
CREATE TABLE runs (
	id TEXT NOT NULL, 
	session TEXT NOT NULL, 
	user_name TEXT NOT NULL, 
	question TEXT NOT NULL, 
	status TEXT NOT NULL, 
	started_at DATETIME NOT NULL, by_agent BOOLEAN DEFAULT 0 NOT NULL, risk FLOAT, checked_to INTEGER, 
	CONSTRAINT pk_runs PRIMARY KEY (id)
);
INSERT INTO "runs" VALUES('451584319093433c94dee4fb65d76934','7d771a2924f54986ba0b26d63c0ed139','owner','Who won the cup in 1966?','unknown','2026-12-29 20:24:53.775336',0,0.0,0);
INSERT INTO "runs" VALUES('0717999081544d9c83d7b01612293fb1','889501ee4cdb4425b639c459cd12d7af','owner','What is the price of a lock?','answered','2026-12-29 20:24:54.917044',0,0.067,0);
INSERT INTO "runs" VALUES('7cc84a51a2944e0492585d94cd098708','96c196e04dcc4647b10e11149b2a252d','ann','What is the gate code?','answered','2026-12-29 20:24:55.090014',0,0.086,1);
CREATE TABLE skills (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_id TEXT NOT NULL, 
	question TEXT NOT NULL, 
	"plan" JSON NOT NULL, 
	uses INTEGER NOT NULL, 
	CONSTRAINT fk_skills_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "skills" VALUES(1,'0717999081544d9c83d7b01612293fb1','What is the price of a lock?','{"steps":[],"question":"What is the price of a lock?"}',0);
CREATE TABLE source_groups (
	source_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT pk_source_groups PRIMARY KEY (source_id, name), 
	CONSTRAINT fk_source_groups_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
INSERT INTO "source_groups" VALUES(1,'staff');
CREATE TABLE sources (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	uri TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	options JSON NOT NULL, 
	furniture JSON NOT NULL, 
	added_at DATETIME NOT NULL, 
	reading_since DATETIME, 
	read_at DATETIME, quiet FLOAT DEFAULT '0' NOT NULL, changes FLOAT DEFAULT '0' NOT NULL, changing FLOAT DEFAULT '0' NOT NULL, pace FLOAT DEFAULT '1' NOT NULL, called_at DATETIME, signature TEXT, 
	CONSTRAINT uq_sources_uri UNIQUE (uri)
);
INSERT INTO "sources" VALUES(1,'file:///docs','folder','{"include":[],"exclude":[],"max_pages":null,"max_depth":null,"topic":null,"render":"auto"}','[]','2026-12-29 20:24:53.013906',NULL,'2026-12-29 20:24:55.437503',1.85614117110854822357e-05,1.0,2.28012731481481495778e-06,0.46,NULL,NULL);
CREATE TABLE stale_answers (
	run_id TEXT NOT NULL, 
	claims JSON NOT NULL, 
	CONSTRAINT pk_stale_answers PRIMARY KEY (run_id), 
	CONSTRAINT fk_stale_answers_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "stale_answers" VALUES('7cc84a51a2944e0492585d94cd098708','[{"text":"The gate code is 4417. See the prices.","verdict":"contradicted","uri":"file:///docs/gate.md#gate","old":"The gate code is 4417.","new":"The gate code is 9000."}]');
CREATE TABLE tokens (
	id TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	user_name TEXT NOT NULL, 
	groups JSON NOT NULL, 
	role TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	revoked_at DATETIME, 
	CONSTRAINT pk_tokens PRIMARY KEY (id), 
	CONSTRAINT uq_tokens_digest UNIQUE (digest)
);
INSERT INTO "tokens" VALUES('9ea8145ef0','9ea8145ef0a0ae79526ff978669486a1ebecd8fbabb8d481eaefa542bd98f8a4','ann','["staff"]','member','2026-12-29 20:24:55.197699',NULL);
CREATE TABLE transitions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	goal_id TEXT NOT NULL, 
	state TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	seconds FLOAT, 
	cause TEXT, 
	CONSTRAINT fk_transitions_goal_id FOREIGN KEY(goal_id) REFERENCES goals (id) ON DELETE CASCADE
);
INSERT INTO "transitions" VALUES(1,'451584319093433c94dee4fb65d76934','IDLE','2026-12-29 20:24:53.774911',1.5e-05,NULL);
INSERT INTO "transitions" VALUES(2,'451584319093433c94dee4fb65d76934','PLANNING','2026-12-29 20:24:53.774926',0.992158,NULL);
INSERT INTO "transitions" VALUES(3,'451584319093433c94dee4fb65d76934','EXECUTING','2026-12-29 20:24:54.767084',0.114607,NULL);
INSERT INTO "transitions" VALUES(4,'451584319093433c94dee4fb65d76934','REFLECTING','2026-12-29 20:24:54.881691',4.7e-05,NULL);
INSERT INTO "transitions" VALUES(5,'451584319093433c94dee4fb65d76934','IDLE','2026-12-29 20:24:54.881738',NULL,NULL);
INSERT INTO "transitions" VALUES(6,'0717999081544d9c83d7b01612293fb1','IDLE','2026-12-29 20:24:54.916764',1.1e-05,NULL);
INSERT INTO "transitions" VALUES(7,'0717999081544d9c83d7b01612293fb1','PLANNING','2026-12-29 20:24:54.916775',0.03442,NULL);
INSERT INTO "transitions" VALUES(8,'0717999081544d9c83d7b01612293fb1','EXECUTING','2026-12-29 20:24:54.951195',0.091577,NULL);
INSERT INTO "transitions" VALUES(9,'0717999081544d9c83d7b01612293fb1','REFLECTING','2026-12-29 20:24:55.042772',8.6e-05,NULL);
INSERT INTO "transitions" VALUES(10,'0717999081544d9c83d7b01612293fb1','IDLE','2026-12-29 20:24:55.042858',NULL,NULL);
INSERT INTO "transitions" VALUES(11,'7cc84a51a2944e0492585d94cd098708','IDLE','2026-12-29 20:24:55.089721',8.0e-06,NULL);
INSERT INTO "transitions" VALUES(12,'7cc84a51a2944e0492585d94cd098708','PLANNING','2026-12-29 20:24:55.089729',0.044225,NULL);
INSERT INTO "transitions" VALUES(13,'7cc84a51a2944e0492585d94cd098708','EXECUTING','2026-12-29 20:24:55.133954',0.032755,NULL);
INSERT INTO "transitions" VALUES(14,'7cc84a51a2944e0492585d94cd098708','REFLECTING','2026-12-29 20:24:55.166709',4.0e-05,NULL);
INSERT INTO "transitions" VALUES(15,'7cc84a51a2944e0492585d94cd098708','IDLE','2026-12-29 20:24:55.166749',NULL,NULL);
INSERT INTO "transitions" VALUES(16,'fd9fbe470f664a66adc55f03f43d417b','IDLE','2026-12-29 20:24:55.215848',0.009236,NULL);
INSERT INTO "transitions" VALUES(17,'619d1462dbb545599b44bc67797d0dec','IDLE','2026-12-29 20:24:55.217129',0.038358,NULL);
INSERT INTO "transitions" VALUES(18,'48a4a5dae9ac452784355ee40736d5c5','IDLE','2026-12-29 20:24:55.217586',0.073305,NULL);
INSERT INTO "transitions" VALUES(19,'fd9fbe470f664a66adc55f03f43d417b','PLANNING','2026-12-29 20:24:55.225084',0.002453,NULL);
INSERT INTO "transitions" VALUES(20,'fd9fbe470f664a66adc55f03f43d417b','EXECUTING','2026-12-29 20:24:55.227537',0.020712,NULL);
INSERT INTO "transitions" VALUES(21,'fd9fbe470f664a66adc55f03f43d417b','ERROR','2026-12-29 20:24:55.248249',NULL,'Documents: 2 unchanged. Failed: 1. The first is file:///docs/torn.pdf: the PDF file is truncated or damaged; copy or export it again');
INSERT INTO "transitions" VALUES(22,'619d1462dbb545599b44bc67797d0dec','PLANNING','2026-12-29 20:24:55.255487',0.004989,NULL);
INSERT INTO "transitions" VALUES(23,'619d1462dbb545599b44bc67797d0dec','EXECUTING','2026-12-29 20:24:55.260476',0.003927,NULL);
INSERT INTO "transitions" VALUES(24,'619d1462dbb545599b44bc67797d0dec','REFLECTING','2026-12-29 20:24:55.264403',0.008937,NULL);
INSERT INTO "transitions" VALUES(25,'619d1462dbb545599b44bc67797d0dec','IDLE','2026-12-29 20:24:55.273340',NULL,NULL);
INSERT INTO "transitions" VALUES(26,'48a4a5dae9ac452784355ee40736d5c5','PLANNING','2026-12-29 20:24:55.290891',0.017533,NULL);
INSERT INTO "transitions" VALUES(27,'48a4a5dae9ac452784355ee40736d5c5','EXECUTING','2026-12-29 20:24:55.308424',0.085324,NULL);
INSERT INTO "transitions" VALUES(28,'48a4a5dae9ac452784355ee40736d5c5','REFLECTING','2026-12-29 20:24:55.393748',0.003303,NULL);
INSERT INTO "transitions" VALUES(29,'48a4a5dae9ac452784355ee40736d5c5','IDLE','2026-12-29 20:24:55.397051',NULL,NULL);
INSERT INTO "transitions" VALUES(30,'6562130cdafb4976901fe96d721bdbf1','IDLE','2026-12-29 20:24:55.406309',0.001687,NULL);
INSERT INTO "transitions" VALUES(31,'6562130cdafb4976901fe96d721bdbf1','PLANNING','2026-12-29 20:24:55.407996',0.001701,NULL);
INSERT INTO "transitions" VALUES(32,'6562130cdafb4976901fe96d721bdbf1','EXECUTING','2026-12-29 20:24:55.409697',0.183272,NULL);
INSERT INTO "transitions" VALUES(33,'6562130cdafb4976901fe96d721bdbf1','REFLECTING','2026-12-29 20:24:55.592969',0.021713,NULL);
INSERT INTO "transitions" VALUES(34,'6562130cdafb4976901fe96d721bdbf1','IDLE','2026-12-29 20:24:55.614682',NULL,NULL);
CREATE TABLE vectors (
	embedder TEXT NOT NULL, 
	text_hash TEXT NOT NULL, 
	vector BLOB NOT NULL, 
	CONSTRAINT pk_vectors PRIMARY KEY (embedder, text_hash)
);
INSERT INTO "vectors" VALUES('words','6ddc3431cf213294d6b61efda3f3b693',X'2E0D2E0D2E0D2E0D2E0D2E0D2E0D2E0D10350F392E0D2E0D2E0D10350F392E0D');
INSERT INTO "vectors" VALUES('words','dc22ce7683baf702013fab2b2cc9ffc6',X'300E300E300E300E0D36300E300E300E0C3A0D36300E300E300E300E0D36300E');
CREATE TABLE versions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	title TEXT NOT NULL, 
	format TEXT NOT NULL, 
	language TEXT, 
	dated DATETIME, 
	first_line INTEGER, 
	fetched_at DATETIME NOT NULL, 
	markdown TEXT NOT NULL, 
	CONSTRAINT fk_versions_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "versions" VALUES(1,1,'c361cca83dbac6a11d09332b5957bdd1','Gate','markdown',NULL,'2026-12-29 20:24:51.434489',1,'2026-12-29 20:24:53.182573','# Gate

The gate code is 4417. See [the prices](prices.csv).
');
INSERT INTO "versions" VALUES(2,2,'ab1fe8e596d4f8143c6cf1ed0ee1bc7a','prices','csv',NULL,'2026-12-29 20:24:51.434659',NULL,'2026-12-29 20:24:53.278859','## prices

| item | price |
| --- | --- |
| key | 4 |
| lock | 12 |');
INSERT INTO "versions" VALUES(3,1,'d431ac68eb4bdb64fc83d0516b8ad9b3','Gate','markdown',NULL,'2026-12-29 20:24:55.404509',1,'2026-12-29 20:24:55.421116','# Gate

The gate code is 9000. See [the prices](prices.csv).
');
CREATE INDEX ix_documents_version_id ON documents (version_id);
CREATE INDEX ix_memories_user_name ON memories (user_name);
CREATE INDEX ix_runs_session ON runs (session);
CREATE INDEX ix_data_tables_document_id ON data_tables (document_id);
CREATE INDEX ix_feedback_run_id ON feedback (run_id);
CREATE INDEX ix_passages_document_id ON passages (document_id);
CREATE INDEX ix_passages_text_hash ON passages (text_hash);
CREATE INDEX ix_run_documents_document_id ON run_documents (document_id);
CREATE INDEX ix_versions_document_id ON versions (document_id);
CREATE INDEX ix_citations_version_id ON citations (version_id);
CREATE INDEX ix_holdings_document_id ON holdings (document_id);
CREATE INDEX ix_holdings_resource_id ON holdings (resource_id);
CREATE INDEX ix_links_passage_id ON links (passage_id);
CREATE INDEX ix_revisions_document_id ON revisions (document_id);
CREATE INDEX ix_revisions_at ON revisions (at);
CREATE INDEX ix_gaps_closed_by ON gaps (closed_by);
CREATE INDEX ix_adjustments_feedback_id ON adjustments (feedback_id);
CREATE INDEX ix_skills_run_id ON skills (run_id);
CREATE INDEX ix_goals_source_id ON goals (source_id);
CREATE INDEX ix_goals_run_id ON goals (run_id);
CREATE INDEX ix_goals_status ON goals (status);
CREATE INDEX ix_goals_moved_at ON goals (moved_at);
CREATE INDEX ix_transitions_goal_id ON transitions (goal_id);
CREATE INDEX ix_runs_started_at ON runs (started_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('sources',1);
INSERT INTO "sqlite_sequence" VALUES('resources',2);
INSERT INTO "sqlite_sequence" VALUES('documents',2);
INSERT INTO "sqlite_sequence" VALUES('versions',3);
INSERT INTO "sqlite_sequence" VALUES('passages',3);
INSERT INTO "sqlite_sequence" VALUES('changes',6);
INSERT INTO "sqlite_sequence" VALUES('data_tables',1);
INSERT INTO "sqlite_sequence" VALUES('transitions',34);
INSERT INTO "sqlite_sequence" VALUES('feedback',2);
INSERT INTO "sqlite_sequence" VALUES('memories',1);
INSERT INTO "sqlite_sequence" VALUES('lessons',1);
INSERT INTO "sqlite_sequence" VALUES('revisions',1);
INSERT INTO "sqlite_sequence" VALUES('alerts',1);
INSERT INTO "sqlite_sequence" VALUES('skills',1);
COMMIT;
