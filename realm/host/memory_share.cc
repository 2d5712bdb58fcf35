#include "realm/host/memory_share.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/log.h"
#include "base/status.h"
#include "dungeon/objects/weight.h"

namespace realmkeep {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;
// All threads share the budget, so it is not told of less.
constexpr size_t kLeastReported = size_t{16} << 10;

// A count visits every object, so a large dungeon is counted less often.
Duration PauseAfterCounting(size_t objects) {
  return std::chrono::seconds(1) + Duration(20) * static_cast<int64_t>(objects);
}

}  // namespace

size_t MemoryShare::held() const {
  return base_bytes_ + core_.object_count() * kBytesPerObject + state_bytes_ + taken_;
}

bool MemoryShare::is_far_out() const {
  constexpr size_t kFewObjects = 256;
  return taken_ + committed_ > std::max(kMebibyte, (held() - taken_) / 4) ||
         core_.object_count() > counted_objects_ + std::max(kFewObjects, counted_objects_ / 4);
}

absl::Status MemoryShare::Take(size_t bytes, Time now) {
  if (is_far_out()) Recount(now);
  if (budget_.HasRoomFor(bytes)) {
    ceiling_.reset();
  } else {
    if (!ceiling_) {
      Recount(now);
      ceiling_ = static_cast<int64_t>(held() + limits::kMemoryAllowanceBytes);
    }
    const auto fits = [&] {
      return std::cmp_less_equal(held() + bytes, *ceiling_) || budget_.HasRoomFor(bytes);
    };
    const bool may_count = taken_ > limits::kMemoryAllowanceBytes / 2 ||
                           now >= counted_at_ + PauseAfterCounting(core_.object_count());
    if (!fits() && may_count) Recount(now);
    if (!fits()) return Refuse(now);
  }
  taken_ += bytes;
  Report();
  return absl::OkStatus();
}

void MemoryShare::OnArrival(Slot root) {
  if (!ceiling_) return;
  core_.tree.Walk(root, [&](Slot slot, int /*depth*/) {
    const size_t bytes = WeighState(core_.table, slot);
    state_bytes_ += bytes;
    *ceiling_ += static_cast<int64_t>(kBytesPerObject + bytes);
  });
}

void MemoryShare::OnDeparture(Slot root) {
  if (!ceiling_) return;
  core_.tree.Walk(root, [&](Slot slot, int /*depth*/) {
    const size_t bytes = WeighState(core_.table, slot);
    state_bytes_ -= std::min(bytes, state_bytes_);
    *ceiling_ -= static_cast<int64_t>(kBytesPerObject + bytes);
  });
}

// The refusal has no figures, which a script could keep, and another run would not repeat.
absl::Status MemoryShare::Refuse(Time now) {
  if (now >= next_warning_) {
    next_warning_ = now + std::chrono::minutes(1);
    Log(Severity::kWarning,
        "{}: it may grow no further, as the realm has used up its memory budget of {} MiB; it "
        "holds {:.1f} MiB (objects: {}), most of that in the prototype \"{}\"",
        core_.name(), budget_.most_bytes() / kMebibyte,
        static_cast<double>(held() - base_bytes_) / kMebibyte, core_.object_count(), heaviest_);
  }
  return Refused(
      "{} may grow no further: the realm has used up its memory budget, limits.memory_mb",
      core_.name());
}

void MemoryShare::Recount(Time now) {
  const Weight weight = Weigh(core_.table);
  state_bytes_ = weight.state_bytes;
  heaviest_ = weight.heaviest;
  counted_objects_ = core_.object_count();
  taken_ = committed_ = 0;
  counted_at_ = now;
  Report();
}

Time MemoryShare::Tend(Time now) {
  // A small commit may have freed much, but only if there was much to free.
  const bool may_have_shrunk = committed_ > 0 && state_bytes_ + taken_ > kMebibyte;
  const Time due =
      may_have_shrunk ? counted_at_ + PauseAfterCounting(core_.object_count()) : kNever;
  if (due > now && !is_far_out()) {
    Report();
    return due;
  }
  Recount(now);
  return kNever;
}

void MemoryShare::Report() {
  const size_t share = held();
  if (std::max(share, claim_.bytes()) - std::min(share, claim_.bytes()) >= kLeastReported)
    claim_.Resize(share);
}

}  // namespace realmkeep
