#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "dungeon/command/words.h"
#include "proto/serialized.h"
#include "realm/history/history.h"
#include "realm/history/tables.h"

namespace realmkeep::history {
namespace {

using players::ChatLine;
using players::Deed;
using players::Report;
using postgres::Parameter;

// A row's `writer` and `serial` say who added it and as which of its own, so that adding it again
// changes nothing. Its `time_ms` is on the database's clock.
constexpr postgres::Schema kLogbookTables{.name = "logbook", .version = 1, .script = R"sql(
  CREATE TABLE chat (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    writer bigint NOT NULL, serial bigint NOT NULL,
    time_ms bigint NOT NULL, name bytea NOT NULL, entry bytea NOT NULL,
    UNIQUE (writer, serial));
  CREATE INDEX ON chat (time_ms, number);
  CREATE INDEX ON chat (name, time_ms, number);
  CREATE TABLE deeds (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    writer bigint NOT NULL, serial bigint NOT NULL,
    time_ms bigint NOT NULL, name bytea NOT NULL, entry bytea NOT NULL,
    UNIQUE (writer, serial));
  CREATE INDEX ON deeds (time_ms, number);
  CREATE TABLE reports (
    number bigint PRIMARY KEY, time_ms bigint NOT NULL, is_closed boolean NOT NULL,
    entry bytea NOT NULL);
  CREATE INDEX ON reports (is_closed, time_ms);
  CREATE SEQUENCE report_numbers;
)sql"};

// Of two who close one report, the first is on record.
constexpr const char* kAddToLogbook = R"sql(
  WITH lines AS (
    INSERT INTO chat (writer, serial, time_ms, name, entry)
    SELECT $1, key, time_ms + $2, name, entry
    FROM unnest($3, $4, $5, $6) AS given (key, time_ms, name, entry)
    ORDER BY key ON CONFLICT DO NOTHING
  ), done AS (
    INSERT INTO deeds (writer, serial, time_ms, name, entry)
    SELECT $1, key, time_ms + $2, name, entry
    FROM unnest($7, $8, $9, $10) AS given (key, time_ms, name, entry)
    ORDER BY key ON CONFLICT (writer, serial) DO UPDATE SET entry = excluded.entry
  )
  INSERT INTO reports
  SELECT key, time_ms + $2, closer <> '', entry
  FROM unnest($11, $12, $13, $14) AS given (key, time_ms, closer, entry)
  ORDER BY key ON CONFLICT (number) DO UPDATE
  SET is_closed = excluded.is_closed, entry = excluded.entry WHERE NOT reports.is_closed
)sql";

// It passes over what another node is erasing.
constexpr const char* kPruneLogbook = R"sql(
  WITH closed AS (
    DELETE FROM reports WHERE number = ANY (ARRAY(
      SELECT number FROM reports WHERE is_closed AND time_ms < $1 FOR UPDATE SKIP LOCKED))
  ), lines AS (
    DELETE FROM chat WHERE number = ANY (
      ARRAY(SELECT number FROM chat WHERE time_ms < $1
            ORDER BY time_ms LIMIT $3 FOR UPDATE SKIP LOCKED) ||
      ARRAY(SELECT number FROM chat WHERE number <= (SELECT max(number) FROM chat) - $2
            ORDER BY number LIMIT $3 FOR UPDATE SKIP LOCKED))
    RETURNING 1
  )
  SELECT count(*) FROM lines
)sql";

// Entries of one kind, as four arrays.
struct LogbookColumns {
  void Add(uint64_t key, const auto& entry, std::string_view name) {
    keys.Add(key);
    times.Add(static_cast<uint64_t>(entry.time_ms()));
    names.Add(command::Lower(name));
    entries.Add(Serialized(entry));
  }

  Parameter keys = Parameter::Integers();
  Parameter times = Parameter::Integers();
  Parameter names = Parameter::ByteStrings();
  Parameter entries = Parameter::ByteStrings();
};

// A statement may change a row only once.
template <class Entry>
std::map<uint64_t, const Entry*> LatestOfEach(const std::vector<Entry>& entries) {
  std::map<uint64_t, const Entry*> latest;
  for (const Entry& entry : entries) latest[entry.number()] = &entry;
  return latest;
}

class LogbookTables final : public players::SharedLogbookStore {
 public:
  explicit LogbookTables(Tables tables) : tables_(std::move(tables)) {}

