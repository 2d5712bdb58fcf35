#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "realm/cluster/postgres/connection.h"
#include "realm/cluster/postgres/schema.h"
#include "task/clock.h"

namespace realmkeep::history {

// One writer's way to tables that all nodes write. Each write is one statement, so a node that
// freezes holds no lock. A failure names the tables. For one thread at a time.
class Tables {
 public:
  static absl::StatusOr<Tables> Open(std::string_view address, const postgres::Schema& schema,
                                     std::shared_ptr<Clock> clock);

  // It waits the longer, the more `rows` the statement may have to work through.
  absl::StatusOr<postgres::Rows> Query(const char* sql, postgres::Arguments arguments = {},
                                       size_t rows = 0);

  // Repeats a statement that erases up to kErasedAtOnce rows and gives their count, until it finds
  // no more. So no backlog is too great to end within the patience for one.
  static constexpr uint64_t kErasedAtOnce = 5000;
  absl::Status Erase(const char* sql, postgres::Arguments arguments);

  // What to add to a time of this machine's for the database's, so that the entries of nodes whose
  // clocks differ fall into one order. It stays 0 unless the two are seen to differ.
  absl::StatusOr<int64_t> MeasureSkewMs();

  // No other writer has it.
  uint64_t writer() const { return writer_; }

 private:
  Tables(std::shared_ptr<postgres::Pool> pool, const postgres::Schema& schema,
         std::shared_ptr<Clock> clock);

  absl::Status Install();
  int64_t UnixMs() const;

  std::shared_ptr<postgres::Pool> pool_;
  postgres::Schema schema_;
  std::shared_ptr<Clock> clock_;
  Time unix_epoch_;
  uint64_t writer_;
  bool is_installed_ = false;
  int64_t skew_ms_ = 0;
};

}  // namespace realmkeep::history
