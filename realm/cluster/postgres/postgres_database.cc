#include "realm/cluster/postgres/postgres_database.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <string>
#include <type_traits>
#include <utility>

#include "base/check.h"
#include "base/status.h"
#include "proto/serialized.h"
#include "realm/cluster/postgres/cut.h"
#include "realm/cluster/postgres/tables.h"
#include "realm/cluster/postgres/writes.h"

namespace realmkeep::postgres {
namespace {

using cluster::Database;

constexpr Duration kLease = Milliseconds(limits::kLeaseMs);

absl::Status StatusIn(const absl::Status& status) { return status; }
template <class Value>
absl::Status StatusIn(const absl::StatusOr<Value>& result) {
  return result.status();
}

// From rows of the view live_leases.
Database::Leases LeasesIn(const Rows& rows) {
  Database::Leases leases;
  for (const Row& row : rows) {
    leases.version = row.Integer(0);
    leases.now = Duration(row.Integer(1));
    if (row.IsNull(2)) continue;
    Database::Leases::Lease lease{static_cast<uint32_t>(row.Integer(2)), std::string(row.Bytes(3)),
                                  Duration(row.Integer(4))};
    const std::string named(row.Bytes(5));
    for (const absl::string_view word : absl::StrSplit(named, ' ')) {
      if (uint32_t boot = 0; absl::SimpleAtoi(word, &boot)) lease.unreachable.push_back(boot);
    }
    leases.all.push_back(std::move(lease));
  }
  return leases;
}

// From rows of the function survey.
absl::StatusOr<Database::Changes> ChangesIn(const Rows& rows) {
  Database::Changes changes;
  for (const Row& row : rows) {
    const std::string_view what = row.Bytes(0);
    const auto id = static_cast<uint32_t>(row.Integer(1));
    if (what == "version") {
      changes.version = row.Integer(1);
      changes.is_whole = row.Integer(2) != 0;
    } else if (what == "node") {
      proto::NodeRecord& node = changes.nodes.emplace_back();
      const auto state = static_cast<int>(row.Integer(2));
      if (!node.ParseFromString(std::string(row.Bytes(5))) ||
          !proto::NodeRecord::State_IsValid(state))
        return Damaged("the row of node {} is unreadable", id);
      node.set_boot(id);
      node.set_state(static_cast<proto::NodeRecord::State>(state));
    } else if (what == "owner") {
      changes.owners[DungeonId{id}] = {static_cast<uint32_t>(row.Integer(2)), row.Integer(3)};
    } else if (what == "record") {
      std::optional<Blob>& blob = changes.records[{id, std::string(row.Bytes(4))}];
      if (!row.IsNull(5)) blob = BlobIn(row, kRealmStream, 2, 5);
    } else if (id == 0 || changes.realm.empty()) {
      changes.realm.push_back(BlobIn(row, kRealmStream, 2, 5));
    } else {
      changes.realm.back().data += row.Bytes(5);
    }
  }
  return changes;
}

class PostgresDatabase final : public Database {
 public:
  PostgresDatabase(std::shared_ptr<Pool> pool, size_t piece_bytes)
      : pool_(std::move(pool)), piece_bytes_(piece_bytes) {}

  // Nobody could fence a node that froze before it had a number, so this is a script.
  absl::StatusOr<Joined> Join(const proto::NodeRecord& self,
                              std::span<const uint32_t> lapsed) override {
    RK_ASSIGN_OR_RETURN(const Pool::Loan connection, pool_->Take());
    RK_RETURN_IF_ERROR(RealmTables().Install(*connection));
    const std::string sql = fmt::format(
        "SELECT * FROM join_node(convert_from(decode('{}', 'hex'), 'UTF8'), decode('{}', 'hex'), "
        "'{{{}}}', {}, {})",
        absl::BytesToHexString(self.name()), absl::BytesToHexString(Serialized(self)),
        fmt::join(lapsed, ","), kLease.count(), limits::kMaxNodes);
    RK_ASSIGN_OR_RETURN(const Rows rows, connection->Execute(sql));
    const Row& row = rows[0];
    const std::string_view verdict = row.Bytes(0);
    if (verdict == "namesake") return Unavailable("there is a node {} already", self.name());
    if (verdict == "founding") return Unavailable("another node is bringing the realm up");
    if (verdict == "full")
      return Refused("the cluster is at its limit of {} nodes", limits::kMaxNodes);
    return Joined{{static_cast<uint32_t>(row.Integer(1)), static_cast<uint32_t>(row.Integer(2))},
                  row.Integer(3) != 0,
                  Duration(row.Integer(4))};
  }

