-- The relay: making leases, and taking them back.

-- name: with_work
CREATE FUNCTION outbox_with_work() RETURNS TABLE (consumer text) LANGUAGE plpgsql AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY SELECT name FROM outbox_subscription
    WHERE (SELECT min(position) FROM outbox_delivery WHERE state = 'ready' AND consumer = name) > 0
       OR (SELECT min(due_at) FROM outbox_delivery
           WHERE state = 'delayed' AND consumer = name) <= outbox_now()
       OR (SELECT min(due_at) FROM outbox_delivery
           WHERE state = 'retrying' AND consumer = name) <= outbox_now()
       OR name IN (SELECT consumer FROM outbox_lease UNION ALL SELECT consumer FROM outbox_replay);
END $$;

-- name: state
-- `trial_in` is NULL while the circuit is closed. There is no row unless the consumer is subscribed.
CREATE FUNCTION outbox_state(_consumer text, _circuit text) RETURNS TABLE (
    paused bool, replaying bool, failures int, trial_in interval,
    leases int, unstarted int, slots int, expired bool, delays_due bool, backoffs_due bool
) LANGUAGE sql STABLE AS $$
    SELECT paused, EXISTS (SELECT FROM outbox_replay WHERE consumer = _consumer),
           coalesce(circuit.failures, 0), circuit.next_trial_at - outbox_now(), leases.*,
           (SELECT min(due_at) FROM outbox_delivery
            WHERE state = 'delayed' AND consumer = _consumer) <= outbox_now(),
           (SELECT min(due_at) FROM outbox_delivery
            WHERE state = 'retrying' AND consumer = _consumer) <= outbox_now()
    FROM outbox_subscription AS subscription
    LEFT JOIN outbox_circuitstate AS circuit ON circuit.name = _circuit,
    (SELECT count(*)::int, (count(*) - count(holder))::int, coalesce(sum(slots), 0)::int,
            bool_or(expires_at <= outbox_now())
     FROM outbox_lease WHERE consumer = _consumer) AS leases
    WHERE subscription.name = _consumer
$$;

-- name: pass
-- One pass for one consumer, which closes the lease _finished first. It gives the new leases,
-- whether another pass may make more at once, and whether a lease has expired or a replay waits.
-- A lease that a database crash forgets is simply made again, so the commit is not flushed.
CREATE FUNCTION outbox_pass(
    _consumer text, _circuit text, _external bool, _concurrency int, _batch_size int,
    _invitations int, _rate_interval interval, _rate_burst interval, _resend_after interval,
    _sweeping bool, _finished uuid, _holder uuid, _lock_wait text,
    OUT leases text[], OUT more bool, OUT expired bool, OUT replaying bool
) LANGUAGE plpgsql SET lock_timeout = 0 AS $$
DECLARE
    state record;
    ended text[];
    wanted int;
    capacity int;
    look_again bool;
BEGIN
    PERFORM set_config('lock_timeout', _lock_wait, true),
            set_config('synchronous_commit', 'off', true), outbox_lock_consumer(_consumer);
    IF _finished IS NOT NULL THEN
        DELETE FROM outbox_lease WHERE id = _finished AND holder = _holder RETURNING keys INTO ended;
        PERFORM outbox_wake(_consumer, ended);
    END IF;
    SELECT * INTO state FROM outbox_state(_consumer, _circuit);
    leases := '{}';
    more := false;
    expired := state.expired;
    replaying := state.replaying;
    IF NOT FOUND OR replaying THEN
        RETURN;
    END IF;
    IF state.delays_due THEN
        more := outbox_end_delays(_consumer);
    END IF;
    IF state.paused THEN
        RETURN;
    END IF;

    IF state.trial_in IS NULL THEN
        IF state.backoffs_due THEN
            more := outbox_end_backoffs(_consumer, 1000) OR more;
        END IF;
        -- A sweep invites a worker even if every slot is taken, so that a new one gets its share.
        wanted := CASE WHEN NOT _external THEN _concurrency - state.leases
                       WHEN state.slots < _concurrency OR _sweeping
                       THEN least(_concurrency - state.leases, _invitations - state.unstarted) END;
    ELSIF state.trial_in <= '0' THEN
        wanted := 1 - state.leases;
        -- Trials go to untried messages first and then to each failed one in turn, so that one
        -- which the provider can never take does not keep the circuit open.
        IF state.backoffs_due AND NOT EXISTS (SELECT FROM outbox_unleased(_consumer, 1)) THEN
            PERFORM outbox_end_backoffs(_consumer, 1);
        END IF;
    END IF;

    capacity := wanted * _batch_size;
    IF capacity > 0 AND _rate_interval IS NOT NULL THEN
        capacity := least(capacity, outbox_rate_left(_consumer, _rate_interval, _rate_burst));
    END IF;
    IF capacity > 0 THEN
        SELECT * INTO leases, look_again FROM outbox_lease_batches(
            _consumer, wanted, capacity, _batch_size, (NOT _external)::int, _resend_after);
        -- A trial found only deliveries to park, so the next pass turns to a failed one.
        more := more OR look_again
            OR coalesce(state.trial_in IS NOT NULL AND state.backoffs_due AND leases = '{}', false);
    END IF;
