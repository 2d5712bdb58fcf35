#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "realm/control/realm_state.h"
#include "realm/directory/directory_editor.h"
#include "realm/host/hosted_dungeon.h"
#include "realm/host/node.h"
#include "task/post/letter_desk.h"

namespace realmkeep {

// Cuts one dungeon's commits, and holds back all that must not happen before the next has its
// place. It belongs to that dungeon's thread.
class Committer {
 public:
  Committer(HostedDungeon& dungeon, Node& node, RealmState& realm, PostOffice& post,
            LetterDesk& letters)
      : dungeon_(dungeon), node_(node), realm_(realm), post_(post), letters_(letters) {}

  // Ends this turn in a commit, and calls `callback` on the journal's thread when that is durable.
  void WhenDurable(std::function<void()> callback) { on_durable_.push_back(std::move(callback)); }

  // Puts the dungeon's bounds and `build` into the next commit, in place of what it built before.
  void Remember(const proto::Build& build);

  // These take effect once the next commit has its place.
  void SendToRegistrar(SharedInput input) { for_registrar_.push_back(std::move(input)); }
  void EraseFromDirectory(ObjectId id) {
    to_erase_.push_back(id);
    directory_.BeginErasing(id);
  }
  bool IsErasing(ObjectId id) const;

  // What is changed through this is saved with the next commit.
  DirectoryEditor& directory() { return directory_; }

  // kNever if a commit would have nothing to say.
  Time NextDue();

  // Call these between activations. The first commit begins the dungeon's stream.
  void Commit() { Append({}); }
  void CommitFirst(const proto::RealmCommit& creation);
  // The last on this node gives the stream to the next, or with 0 to none.
  void CommitLast(uint32_t next_node);

 private:
  void Append(Journal::Entry entry);

  HostedDungeon& dungeon_;
  Node& node_;
  RealmState& realm_;
  PostOffice& post_;
  LetterDesk& letters_;
  DirectoryEditor directory_{*realm_.directory};

  Time due_ = kNever;
  std::optional<std::string> build_;
  std::vector<ObjectId> to_erase_;
  std::vector<SharedInput> for_registrar_;
  std::vector<std::function<void()>> on_durable_;
};

}  // namespace realmkeep
