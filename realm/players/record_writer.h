#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "realm/control/account_book.h"
#include "realm/host/node.h"

namespace realmkeep::players {

// How a lobby saves accounts and bans. It belongs to that lobby's thread.
//
// On one machine they go straight into the journal. In a cluster the lobby acts on a change at
// once, and sends it to the registrar, which merges it with those of other nodes. All that the
// registrar saves comes back to every lobby.
class RecordWriter {
 public:
  // Told what a record has come to, by another node's doing or by the registrar's verdict.
  using OnRecord = std::function<void(const proto::Record&)>;

  // `home` is the lobby's port.
  RecordWriter(Node& node, const RealmState& realm, std::shared_ptr<Port> home, OnRecord on_record)
      : node_(node), realm_(realm), home_(std::move(home)), on_record_(std::move(on_record)) {}

  // `before` is the value that the lobby knew, if any.
  void Write(std::optional<std::string> before, proto::Record after);

  // Once all that has been written is durable. It is called in a later turn, on the lobby's thread.
  void WhenSaved(std::function<void()> callback);

  // In a cluster, for each record that the registrar has saved.
  void OnSaved(const proto::Record& record);

 private:
  struct Batch {
    std::vector<RecordChange> changes;
    std::vector<std::function<void()>> callbacks;
  };

  // A record as it was last saved, and this lobby's changes to it since.
  struct Unsaved {
    proto::Record saved;
    std::vector<RecordChange> changes;
  };

  void SendNext();
  void Send();
  void OnAnswer(const absl::Status& outcome);
  void Show(const Unsaved& record);

  Node& node_;
  const RealmState& realm_;
  const std::shared_ptr<Port> home_;
  const OnRecord on_record_;

  // One batch is under way at a time, so none overtakes another as the registrar moves.
  std::optional<Batch> sent_;
  Batch next_;
  std::map<RecordKey, Unsaved> unsaved_;
};

}  // namespace realmkeep::players