END $$;

-- name: lease_batches
-- Keys are dealt out over all free slots, so that a slow handler uses every worker. If room is
-- left, a head brings what follows it. A replay can put deliveries ahead of one that is retrying
-- or dead, and what follows ends there.
-- An external consumer's lease is an invitation. It lists one delivery and takes no slot, and the
-- worker that accepts it fills it.
CREATE FUNCTION outbox_lease_batches(
    _consumer text, _leases int, _capacity int, _batch_size int, _slots int, _wait interval,
    OUT leases text[], OUT look_again bool
) LANGUAGE plpgsql AS $$
DECLARE
    free record;
    depth int;
BEGIN
    SELECT * INTO free FROM outbox_free_heads(_consumer, _capacity);
    depth := 1 + (_capacity - cardinality(free.heads))
        / greatest(cardinality(array_positions(free.followed, true)), 1);
    WITH leased AS (
        INSERT INTO outbox_lease (id, consumer, deliveries, keys, slots, created_at, expires_at)
        SELECT gen_random_uuid(), _consumer, (array_agg(id ORDER BY place, n))[:_batch_size],
               array_agg(key) FILTER (WHERE n = 1), _slots, outbox_now(), outbox_now() + _wait
        FROM unnest(free.keys, free.heads, free.followed)
                 WITH ORDINALITY AS head (key, head, followed, place),
             unnest(CASE WHEN NOT followed OR depth = 1 THEN ARRAY[head] ELSE ARRAY(
                 SELECT id FROM (
                     SELECT id, bool_and(state IN ('ready', 'parked'))
                                    OVER (ORDER BY position) AS can_run
                     FROM outbox_in_order(_consumer, key, depth)
                 ) AS following WHERE can_run
             ) END) WITH ORDINALITY AS member (id, n)
        GROUP BY (place - 1) % _leases ORDER BY min(place)
        RETURNING id
    )
    SELECT ARRAY(SELECT id::text FROM leased) INTO leases;
    look_again := free.look_again AND cardinality(leases) < _leases;
END $$;

-- name: resend
-- A lease that is locked, here and below, is being settled or renewed at this moment.
WITH unstarted AS (
    UPDATE outbox_lease SET expires_at = outbox_now() + %(wait)s WHERE id = ANY(ARRAY(
        SELECT id FROM outbox_lease
        WHERE consumer = %(consumer)s AND expires_at <= outbox_now() AND holder IS NULL
        FOR UPDATE SKIP LOCKED))
    RETURNING id, created_at
)
SELECT id::text AS lease FROM unstarted ORDER BY created_at;

-- name: take_back
-- After a restart, a crash or a failover, the workers get a second to record what they did
-- meanwhile. It counts from the end of recovery, when the WAL writer starts. A role that may not see
-- that goes by its own first session.
-- No message is to blame for such a restart, or if its worker gave the lease up.
DELETE FROM outbox_lease WHERE id = ANY(ARRAY(
    SELECT id FROM outbox_lease
    WHERE consumer = %(consumer)s AND expires_at <= outbox_now() AND holder IS NOT NULL
      AND (SELECT coalesce(min(backend_start) FILTER (WHERE backend_type = 'walwriter'),
                           min(backend_start), pg_postmaster_start_time())
           FROM pg_stat_activity) < statement_timestamp() - interval '1 second'
    FOR UPDATE SKIP LOCKED))
RETURNING deliveries, keys, running,
          coalesce(started_at < pg_postmaster_start_time(), true) AS blameless;

-- name: withdraw_unstarted
WITH withdrawn AS (
    DELETE FROM outbox_lease WHERE consumer = %(consumer)s AND holder IS NULL RETURNING keys
)
SELECT outbox_wake(%(consumer)s, ARRAY(SELECT unnest(keys) FROM withdrawn));

-- name: heartbeat
INSERT INTO outbox_heartbeat (name, time)
SELECT %(name)s, outbox_now() WHERE NOT EXISTS (
    SELECT FROM outbox_heartbeat WHERE name = %(name)s
    AND time BETWEEN outbox_now() - 3 * %(tick)s AND outbox_now() + %(tick)s)
ON CONFLICT (name) DO UPDATE SET time = excluded.time;
