#include "tools/realm-load/bot.h"

#include <algorithm>
#include <cstdlib>

namespace realmkeep::load {
namespace {

constexpr std::pair<const char*, Position> kHeadings[] = {
    {"n", {0, -1}}, {"e", {1, 0}}, {"s", {0, 1}}, {"w", {-1, 0}}};
constexpr size_t kMostCarried = 6;

}  // namespace

Bot::Bot(const Setting& setting, client::Connection::Options options, uint64_t seed)
    : setting_(setting),
      random_(seed),
      timer_(setting.loop),
      connection_(setting.loop, std::move(options),
                  {.on_packet = [this](const protocol::Packet& packet) { OnPacket(packet); },
                   .on_text =
                       [this](const protocol::Text& /*text*/) {
                         ++setting_.tally->texts;
                         CountBytes();
                       },
                   .on_closed =
                       [this](std::string_view reason) {
                         timer_.Cancel();
                         setting_.on_closed(*this, reason);
                       }}) {}

void Bot::Deafen() {
  deaf_ = true;
  connection_.SetPaused(true);
}

void Bot::OnPacket(const protocol::Packet& packet) {
  if (deaf_) return;
  Tally& tally = *setting_.tally;
  const Time now = net::Loop::Now();
  ++tally.packets;
  const uint64_t bytes = CountBytes();
  tally.packet_bytes += bytes;
  const protocol::Ghost* const self = packet.ghosts().empty() ? nullptr : connection_.self();
  for (const protocol::Ghost& ghost : packet.ghosts()) {
    if (ghost.has_cell() && ghost.id().empty() && self != nullptr && ghost.index() != self->index())
      ++tally.moves_seen;
  }
  for (; !unanswered_.empty() && unanswered_.front().first <= packet.answered();
       unanswered_.pop_front()) {
    tally.latency.Add(now - unanswered_.front().second);
  }
  if (scene_ == 0) {
    connection_.Command("scatter");
    const Time first = now + Duration(random_.Below(setting_.pause.count()));
    timer_.At(first, [this, first] { Act(first); });
    setting_.on_entered();
  }
  if (std::exchange(scene_, packet.scene()) != packet.scene()) entry_bytes_ = 0;
  if (!entry_bytes_) return;
  *entry_bytes_ += bytes;
  if (packet.more()) return;
  ++tally.entries;
  tally.entry_bytes += *std::exchange(entry_bytes_, std::nullopt);
}

uint64_t Bot::CountBytes() {
  const uint64_t total = connection_.bytes_received();
  const uint64_t bytes = total - std::exchange(bytes_counted_, total);
  setting_.tally->bytes += bytes;
  return bytes;
}

void Bot::Act(Time due) {
  const uint32_t number = Choose();
  if (!deaf_) {
    ++setting_.tally->commands;
    // From when it was due, so that a stall in this process is not hidden.
    unanswered_.emplace_back(number, due);
  }
  // At a new pace, the bots spread out again.
  const bool is_steady = std::exchange(pause_, setting_.pause) == setting_.pause;
  const Time next = due + (is_steady ? pause_ : Duration(random_.Below(pause_.count())));
  timer_.At(next, [this, next] { Act(next); });
}

uint32_t Bot::Choose() {
  const client::View& view = connection_.view();
  const protocol::Ghost* const self = connection_.self();
  const uint64_t luck = random_.Below(100);
  const bool talks =
      setting_.pastime == Pastime::kRoam ? luck < 4 : setting_.pastime == Pastime::kTalk;
  if (talks || self == nullptr || !self->has_cell())
    return connection_.Command("say Has anybody seen the way out?");

  const Position here = *view.CellOf(*self);
  if (setting_.pastime == Pastime::kWalk) return Walk(here);
  std::vector<uint32_t> carried, near;
  for (const auto& [index, ghost] : view.ghosts()) {
    const bool is_carried = ghost.inside() == self->index();
    const bool is_near = ghost.has_cell() && std::abs(ghost.cell().x() - here.x) <= 1 &&
                         std::abs(ghost.cell().y() - here.y) <= 1;
    if ((is_carried || is_near) && view.Find(ghost.properties(), "Portable") != nullptr) {
      (is_carried ? carried : near).push_back(index);
    }
  }
  if (luck < 7 && !carried.empty()) return connection_.Command("drop", {carried.front()});
  if (luck < 50 && !near.empty() && carried.size() < kMostCarried) {
    ++setting_.tally->takes;
    return connection_.Command("take", {near.front()});
  }
  return Walk(here);
}

uint32_t Bot::Walk(Position from) {
  const client::View& view = connection_.view();
  const auto is_walled = [&] {
    const protocol::Ground* const ground = view.GroundAt(from + kHeadings[heading_].second);
    return ground != nullptr &&
           std::ranges::any_of(ground->tiles(), [&](const protocol::Ground::Tile& tile) {
             return view.Find(tile.properties(), "Obstacle") != nullptr;
           });
  };
  if (random_.Below(5) == 0) heading_ = random_.Below(std::size(kHeadings));
  for (size_t turns = 0; turns < std::size(kHeadings) && is_walled(); ++turns)
    heading_ = (heading_ + 1) % std::size(kHeadings);
  return connection_.Command(kHeadings[heading_].first);
}

}  // namespace realmkeep::load
