#include "dungeon/kit/wear.h"

#include "dungeon/kit/common.h"
#include "dungeon/kit/derived.h"

namespace realmkeep::kit {

namespace {

// Low enough that no sum of scaled bonuses overflows.
constexpr uint32_t kBestPercent = 10'000;

void Adjust(const Wear::Self& wear, int64_t amount) {
  AddToGauge(wear, amount);
  const bool broken = wear->points() == 0;
  if (broken == wear->broken()) return;
  wear.Edit().set_broken(broken);
  if (!broken) return;
  ReviewEquipment(wear.object().parent());
  AnnounceAt(wear.object(), Broke{wear.object()});
}

absl::Status CheckWears(GameObject item, int64_t amount) {
  if (!item) return Gone(item);
  if (amount < 0) return Invalid("the amount must not be negative");
  return item.Get<Wear>() ? absl::OkStatus() : Refusal(item, "kit.does_not_wear");
}

}  // namespace

absl::Status Quality::Validate(const State& state) {
  return CheckAtMost("percent", state.percent(), kBestPercent);
}

void Quality::OnEdited(Self self) { RecomputeAttributes(self.object().parent()); }

absl::Status Wear::Validate(const State& state) { return CheckPositive("max", state.max()); }

void Wear::OnAdded(Self self) {
  FillGauge(self);
  OnEdited(self);
}

void Wear::OnEdited(Self self) { Adjust(self, 0); }

absl::Status WearDown(GameObject item, int64_t amount) {
  RK_RETURN_IF_ERROR(CheckWears(item, amount));
  Adjust(item.Get<Wear>(), -amount);
  return absl::OkStatus();
}

absl::Status Repair(GameObject item, int64_t amount) {
  RK_RETURN_IF_ERROR(CheckWears(item, amount));
  Adjust(item.Get<Wear>(), amount);
  return absl::OkStatus();
}

}  // namespace realmkeep::kit
