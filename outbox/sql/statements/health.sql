-- What the checks, the metrics and the console read. None of it calls a stored function, so that
-- it can report one as missing.

-- name: server
SELECT current_setting('transaction_read_only')::bool AS read_only,
       EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'
               AND state_change < statement_timestamp() - %(patience)s) AS no_standby;

-- name: use_disk
-- On a full disk a small write still succeeds, in a page that has room. With little work_mem this
-- one needs a new file of a megabyte, and it takes no lock and leaves nothing behind.
SELECT count(*) FROM unnest(array_fill(repeat('x', 1000), ARRAY[1000]));

-- name: heartbeats
-- One in the future was left before the clock was set back, so it is no sign of life either.
SELECT name, greatest(outbox_now() - time, time - outbox_now()) AS age
FROM outbox_heartbeat WHERE name NOT LIKE 'lock:%%';

-- name: backdate
WITH pings AS (
    UPDATE outbox_unanswered SET since = outbox_now() - %(silence)s
    WHERE since > outbox_now() + %(silence)s
)
UPDATE outbox_heartbeat SET time = outbox_now() - %(silence)s
WHERE time > outbox_now() + %(silence)s AND name NOT LIKE 'lock:%%';

-- name: await
INSERT INTO outbox_unanswered (name, since) SELECT unnest(%(names)s::text[]), outbox_now()
ON CONFLICT DO NOTHING;

-- name: unanswered
SELECT name FROM outbox_unanswered
WHERE since NOT BETWEEN outbox_now() - %(limit)s AND outbox_now() + %(limit)s;

-- name: failing_circuits
SELECT name, coalesce(nullif(reason, ''), 'see their failures') AS reason,
       next_trial_at IS NOT NULL AS open, coalesce(outbox_now() - failed_at, '0') AS lasted
FROM outbox_circuitstate
WHERE next_trial_at IS NOT NULL OR (failures > 1 AND failed_at < outbox_now() - %(silence)s);

-- name: long_transactions
-- The query's text is left out, because it can name a person and alerts leave the site.
SELECT pid, usename AS user, application_name AS application, state,
       statement_timestamp() - xact_start AS age
FROM pg_stat_activity
WHERE datname = current_database() AND backend_type = 'client backend'
  AND pid <> pg_backend_pid() AND xact_start < statement_timestamp() - %(limit)s
  -- A backup is one long transaction by design.
  AND (application_name !~ '^pg_dump$|-backup$' OR xact_start < statement_timestamp() - interval '1 hour')
ORDER BY xact_start;

-- name: depths
-- One pass over the table. A delivery that is delayed, or that its handler put off for the first
-- time, has a `since` in the future: it is not late, and is no part of the depth.
WITH clock AS MATERIALIZED (SELECT outbox_now() AS now)
SELECT consumer, state, since <= (SELECT now FROM clock) AS due, count(*) AS deliveries,
       (SELECT now FROM clock) - min(since) AS age, bool_or(cause NOT IN ('', 'Later')) AS failing
FROM outbox_delivery GROUP BY 1, 2, 3;

-- name: leases
SELECT consumer,
       coalesce(sum(CASE WHEN consumer = ANY(%(external)s) THEN slots ELSE cardinality(deliveries) END)
                FILTER (WHERE holder IS NOT NULL AND expires_at > outbox_now()), 0) AS running,
       coalesce(outbox_now() - min(created_at) FILTER (WHERE holder IS NULL), '0') AS unstarted
FROM outbox_lease GROUP BY consumer;

-- name: recently_processed
SELECT consumer, count(*) AS rows, outbox_now() - min(time) AS age FROM (
    SELECT consumer, time FROM outbox_processedmessage
    WHERE time > outbox_now() - %(window)s AND outcome = 'handled'
    ORDER BY time DESC LIMIT %(limit)s
) AS recent GROUP BY consumer;

-- name: recently_failed
SELECT consumer, count(*) AS rows, outbox_now() - min(time) AS age FROM (
    SELECT consumer, time FROM outbox_failure WHERE time > outbox_now() - %(window)s
    ORDER BY time DESC LIMIT %(limit)s
) AS recent GROUP BY consumer;

-- name: discarded
SELECT consumer, outcome, total,
       CASE WHEN last_at > outbox_now() - interval '10 minutes' THEN recent ELSE 0 END AS recent
FROM outbox_discarded;

-- name: lock_job
-- A heartbeat row named lock:JOB holds the time until which the job is somebody's. One that is
-- further off than the term was taken before the clock was set back.
INSERT INTO outbox_heartbeat AS lock (name, time) VALUES ('lock:' || %(job)s, outbox_now() + %(term)s)
ON CONFLICT (name) DO UPDATE SET time = excluded.time
WHERE lock.time <= outbox_now() OR lock.time > excluded.time + interval '10 seconds';

-- name: unlock_job
UPDATE outbox_heartbeat SET time = outbox_now() + %(after)s WHERE name = 'lock:' || %(job)s;

-- name: rename_samples
-- Where both names have a sample of one moment, the old name's is left to be pruned.
UPDATE outbox_sample SET consumer = %(new)s
WHERE consumer = %(old)s AND time NOT IN (SELECT time FROM outbox_sample WHERE consumer = %(new)s);
