#include "dungeon/ghost/looks.h"

#include <algorithm>

#include "proto/brief_packet.h"

namespace realmkeep::ghost {
namespace {

constexpr size_t kMostBasesTried = 8;

}  // namespace

bool Looks::Knows(std::string_view look, uint32_t packet) const {
  const auto found = numbers_.find(look);
  return found != numbers_.end() && looks_[found->second].IsKnown(packet);
}

Looks::Definition Looks::Plan(std::string_view look, uint32_t packet) const {
  Definition best;
  for (size_t age = 1; age <= std::min(given_, kMostBasesTried); ++age) {
    const uint32_t number = (given_ - age) % brief::kLooks;
    if (!looks_[number].IsKnown(packet)) continue;
    std::string_view base = looks_[number].bytes, rest = look;
    const size_t head = std::ranges::mismatch(base, rest).in1 - base.begin();
    base.remove_prefix(head);
    rest.remove_prefix(head);
    const size_t tail =
        std::mismatch(base.rbegin(), base.rend(), rest.rbegin(), rest.rend()).first - base.rbegin();
    if (head + tail > best.head + best.tail) best = {number, head, tail};
  }
  return best;
}

uint32_t Looks::Define(std::string_view look, uint32_t packet) {
  if (const auto found = numbers_.find(look); found != numbers_.end()) {
    looks_[found->second].last_defined_in = packet;
    return found->second;
  }
  const uint32_t number = given_++ % brief::kLooks;
  if (number == looks_.size()) looks_.emplace_back();
  numbers_.erase(looks_[number].bytes);
  looks_[number] = {std::string(look), packet, packet};
  numbers_[looks_[number].bytes] = number;
  return number;
}

void Looks::OnDelivered(uint32_t number, uint32_t packet) {
  looks_[number].has_arrived |= packet >= looks_[number].first_defined_in;
}

}  // namespace realmkeep::ghost
