#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "proto/id_bytes.h"
#include "realm/history/history.h"
#include "realm/history/tables.h"

namespace realmkeep::history {
namespace {

using postgres::Parameter;

// `time_ms` is on the database's clock.
constexpr postgres::Schema kTraceTables{.name = "traces", .version = 1, .script = R"sql(
  CREATE TABLE traces (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, writer bigint NOT NULL,
    object bytea NOT NULL, time_ms bigint NOT NULL,
    kind bytea NOT NULL, dungeon bytea NOT NULL, json bytea NOT NULL);
  CREATE INDEX ON traces (object);
)sql"};

constexpr const char* kAddTraces = R"sql(
  INSERT INTO traces (writer, object, time_ms, kind, dungeon, json)
  SELECT $1, object, time_ms, kind, dungeon, json FROM unnest($2, $3, $4, $5, $6)
    WITH ORDINALITY AS given (object, time_ms, kind, dungeon, json, place)
  ORDER BY place
)sql";

// Times rise with numbers, near enough, so this reads no further than the first entry that is kept.
// It passes over what another node is erasing.
constexpr const char* kPruneTraces = R"sql(
  WITH erased AS (
    DELETE FROM traces WHERE number = ANY (ARRAY(
      SELECT number FROM traces WHERE number < (
        SELECT greatest(max(number) + 1 - $1, coalesce(
          (SELECT number FROM traces WHERE time_ms >= $2 ORDER BY number LIMIT 1), max(number) + 1))
        FROM traces)
      ORDER BY number LIMIT $3 FOR UPDATE SKIP LOCKED))
    RETURNING 1
  )
  SELECT count(*) FROM erased
)sql";

// Each node's entries stay in the order in which it added them, and those of different nodes are
// merged by their times: a traveller leaves a node only after a write to the database.
constexpr const char* kReadTrace = R"sql(
  SELECT time_ms, kind, dungeon, json FROM traces WHERE object IN ($1, $2)
  ORDER BY max(time_ms) OVER (PARTITION BY writer ORDER BY number), number
)sql";

class TraceTables final : public trace::Archive {
 public:
  explicit TraceTables(Tables tables) : tables_(std::move(tables)) {}

  absl::Status Add(const std::vector<Feed::Item>& records, uint64_t dropped) override {
    RK_ASSIGN_OR_RETURN(const int64_t skew, tables_.MeasureSkewMs());
    Parameter objects = Parameter::ByteStrings(), times = Parameter::Integers();
    Parameter kinds = objects, dungeons = objects, jsons = objects;
    size_t rows = 0;
    const auto add = [&](ObjectId id, const trace::Entry& entry) {
      objects.Add(IdToBytes(id));
      times.Add(static_cast<uint64_t>(entry.unix_ms + skew));
      kinds.Add(entry.kind);
      dungeons.Add(entry.dungeon);
      jsons.Add(entry.json);
      ++rows;
    };
    trace::ForEachEntry(records, dropped, add);
    return tables_
        .Query(kAddTraces, {tables_.writer(), objects, times, kinds, dungeons, jsons}, rows)
        .status();
  }

  absl::Status Prune(const trace::Retention& retention, int64_t unix_ms) override {
    const int64_t oldest = unix_ms - Milliseconds(std::chrono::days(retention.days)).count();
    return tables_.Erase(kPruneTraces, {retention.entries, oldest, Tables::kErasedAtOnce});
  }

  absl::StatusOr<std::vector<trace::Entry>> Read(ObjectId id) override {
    RK_ASSIGN_OR_RETURN(const postgres::Rows rows,
                        tables_.Query(kReadTrace, {Parameter::Bytes(IdToBytes(id)),
                                                   Parameter::Bytes(IdToBytes({}))}));
    std::vector<trace::Entry> entries;
    for (const postgres::Row& row : rows) {
      if (row.Bytes(1) == "gap" && (entries.empty() || entries.back().kind == "gap")) continue;
      entries.push_back({static_cast<int64_t>(row.Integer(0)), std::string(row.Bytes(1)),
                         std::string(row.Bytes(2)), std::string(row.Bytes(3))});
    }
    return entries;
  }

 private:
  Tables tables_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<trace::Archive>> OpenTraces(std::string_view address,
                                                           std::shared_ptr<Clock> clock) {
  RK_ASSIGN_OR_RETURN(Tables tables, Tables::Open(address, kTraceTables, std::move(clock)));
  return std::make_unique<TraceTables>(std::move(tables));
}

}  // namespace realmkeep::history
