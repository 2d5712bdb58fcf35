#include "tests/realm/link/mock_peer.h"

#include <fmt/format.h>
#include <google/protobuf/text_format.h>

#include "base/check.h"
#include "proto/kit.pb.h"
#include "proto/properties.pb.h"
#include "proto/serialized.h"
#include "realm/link/office.h"
#include "realm/report/audit.h"
#include "realm/report/dump.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::links {

using proto::link::Frame;

template <class Message>
Message FromText(const std::string& text) {
  Message message;
  RK_CHECK(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}
template Frame FromText(const std::string& text);
template proto::link::Manifest FromText(const std::string& text);
template proto::Value FromText(const std::string& text);

trial::Game PortTown(const std::vector<proto::LinkTerms>& links, uint32_t coins) {
  trial::Game game{.author = [links, coins](trial::Content& content) {
    const Patch memo{.type = content.types.Find("Memo")};
    proto::Stack stack;
    stack.set_count(coins);
    content.Define("coin", {content.With(stack), content.With(proto::Portable())});
    content.Define("bag", {content.With(proto::Container()), memo});
    content.Define("rat", {content.With(proto::Wander()), content.With(proto::Health())});
    content.Define("player", {content.With(proto::Health()), memo});
    content.Define("crown", {});
    for (const char* name : {"a", "b"}) content.Place(name, {"crown"}, {5, 5});
    content.logic.manners.start = {"a"};
    for (const proto::LinkTerms& terms : links)
      content.logic.links[terms.name()] = std::make_shared<proto::LinkTerms>(terms);
  }};
  game.properties.Add(
      {.name = "Memo",
       .fields = {{"text", std::string()}, {"number", std::string()}, {"any", std::string()}},
       .internal_origin = internal::Origin::kScript});
  return game;
}

void RunIn(trial::Archipelago& sea, trial::Archipelago::Island& island, const std::string& dungeon,
           std::function<void(Dungeon&)> task) {
  bool has_run = false;
  RK_CHECK(island.realm
               ->Post(dungeon,
                      [&has_run, task = std::move(task)](Dungeon& here) {
                        task(here);
                        has_run = true;
                      })
               .ok());
  RK_CHECK(sea.executor().RunUntil([&] { return has_run; }, std::chrono::minutes(1)));
}

std::string DumpOf(trial::Archipelago& sea, trial::Archipelago::Island& island) {
  bool is_saved = false;
  island.realm->Save([&](const absl::Status& /*saved*/) { is_saved = true; });
  RK_CHECK(sea.executor().RunUntil([&] { return is_saved; }, std::chrono::minutes(1)));
  const SavedRealm saved = SavedRealm::Open(*island.store).value();
  std::string lines;
  RK_CHECK(AuditRealm(saved).ok() &&
           Dump(saved, std::nullopt, [&](std::string_view more) { lines += more; }).ok());
  return lines;
}

MockPeer::MockPeer(const std::function<void(proto::LinkTerms&)>& edit) {
  proto::LinkTerms terms = trial::Archipelago::TermsFor(sea.islands()[1]);
  terms.clear_url();
  terms.clear_admits();
  for (const char* name : {"coin", "bag", "rat", "player"}) terms.add_admits(name);
  if (edit) edit(terms);
  home.game = PortTown({terms});
  RK_CHECK(sea.Boot(home).ok());
}

void MockPeer::Connect(bool agrees) {
  proto::LinkPetition petition;
  petition.mutable_connected()->set_line(++line_);
  petition.mutable_connected()->set_key(key);
  const absl::Status connected = sea.Ask(home, petition).status();
  goodbye = MessageOf(connected);
  if (!connected.ok()) return;
  Collect();
  if (!agrees) return;
  Send(FromText<Frame>("page {}"));
  Send(FromText<Frame>("standing { agrees: true }"));
}

void MockPeer::Collect() {
  proto::LinkPetition petition;
  petition.set_collect(line_);
  Petition(home.realm->state, petition, [this, line = line_](const auto& answer) {
    if (line != line_) return;
    if (!answer.ok()) return void(goodbye = MessageOf(answer.status()));
    for (const std::string& bytes : answer->frames())
      RK_CHECK(heard.emplace_back().ParseFromString(bytes));
    Collect();
  });
}

void MockPeer::Send(const std::vector<std::string>& frames) {
  proto::LinkPetition petition;
  petition.mutable_heard()->set_line(line_);
  petition.mutable_heard()->mutable_frames()->Assign(frames.begin(), frames.end());
  sea.Ask(home, petition).IgnoreError();
  sea.executor().RunFor(Milliseconds(100));
}

void MockPeer::Send(const Frame& frame) { Send(std::vector{Serialized(frame)}); }

std::optional<proto::link::Verdict> MockPeer::Offer(const std::string& manifest,
                                                    std::string ticket) {
  if (ticket.empty()) ticket = fmt::format("{:016}", ++tickets_);
  Frame frame;
  frame.mutable_offer()->set_ticket(ticket);
  frame.mutable_offer()->set_manifest(manifest);
  heard.clear();
  Send(frame);
  for (const Frame& answer : heard) {
    if (answer.verdict().ticket() == ticket) return answer.verdict();
  }
  return std::nullopt;
}

proto::admin::LinkReply MockPeer::Describe() {
  proto::LinkPetition petition;
  petition.mutable_list();
  return sea.Ask(home, petition).value().links().links(0);
}

absl::Status MockPeer::Change(proto::admin::LinkRequest::Change change) {
  proto::LinkPetition petition;
  petition.mutable_change()->set_name("away");
  petition.mutable_change()->set_change(change);
  absl::Status changed = sea.Ask(home, petition).status();
  sea.executor().RunFor(Milliseconds(500));
  return changed;
}

void MockPeer::In(const std::string& dungeon, std::function<void(Dungeon&)> task) {
  RunIn(sea, home, dungeon, std::move(task));
  sea.executor().RunFor(Milliseconds(100));
}

std::string MockPeer::Dump() { return DumpOf(sea, home); }

}  // namespace realmkeep::links
