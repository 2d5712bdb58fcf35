#include "dungeon/subscribers.h"

#include <algorithm>
#include <map>
#include <utility>

namespace realmkeep {
namespace {

// Those who hear the whole dungeon are all kept as if on this cell.
constexpr Position kEverywhere;

// The cells within a range of a centre, on its level.
class Square {
 public:
  Square(Position centre, int range)
      : z(centre.z),
        west_(centre.x - range),
        east_(centre.x + range),
        north_(centre.y - range),
        south_(centre.y + range) {}

  // The chunks that it touches.
  int32_t first_x() const { return west_ >> kChunkShift; }
  int32_t last_x() const { return east_ >> kChunkShift; }
  int32_t first_y() const { return north_ >> kChunkShift; }
  int32_t last_y() const { return south_ >> kChunkShift; }

  bool TouchesRow(int32_t y) const { return y >= first_y() && y <= last_y(); }

  // A bit for each of its cells in the chunk x, y of its level.
  uint64_t CellsIn(int32_t x, int32_t y) const {
    if (!TouchesRow(y) || x < first_x() || x > last_x()) return 0;
    const int left = std::max(west_ - x * kChunkSide, 0);
    const int right = std::min(east_ - x * kChunkSide, kChunkSide - 1);
    const int top = std::max(north_ - y * kChunkSide, 0);
    const int bottom = std::min(south_ - y * kChunkSide, kChunkSide - 1);
    const uint64_t row = (0xFFU << left) & (0xFFU >> (7 - right));
    const uint64_t rows = (~uint64_t{0} << (8 * top)) & (~uint64_t{0} >> (8 * (7 - bottom)));
    return row * 0x0101010101010101 & rows;
  }

  const int32_t z;

 private:
  const int32_t west_, east_, north_, south_;
};

uint64_t OrderOf(const Subscriber& subscriber) {
  return uint64_t{subscriber.slot} << 16 | subscriber.subscription;
}

// A lower bound without branches, since these comparisons cannot be predicted.
auto Seek(std::vector<Subscriber>& list, const Subscriber& wanted) {
  auto base = list.begin();
  size_t size = list.size();
  for (; size > 1; size -= size / 2) {
    base += OrderOf(base[size / 2 - 1]) < OrderOf(wanted) ? size / 2 : 0;
  }
  return base + (size == 1 && OrderOf(*base) < OrderOf(wanted) ? 1 : 0);
}

}  // namespace

Subscribers::Subscribers(std::span<const Subscription> subscriptions) {
  // As unsigned, kWholeDungeon is the longest range.
  const auto key_of = [](const Subscription& subscription) {
    return std::pair(subscription.handler->event,
                     static_cast<unsigned>(subscription.handler->range));
  };
  std::map<std::pair<EventId, unsigned>, uint16_t> indexes;
  for (const Subscription& subscription : subscriptions) indexes[key_of(subscription)];
  for (auto& [key, index] : indexes) {
    index = bands_.size();
    first_band_.resize(key.first + 1, index);
    bands_.push_back({key.first, static_cast<int>(key.second)});
  }
  first_band_.push_back(bands_.size());
  for (const Subscription& subscription : subscriptions) {
    band_of_.push_back(indexes[key_of(subscription)]);
  }
}

void Subscribers::Add(Slot slot, const PropertyType& type, Position at) {
  for (const auto subscription : type.subscriptions) {
    Band& band = bands_[band_of_[subscription]];
    Insert(band, {slot, subscription}, band.range == kWholeDungeon ? kEverywhere : at);
  }
}

void Subscribers::Remove(Slot slot, const PropertyType& type, Position at) {
  ++removals_;
  for (const auto subscription : type.subscriptions) {
    Band& band = bands_[band_of_[subscription]];
    Erase(band, {slot, subscription}, band.range == kWholeDungeon ? kEverywhere : at);
  }
}

void Subscribers::Move(Slot slot, const PropertyType& type, Position from, Position to) {
  for (const auto subscription : type.subscriptions) {
    Band& band = bands_[band_of_[subscription]];
    if (band.range == kWholeDungeon) continue;
    const Subscriber subscriber{slot, subscription};
    if (ChunkOf(from) == ChunkOf(to)) {
      Seek(band.lists.find(ChunkOf(to))->second, subscriber)->cell = CellInChunk(to);
    } else {
      Erase(band, subscriber, from);
      Insert(band, subscriber, to);
    }
  }
}

void Subscribers::Insert(Band& band, Subscriber subscriber, Position at) {
  subscriber.cell = CellInChunk(at);
  List& list = band.lists[ChunkOf(at)];
  list.insert(Seek(list, subscriber), subscriber);
}

void Subscribers::Erase(Band& band, Subscriber subscriber, Position at) {
  const auto found = band.lists.find(ChunkOf(at));
  List& list = found->second;
  list.erase(Seek(list, subscriber));
  if (list.empty()) band.lists.erase(found);
}

void Subscribers::Gather(EventId event, Position a, Position b, SubscriberStack& out) const {
  if (event + 1 >= first_band_.size()) return;
  for (size_t i = first_band_[event]; i < first_band_[event + 1]; ++i) {
    if (!bands_[i].lists.empty()) GatherBand(bands_[i], a, b, out);
  }
}

void Subscribers::GatherBand(const Band& band, Position a, Position b, SubscriberStack& out) {
  const auto gather = [&](ChunkKey chunk, uint64_t cells) {
    const auto found = band.lists.find(chunk);
    if (found == band.lists.end()) return;
    Subscriber* end = out.RoomFor(found->second.size());
    for (const Subscriber subscriber : found->second) {
      *end = subscriber;
      end += cells >> subscriber.cell & 1;
    }
    out.GrowTo(end);
  };
  if (band.range == kWholeDungeon) return gather(ChunkOf(kEverywhere), ~uint64_t{0});

  const Square first(a, band.range), second(b, band.range);
  const bool near = a.z == b.z && std::abs(a.x - b.x) <= 1 && std::abs(a.y - b.y) <= 1;
  if (near) {
    const int32_t first_x = std::min(first.first_x(), second.first_x());
    const int32_t last_x = std::max(first.last_x(), second.last_x());
    const int32_t last_y = std::max(first.last_y(), second.last_y());
    for (int32_t y = std::min(first.first_y(), second.first_y()); y <= last_y; ++y) {
      for (int32_t x = first_x; x <= last_x; ++x) {
        gather(ChunkKeyOf(x, y, a.z), first.CellsIn(x, y) | (a == b ? 0 : second.CellsIn(x, y)));
      }
    }
    return;
  }

  std::map<ChunkKey, uint64_t> chunks;
  for (const Square& square : {first, second}) {
    for (int32_t y = square.first_y(); y <= square.last_y(); ++y) {
      for (int32_t x = square.first_x(); x <= square.last_x(); ++x) {
        chunks[ChunkKeyOf(x, y, square.z)] |= square.CellsIn(x, y);
      }
    }
  }
  for (const auto& [chunk, cells] : chunks) gather(chunk, cells);
}

}  // namespace realmkeep
