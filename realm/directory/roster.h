#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.h"
#include "task/post/port.h"

namespace realmkeep {

namespace proto {
class DungeonRecord;
}
struct PropertyType;

// A text that one thread writes without ever waiting, and that any other may read.
class Bulletin {
 public:
  ~Bulletin() { delete unread_.load(); }

  void Write(std::string text) { delete unread_.exchange(new std::string(std::move(text))); }

  std::string Read() {
    const std::lock_guard lock(readers_);
    if (const std::unique_ptr<std::string> news{unread_.exchange(nullptr)}) text_ = *news;
    return text_;
  }

 private:
  std::atomic<std::string*> unread_ = nullptr;
  std::mutex readers_;
  std::string text_;
};

// What a running dungeon publishes at the end of each turn. Any thread may read it. The counts run
// from the moment that the dungeon started.
struct Gauges {
  std::atomic<uint64_t> objects = 0;
  std::atomic<uint64_t> outbox_envelopes = 0;
  std::atomic<uint64_t> busy_us = 0;
  std::atomic<uint64_t> tasks = 0;
  std::atomic<uint64_t> timers = 0;
  std::atomic<uint64_t> timer_lateness_us = 0;
  std::atomic<uint64_t> moves = 0;
  std::atomic<uint64_t> arrivals = 0;
  std::atomic<uint64_t> departures = 0;

  // For placing it in a cluster. The first is the id of the dungeon that most of its travellers go
  // to. The others are recent: microseconds of work, and thousandths of a departure, in a second.
  std::atomic<uint64_t> usual_exit = 0;
  std::atomic<uint64_t> busy_rate = 0;
  std::atomic<uint64_t> departure_rate = 0;
  // kNever between turns.
  std::atomic<Time> turn_began = kNever;
  // The property whose handler is running, or null. A reload may free it: see Editions::NameOf.
  std::atomic<const PropertyType*> handler = nullptr;
  // How many timers a failed handler has stalled, and some of them in words.
  std::atomic<uint64_t> stalled_timers = 0;
  Bulletin stalled;
};

// The realm's dungeons, for those who list them. The registrar writes it, and any thread but a
// dungeon's may read it.
class Roster {
 public:
  struct Entry {
    std::string name;
    DungeonId id;
    // Null while the dungeon is stopped.
    std::shared_ptr<Port> port;
    std::shared_ptr<Gauges> gauges;
    std::shared_ptr<const proto::DungeonRecord> record;
  };

  void Put(Entry entry);
  void Erase(const std::string& name);

  // The error suggests a name.
  absl::StatusOr<Entry> Find(std::string_view name) const;
  std::optional<Entry> Find(DungeonId id) const;

  // Whether the source of any dungeon lists it.
  bool HasImage(std::string_view path) const;

  // Both by name.
  std::vector<Entry> All() const;
  std::vector<std::string> Names() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace realmkeep
