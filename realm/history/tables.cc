#include "realm/history/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <utility>

#include "base/status.h"

namespace realmkeep::history {
namespace {

constexpr Duration kPatiencePerRow = std::chrono::microseconds(200);

// A boot number would not do, as a restore may give one again.
uint64_t RandomWriter() {
  std::random_device entropy;
  return uint64_t{entropy()} << 32 | entropy();
}

}  // namespace

absl::StatusOr<Tables> Tables::Open(std::string_view address, const postgres::Schema& schema,
                                    std::shared_ptr<Clock> clock) {
  RK_ASSIGN_OR_RETURN(auto pool,
                      postgres::Pool::Open(address, fmt::format("realmkeep {}", schema.name)));
  return Tables(std::move(pool), schema, std::move(clock));
}

Tables::Tables(std::shared_ptr<postgres::Pool> pool, const postgres::Schema& schema,
               std::shared_ptr<Clock> clock)
    : pool_(std::move(pool)),
      schema_(schema),
      clock_(std::move(clock)),
      unix_epoch_(clock_->UnixEpoch()),
      writer_(RandomWriter()) {}

absl::Status Tables::Install() {
  if (is_installed_) return absl::OkStatus();
  RK_ASSIGN_OR_RETURN(const postgres::Pool::Loan connection, pool_->Take());
  return schema_.Install(*connection);
}

absl::StatusOr<postgres::Rows> Tables::Query(const char* sql, postgres::Arguments arguments,
                                             size_t rows) {
  const absl::Status installed = Install();
  const Duration patience = postgres::kPatience + kPatiencePerRow * static_cast<int64_t>(rows);
  absl::StatusOr<postgres::Rows> result = installed.ok()
                                              ? pool_->Query(sql, arguments, patience)
                                              : absl::StatusOr<postgres::Rows>(installed);
  // A replica that has taken the database's place may lack them.
  is_installed_ = result.ok();
  if (result.ok()) return result;
  return Within(fmt::format("the {} in the database", schema_.name), result.status());
}

absl::Status Tables::Erase(const char* sql, postgres::Arguments arguments) {
  while (true) {
    RK_ASSIGN_OR_RETURN(const postgres::Rows erased, Query(sql, arguments, kErasedAtOnce));
    if (erased[0].Integer(0) < kErasedAtOnce) return absl::OkStatus();
  }
}

int64_t Tables::UnixMs() const {
  return std::chrono::floor<Milliseconds>(clock_->Now() - unix_epoch_).count();
}

// The database read its clock at some moment between the two readings here.
absl::StatusOr<int64_t> Tables::MeasureSkewMs() {
  const int64_t before = UnixMs();
  RK_ASSIGN_OR_RETURN(const postgres::Rows rows,
                      Query("SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint"));
  const auto theirs = static_cast<int64_t>(rows[0].Integer(0));
  skew_ms_ = std::clamp(skew_ms_, theirs - UnixMs(), theirs - before);
  return skew_ms_;
}

}  // namespace realmkeep::history
