#pragma once

#include "dungeon/objects/state_quota.h"
#include "realm/host/committer.h"
#include "realm/host/probes.h"
#include "realm/host/seats.h"

namespace realmkeep {

// Where one running dungeon meets the realm: all that leaves it, and what its envelopes bring. It
// belongs to that dungeon's thread.
class DungeonBorder final : public Border, public LetterDesk::Recipients {
 public:
  DungeonBorder(HostedDungeon& dungeon, Node& node, RealmState& realm, PostOffice& post,
                LetterDesk& letters, Committer& committer, Seats& seats, Probes& probes)
      : dungeon_(dungeon),
        node_(node),
        realm_(realm),
        post_(post),
        letters_(letters),
        committer_(committer),
        seats_(seats),
        probes_(probes) {}

  // Opens an envelope, between activations.
  void Receive(DungeonId sender, std::string_view payload);

  Whereabouts WhereIs(ObjectId id) const override;

  // Whether anything has arrived since the last call; true at first.
  bool TakeHasArrivals() { return std::exchange(has_arrivals_, false); }

  // For a dungeon that has been loaded, whose objects the node has counted.
  void AssumeCounted() { counted_ = static_cast<int64_t>(dungeon_.core.object_count()); }
  // Adds to the node's count what has been born here since the last call, less what has died.
  void CountBirths();

  // A dungeon that was full opens again once there is a good deal of room. Call this at the end of
  // each turn. It says when to call it again, though there were no turn for any other reason.
  Time ReopenIfRoomy(bool has_committed);

 private:
  absl::Status Send(std::string_view dungeon, std::span<const ObjectId> ids,
                    const proto::Delivery& delivery) override;
  absl::Status CheckAdmits(std::string_view dungeon) const override;
  absl::Status Park(std::span<const ObjectId> ids, const proto::Blueprint& blueprint) override;
  absl::Status CheckLink(std::string_view realm) const override;
  absl::Status Ship(std::span<const ObjectId> ids, proto::Delivery& delivery) override;
  absl::Status CheckRoomToWait() const override;
  absl::Status CheckRoomForLetters(size_t bytes) const override;
  absl::Status CheckRoomForBroadcasts(size_t count) const override;
  void Post(Mail mail) override;
  absl::Status CheckRoomForRequests(size_t count) const override;
  void Submit(const PrivateDungeonRequest& request) override;
  absl::Status TakeMemory(size_t bytes) override {
    return dungeon_.memory.Take(bytes, dungeon_.now());
  }
  void NoteArrival(Slot root) override { dungeon_.memory.OnArrival(root); }
  void NoteDeparture(Slot root) override { dungeon_.memory.OnDeparture(root); }
  void Show(const Output& output) override;
  void Record(TraceEvent&& event) override;
  std::optional<AccountEntry> FindAccount(std::string_view name) const override {
    return realm_.directory->FindAccount(name);
  }
  std::optional<AccountEntry> AccountOf(ObjectId character) const override {
    return realm_.directory->AccountOf(character);
  }
  bool Claim(ObjectId id) override { return committer_.directory().Claim(id, dungeon_.id()); }
  void Forget(ObjectId id) override;
  TimeBase realm_time() const override { return node_.time; }
  Calendar calendar() const override { return realm_.calendar; }

  bool Has(ObjectId id) const override { return dungeon_.core.table.Find(id) != kNoSlot; }
  void Deliver(ObjectId id, const proto::Letter& letter) override;
  void Drop(ObjectId writer, const proto::Letter& letter) override;

  absl::Status CheckMayLeave() const;
  absl::Status CheckHasRoom(DungeonId receiver, std::string_view name) const;
  void PointAt(DungeonId dungeon, std::span<const ObjectId> ids);
  absl::Status SendTo(DungeonId receiver, std::span<const ObjectId> ids,
                      const proto::Delivery& delivery);
  // Takes the blueprint out of a traveller that has a label, and sends it to wait with the
  // registrar.
  void HandOver(proto::Traveller& parcel);
  void ReceiveTraveller(DungeonId sender, proto::Delivery& delivery, size_t bytes);

  void Admit(const proto::Delivery& delivery);
  void Welcome(const proto::NewCharacter& wanted);
  void SendReceipt(ObjectId id, const Reply::Result& result);
  void CountExit(DungeonId receiver);
  void Weigh(size_t arrived_bytes);

  HostedDungeon& dungeon_;
  Node& node_;
  RealmState& realm_;
  PostOffice& post_;
  LetterDesk& letters_;
  Committer& committer_;
  Seats& seats_;
  Probes& probes_;

  // More than scripts may make here, so that a dungeon which they have filled can still be entered.
  StateQuota arrivals_{dungeon_.core.table, 2 * limits::kMaxScriptStateBytes};
  Time weigh_again_at_ = kNever;
  bool has_arrivals_ = true;
  // How many of the objects here the node's count includes.
  int64_t counted_ = 0;
  // By how many departures the usual exit leads all others together.
  uint32_t exit_lead_ = 0;
};

// An Input that counts against the realm's quota of broadcasts until all have heard it.
SharedInput MakeBroadcast(const RealmState& realm, Mail mail);

}  // namespace realmkeep
