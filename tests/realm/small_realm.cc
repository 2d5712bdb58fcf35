#include "tests/realm/small_realm.h"

#include "realm/trial/couriers.h"

namespace realmkeep {

using trial::On;

SmallRealm::SmallRealm()
    : realm_(
          MakeGame(),
          {.store = store_, .journal_room = {.queued_bytes = 100'000, .backlog_bytes = 1'000'000}},
          [this](auto executor) { return stalls_.Wrap(std::move(executor), realm_.clock()); }) {}

trial::Game SmallRealm::MakeGame() {
  const auto note = [this](const PropertyRef& self, const char* kind, std::string_view what) {
    heard_.push_back(fmt::format("{} {} {}", self.dungeon().name(), kind, what));
  };
  trial::Game game{.author = [](trial::Content& content) {
    content.Define("coin", {});
    content.Define("bag", {}, {{"coin"}});
    content.Define("hero", {{.type = content.types.Find("Ear")}}, {{"bag"}});
    for (const char* name : {"a", "b", "c"}) content.Place(name, {"coin"}, {});
  }};
  game.properties.Add(
      {.name = "Ear",
       .handlers = {
           On<Letter>(kOwnObject,
                      [this, note](auto& self, auto& letter) {
                        note(self, "letter", letter.topic);
                        if (on_letter_) on_letter_(self.object(), letter);
                      }),
           On<Undeliverable>(kOwnObject,
                             [note](auto& self, auto& back) { note(self, "back", back.topic); }),
           On<ParcelDelivered>(
               kOwnObject,
               [note](auto& self, auto& parcel) { note(self, "parcel", parcel.item.prototype()); }),
           On<ParcelReturned>(kOwnObject,
                              [note](auto& self, auto& parcel) {
                                note(self, "returned", parcel.item.prototype());
                              }),
           On<Answered>(kOwnObject,
                        [note](auto& self, auto& reply) {
                          note(self, "answer", fmt::format("{} {}", reply.question, reply.answer));
                        }),
           On<Unanswered>(kOwnObject,
                          [note](auto& self, auto& silence) {
                            note(self, silence.was_reached ? "ignored" : "unreached",
                                 silence.question);
                          }),
           {EventIdOf<Asked>(), kOwnObject,
            [](const PropertyRef& /*self*/, const void* event) {
              const auto& question = *static_cast<const Asked*>(event);
              if (question.topic != "length") return Verdict::kAllow;
              return question.Answer(std::to_string(question.body.size()));
            }},
           On<Broadcast>(kWholeDungeon,
                         [note](auto& self, auto& news) { note(self, "news", news.topic); }),
           On<TransferRefused>(
               0, [note](auto& self, auto& no) { note(self, "refused", MessageOf(no.reason)); }),
           On<DungeonAnswer>(kOwnObject,
                             [note](auto& self, auto& answer) {
                               note(self, answer.retiring ? "retired" : "created",
                                    answer.outcome.ok() ? answer.dungeon
                                                        : MessageOf(answer.outcome));
                             }),
           On<TimerFired>(kOwnObject,
                          [note](auto& self, auto& timer) { note(self, "timer", timer.name); })}});
  return game;
}

void SmallRealm::In(std::string_view dungeon, std::function<void(Dungeon&)> task) {
  ASSERT_THAT(realm_.In(dungeon, std::move(task)), IsOk());
}

void SmallRealm::With(ObjectId id, const std::function<void(GameObject)>& task) {
  In(DungeonOf(id), [&](Dungeon& dungeon) { task(dungeon.Find(id)); });
}

ObjectId SmallRealm::Spawn(std::string_view dungeon, std::string_view prototype) {
  ObjectId id;
  In(dungeon, [&](Dungeon& here) { id = here.Spawn(prototype, Position{}).value().id(); });
  return id;
}

void SmallRealm::Send(ObjectId id, const std::string& dungeon) {
  With(id, [&](GameObject object) { EXPECT_TRUE(object.Transfer({dungeon})); });
}

absl::Status SmallRealm::Write(ObjectId from, ObjectId to, const std::string& topic,
                               const std::string& body) {
  absl::Status status;
  With(from, [&](GameObject writer) { status = writer.SendLetter(to, topic, body); });
  return status;
}

absl::Status SmallRealm::Create(const std::string& name, const std::string& from) {
  return realm_.Await([&](Realm::Done done) { realm_->Create(name, from, std::move(done)); });
}

absl::Status SmallRealm::Start(const std::string& name) {
  return realm_.Await([&](Realm::Done done) { realm_->Start(name, std::move(done)); });
}

absl::Status SmallRealm::Stop(const std::string& name) {
  return realm_.Await([&](Realm::Done done) { realm_->Stop(name, std::move(done)); });
}

absl::Status SmallRealm::Delete(const std::string& name, bool force) {
  return realm_.Await([&](Realm::Done done) { realm_->Delete(name, force, std::move(done)); });
}

void SmallRealm::SaveAndRestart() {
  ASSERT_THAT(realm_.Save(), IsOk());
  ASSERT_THAT(realm_.Boot(), IsOk());
}

std::string SmallRealm::DungeonOf(ObjectId id) {
  const auto entry = realm_->state.roster.Find(realm_->state.directory->WhereToLook(id));
  bool found = false;
  if (entry && entry->port != nullptr) {
    In(entry->name, [&](Dungeon& dungeon) { found = static_cast<bool>(dungeon.Find(id)); });
  }
  return found ? entry->name : "";
}

std::vector<ObjectId> SmallRealm::SavedIds() {
  return trial::SavedIds(SavedRealm::Open(*store_).value()).value();
}

}  // namespace realmkeep
