// Whoever locks rows does so in this order: nodes by boot number, leases, the realm, and the rest.
// docs/saved-format.md describes the tables.

#include "realm/cluster/postgres/tables.h"

#include <fmt/format.h>

#include <string>

#include "proto/cluster.pb.h"
#include "proto/commit.pb.h"
#include "realm/store/blob.h"
#include "task/post/directory.h"

namespace realmkeep::postgres {
namespace {

// The numbers that the SQL spells out.
static_assert(kRealmStream == DungeonId{0} && kRegistrar == DungeonId{4294967295});
static_assert(proto::NodeRecord::JOINING == 0 && proto::NodeRecord::FENCED == 3);
static_assert(proto::Record::ACCOUNT == 2 && proto::Record::ADDRESS_BAN == 3 &&
              proto::Record::IDENTITY == 4);
static_assert(absl::StatusCode::kPermissionDenied == absl::StatusCode{7} &&
              absl::StatusCode::kFailedPrecondition == absl::StatusCode{9} &&
              absl::StatusCode::kUnauthenticated == absl::StatusCode{16});

// Rows that change all the time have room beside them, so that no index need change too.
constexpr const char* kTables = R"(
CREATE TABLE realm (version bigint NOT NULL, last_boot bigint NOT NULL, clock_zero bigint NOT NULL,
                    clock bigint NOT NULL);
INSERT INTO realm VALUES (0, 0, 0, 0);

CREATE TABLE nodes (boot bigint PRIMARY KEY, name text NOT NULL, era bigint NOT NULL,
                    state bigint NOT NULL DEFAULT 0, batch bigint NOT NULL DEFAULT 0,
                    clock bigint NOT NULL DEFAULT 0) WITH (fillfactor = 10);
CREATE TABLE node_records (boot bigint PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
                           record bytea NOT NULL);
CREATE TABLE leases (boot bigint PRIMARY KEY, expires bigint NOT NULL,
                     unreachable bigint[] NOT NULL DEFAULT '{}') WITH (fillfactor = 10);

CREATE TABLE streams (stream bigint PRIMARY KEY, owner bigint NOT NULL, epoch bigint NOT NULL,
                      version bigint NOT NULL, first bigint NOT NULL DEFAULT 1,
                      last bigint NOT NULL DEFAULT 0, bytes bigint NOT NULL DEFAULT 0,
                      snapshot_bytes bigint NOT NULL DEFAULT 0) WITH (fillfactor = 50);
CREATE INDEX ON streams (version);

CREATE TABLE blobs (stream bigint, number bigint, piece bigint, version bigint NOT NULL,
                    size bigint NOT NULL, checksum bigint NOT NULL, data bytea NOT NULL,
                    PRIMARY KEY (stream, number, piece));
CREATE INDEX ON blobs (version) WHERE stream = 0;

CREATE TABLE records (kind bigint, name bytea, version bigint NOT NULL, size bigint NOT NULL,
                      checksum bigint NOT NULL, data bytea, PRIMARY KEY (kind, name));
CREATE INDEX ON records (version) WHERE kind IN (2, 3);

CREATE TABLE directory (birthplace bigint, high bigint, low bigint, dungeon bigint NOT NULL,
                        PRIMARY KEY (birthplace, high, low)) WITH (fillfactor = 50);

-- What is too much for one statement waits here, unseen by any other transaction.
CREATE UNLOGGED TABLE staged (session integer, place bigint, data bytea NOT NULL,
                              PRIMARY KEY (session, place));

-- They are compressed already.
ALTER TABLE blobs ALTER data SET STORAGE EXTERNAL;
ALTER TABLE records ALTER data SET STORAGE EXTERNAL;
ALTER TABLE staged ALTER data SET STORAGE EXTERNAL;
)";

constexpr const char* kNodeFunctions = R"(
-- The timeline, which changes when a replica is promoted.
CREATE FUNCTION era() RETURNS bigint LANGUAGE sql AS $$
  SELECT ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint $$;

CREATE FUNCTION micros() RETURNS bigint LANGUAGE sql AS $$
  SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint $$;

CREATE FUNCTION raise_version() RETURNS bigint LANGUAGE sql AS $$
  UPDATE realm SET version = version + 1 RETURNING version $$;

-- Enough for a read. A write must hold the node's row first, or it could land after the fence.
CREATE FUNCTION check_node(me bigint, my_era bigint) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF my_era <> era() THEN RAISE 'outdated' USING ERRCODE = 'RK016'; END IF;
  PERFORM FROM nodes WHERE boot = me AND era = my_era AND state < 3;
  IF NOT FOUND THEN RAISE 'fenced' USING ERRCODE = 'RK007'; END IF;
END $$;

-- It writes the row, so that even a call that changes nothing else waits for the standby.
CREATE FUNCTION hold_node(me bigint, my_era bigint, other bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM nodes WHERE boot IN (me, other) ORDER BY boot FOR NO KEY UPDATE;
  PERFORM check_node(me, my_era);
  UPDATE nodes SET batch = batch WHERE boot = me;
END $$;

-- A client that is frozen in mid-statement holds its rows for ever. That of any other lapsed node
-- could be in the way too.
CREATE FUNCTION end_sessions(victims bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_terminate_backend(a.pid)
    FROM pg_stat_activity a
      JOIN nodes n ON a.application_name = format('realmkeep %s.%s', n.boot, n.era)
      LEFT JOIN leases l USING (boot)
    WHERE a.datname = current_database() AND pg_has_role(a.usesysid, 'USAGE')
      AND a.pid <> pg_backend_pid()
      AND (n.boot = ANY(victims) OR (a.backend_xid IS NOT NULL AND l.expires < micros()
                                     AND a.wait_event_type = 'Client'));
END $$;

CREATE FUNCTION give_registrar(me bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE new_version bigint := raise_version();
BEGIN
  INSERT INTO streams AS s VALUES (0, me, 1, new_version), (4294967295, me, 1, new_version)
    ON CONFLICT (stream) DO UPDATE SET owner = me, epoch = s.epoch + 1, version = new_version;
END $$;

CREATE FUNCTION join_node(my_name text, my_record bytea, lapsed bigint[], lease bigint, most bigint,
    OUT verdict text, OUT me bigint, OUT my_era bigint, OUT is_founder boolean, OUT time_now bigint)
LANGUAGE plpgsql AS $$
DECLARE victims bigint[]; live bigint; joining bigint; namesakes bigint;
BEGIN
  my_era := era();
  victims := ARRAY(SELECT boot FROM nodes JOIN leases USING (boot)
                   WHERE era <> my_era OR (boot = ANY(lapsed) AND expires < micros()));
  PERFORM end_sessions(victims);
  PERFORM FROM nodes WHERE boot = ANY(victims) ORDER BY boot FOR NO KEY UPDATE;
  WITH ended AS (DELETE FROM leases l USING nodes n
                 WHERE l.boot = n.boot AND n.boot = ANY(victims)
                   AND (era <> my_era OR expires < micros()) RETURNING l.boot)
    UPDATE nodes SET state = 3 WHERE boot IN (SELECT boot FROM ended);
  IF FOUND THEN PERFORM raise_version(); END IF;

  PERFORM FROM realm FOR UPDATE;
  SELECT count(*), count(*) FILTER (WHERE state = 0), count(*) FILTER (WHERE name = my_name)
    INTO live, joining, namesakes FROM nodes WHERE state < 3;
  verdict := CASE WHEN namesakes > 0 THEN 'namesake' WHEN live > 0 AND joining = live THEN 'founding'
                  WHEN live >= most THEN 'full' ELSE 'joined' END;
  IF verdict <> 'joined' THEN RETURN; END IF;

  is_founder := live = 0;
  -- A realm with a key counts at least the minutes since 2026: see links::LeastBootAt.
  UPDATE realm SET version = version + 1,
                   last_boot = greatest(last_boot + 1, (SELECT micros() / 60000000 - 29453760
                                                          FROM records WHERE kind = 4 LIMIT 1)),
                   clock = greatest(clock, (SELECT max(clock) FROM nodes))
    RETURNING last_boot INTO me;
  IF is_founder THEN
    UPDATE realm SET clock_zero = micros() - clock;
    PERFORM give_registrar(me);
  END IF;
  DELETE FROM nodes WHERE boot IN (
    SELECT boot FROM nodes n WHERE state = 3
      AND (name = my_name OR (SELECT count(*) FROM nodes WHERE state = 3 AND boot > n.boot) >= most)
    FOR UPDATE SKIP LOCKED);
  INSERT INTO nodes VALUES (me, my_name, my_era);
  INSERT INTO node_records VALUES (me, my_record);
  INSERT INTO leases VALUES (me, micros() + lease);
  SELECT micros() - clock_zero INTO time_now FROM realm;
END $$;

-- With no lease, there is one row all the same.
CREATE VIEW live_leases AS
  SELECT version, (SELECT micros()) AS time_now, boot, name, expires,
         array_to_string(unreachable, ' ') AS unreachable
    FROM realm LEFT JOIN (leases JOIN nodes USING (boot)) ON era = (SELECT era()) ORDER BY boot;

CREATE FUNCTION renew(me bigint, my_era bigint, lease bigint, named bigint[])
RETURNS SETOF live_leases LANGUAGE plpgsql AS $$
BEGIN
  PERFORM check_node(me, my_era), set_config('synchronous_commit', 'off', true);
  UPDATE leases SET expires = micros() + lease, unreachable = named WHERE boot = me;
  IF NOT FOUND THEN RAISE 'fenced' USING ERRCODE = 'RK007'; END IF;
  RETURN QUERY SELECT * FROM live_leases;
END $$;

CREATE FUNCTION fence(me bigint, my_era bigint, victim bigint, only_if_lapsed boolean) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM check_node(me, my_era);
  PERFORM FROM leases WHERE boot = victim AND only_if_lapsed AND expires >= micros();
  IF FOUND THEN RETURN; END IF;
  PERFORM end_sessions(ARRAY(SELECT boot FROM leases WHERE boot = victim));
  PERFORM hold_node(me, my_era, victim);
  DELETE FROM leases WHERE boot = victim AND (NOT only_if_lapsed OR expires < micros());
  IF NOT FOUND THEN RETURN; END IF;
  UPDATE nodes SET state = 3 WHERE boot = victim;
  PERFORM raise_version();
END $$;

CREATE FUNCTION advance(me bigint, my_era bigint, node bigint, new_state bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM hold_node(me, my_era, node);
  UPDATE nodes SET state = new_state WHERE boot = node AND state < new_state;
  IF FOUND THEN PERFORM raise_version(); END IF;
END $$;

CREATE FUNCTION take_registrar(me bigint, my_era bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM hold_node(me, my_era, me);
  PERFORM FROM realm FOR UPDATE;
  PERFORM FROM streams JOIN nodes ON boot = owner WHERE stream = 4294967295 AND state < 3;
  IF NOT FOUND THEN PERFORM give_registrar(me); END IF;
END $$;
)";

// A plan is kept for as long as its session, and may have been made while the tables were empty.
constexpr const char* kIndexesOnly = R"(
  SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off)";

constexpr const char* kStreamFunctions = R"(
CREATE FUNCTION is_in_charge(me bigint, owner bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN $2 <> 0 THEN $2 = me
              ELSE EXISTS(SELECT FROM streams WHERE stream = 4294967295 AND streams.owner = me) END $$;

CREATE FUNCTION staged_at(bigint) RETURNS bytea LANGUAGE sql STABLE AS $$
  SELECT data FROM staged WHERE session = pg_backend_pid() AND place = $1 $$;

-- Arrays with one prefix are the columns of one table: b for the pieces of blobs, o for owners, r
-- for records and d for the directory. A blob's place counts from 1 within its stream.
CREATE FUNCTION append(me bigint, my_era bigint, my_batch bigint, my_clock bigint, is_news boolean,
    born bigint[], journalled bigint[], dropped bigint[],
    b_stream bigint[], b_place bigint[], b_piece bigint[], b_size bigint[], b_checksum bigint[],
    b_data bytea[], o_stream bigint[], o_owner bigint[], o_epoch bigint[],
    r_kind bigint[], r_name bytea[], r_size bigint[], r_checksum bigint[], r_data bytea[],
    d_birthplace bigint[], d_high bigint[], d_low bigint[], d_dungeon bigint[])
RETURNS bigint LANGUAGE plpgsql {indexes_only} AS $$
DECLARE now_version bigint; stray bigint;
BEGIN
  UPDATE nodes SET batch = my_batch, clock = greatest(clock, my_clock)
    WHERE boot = me AND state < 3 AND era = my_era AND era = era() AND batch = my_batch - 1;
  IF NOT FOUND THEN
    PERFORM hold_node(me, my_era, me);
    PERFORM FROM nodes WHERE boot = me AND batch >= my_batch;
    IF NOT FOUND THEN RAISE 'fenced' USING ERRCODE = 'RK007'; END IF;
    RETURN (SELECT version FROM realm);
  END IF;
  IF is_news THEN now_version := raise_version(); ELSE SELECT version INTO now_version FROM realm; END IF;

  SELECT id INTO stray FROM unnest(journalled) id
    WHERE NOT EXISTS(SELECT FROM streams WHERE stream = id AND owner = me FOR NO KEY UPDATE);
  IF FOUND THEN RAISE 'this node does not own stream %', stray USING ERRCODE = 'RK009'; END IF;

  IF cardinality(born) > 0 THEN
    INSERT INTO streams AS s SELECT id, me, 1, now_version FROM unnest(born) id
      ON CONFLICT (stream) DO UPDATE SET owner = me, epoch = 1, version = now_version
        WHERE s.stream NOT IN (0, 4294967295);
  END IF;
  IF cardinality(b_stream) > 0 THEN
    INSERT INTO blobs
      SELECT b.stream, (SELECT last FROM streams WHERE stream = b.stream) + b.place, b.piece,
             now_version, b.size, b.checksum,
             coalesce(b.data, staged_at(b.i))
        FROM (SELECT unnest(b_stream) stream, unnest(b_place) place, unnest(b_piece) piece,
                     unnest(b_size) size, unnest(b_checksum) checksum, unnest(b_data) AS data,
                     generate_series(1, cardinality(b_stream)) i) b;
    UPDATE streams s SET last = last + t.added, bytes = bytes + t.total,
                         snapshot_bytes = CASE WHEN last = 0 THEN t.head ELSE snapshot_bytes END
      FROM (SELECT stream, count(*) added, sum(size)::bigint total,
                   max(size) FILTER (WHERE place = 1) head
              FROM unnest(b_stream, b_place, b_piece, b_size) b(stream, place, piece, size)
              WHERE piece = 0 GROUP BY stream) t
      WHERE s.stream = t.stream;
  END IF;

  IF cardinality(o_stream) > 0 THEN
    INSERT INTO streams SELECT *, now_version FROM unnest(o_stream, o_owner, o_epoch)
      ON CONFLICT (stream) DO UPDATE
        SET owner = excluded.owner, epoch = excluded.epoch, version = now_version;
  END IF;
  IF cardinality(dropped) > 0 THEN
    DELETE FROM streams WHERE stream = ANY(dropped);
    DELETE FROM blobs WHERE stream = ANY(dropped);
  END IF;

  -- An erased record has the size -1. It stays without its data, if other nodes follow it.
  IF cardinality(r_kind) > 0 THEN
    DELETE FROM records USING unnest(r_kind, r_name, r_size) r(kind, name, size)
      WHERE r.kind NOT IN (2, 3) AND r.size < 0
        AND records.kind = r.kind AND records.name = r.name;
    INSERT INTO records
      SELECT kind, name, now_version, size, checksum,
             coalesce(r.data, staged_at(-r.i))
        FROM (SELECT unnest(r_kind) kind, unnest(r_name) AS name, unnest(r_size) size,
                     unnest(r_checksum) checksum, unnest(r_data) AS data,
                     generate_series(1, cardinality(r_kind)) i) r
        WHERE kind IN (2, 3) OR size >= 0
      ON CONFLICT (kind, name) DO UPDATE SET version = now_version, size = excluded.size,
                                             checksum = excluded.checksum, data = excluded.data;
  END IF;

  IF 0 = ANY(d_dungeon) THEN
    DELETE FROM directory t USING unnest(d_birthplace, d_high, d_low, d_dungeon) d(a, b, c, dungeon)
      WHERE d.dungeon = 0 AND (t.birthplace, t.high, t.low) = (a, b, c);
  END IF;
  IF 0 <> ANY(d_dungeon) THEN
    INSERT INTO directory
      SELECT * FROM unnest(d_birthplace, d_high, d_low, d_dungeon) d(a, b, c, dungeon)
        WHERE dungeon <> 0
      ON CONFLICT (birthplace, high, low) DO UPDATE SET dungeon = excluded.dungeon;
  END IF;
  RETURN now_version;
END $$;

-- A blob's place is the number of the last that it stands for, or in the realm's stream, its version.
CREATE FUNCTION compact(me bigint, my_era bigint, b_stream bigint[], b_place bigint[],
    b_piece bigint[], b_size bigint[], b_checksum bigint[], b_data bytea[])
RETURNS void LANGUAGE plpgsql {indexes_only} AS $$
DECLARE b record; upto bigint; freed bigint;
BEGIN
  PERFORM hold_node(me, my_era, me);
  FOR b IN SELECT unnest(b_stream) stream, unnest(b_place) place, unnest(b_piece) piece,
                  unnest(b_size) size, unnest(b_checksum) checksum, unnest(b_data) AS data,
                  generate_series(1, cardinality(b_stream)) i LOOP
    IF b.piece = 0 THEN
      upto := b.place;
      IF b.stream = 0 THEN
        SELECT max(number) INTO upto FROM blobs WHERE stream = 0 AND version <= b.place;
      END IF;
      PERFORM FROM streams WHERE stream = b.stream AND is_in_charge(me, owner)
                             AND upto > first AND upto <= last FOR NO KEY UPDATE;
      IF FOUND THEN
        WITH gone AS (DELETE FROM blobs WHERE stream = b.stream AND number <= upto
                      RETURNING piece, size)
          SELECT sum(size) INTO freed FROM gone WHERE piece = 0;
        UPDATE streams SET first = upto, bytes = bytes - freed + b.size, snapshot_bytes = b.size
          WHERE stream = b.stream;
      ELSE
        upto := NULL;
      END IF;
    END IF;
    CONTINUE WHEN upto IS NULL;
    INSERT INTO blobs VALUES (b.stream, upto, b.piece, CASE WHEN b.stream = 0 THEN b.place ELSE 0 END,
                              b.size, b.checksum,
                              coalesce(b.data, staged_at(b.i)));
  END LOOP;
END $$;

-- Being STABLE, it reads one snapshot. The first column says what each row is.
CREATE FUNCTION survey(me bigint, my_era bigint, since bigint)
RETURNS TABLE (what text, a bigint, b bigint, c bigint, label bytea, content bytea)
LANGUAGE plpgsql STABLE {indexes_only} AS $$
BEGIN
  PERFORM check_node(me, my_era);
  what := 'version';
  SELECT version INTO a FROM realm;
  IF a <= since THEN RETURN NEXT; RETURN; END IF;
  SELECT (version > since)::int INTO b FROM blobs WHERE stream = 0 ORDER BY number LIMIT 1;
  RETURN NEXT;
  RETURN QUERY SELECT 'node', boot, state, c, label, record
    FROM (SELECT DISTINCT ON (name) boot, state FROM nodes ORDER BY name, boot DESC) n
      JOIN node_records USING (boot) ORDER BY boot;
  RETURN QUERY SELECT 'owner', stream, owner, epoch, label, content FROM streams
    WHERE version > since AND stream <> 0;
  RETURN QUERY SELECT 'blob', piece, size, checksum, label, data FROM blobs
    WHERE stream = 0 AND version > since ORDER BY version, number, piece;
  RETURN QUERY SELECT 'record', kind, size, checksum, name, data FROM records
    WHERE kind IN (2, 3) AND version > since;
END $$;

CREATE FUNCTION measure(me bigint, my_era bigint, OUT of_snapshots bigint, OUT of_journal bigint)
LANGUAGE plpgsql STABLE AS $$
DECLARE has_registrar boolean := is_in_charge(me, 0);
BEGIN
  PERFORM check_node(me, my_era);
  SELECT sum(snapshot_bytes), sum(bytes - snapshot_bytes) INTO of_snapshots, of_journal
    FROM streams WHERE owner = me OR (owner = 0 AND has_registrar);
END $$;

CREATE FUNCTION read_rows(me bigint, my_era bigint, d_birthplace bigint[], d_high bigint[],
    d_low bigint[]) RETURNS SETOF bigint LANGUAGE plpgsql STABLE {indexes_only} AS $$
BEGIN
  PERFORM check_node(me, my_era);
  RETURN QUERY SELECT (SELECT dungeon FROM directory WHERE (birthplace, high, low) = (a, b, c))
    FROM unnest(d_birthplace, d_high, d_low) WITH ORDINALITY d(a, b, c, i) ORDER BY i;
END $$;

CREATE FUNCTION read_record(me bigint, my_era bigint, its_kind bigint, its_name bytea)
RETURNS SETOF records LANGUAGE plpgsql STABLE {indexes_only} AS $$
BEGIN
  PERFORM check_node(me, my_era);
  RETURN QUERY SELECT * FROM records WHERE kind = its_kind AND name = its_name AND data IS NOT NULL;
END $$;

-- The first step of a restore. Until its transaction ends, nothing else can write.
CREATE FUNCTION seize() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  FOR attempt IN 1..2 LOOP
    PERFORM FROM leases WHERE expires >= micros();
    IF FOUND THEN RAISE 'a node of this cluster is running' USING ERRCODE = 'RK009'; END IF;
    EXIT WHEN attempt = 2;
    PERFORM end_sessions(ARRAY(SELECT boot FROM nodes));
    LOCK nodes, leases, realm IN EXCLUSIVE MODE;
  END LOOP;
END $$;
)";

}  // namespace

const Schema& RealmTables() {
  static const auto* const script = new std::string(fmt::format(
      "{}{}{}", kTables, kNodeFunctions,
      fmt::format(fmt::runtime(kStreamFunctions), fmt::arg("indexes_only", kIndexesOnly))));
  static const Schema schema{.name = "realm", .version = 1, .script = *script};
  return schema;
}

}  // namespace realmkeep::postgres
