#pragma once

#include <cstdint>

#include "base/limits.h"

namespace realmkeep {

// A set of the fields of one property's state.
using FieldMask = uint64_t;

inline constexpr FieldMask kAllFields = ~FieldMask{0};

// The set that holds only the field of this number; empty for a number that no field can have.
constexpr FieldMask FieldBit(int number) {
  return number >= 1 && number <= limits::kMaxFieldNumber ? FieldMask{1} << (number - 1) : 0;
}

}  // namespace realmkeep
