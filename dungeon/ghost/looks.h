#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace realmkeep::ghost {

// The looks that one client keeps by number, so that a thing which comes into view takes a few
// bytes if it, or one like it, has been seen before. Numbers are given out in turn, and again when
// they run out. A number is relied on only once a packet that defines it is known to have arrived.
class Looks {
 public:
  // A look, as the start and end of an earlier one with other bytes between them.
  struct Definition {
    uint32_t base = 0;
    size_t head = 0;
    size_t tail = 0;
  };

  // Whether the client is sure to have it, by the time that it has read so far in `packet`.
  bool Knows(std::string_view look, uint32_t packet) const;
  uint32_t NumberOf(std::string_view look) const { return numbers_.at(look); }

  // The shortest that it finds, for a look that the client may lack.
  Definition Plan(std::string_view look, uint32_t packet) const;
  // The packet defines it, under the number that is returned.
  uint32_t Define(std::string_view look, uint32_t packet);

  // For each number that a packet which has arrived defined.
  void OnDelivered(uint32_t number, uint32_t packet);

 private:
  struct Look {
    bool IsKnown(uint32_t packet) const { return has_arrived || last_defined_in == packet; }

    std::string bytes;
    uint32_t first_defined_in = 0;
    uint32_t last_defined_in = 0;
    bool has_arrived = false;
  };

  // By number. The keys of the map point into it.
  std::deque<Look> looks_;
  absl::flat_hash_map<std::string_view, uint32_t> numbers_;
  size_t given_ = 0;
};

}  // namespace realmkeep::ghost
