BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	at DATETIME NOT NULL
);
INSERT INTO "changes" VALUES(1,1,'stored','2026-12-25 22:31:41.477432');
INSERT INTO "changes" VALUES(2,1,'embedded','2026-12-25 22:31:41.489246');
INSERT INTO "changes" VALUES(3,2,'stored','2026-12-25 22:31:41.516841');
INSERT INTO "changes" VALUES(4,2,'embedded','2026-12-25 22:31:41.529313');
INSERT INTO "changes" VALUES(5,1,'stored','2026-12-25 22:31:42.341582');
INSERT INTO "changes" VALUES(6,1,'embedded','2026-12-25 22:31:42.345654');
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
INSERT INTO "citations" VALUES('01032f9e718744e09671ab5c47fe775d',1,'passage','file:///docs/gate.md#gate',1,8,56);
CREATE TABLE data_rows (
	table_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	cells JSON NOT NULL, 
	CONSTRAINT pk_data_rows PRIMARY KEY (table_id, position), 
	CONSTRAINT fk_data_rows_table_id FOREIGN KEY(table_id) REFERENCES data_tables (id) ON DELETE CASCADE
);
INSERT INTO "data_rows" VALUES(1,0,'["bolt",4]');
INSERT INTO "data_rows" VALUES(1,1,'["nut",2]');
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
INSERT INTO "events" VALUES('01032f9e718744e09671ab5c47fe775d',0,'started','2026-12-25 22:31:41.691223','{"id":"01032f9e718744e09671ab5c47fe775d","session":"one","question":"What is the gate code?","strategy":"auto","brief":false,"sources":[],"tools":[],"plan":null,"user":{"name":"ann","groups":["staff"],"admin":false},"type":"started"}');
INSERT INTO "events" VALUES('01032f9e718744e09671ab5c47fe775d',1,'tool_started','2026-12-25 22:31:42.312526','{"tool_name":"search","arguments":{"query":"What is the gate code?"},"type":"tool_started"}');
INSERT INTO "events" VALUES('01032f9e718744e09671ab5c47fe775d',2,'tool_finished','2026-12-25 22:31:42.314603','{"tool_name":"search","evidence":[{"kind":"passage","uri":"file:///docs/gate.md#gate","title":"Gate","markdown":"The gate code is 4417. See [prices](prices.csv).","text":"The gate code is 4417. See prices.","fetched_at":"2026-12-25T22:31:41.474755Z","heading":"","record_id":null,"page":null,"lines":[3,3],"pin":{"version":1,"start":8,"end":56},"lead":0,"score":0.5250041250206465,"relevance":10.0,"why":{"keyword":1.9966427087783813,"vector":0.6334782242774963,"reranker":10.0,"defines":"gate","path":[],"duplicates":[]},"dated":"2026-12-25T22:31:40.619627Z","is_part":false},{"kind":"passage","uri":"file:///docs/prices.csv","title":"prices","markdown":"| item | price |\n| --- | --- |\n| bolt | 4 |\n| nut | 2 |","text":"| item | price |\n| --- | --- |\n| bolt | 4 |\n| nut | 2 |","fetched_at":"2026-12-25T22:31:41.515412Z","heading":"","record_id":null,"page":null,"lines":null,"pin":{"version":2,"start":11,"end":66},"lead":0,"score":0.0020469779926740395,"relevance":-10.0,"why":{"keyword":null,"vector":0.2516465187072754,"reranker":-10.0,"defines":null,"path":[{"uri":"file:///docs/gate.md#gate","title":"Gate","kind":"link","name":"prices"}],"duplicates":[]},"dated":"2026-12-25T22:31:40.619679Z","is_part":false}],"latency_ms":19,"unknown_names":[],"error":null,"fault":null,"values":[],"is_cut":false,"origins":[],"type":"tool_finished"}');
INSERT INTO "events" VALUES('01032f9e718744e09671ab5c47fe775d',3,'decided','2026-12-25 22:31:42.325685','{"about":"route","choice":"documents","reason":"it is a question","type":"decided"}');
INSERT INTO "events" VALUES('01032f9e718744e09671ab5c47fe775d',4,'decided','2026-12-25 22:31:42.326877','{"about":"evidence","choice":"enough","reason":"the chance that the evidence answers the question is 91%","type":"decided"}');
INSERT INTO "events" VALUES('01032f9e718744e09671ab5c47fe775d',5,'wrote','2026-12-25 22:31:42.327808','{"text":"The gate code is 4417. See prices. [1]","type":"wrote"}');
INSERT INTO "events" VALUES('01032f9e718744e09671ab5c47fe775d',6,'finished','2026-12-25 22:31:42.330074','{"answer":{"id":"01032f9e718744e09671ab5c47fe775d","session":"one","status":"answered","text":"The gate code is 4417. See prices. [1]","claims":[{"text":"The gate code is 4417. See prices.","citations":[1],"verdict":"supported"}],"citations":[{"n":1,"kind":"passage","uri":"file:///docs/gate.md#gate","record_id":null,"title":"Gate","heading":"","quote":"The gate code is 4417. See [prices](prices.csv).","fetched_at":"2026-12-25T22:31:41.474755Z","page":null,"lines":[3,3],"pin":{"version":1,"start":8,"end":56}}],"risk":0.086,"truncated":false,"model":"none","steps":[{"step":1,"action":"call_tool","tool_name":"search","latency_ms":19,"prompt_tokens":0,"completion_tokens":0}],"usage":{"model_calls":0,"prompt_tokens":0,"completion_tokens":0,"seconds":0.632,"cost":null},"choices":[],"pending":null},"type":"finished"}');
CREATE TABLE feedback (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_id TEXT NOT NULL, 
	user_name TEXT NOT NULL, 
	rating INTEGER NOT NULL, 
	comment TEXT, 
	preferred_uri TEXT, 
	at DATETIME NOT NULL, 
	CONSTRAINT fk_feedback_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
CREATE TABLE goals (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	kind TEXT NOT NULL, 
	subject JSON NOT NULL, 
	set_by_agent BOOLEAN NOT NULL, 
	priority INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	due_at DATETIME NOT NULL
);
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
CREATE TABLE links (
	passage_id INTEGER NOT NULL, 
	target TEXT NOT NULL, 
	label TEXT NOT NULL, 
	CONSTRAINT fk_links_passage_id FOREIGN KEY(passage_id) REFERENCES passages (id) ON DELETE CASCADE
);
INSERT INTO "links" VALUES(3,'prices.csv','prices');
CREATE TABLE memories (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	user_name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	text TEXT NOT NULL, 
	at DATETIME NOT NULL
);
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
INSERT INTO "passages" VALUES(2,2,'a04667625cda867981b885ac5f84063a',11,66,0,NULL,NULL,NULL,NULL,'[]','[]','prices',NULL,'| item | price |
| --- | --- |
| bolt | 4 |
| nut | 2 |',NULL);
INSERT INTO "passages" VALUES(3,1,'aaddab4c990f6b4653e09aa6b90e0562',8,56,0,'gate',NULL,3,3,'[]','["See"]','Gate',NULL,'The gate code is 9000. See prices.','The gate code is 9000. See [prices](prices.csv).');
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
	checked_at DATETIME NOT NULL, 
	CONSTRAINT fk_resources_source_id FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE, 
	CONSTRAINT uq_resources_source_id UNIQUE (source_id, uri)
);
INSERT INTO "resources" VALUES(1,1,'file:///docs/gate.md','42da12f1adc5bd8a112856aca0c19206','2+ocr',NULL,'{"etag":null,"last_modified":null,"links":[],"link_texts":[],"images":[],"image_labels":[],"label":null,"canonical":null,"marks":[],"digest":null,"headings_digest":null,"wording_digest":null}','2026-12-25 22:31:42.341968');
INSERT INTO "resources" VALUES(2,1,'file:///docs/prices.csv','63e287dea90259c0d6e8973177311529','2+ocr',NULL,'{"etag":null,"last_modified":null,"links":[],"link_texts":[],"images":[],"image_labels":[],"label":null,"canonical":null,"marks":[],"digest":null,"headings_digest":null,"wording_digest":null}','2026-12-25 22:31:42.347427');
CREATE TABLE run_documents (
	run_id TEXT NOT NULL, 
	document_id INTEGER NOT NULL, 
	CONSTRAINT pk_run_documents PRIMARY KEY (run_id, document_id), 
	CONSTRAINT fk_run_documents_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT fk_run_documents_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "run_documents" VALUES('01032f9e718744e09671ab5c47fe775d',1);
INSERT INTO "run_documents" VALUES('01032f9e718744e09671ab5c47fe775d',2);
CREATE TABLE runs (
	id TEXT NOT NULL, 
	session TEXT NOT NULL, 
	user_name TEXT NOT NULL, 
	question TEXT NOT NULL, 
	status TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	CONSTRAINT pk_runs PRIMARY KEY (id)
);
INSERT INTO "runs" VALUES('01032f9e718744e09671ab5c47fe775d','one','ann','What is the gate code?','answered','2026-12-25 22:31:41.681281');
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
	read_at DATETIME, 
	CONSTRAINT uq_sources_uri UNIQUE (uri)
);
INSERT INTO "sources" VALUES(1,'file:///docs','folder','{"include":[],"exclude":[],"max_pages":null,"max_depth":null,"topic":null,"render":"auto"}','[]','2026-12-25 22:31:41.403093',NULL,'2026-12-25 22:31:42.349464');
CREATE TABLE vectors (
	embedder TEXT NOT NULL, 
	text_hash TEXT NOT NULL, 
	vector BLOB NOT NULL, 
	CONSTRAINT pk_vectors PRIMARY KEY (embedder, text_hash)
);
INSERT INTO "vectors" VALUES('words','a04667625cda867981b885ac5f84063a',X'CA0DCA0DCA0DCA0DCA0DCA0DCA0DA935A935A935CA0DCA0DCA0DA935A839CA0D');
INSERT INTO "vectors" VALUES('words','aaddab4c990f6b4653e09aa6b90e0562',X'300E300E300E300E0D36300E300E300E0C3A0D36300E300E300E300E0D36300E');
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
INSERT INTO "versions" VALUES(1,1,'061857d80adb33d6821d9162da6bbdd6','Gate','markdown',NULL,'2026-12-25 22:31:40.619627',1,'2026-12-25 22:31:41.474755','# Gate

The gate code is 4417. See [prices](prices.csv).
');
INSERT INTO "versions" VALUES(2,2,'53c48a1aec7c0f0370a3dbf6d8a59ba6','prices','csv',NULL,'2026-12-25 22:31:40.619679',NULL,'2026-12-25 22:31:41.515412','## prices

| item | price |
| --- | --- |
| bolt | 4 |
| nut | 2 |');
INSERT INTO "versions" VALUES(3,1,'471692723da9e2d3e1d55086882cca51','Gate','markdown',NULL,'2026-12-25 22:31:42.330883',1,'2026-12-25 22:31:42.337890','# Gate

The gate code is 9000. See [prices](prices.csv).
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('sources',1);
INSERT INTO "sqlite_sequence" VALUES('resources',2);
INSERT INTO "sqlite_sequence" VALUES('documents',2);
INSERT INTO "sqlite_sequence" VALUES('versions',3);
INSERT INTO "sqlite_sequence" VALUES('passages',3);
INSERT INTO "sqlite_sequence" VALUES('changes',6);
INSERT INTO "sqlite_sequence" VALUES('data_tables',1);
COMMIT;
