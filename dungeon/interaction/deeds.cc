#include "dungeon/interaction/deeds.h"

#include <algorithm>
#include <tuple>

#include "dungeon/core.h"
#include "dungeon/interaction/interactions.h"
#include "dungeon/interaction/offers.h"
#include "dungeon/kit/attributes.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/cues.h"
#include "dungeon/kit/effects.h"
#include "dungeon/kit/gathering.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/kit/walls.h"
#include "dungeon/kit/wear.h"

namespace realmkeep::interaction {
namespace {

using Objects = std::vector<GameObject>;

class Deed {
 public:
  Deed(GameObject actor, const Chain& chain, const Operation& step)
      : actor_(actor),
        item_(kit::FindById(actor, chain.frames().rbegin()->item())),
        aim_(kit::FindById(actor, chain.aim())),
        chain_(chain),
        step_(step) {}

  Outcome Do() const {
    switch (step_.code()) {
      case Operation::CONDITION:
        return {Passes()};
      case Operation::SELECT:
        return Select();
      case Operation::USE:
        return Use();
      case Operation::SPEND:
        return {Spend()};
      case Operation::SCRIPT:
        return {CallScripts()};
      default:
        for (const GameObject subject : Subjects()) Affect(subject);
        return {};
    }
  }

 private:
  Objects Targets() const {
    if (!chain_.selected()) return kit::CanReach(actor_, aim_) ? Objects{aim_} : Objects();
    Objects targets;
    for (const std::string& id : chain_.targets()) {
      if (const GameObject target = kit::FindById(actor_, id)) targets.push_back(target);
    }
    return targets;
  }

  Objects Subjects() const {
    if (step_.on() == Operation::EACH_TARGET) return Targets();
    return {step_.on() == Operation::ITEM && item_ ? item_ : actor_};
  }

  bool Passes() const {
    if (step_.test() == Operation::CHANCE) {
      return std::cmp_less(actor_.dungeon().random().Below(100), step_.amount());
    }
    return std::ranges::any_of(Subjects(), [this](GameObject subject) {
      switch (step_.test()) {
        case Operation::CARRIES:
          return kit::Count(subject, step_.name()) >= step_.amount();
        case Operation::HAS:
          return static_cast<bool>(subject.Get(step_.name()));
        case Operation::UNDER_EFFECT:
          return kit::HasEffect(subject, step_.name());
        default:
          return kit::AttributeOf(subject, step_.name()) >= step_.amount();
      }
    });
  }

  bool IsEligible(GameObject other) const {
    return other != actor_ && other.Get(step_.name()) && !other.Get(step_.other()) &&
           !kit::IsDead(other) &&
           kit::IsWayClear(actor_.dungeon(), actor_.position(), other.position());
  }

  Outcome Select() const {
    const Position here = actor_.position();
    const int reach = static_cast<int>(step_.reach());
    std::vector<std::tuple<bool, int, ObjectId>> ranked;
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        for (const GameObject other : actor_.dungeon().ObjectsAt(here + Position{x, y})) {
          if (IsEligible(other)) ranked.emplace_back(other != aim_, x * x + y * y, other.id());
        }
      }
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min<size_t>(ranked.size(), step_.amount()));
    Outcome outcome;
    for (const auto& rank : ranked) outcome.targets.push_back(std::get<2>(rank).ToString());
    return outcome;
  }

  Outcome Use() const {
    const Objects targets = Targets();
    const GameObject target = targets.empty() ? GameObject() : targets.front();
    const Root* const root = kit::CanReach(actor_, target) ? Offered(target, "use") : nullptr;
    if (root == nullptr) return {false};
    return {true, {target.id().ToString()}, root->key()};
  }

  bool Spend() const {
    if (!step_.name().empty()) return kit::Spend(actor_, step_.name(), step_.amount()).ok();
    // Like kit::Spend, it never destroys what an item holds.
    if (!kit::CanReach(actor_, item_) || !item_.children().empty()) return false;
    if (const auto stack = item_.Get<kit::Stack>(); stack && stack->count() > 1) {
      stack.Edit().set_count(stack->count() - 1);
    } else {
      item_.Remove(Cause::kRule, actor_);
    }
    return true;
  }

  bool CallScripts() const {
    const Objects targets = Targets();
    const Called call{step_.name(), actor_, targets.empty() ? GameObject() : targets.front()};
    // A script that was meant to guard what follows must not let it through by breaking.
    const DungeonCore& core = DungeonCore::Of(actor_.dungeon());
    const uint64_t failures = core.script_failures;
    return std::ranges::none_of(Subjects(), [&](GameObject it) {
      return it.Send(call) || core.script_failures != failures;
    });
  }

  void Affect(GameObject subject) const {
    if (!subject || !actor_) return;
    switch (step_.code()) {
      case Operation::DAMAGE:
        return Damage(subject);
      case Operation::HEAL:
        return kit::Heal(subject, step_.amount()).IgnoreError();
      case Operation::EFFECT:
        return Warn(
            kit::ApplyEffect(subject, step_.name(), step_.ms(), step_.other(), step_.amount()));
      case Operation::SPAWN: {
        const Place place = step_.flag() ? Place::Inside(subject) : subject.position();
        const absl::StatusOr<GameObject> made = actor_.dungeon().Spawn(step_.name(), place);
        return made.ok() ? kit::Stow(*made) : Warn(made.status());
      }
      default:
        return subject.Tell(step_.name());
    }
  }

  void Damage(GameObject victim) const {
    int64_t amount = step_.amount();
    if (!step_.other().empty()) {
      amount += int64_t{kit::AttributeOf(actor_, step_.other())};
      amount = std::max<int64_t>(amount - kit::AttributeOf(victim, "defense"), 1);
    }
    CueBlow(victim);
    if (kit::Damage(victim, amount, actor_, step_.name()).ok() && item_.Get<kit::Wear>()) {
      kit::WearDown(item_, 1).IgnoreError();
    }
  }

  void CueBlow(GameObject victim) const {
    if (!DungeonCore::Of(actor_.dungeon()).has_spectators || victim == actor_ ||
        !victim.Get<kit::Health>() || kit::IsDead(victim)) {
      return;
    }
    const bool shoots = !kit::IsNear(actor_.position(), victim.position(), 1) || IsRanged();
    shoots ? kit::CueMissile(actor_, victim) : kit::CueSwing(actor_, victim);
  }

  // A bow shoots even at what stands next to the archer.
  bool IsRanged() const {
    const Root* const root = LibraryOf(actor_).Find(NameIn(chain_.frames().rbegin()->root()));
    return root != nullptr && std::ranges::any_of(root->operations(), [](const Operation& step) {
             return step.code() == Operation::SELECT && step.reach() > 1;
           });
  }

  void Warn(const absl::Status& status) const {
    if (status.ok()) return;
    DungeonCore::Of(actor_.dungeon())
        .Warn(fmt::format("a step of {} did nothing: {}", NameOf(chain_), MessageOf(status)));
  }

  const GameObject actor_;
  const GameObject item_;
  const GameObject aim_;
  const Chain& chain_;
  const Operation& step_;
};

}  // namespace

Outcome Perform(GameObject actor, const Chain& chain, const Operation& operation) {
  return actor ? Deed(actor, chain, operation).Do() : Outcome{false};
}

}  // namespace realmkeep::interaction