  absl::Status Add(const Entries& entries) override {
    RK_ASSIGN_OR_RETURN(const int64_t skew, tables_.MeasureSkewMs());
    LogbookColumns chat, deeds, reports;
    uint64_t lines = lines_;
    for (const ChatLine& line : entries.chat) chat.Add(++lines, line, line.speaker());
    for (const auto& [number, deed] : LatestOfEach(entries.deeds))
      deeds.Add(number, *deed, deed->who());
    for (const auto& [number, report] : LatestOfEach(entries.reports))
      reports.Add(number, *report, report->closed_by());
    RK_RETURN_IF_ERROR(
        tables_
            .Query(kAddToLogbook,
                   {tables_.writer(), skew, chat.keys, chat.times, chat.names, chat.entries,
                    deeds.keys, deeds.times, deeds.names, deeds.entries, reports.keys,
                    reports.times, reports.names, reports.entries},
                   entries.chat.size() + entries.deeds.size())
            .status());
    lines_ = lines;
    return absl::OkStatus();
  }

  absl::Status Prune(int64_t oldest_ms) override {
    return tables_.Erase(kPruneLogbook,
                         {oldest_ms, limits::kMaxChatLogLines, Tables::kErasedAtOnce});
  }

  absl::StatusOr<std::vector<ChatLine>> Chat(std::string_view speaker, uint64_t most) override {
    if (speaker.empty()) {
      return Select<ChatLine>("SELECT entry FROM chat ORDER BY time_ms DESC, number DESC LIMIT $1",
                              {most});
    }
    return Select<ChatLine>(
        "SELECT entry FROM chat WHERE name = $1 ORDER BY time_ms DESC, number DESC LIMIT $2",
        {Parameter::Bytes(command::Lower(speaker)), most});
  }

  absl::StatusOr<std::vector<Deed>> Deeds(std::string_view who, uint64_t most) override {
    return Select<Deed>(
        "SELECT entry, number FROM deeds WHERE $1 IN ('', name) "
        "ORDER BY time_ms DESC, number DESC LIMIT $2",
        {Parameter::Bytes(command::Lower(who)), most});
  }

  absl::StatusOr<std::vector<Report>> Reports(bool closed_too) override {
    return Select<Report>("SELECT entry FROM reports WHERE is_closed <= $1 ORDER BY number DESC",
                          {closed_too});
  }

  absl::StatusOr<uint64_t> LastDeed() override { return 0; }

  absl::StatusOr<uint64_t> NextReport() override {
    RK_ASSIGN_OR_RETURN(const postgres::Rows rows,
                        tables_.Query("SELECT nextval('report_numbers')"));
    return rows[0].Integer(0);
  }

  absl::StatusOr<std::vector<uint64_t>> OpenReports() override {
    RK_ASSIGN_OR_RETURN(
        const postgres::Rows rows,
        tables_.Query("SELECT number FROM reports WHERE NOT is_closed ORDER BY number"));
    std::vector<uint64_t> numbers;
    numbers.reserve(rows.size());
    for (const postgres::Row& row : rows) numbers.push_back(row.Integer(0));
    return numbers;
  }

 private:
  // In the reverse order of the rows.
  template <class Entry>
  absl::StatusOr<std::vector<Entry>> Select(const char* sql, postgres::Arguments arguments) {
    RK_ASSIGN_OR_RETURN(const postgres::Rows rows, tables_.Query(sql, arguments));
    std::vector<Entry> entries;
    for (const postgres::Row& row : rows) {
      Entry& entry = entries.emplace_back();
      if (!entry.ParseFromString(std::string(row.Bytes(0))))
        return Damaged("an entry of the logbook in the database is unreadable");
      // The number in the entry is only its writer's.
      if constexpr (std::is_same_v<Entry, Deed>) entry.set_number(row.Integer(1));
    }
    std::ranges::reverse(entries);
    return entries;
  }

  Tables tables_;
  // How many lines of speech this writer has added.
  uint64_t lines_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<players::SharedLogbookStore>> OpenLogbook(
    std::string_view address, std::shared_ptr<Clock> clock) {
  RK_ASSIGN_OR_RETURN(Tables tables, Tables::Open(address, kLogbookTables, std::move(clock)));
  return std::make_unique<LogbookTables>(std::move(tables));
}

}  // namespace realmkeep::history
