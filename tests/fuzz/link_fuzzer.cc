// The input is what a linked realm says. If its first byte is even, the rest is a Manifest to
// offer. If it is odd, the rest is a LinkPetition.Traffic, and the owner agrees to any replay.
//
// The realm must live, and its saved state must stay whole. What it refuses must leave no trace,
// and what it admits must run, and be able to set out again.

#include <google/protobuf/stubs/logging.h>

#include "base/check.h"
#include "base/log.h"
#include "dungeon/schema/catalog.h"
#include "tests/fuzz/spell_out.h"
#include "tests/realm/link/mock_peer.h"

namespace realmkeep::fuzz {
namespace {

void OfferManifest(links::MockPeer& peer, const std::string& bytes) {
  const std::string before = peer.Dump();
  peer.Connect();
  const std::optional<proto::link::Verdict> verdict =
      peer.Offer(SpellOut(peer.home.realm->state.catalog()->types(), bytes));
  RK_CHECK(verdict.has_value() == peer.goodbye.empty());
  if (!verdict || !verdict->is_accepted()) return RK_CHECK(peer.Dump() == before);
  peer.sea.executor().RunFor(Milliseconds(300));
  RK_CHECK(peer.Change(proto::admin::LinkRequest::CLOSE).ok());
}

void SendFrames(links::MockPeer& peer, const std::string& bytes) {
  proto::LinkPetition::Traffic traffic;
  if (!traffic.ParseFromString(bytes)) return;
  constexpr int kMostFrames = 16;
  peer.Connect(/*agrees=*/false);
  for (int i = 0; i < std::min(traffic.frames_size(), kMostFrames); ++i) {
    peer.Send(std::vector{traffic.frames(i)});
    if (peer.Describe().state() == "restored")
      RK_CHECK(peer.Change(proto::admin::LinkRequest::REPLAY).ok());
  }
}

void Listen(bool is_traffic, const std::string& bytes) {
  links::MockPeer peer([](proto::LinkTerms& terms) { terms.add_properties("*"); });
  is_traffic ? SendFrames(peer, bytes) : OfferManifest(peer, bytes);
  peer.Dump();
  RK_CHECK(peer.sea.Boot(peer.home).ok());
}

}  // namespace
}  // namespace realmkeep::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const google::protobuf::LogSilencer quiet;
  realmkeep::RedirectLog([](realmkeep::Severity, std::string_view) {});
  if (size > 0) realmkeep::fuzz::Listen(data[0] % 2 != 0, std::string(data + 1, data + size));
  return 0;
}
