#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "realm/cluster/postgres/connection.h"
#include "realm/cluster/postgres/cut.h"
#include "realm/store/store.h"

namespace realmkeep::postgres {

// A cluster's database as a whole, for tools that are no node of it. Any thread may use it.
class Archive {
 public:
  // It only checks the address.
  static absl::StatusOr<Archive> Open(std::string_view address);

  absl::StatusOr<std::unique_ptr<WholeCut>> OpenCut() const;

  // It is refused if a node is running. A lease that is not renewed is waited out.
  absl::Status AwaitNoNodes() const;

  // Makes `contents` all that there is, in one transaction, and forgets all nodes, which fences
  // them. Each stream has no owner, in epoch 1. The next boot number will be above `boot` and above
  // any that has been given. It is refused while a lease holds. `before` is called once nothing
  // else can write; it may read what there was, and if it fails, that stays.
  absl::Status Replace(const Store::Batch& contents, uint32_t boot,
                       absl::FunctionRef<absl::Status()> before) const;

 private:
  explicit Archive(std::shared_ptr<Pool> pool) : pool_(std::move(pool)) {}

  std::shared_ptr<Pool> pool_;
};

}  // namespace realmkeep::postgres
