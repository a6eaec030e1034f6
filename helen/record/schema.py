"""The state file's tables. Step N takes a file from version N to N + 1, and a released step never changes."""

STEPS = (
    """
    CREATE TABLE actions (
        id INTEGER PRIMARY KEY,
        at REAL NOT NULL,
        source TEXT NOT NULL,
        verb TEXT NOT NULL,
        unit TEXT NOT NULL,
        fault_before TEXT NOT NULL,
        verdict TEXT,
        fault_after TEXT NOT NULL DEFAULT ''
    );
    CREATE INDEX actions_by_unit ON actions (unit, at);
    CREATE TABLE refusals (at REAL NOT NULL, route TEXT NOT NULL, verb TEXT NOT NULL, target TEXT NOT NULL);
    """,
    """
    CREATE TABLE exchanges (at REAL NOT NULL, id TEXT, source TEXT, route TEXT, verb TEXT, unit TEXT, found TEXT);
    CREATE INDEX exchanges_by_time ON exchanges (at);
    CREATE TABLE changes (at REAL NOT NULL, subject TEXT, state TEXT, cause TEXT, crashes INTEGER, is_new INTEGER);
    CREATE INDEX changes_by_time ON changes (at);
    CREATE TABLE sightings (subject TEXT PRIMARY KEY, state TEXT, invocation TEXT);
    CREATE TABLE jobs (unit TEXT PRIMARY KEY, invocation TEXT, state TEXT, at REAL NOT NULL, exact INTEGER);
    CREATE TABLE disk_samples (at REAL NOT NULL, host TEXT, mount TEXT, free_bytes INTEGER);
    CREATE INDEX disk_samples_by_disk ON disk_samples (host, mount, at);
    CREATE TABLE incidents (subject TEXT PRIMARY KEY, at REAL NOT NULL, stage TEXT);
    CREATE TABLE silences (subject TEXT PRIMARY KEY, at REAL NOT NULL);
    CREATE TABLE outbox (id TEXT, recipient TEXT, at REAL NOT NULL, alert TEXT);
    CREATE TABLE marks (name TEXT PRIMARY KEY, at REAL NOT NULL, boot TEXT);
    """,
)
VERSION = len(STEPS)
HISTORY_TABLES = ("actions", "refusals", "exchanges", "changes")
TIMED_TABLES = (*HISTORY_TABLES, "jobs", "disk_samples", "incidents", "silences", "outbox")
