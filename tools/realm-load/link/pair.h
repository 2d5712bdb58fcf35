#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <array>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/link_admin.pb.h"
#include "realm/trial/rig.h"
#include "tools/realm-load/child.h"
#include "tools/realm-load/cluster/admin.h"
#include "tools/realm-load/cluster/loopback.h"

namespace realmkeep::load {

// One realm of a pair. Only the caller has the other's `url`.
enum Side { kCaller, kCallee };
inline constexpr std::array kSides{kCaller, kCallee};

inline Side OtherThan(Side side) { return side == kCaller ? kCallee : kCaller; }
inline const char* NameOf(Side side) { return side == kCaller ? "caller" : "callee"; }

// Two real daemons on loopback, with worlds that are alike. Each has a link to the other, which it
// calls "peer". One thread makes the calls.
class LinkedPair {
 public:
  // The text of its files. The link admits a `walker`, a `bag` and a `coin`, of which the last two
  // are given: a bag holds four coins. Travellers land at [2, 1] in the first of the dungeons.
  struct World {
    std::string prototypes;
    std::string script;
    // They are called d0, d1 and so on.
    std::vector<std::string> dungeons;
  };

  // Neither daemon runs when `trial` begins. If that fails, the worlds and the logs are kept, and
  // the failure says where.
  static absl::Status Run(const World& world, absl::FunctionRef<absl::Status(LinkedPair&)> trial);

  // Returns as soon as the daemon is ready.
  absl::Status Start(Side side);
  // It must exit cleanly.
  absl::Status Stop(Side side);
  // Sends SIGKILL to all of them before it waits for any.
  absl::Status Kill(std::span<const Side> sides);

  // Waits until both say that their link is in that state, as `realmctl links` words it.
  absl::Status AwaitState(std::string_view state) const;
  // Waits until another traveller has been accepted each way.
  absl::Status AwaitCrossings() const;

  // Runs realmctl on that world, and returns what it prints.
  absl::StatusOr<std::string> Control(Side side, std::vector<std::string> words) const;
  // It gives up, as Await takes it, if the daemon has ended.
  absl::StatusOr<proto::admin::LinkReply> LinkOf(Side side) const;

  std::filesystem::path WorldOf(Side side) const { return folder_.path() / NameOf(side); }
  AdminLine admin(Side side) const { return AdminLine(WorldOf(side)); }

 private:
  LinkedPair() = default;

  absl::Status Write(const World& world) const;
  absl::Status KeepEvidenceOf(const absl::Status& failure);
  std::filesystem::path LogOf(Side side) const { return WorldOf(side) += ".log"; }

  const trial::ScratchFolder folder_;
  const ReservedPort page_;
  std::array<std::unique_ptr<Child>, kSides.size()> daemons_;
};

}  // namespace realmkeep::load
