#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/time.h"
#include "proto/cluster.pb.h"
#include "realm/store/store.h"

namespace realmkeep::cluster {

// The one database that a cluster's nodes share, which alone decides who owns what. Any thread but
// a dungeon's may use it. Each call is atomic and may wait, though not for ever.
//
// A call that fails as unavailable may have taken effect, or may yet. One that is made in a node's
// name fails as Fenced if that node is, or as Outdated if the era has changed.
//
// The realm has a version. It rises with each change that Survey reports, in the order in which
// those become visible.
class Database {
 public:
  // One life of one node.
  struct Identity {
    uint32_t boot = 0;
    // It changes when a replica takes the database's place.
    uint32_t era = 0;
  };

  struct Joined {
    Identity identity;
    // No other node is unfenced. It owns the registrar.
    bool is_founder = false;
    // The realm's clock, which has stood still for as long as there was no node.
    Duration clock{};
  };

  // Those of the unfenced nodes of this era, by boot number.
  struct Leases {
    struct Lease {
      uint32_t boot = 0;
      std::string name;
      // On the database's clock, as `now` is.
      Duration expires{};
      // The nodes that it named as it last renewed.
      std::vector<uint32_t> unreachable;
    };

    uint64_t version = 0;
    Duration now{};
    std::vector<Lease> all;
  };

  // What has changed since some version. If nothing has, there is only `version`.
  struct Changes {
    uint64_t version = 0;
    // All that are unfenced, and the last of each name that has none such; by boot number.
    std::vector<proto::NodeRecord> nodes;
    // The registrar's stands for the realm's stream too. A deleted dungeon has none.
    std::map<DungeonId, Owner> owners;
    // The blobs that the realm's stream has gained; or all that it has, if its snapshot is newer.
    std::vector<Blob> realm;
    bool is_whole = false;
    // Those that are IsFollowed. Without a blob, it has been erased.
    std::map<RecordKey, std::optional<Blob>> records;
  };

  // One snapshot of all. It reads as a file would: the realm's stream, unless there is none, ends
  // in a blob with the highest boot number and the latest clock of any batch.
  class Cut : public StoreReader {
   public:
    virtual uint64_t version() const = 0;
    // The rows of all objects with one of these birthplaces. That of an authored id is kNone.
    virtual absl::StatusOr<std::vector<DirectoryRow>> RowsBornIn(
        std::span<const DungeonId> birthplaces) const = 0;
  };

  virtual ~Database() = default;

  // Makes the tables if there are none. It fences all nodes of another era, and those of `lapsed`
  // whose leases have run out. Then it adds `self` as JOINING, with the next boot number and a
  // lease. It adds nothing, and is unavailable, while an unfenced node has that name, or while
  // there are unfenced nodes and all are still joining. It is refused past limits::kMaxNodes.
  virtual absl::StatusOr<Joined> Join(const proto::NodeRecord& self,
                                      std::span<const uint32_t> lapsed) = 0;

  // There are none in an empty database.
  virtual absl::StatusOr<Leases> ReadLeases() = 0;

  // Has the lease run for limits::kLeaseMs from now. It waits for no batch, and need not be
  // durable.
  virtual absl::StatusOr<Leases> Renew(Identity self, std::span<const uint32_t> unreachable) = 0;

  // Once this has fenced `node`, no write of that node takes effect, not even one under way. It
  // does nothing if `only_if_lapsed` and the lease holds. A node may fence itself.
  virtual absl::Status Fence(Identity self, uint32_t node, bool only_if_lapsed) = 0;

  // Moves a node on to UP or DRAINING, unless it is that far already.
  virtual absl::Status Advance(Identity self, uint32_t node, proto::NodeRecord::State state) = 0;

  // Becomes the registrar's owner, in its next epoch, if it has none that is unfenced.
  virtual absl::Status TakeRegistrar(Identity self) = 0;

  // Saves a node's batch, unless that has been done: `number` counts from 1, and one that skips any
  // is Fenced. A dungeon's new stream is the node's, in epoch 1, before `batch.owners` applies. It
  // is refused if the journal has a blob for a stream that the node did not own. A dropped stream
  // goes with its journal and its owner. Returns a version that has all of it.
  virtual absl::StatusOr<uint64_t> Append(Identity self, uint64_t number,
                                          const Store::Batch& batch) = 0;

  // A node is in charge of the streams that it owns, and with the registrar, of those without an
  // owner. These two pass over all others. Compact also passes over a snapshot that is no newer
  // than the one that there is, so it may be repeated.
  virtual absl::Status Compact(Identity self, const Store::Compaction& compaction) = 0;
  virtual absl::StatusOr<Store::Sizes> Measure(Identity self) = 0;

  // `since` is 0, or the version of an earlier answer.
  virtual absl::StatusOr<Changes> Survey(Identity self, uint64_t since) = 0;

  // One for each object, in order.
  virtual absl::StatusOr<std::vector<DirectoryRow>> ReadRows(Identity self,
                                                             std::span<const ObjectId> objects) = 0;

  virtual absl::StatusOr<std::optional<Blob>> ReadRecord(Identity self, const RecordKey& key) = 0;

  // With a node, the cut's ChangedStreams are only those that it is in charge of.
  virtual absl::StatusOr<std::unique_ptr<Cut>> OpenCut(std::optional<Identity> self) = 0;
};

// The two ways in which a node's life ends. After the second it may well begin another at once.
inline absl::Status Fenced() {
  return absl::PermissionDeniedError("this node has been fenced, so its dungeons run elsewhere");
}
inline absl::Status Outdated() {
  return absl::UnauthenticatedError("a replica has taken the database's place");
}
inline bool IsOutdated(const absl::Status& status) { return absl::IsUnauthenticated(status); }
inline bool EndsLife(const absl::Status& status) {
  return absl::IsPermissionDenied(status) || IsOutdated(status);
}

}  // namespace realmkeep::cluster