  absl::StatusOr<Leases> ReadLeases() override {
    RK_ASSIGN_OR_RETURN(const Pool::Loan connection, pool_->Take());
    RK_ASSIGN_OR_RETURN(const bool is_installed, RealmTables().IsInstalled(*connection));
    constexpr const char* kNone =
        "SELECT 0, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint, NULL";
    RK_ASSIGN_OR_RETURN(const Rows rows,
                        connection->Query(is_installed ? "SELECT * FROM live_leases" : kNone));
    return LeasesIn(rows);
  }

  absl::StatusOr<Leases> Renew(Identity self, std::span<const uint32_t> unreachable) override {
    Parameter named = Parameter::Integers();
    for (const uint32_t boot : unreachable) named.Add(boot);
    RK_ASSIGN_OR_RETURN(const Rows rows,
                        Query(self, "SELECT * FROM realmkeep.renew($1, $2, $3, $4)",
                              {self.boot, self.era, kLease.count(), named}));
    return LeasesIn(rows);
  }

  absl::Status Fence(Identity self, uint32_t node, bool only_if_lapsed) override {
    return Query(self, "SELECT realmkeep.fence($1, $2, $3, $4)",
                 {self.boot, self.era, node, only_if_lapsed})
        .status();
  }

  absl::Status Advance(Identity self, uint32_t node, proto::NodeRecord::State state) override {
    RK_CHECK(state != proto::NodeRecord::FENCED);
    return Query(self, "SELECT realmkeep.advance($1, $2, $3, $4)",
                 {self.boot, self.era, node, static_cast<int>(state)})
        .status();
  }

  absl::Status TakeRegistrar(Identity self) override {
    return Query(self, "SELECT realmkeep.take_registrar($1, $2)", {self.boot, self.era}).status();
  }

  absl::StatusOr<uint64_t> Append(Identity self, uint64_t number,
                                  const Store::Batch& batch) override {
    return Patiently(self, append_slack_, [&](Connection& connection, int slack) {
      return Writer{connection, self, piece_bytes_, slack}.Append(number, batch);
    });
  }

  absl::Status Compact(Identity self, const Store::Compaction& compaction) override {
    return Patiently(self, compact_slack_, [&](Connection& connection, int slack) {
      return Writer{connection, self, piece_bytes_, slack}.Compact(compaction);
    });
  }

  absl::StatusOr<Store::Sizes> Measure(Identity self) override {
    RK_ASSIGN_OR_RETURN(const Rows rows, Query(self, "SELECT * FROM realmkeep.measure($1, $2)",
                                               {self.boot, self.era}));
    return Store::Sizes{rows[0].Integer(0), rows[0].Integer(1)};
  }

  absl::StatusOr<Changes> Survey(Identity self, uint64_t since) override {
    const auto survey = [&](Connection& connection, int slack) {
      return connection.Query("SELECT * FROM realmkeep.survey($1, $2, $3)",
                              {self.boot, self.era, since}, slack * kPatience);
    };
    RK_ASSIGN_OR_RETURN(const Rows rows, Patiently(self, survey_slack_, survey));
    return ChangesIn(rows);
  }

