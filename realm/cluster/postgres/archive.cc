#include "realm/cluster/postgres/archive.h"

#include <chrono>
#include <map>
#include <string>
#include <thread>

#include "base/limits.h"
#include "base/status.h"
#include "realm/cluster/postgres/tables.h"
#include "realm/cluster/postgres/writes.h"

namespace realmkeep::postgres {

absl::StatusOr<Archive> Archive::Open(std::string_view address) {
  RK_ASSIGN_OR_RETURN(std::shared_ptr<Pool> pool, Pool::Open(address, "realmctl"));
  return Archive(std::move(pool));
}

absl::StatusOr<std::unique_ptr<WholeCut>> Archive::OpenCut() const {
  RK_ASSIGN_OR_RETURN(Pool::Loan connection, pool_->Take());
  return postgres::OpenCut(std::move(connection), std::nullopt);
}

absl::Status Archive::AwaitNoNodes() const {
  RK_ASSIGN_OR_RETURN(const Pool::Loan connection, pool_->Take());
  RK_ASSIGN_OR_RETURN(const bool is_installed, RealmTables().IsInstalled(*connection));
  if (!is_installed) return absl::OkStatus();
  constexpr const char* kHeld = R"(
    SELECT boot, expires, name, expires - micros() FROM leases JOIN nodes USING (boot)
      WHERE expires >= micros() ORDER BY boot)";
  constexpr Milliseconds kInterval{50};
  for (std::map<uint64_t, uint64_t> expiries;; std::this_thread::sleep_for(kInterval)) {
    RK_ASSIGN_OR_RETURN(const Rows leases, connection->Query(kHeld));
    if (leases.empty()) return absl::OkStatus();
    for (const Row& lease : leases) {
      const uint64_t first_seen =
          expiries.emplace(lease.Integer(0), lease.Integer(1)).first->second;
      // One that is too long was given before the database's clock was put back.
      if (lease.Integer(1) != first_seen ||
          Duration(lease.Integer(3)) > Milliseconds(limits::kLeaseMs))
        return Refused("the node {} is running; stop all nodes first", lease.Bytes(2));
    }
  }
}

absl::Status Archive::Replace(const Store::Batch& contents, uint32_t boot,
                              absl::FunctionRef<absl::Status()> before) const {
  // Nobody plays meanwhile, and the old contents may be of any size.
  constexpr Duration kLong = std::chrono::minutes(10);
  constexpr int kSlack = 16;
  RK_ASSIGN_OR_RETURN(const Pool::Loan connection, pool_->Take());
  RK_RETURN_IF_ERROR(RealmTables().Install(*connection));
  RK_RETURN_IF_ERROR(connection->Execute("BEGIN; SELECT seize()", kSlack * kPatience).status());
  RK_RETURN_IF_ERROR(before());

  // TRUNCATE would empty the cuts that are open. What the node 0 makes has no owner.
  constexpr const char* kClear = R"(
    DELETE FROM leases; DELETE FROM nodes; DELETE FROM streams; DELETE FROM blobs;
    DELETE FROM records; DELETE FROM directory;
    INSERT INTO nodes VALUES (0, '', era()) RETURNING era)";
  RK_ASSIGN_OR_RETURN(const Rows era, connection->Execute(kClear, kLong));
  const Writer writer{.connection = *connection,
                      .self = {0, static_cast<uint32_t>(era[0].Integer(0))},
                      .piece_bytes = limits::kMaxPieceBytes,
                      .slack = kSlack,
                      .is_in_transaction = true};
  RK_RETURN_IF_ERROR(writer.Append(1, contents).status());
  const std::string finish = fmt::format(
      "DELETE FROM nodes; UPDATE realm SET last_boot = greatest(last_boot, {}), clock = {}; COMMIT",
      boot, contents.clock.count());
  return Within("it may or may not have been restored",
                connection->Execute(finish, kLong).status());
}

}  // namespace realmkeep::postgres
