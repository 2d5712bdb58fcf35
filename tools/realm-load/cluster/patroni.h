#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <memory>

#include "tools/realm-load/cluster/postgres.h"

namespace realmkeep::load {

// Three PostgreSQL servers under Patroni, with an etcd, on loopback. No commit returns before one
// standby has it. All end with the object.
class Patroni {
 public:
  // How long the primary's key in etcd outlives it.
  static constexpr int kTtlSeconds = 5;

  static absl::Status CheckInstalled();
  static absl::StatusOr<std::unique_ptr<Patroni>> Start();
  ~Patroni();

  const DatabaseAddress& address() const { return address_; }

  // Waits for a primary, a synchronous standby, and one more that follows. Returns the primary.
  absl::StatusOr<size_t> AwaitWhole();
  absl::StatusOr<size_t> AwaitPrimary();

  // As if its machine had lost power, but for what the kernel had yet to write.
  absl::Status Kill(size_t member);
  absl::Status Launch(size_t member);

 private:
  struct Member {
    ReservedPort port;
    ReservedPort api;
    std::unique_ptr<Child> process;
  };

  Patroni() = default;

  absl::Status StartEtcd();
  void Configure(size_t member) const;
  std::filesystem::path FileOf(size_t member, std::string_view ending) const;
  absl::Status Explain(const absl::Status& status) const;

  std::unique_ptr<PostgresHome> home_;
  const ReservedPort etcd_port_;
  const ReservedPort etcd_peer_port_;
  std::unique_ptr<Child> etcd_;
  std::array<Member, 3> members_;
  DatabaseAddress address_;
};

}  // namespace realmkeep::load