  absl::StatusOr<std::vector<DirectoryRow>> ReadRows(Identity self,
                                                     std::span<const ObjectId> objects) override {
    Parameter birthplaces = Parameter::Integers(), highs = birthplaces, lows = birthplaces;
    for (const ObjectId object : objects) {
      birthplaces.Add(static_cast<uint32_t>(object.birthplace()));
      highs.Add(object.high);
      lows.Add(object.low);
    }
    constexpr Duration kPerRow{100};
    RK_ASSIGN_OR_RETURN(const Rows rows,
                        Query(self, "SELECT * FROM realmkeep.read_rows($1, $2, $3, $4, $5)",
                              {self.boot, self.era, birthplaces, highs, lows},
                              kPatience + kPerRow * std::ssize(objects)));
    std::vector<DirectoryRow> found;
    found.reserve(objects.size());
    for (const ObjectId object : objects)
      found.push_back({object, DungeonId(rows[found.size()].Integer(0))});
    return found;
  }

  absl::StatusOr<std::optional<Blob>> ReadRecord(Identity self, const RecordKey& key) override {
    RK_ASSIGN_OR_RETURN(
        const Rows rows,
        Query(self, "SELECT size, checksum, data FROM realmkeep.read_record($1, $2, $3, $4)",
              {self.boot, self.era, key.kind, Parameter::Bytes(key.name)}));
    return rows.empty() ? std::nullopt : std::optional(BlobIn(rows[0], kRealmStream, 0, 2));
  }

  absl::StatusOr<std::unique_ptr<Cut>> OpenCut(std::optional<Identity> self) override {
    RK_ASSIGN_OR_RETURN(Pool::Loan connection, pool_->Take(self ? SessionOf(*self) : ""));
    auto cut = postgres::OpenCut(std::move(connection), self);
    if (!cut.ok()) return self ? ToNode(cut.status()) : cut.status();
    return *std::move(cut);
  }

 private:
  // How end_sessions finds them.
  static std::string SessionOf(Identity node) {
    return fmt::format("realmkeep {}.{}", node.boot, node.era);
  }

  // Where the tables have gone, so has the node's row.
  static absl::Status ToNode(const absl::Status& status) {
    if (cluster::IsOutdated(status)) return cluster::Outdated();
    return cluster::EndsLife(status) || absl::IsNotFound(status) ? cluster::Fenced() : status;
  }

  // Any call in a node's name may be repeated. If its session has been ended, most likely by the
  // fence, another finds out why.
  template <class Call>
  std::invoke_result_t<Call, Connection&> InNameOf(Identity self, const Call& call) {
    for (bool is_repeat = false;; is_repeat = true) {
      RK_ASSIGN_OR_RETURN(const Pool::Loan connection, pool_->Take(SessionOf(self)));
      auto result = call(*connection);
      if (result.ok()) return result;
      if (is_repeat || connection->loss() != Connection::Loss::kHangUp)
        return ToNode(StatusIn(result));
    }
  }

  // For a call whose cost can only be guessed. Each silence doubles the wait, or it might never
  // end.
  template <class Call>
  std::invoke_result_t<Call, Connection&, int> Patiently(Identity self, std::atomic<int>& slack,
                                                         const Call& call) {
    constexpr int kMostSlack = 16;
    return InNameOf(self, [&](Connection& connection) {
      auto result = call(connection, slack.load());
      if (result.ok()) slack = 1;
      if (connection.loss() == Connection::Loss::kSilence) slack = std::min(2 * slack, kMostSlack);
      return result;
    });
  }

  absl::StatusOr<Rows> Query(Identity self, const char* sql, Arguments arguments,
                             Duration patience = kPatience) {
    return InNameOf(
        self, [&](Connection& connection) { return connection.Query(sql, arguments, patience); });
  }

  const std::shared_ptr<Pool> pool_;
  const size_t piece_bytes_;
  std::atomic<int> append_slack_ = 1, compact_slack_ = 1, survey_slack_ = 1;
};

}  // namespace
}  // namespace realmkeep::postgres

namespace realmkeep::cluster {

absl::StatusOr<std::shared_ptr<Database>> OpenPostgres(std::string_view address,
                                                       size_t piece_bytes) {
  RK_CHECK(piece_bytes > 0);
  RK_ASSIGN_OR_RETURN(auto pool, postgres::Pool::Open(address, "realmkeep"));
  return std::make_shared<postgres::PostgresDatabase>(std::move(pool), piece_bytes);
}

}  // namespace realmkeep::cluster
