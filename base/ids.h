#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace realmkeep {

// A dungeon's identity. Numbers start at 1 and are never reused; a name is only a label.
enum class DungeonId : uint32_t { kNone = 0 };

// An object's UUID. Ids are no secret and grant nothing.
//
// The realm mints version 8 UUIDs of the form DDDDDDDD-BBBB-8BBB-a11d-SSSSSSSSSSSS: the birth
// dungeon, the boot number and a serial. Any other UUID was written by an author.
struct ObjectId {
  static constexpr ObjectId Mint(DungeonId dungeon, uint32_t boot, uint64_t serial) {
    const uint64_t boot_bits = (boot >> 12 & 0xFFFF) << 16 | (boot & 0xFFF);
    return {uint64_t{static_cast<uint32_t>(dungeon)} << 32 | kVersion << 12 | boot_bits,
            kSignature << 48 | serial};
  }

  // Reads the 8-4-4-4-12 form, in either case.
  static std::optional<ObjectId> Parse(std::string_view text);
  std::string ToString() const;

  constexpr bool minted() const {
    return (high >> 12 & 0xF) == kVersion && low >> 48 == kSignature;
  }

  // kNone for an authored id.
  constexpr DungeonId birthplace() const {
    return minted() ? static_cast<DungeonId>(high >> 32) : DungeonId::kNone;
  }

  // False for the nil UUID, which no object has.
  explicit constexpr operator bool() const { return high != 0 || low != 0; }

  auto operator<=>(const ObjectId&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, ObjectId id) {
    return Hash::combine(std::move(hash), id.high, id.low);
  }

  uint64_t high = 0;
  uint64_t low = 0;

 private:
  static constexpr uint64_t kVersion = 8;
  static constexpr uint64_t kSignature = 0xA11D;
};

}  // namespace realmkeep
