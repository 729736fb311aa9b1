"""The schema, as ordered steps. A released step is never edited: add another.

`PRAGMA user_version` is the number of steps applied. Rows hold JSON documents; a column stands
beside one only where a query needs it.
"""

from catcron.protocol.addresses import has_login, hide_addresses, hide_watched, without_login
from catcron.text import checksum, searchable

# What steps may call, beside SQLite's own functions.
FUNCTIONS = (checksum, searchable, has_login, hide_addresses, hide_watched, without_login)

MIGRATIONS: list[str] = [
    """
    CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

    CREATE TABLE scripts (
        id TEXT PRIMARY KEY,
        token TEXT NOT NULL UNIQUE,
        script TEXT NOT NULL,
        source TEXT NOT NULL,
        libraries TEXT NOT NULL
    );
    CREATE TABLE script_values (
        script_id TEXT NOT NULL REFERENCES scripts ON DELETE CASCADE,
        name TEXT NOT NULL,
        size INTEGER NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (script_id, name)
    );
    CREATE TABLE script_problems (
        script_id TEXT NOT NULL REFERENCES scripts ON DELETE CASCADE,
        message TEXT NOT NULL,
        time INTEGER NOT NULL,
        PRIMARY KEY (script_id, message)
    );

    CREATE TABLE tasks (
        seq INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        owner TEXT NOT NULL,
        key TEXT,
        name TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        asked_by TEXT NOT NULL,
        wake_at INTEGER,
        queued_as TEXT,
        planned_at INTEGER NOT NULL,
        ledger TEXT NOT NULL,
        task TEXT NOT NULL
    );
    CREATE INDEX tasks_by_owner ON tasks (owner);
    CREATE INDEX tasks_by_name ON tasks (name, owner, asked_by);
    CREATE INDEX tasks_by_fingerprint ON tasks (fingerprint, owner);
    CREATE UNIQUE INDEX tasks_by_key ON tasks (owner, key) WHERE key IS NOT NULL;
    CREATE INDEX tasks_by_wake ON tasks (wake_at) WHERE wake_at IS NOT NULL;
    CREATE INDEX tasks_queued ON tasks (queued_as) WHERE queued_as IS NOT NULL;
    CREATE TABLE watched (
        task_id TEXT PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
        text TEXT NOT NULL
    );

    CREATE TABLE runs (
        seq INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
        status TEXT NOT NULL,
        run TEXT NOT NULL
    );
    CREATE INDEX runs_by_task ON runs (task_id, seq, status);
    CREATE INDEX runs_open ON runs (status) WHERE status IN ('waiting', 'running');
    CREATE TABLE steps (
        seq INTEGER PRIMARY KEY,
        run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
        message TEXT NOT NULL
    );
    CREATE INDEX steps_by_run ON steps (run_id);

    CREATE TABLE usage (
        day TEXT NOT NULL,
        task_id TEXT NOT NULL,
        name TEXT NOT NULL,
        total INTEGER NOT NULL,
        usage TEXT NOT NULL,
        PRIMARY KEY (day, task_id)
    );
    CREATE TABLE notices (seq INTEGER PRIMARY KEY AUTOINCREMENT, notice TEXT NOT NULL);
    """,
    """
    CREATE TABLE outbox (
        seq INTEGER PRIMARY KEY AUTOINCREMENT,
        channel TEXT NOT NULL,
        next_try INTEGER NOT NULL DEFAULT 0,
        tries INTEGER NOT NULL DEFAULT 0,
        error TEXT,
        message TEXT NOT NULL
    );
    CREATE INDEX outbox_by_channel ON outbox (channel, next_try);
    """,
    """
    UPDATE tasks SET queued_as = 'model:' || queued_as WHERE queued_as IS NOT NULL;
    ALTER TABLE runs ADD COLUMN unheard INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX runs_unheard ON runs (task_id, seq) WHERE unheard;
    """,
    """
    CREATE TABLE watch_changes (
        run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
        change TEXT NOT NULL
    );
    """,
    """
    CREATE TABLE stored_values (
        storage TEXT NOT NULL,
        name TEXT NOT NULL,
        size INTEGER NOT NULL,
        secret INTEGER NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (storage, name)
    );
    CREATE INDEX secret_values ON stored_values (storage) WHERE secret;
    CREATE TABLE storages (
        storage TEXT PRIMARY KEY,
        count INTEGER NOT NULL,
        size INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TRIGGER value_added AFTER INSERT ON stored_values BEGIN
        INSERT INTO storages VALUES (new.storage, 1, new.size)
        ON CONFLICT (storage) DO UPDATE SET count = count + 1, size = size + new.size;
    END;
    CREATE TRIGGER value_changed AFTER UPDATE OF size ON stored_values BEGIN
        UPDATE storages SET size = size - old.size + new.size WHERE storage = old.storage;
    END;
    CREATE TRIGGER value_deleted AFTER DELETE ON stored_values BEGIN
        UPDATE storages SET count = count - 1, size = size - old.size WHERE storage = old.storage;
    END;
    INSERT INTO stored_values SELECT script_id, name, size, 0, value FROM script_values;
    DROP TABLE script_values;

    CREATE TABLE script_notes (
        script_id TEXT NOT NULL REFERENCES scripts ON DELETE CASCADE,
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        detail TEXT NOT NULL,
        PRIMARY KEY (script_id, kind, name)
    );
    """,
    """
    ALTER TABLE notices ADD COLUMN source TEXT NOT NULL DEFAULT '';
    ALTER TABLE notices ADD COLUMN stands_for INTEGER NOT NULL DEFAULT 1;
    UPDATE notices SET source = ifnull(json_extract(notice, '$.scriptId'), '');
    CREATE INDEX notices_by_source ON notices (source, seq);
    """,
    "ALTER TABLE usage ADD COLUMN cost REAL NOT NULL DEFAULT 0;",
    """
    ALTER TABLE tasks ADD COLUMN needs_page INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tasks ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tasks ADD COLUMN trouble_at INTEGER;
    UPDATE tasks SET
        needs_page = queued_as IS NULL AND json_extract(ledger, '$.waiting') IS NOT NULL,
        paused = json_extract(task, '$.enabled') IS 0,
        trouble_at = CASE
            WHEN json_extract(task, '$.pausedReason') IS NOT NULL
                THEN json_extract(task, '$.updatetime')
            WHEN json_extract(task, '$.enabled') AND json_extract(task, '$.lastRunStatus') = 'error'
                AND json_extract(task, '$.lastRunError') IS NOT 'cancelled'
                THEN json_extract(task, '$.lastruntime')
        END;
    CREATE INDEX tasks_in_order ON tasks (seq);
    CREATE INDEX tasks_paused ON tasks (seq, paused) WHERE paused;
    CREATE INDEX tasks_needing_page ON tasks (seq, needs_page) WHERE needs_page;
    CREATE INDEX tasks_in_trouble ON tasks (trouble_at, owner) WHERE trouble_at IS NOT NULL;
    """,
    """
    CREATE TABLE conversations (
        script_id TEXT NOT NULL REFERENCES scripts ON DELETE CASCADE,
        id TEXT NOT NULL,
        task_id TEXT REFERENCES tasks (id) ON DELETE CASCADE,
        title TEXT NOT NULL,
        updatetime INTEGER NOT NULL,
        length INTEGER NOT NULL,
        conversation TEXT NOT NULL,
        messages TEXT NOT NULL,
        PRIMARY KEY (script_id, id)
    );
    CREATE INDEX conversations_by_task ON conversations (task_id) WHERE task_id IS NOT NULL;
    CREATE INDEX tasks_by_conversation ON tasks (json_extract(task, '$.conversationId'))
        WHERE json_extract(task, '$.conversationId') IS NOT NULL;
    """,
    """
    CREATE TABLE script_logs (
        script_id TEXT NOT NULL REFERENCES scripts ON DELETE CASCADE,
        seq INTEGER NOT NULL,
        time INTEGER NOT NULL,
        level TEXT NOT NULL,
        revision TEXT NOT NULL,
        message TEXT NOT NULL,
        PRIMARY KEY (script_id, seq)
    );
    """,
    """
    ALTER TABLE tasks ADD COLUMN model TEXT;
    UPDATE tasks SET model = ifnull(json_extract(task, '$.modelId'), '')
        WHERE json_extract(task, '$.mode') = 'internal';
    CREATE INDEX tasks_by_model ON tasks (model) WHERE model IS NOT NULL;
    """,
    """
    CREATE TABLE code_pieces (code TEXT NOT NULL, part TEXT NOT NULL, piece TEXT NOT NULL);
    CREATE INDEX pieces_by_code ON code_pieces (code, part);
    INSERT INTO code_pieces SELECT id, 'source', source FROM scripts;
    INSERT INTO code_pieces SELECT id, 'libraries', libraries FROM scripts;
    ALTER TABLE scripts DROP COLUMN source;
    ALTER TABLE scripts RENAME COLUMN libraries TO code;
    UPDATE scripts SET code = id;
    """,
    """
    ALTER TABLE stored_values ADD COLUMN entry TEXT;
    CREATE TABLE password_entries (entry TEXT PRIMARY KEY) WITHOUT ROWID;

    CREATE TEMP TABLE watches AS SELECT id, json_extract(task, '$.watch.url') AS url FROM tasks
        WHERE json_extract(task, '$.watch.url') GLOB '*[@?#]*';
    UPDATE tasks SET
        name = iif(has_login(url), hide_watched(name, url), name),
        ledger = json_replace(ledger, '$.waiting.failure.error',
            hide_watched(json_extract(ledger, '$.waiting.failure.error'), url)),
        task = json_replace(task,
            '$.name', iif(has_login(url), hide_watched(name, url), name),
            '$.watch.url', without_login(url),
            '$.lastRunError', hide_watched(json_extract(task, '$.lastRunError'), url),
            '$.pausedReason', hide_watched(json_extract(task, '$.pausedReason'), url))
        FROM watches WHERE watches.id = tasks.id;
    UPDATE runs SET run = json_replace(run,
            '$.error', hide_watched(json_extract(run, '$.error'), url),
            '$.notes', json(hide_addresses(ifnull(json_extract(run, '$.notes'), '[]'))))
        FROM watches WHERE watches.id = task_id AND instr(run, '://');
    UPDATE usage SET name = hide_watched(name, url)
        FROM watches WHERE watches.id = task_id AND has_login(url);
    UPDATE notices SET notice = json_replace(notice,
            '$.title', hide_watched(json_extract(notice, '$.title'), url),
            '$.message', hide_watched(json_extract(notice, '$.message'), url))
        FROM watches WHERE watches.id = json_extract(notice, '$.taskId') AND has_login(url);
    UPDATE outbox SET message = json_replace(message,
            '$.title', hide_watched(json_extract(message, '$.title'), url),
            '$.text', hide_watched(json_extract(message, '$.text'), url))
        FROM runs JOIN watches ON watches.id = runs.task_id
        WHERE runs.id = json_extract(message, '$.runId') AND json_extract(message, '$.isFailure');
    INSERT INTO meta SELECT 'needs scrubbing', 'yes'
        WHERE EXISTS (SELECT 1 FROM stored_values WHERE secret)
        OR EXISTS (SELECT 1 FROM watches WHERE has_login(url));
    DROP TABLE watches;
    """,
    """
    CREATE INDEX tasks_renamed ON tasks (json_extract(ledger, '$.edits.replaced.name[0]'), owner)
        WHERE json_extract(ledger, '$.edits.replaced.name[0]') IS NOT NULL;
    """,
    # Resumes the tasks that 0.1.0 paused when its package was upgraded under it. Their plan is
    # dated in the future, so the scheduler makes it afresh, as after the clock was set back.
    """
    UPDATE tasks SET paused = 0, trouble_at = NULL, planned_at = 100000000000000,
        ledger = json_set(ledger, '$.failures', 0, '$.plannedAt', 100000000000000),
        task = json_set(
            json_remove(task, '$.pausedReason'),
            '$.enabled', json('true'), '$.nextruntime', 100000000000000
        )
    WHERE json_extract(task, '$.pausedReason')
        LIKE 'Paused after % The last: the worker process died';
    """,
    """
    ALTER TABLE outbox ADD COLUMN task_id TEXT NOT NULL DEFAULT '';
    ALTER TABLE outbox ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE outbox ADD COLUMN receipts TEXT NOT NULL DEFAULT '';
    ALTER TABLE outbox ADD COLUMN lagging TEXT NOT NULL DEFAULT '';
    UPDATE outbox SET task_id = coalesce(
        (SELECT task_id FROM runs WHERE id = json_extract(message, '$.runId')),
        (SELECT min(id) FROM tasks WHERE name = json_extract(message, '$.title')),
        json_extract(message, '$.title')
    );
    UPDATE outbox SET held = seq NOT IN (SELECT min(seq) FROM outbox GROUP BY channel, task_id);
    DROP INDEX outbox_by_channel;
    CREATE INDEX outbox_by_channel ON outbox (channel, held, next_try);
    CREATE INDEX outbox_by_task ON outbox (channel, task_id, seq);
    """,
    # The scheduler looks at each waiting run once, to note what it lacks and when it is overdue.
    """
    UPDATE tasks SET wake_at = 0 WHERE needs_page;
    UPDATE tasks SET ledger = json_set(ledger, '$.waiting.stagesDone', json('["watch"]'))
    WHERE json_type(ledger, '$.waiting.finding') IS NOT NULL;
    """,
    # `folder_upgrade` does the rest.
    "INSERT INTO meta VALUES ('copy task files', '');",
    "UPDATE outbox SET error = json_quote(error) WHERE error IS NOT NULL;",
    """
    ALTER TABLE script_problems ADD COLUMN reason TEXT NOT NULL DEFAULT 'null';
    UPDATE script_problems SET reason = json_object('code', 'stuck', 'text', message)
        WHERE message LIKE 'The script was switched off, because it held up all background %';
    """,
    # Codes for the two stored sentences that rules depend on. The rest are shown as they are.
    """
    UPDATE tasks SET
        task = json_set(task, '$.lastRunReason', json('{"code":"cancelled","text":"cancelled"}'))
        WHERE json_extract(task, '$.lastRunError') = 'cancelled';
    UPDATE runs SET run = json_set(run, '$.reason',
            json_object('code', 'unchanged', 'text', json_extract(run, '$.error')))
        WHERE status = 'skipped' AND json_extract(run, '$.error') = 'the watched page is unchanged';
    """,
    """
    CREATE TABLE doubts (
        task_id TEXT PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
        doubt TEXT NOT NULL
    );
    """,
    """
    CREATE TABLE learned (
        task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
        learner TEXT NOT NULL,
        clues TEXT NOT NULL,
        PRIMARY KEY (task_id, learner)
    );
    """,
    # The runs that are there count as read.
    """
    CREATE TABLE results (
        seq INTEGER PRIMARY KEY,
        run_id TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE,
        task_id TEXT NOT NULL,
        time INTEGER NOT NULL,
        status TEXT NOT NULL,
        news INTEGER NOT NULL,
        unread INTEGER NOT NULL,
        digest INTEGER NOT NULL,
        text TEXT NOT NULL
    );
    CREATE INDEX results_by_task ON results (task_id);
    CREATE INDEX results_by_time ON results (time, news);
    CREATE INDEX results_with_news ON results (seq) WHERE news;
    CREATE INDEX results_unread ON results (seq, status, unread) WHERE unread;
    CREATE VIRTUAL TABLE result_words USING fts5 (
        text, content = results, content_rowid = seq,
        tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
    );
    CREATE TRIGGER result_added AFTER INSERT ON results WHEN new.text != '' BEGIN
        INSERT INTO result_words (rowid, text) VALUES (new.seq, new.text);
    END;
    CREATE TRIGGER result_deleted AFTER DELETE ON results WHEN old.text != '' BEGIN
        INSERT INTO result_words (result_words, rowid, text) VALUES ('delete', old.seq, old.text);
    END;
    INSERT INTO results (run_id, task_id, time, status, news, unread, digest, text)
        SELECT id, task_id, time, status, news, 0, checksum(said),
            iif(news, searchable(substr(said, 1, 20000)), '')
        FROM (SELECT *, status = 'error' OR status = 'success' AND NOT quiet
                AND (said NOT IN ('', 'Done.') OR id IN (SELECT run_id FROM watch_changes)) AS news
            FROM (SELECT seq, id, task_id, status, json_extract(run, '$.endtime') AS time,
                json_extract(run, '$.quiet') IS 1 AS quiet,
                trim(printf('%s %s %s', json_extract(run, '$.error'),
                    json_extract(run, '$.result'), json_extract(run, '$.data'))) AS said
                FROM runs WHERE time IS NOT NULL))
        ORDER BY time, seq;

    CREATE TABLE series (
        id INTEGER PRIMARY KEY,
        task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
        name TEXT NOT NULL,
        count INTEGER NOT NULL DEFAULT 0,
        thinned_to INTEGER NOT NULL DEFAULT 0,
        text TEXT,
        UNIQUE (task_id, name)
    );
    CREATE TABLE samples (
        series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
        time INTEGER NOT NULL,
        value NOT NULL,
        PRIMARY KEY (series, time)
    ) WITHOUT ROWID;
    CREATE TEMP TABLE numbers AS
        SELECT task_id, key AS name, json_extract(run, '$.endtime') AS time, value
        FROM runs, json_each(run, '$.data')
        WHERE json_type(run, '$.data') = 'object' AND type IN ('integer', 'real')
            AND length(key) <= 200 AND time IS NOT NULL;
    INSERT INTO series (task_id, name) SELECT task_id, name FROM (
        SELECT task_id, name, row_number() OVER (PARTITION BY task_id ORDER BY min(rowid)) AS place
        FROM numbers GROUP BY task_id, name
    ) WHERE place <= 20;
    INSERT OR IGNORE INTO samples
        SELECT id, time, value FROM numbers JOIN series USING (task_id, name);
    UPDATE series SET count = (SELECT count(*) FROM samples WHERE series = series.id);
    DROP TABLE numbers;
    """,
    "CREATE TABLE model_limits (model TEXT PRIMARY KEY, day REAL NOT NULL, limits TEXT NOT NULL);",
    """
    CREATE TABLE trails (
        run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
        trail TEXT NOT NULL
    );
    """,
]
