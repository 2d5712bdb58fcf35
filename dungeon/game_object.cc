#include "dungeon/game_object.h"

#include <algorithm>
#include <stdexcept>

#include "base/limits.h"
#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/rules/movement.h"
#include "dungeon/rules/parcels.h"

namespace realmkeep {
namespace {

absl::Status Gone() { return MoveResult(MoveResult::kGone).ToStatus(); }

absl::Status WriteLetter(GameObject writer, Mail::Kind kind, ObjectId to, std::string_view topic,
                         std::string_view body) {
  if (!writer) return Gone();
  if (!to) return Invalid("a letter needs the id of an object");
  return DungeonCore::Of(writer.dungeon())
      .out_tray.Add(Mail{writer.id(), to, std::string(topic), std::string(body), kind});
}

constexpr Duration kLongestDelay = Milliseconds(limits::kMaxTimerDelayMs);
constexpr Duration kShortestPeriod = Milliseconds(limits::kMinTimerPeriodMs);

}  // namespace

Dungeon& GameObject::dungeon() const {
  RK_CHECK(home_ != nullptr);
  return core();
}

ObjectId GameObject::id() const { return *this ? core().table.id(slot_) : ObjectId(); }

std::string_view GameObject::prototype() const {
  return *this ? core().table.PrototypeOf(slot_).name : std::string_view();
}

bool GameObject::is_cell() const { return *this && core().table[slot_].is_cell; }

Place GameObject::place() const { return *this ? core().PlaceOf(slot_) : Place(); }

GameObject GameObject::parent() const { return place().holder(); }

std::vector<GameObject> GameObject::children() const {
  std::vector<GameObject> children;
  if (!*this) return children;
  for (Slot child = core().table[slot_].first_child; child != kNoSlot;
       child = core().table[child].next) {
    children.push_back(core().Handle(child));
  }
  return children;
}

bool GameObject::Holds(GameObject other) const {
  return *this && other != *this && core().tree.IsWithin(core().Resolve(other), slot_);
}

PropertyRef GameObject::GetByState(const Message& defaults) const {
  if (!*this) return {};
  for (const PropertyState& property : core().table.PropertiesOf(slot_)) {
    if (property.type->defaults == &defaults && property.state != nullptr) {
      return {*this, property.type};
    }
  }
  return {};
}

PropertyRef GameObject::Get(std::string_view name) const {
  const PropertyType* type = *this ? core().catalog->types().Find(name) : nullptr;
  return type != nullptr ? GetByState(*type->defaults) : PropertyRef();
}

absl::Status GameObject::AddState(const Message& defaults, const Message& state) const {
  if (!*this) return Gone();
  const PropertyType* type = core().catalog->types().FindByState(defaults);
  if (type == nullptr) return NotFound("{} is not registered", state.GetDescriptor()->name());
  RK_RETURN_IF_ERROR(type->Validate(state));
  std::string bytes = SerializeState(state);
  return ApplyPatch(core(), slot_, {type, DifferingFields(bytes, ""), std::move(bytes)});
}

absl::Status GameObject::Add(std::string_view name) const {
  if (!*this) return Gone();
  const PropertyTypes& types = core().catalog->types();
  const PropertyType* type = types.Find(name);
  if (type == nullptr || type->inert) {
    return NotFound("there is no property {}{}", name, DidYouMean(name, types.Names()));
  }
  return ApplyPatch(core(), slot_, {.type = type});
}

MoveResult GameObject::Move(const Place& to, Cause cause, GameObject actor) const {
  return home_ != nullptr ? MoveObject(core(), *this, to, cause, actor) : MoveResult::kGone;
}

std::optional<Passport> GameObject::passport() const {
  const Passport* const passport = *this ? core().table.PassportOf(slot_) : nullptr;
  return passport != nullptr ? std::optional(*passport) : std::nullopt;
}

MoveResult GameObject::Transfer(Destination to, Cause cause, GameObject actor) const {
  return *this ? core().travel.Depart(*this, std::move(to), cause, actor) : MoveResult::kGone;
}

MoveResult GameObject::Park(Cause cause, GameObject actor) const {
  return *this ? core().travel.Depart(*this, std::nullopt, cause, actor) : MoveResult::kGone;
}

void GameObject::Remove(Cause cause, GameObject actor) const {
  if (*this) RemoveObject(core(), slot_, cause, actor);
}

Veto GameObject::Send(EventId id, const void* event) const {
  return *this ? core().dispatcher.RaiseOn(id, event, slot_) : Veto();
}

absl::Status GameObject::Deliver(ObjectId addressee, ObjectId sender) const {
  return *this ? DeliverParcel(core(), *this, addressee, sender) : Gone();
}

absl::Status GameObject::SendLetter(ObjectId to, std::string_view topic,
                                    std::string_view body) const {
  return WriteLetter(*this, Mail::kPlain, to, topic, body);
}

absl::Status GameObject::LeaveLetter(ObjectId to, std::string_view topic,
                                     std::string_view body) const {
  return WriteLetter(*this, Mail::kWaiting, to, topic, body);
}

absl::Status GameObject::Ask(ObjectId to, std::string_view topic, std::string_view body) const {
  return WriteLetter(*this, Mail::kQuestion, to, topic, body);
}

void GameObject::Tell(std::string_view text) const {
  if (*this) core().out_tray.Add(Output{.object = id(), .text = std::string(text)});
}

absl::Status GameObject::CreateDungeon(std::string_view name, std::string_view from) const {
  if (!*this) return Gone();
  return core().out_tray.Add(PrivateDungeonRequest{id(), std::string(name), std::string(from)});
}

absl::Status GameObject::RetireDungeon(std::string_view name, Destination exit) const {
  if (!*this) return Gone();
  if (exit.dungeon.empty()) exit.dungeon = core().name();
  if (exit.dungeon == name) return Invalid("the exit of {} must be in another dungeon", name);
  return core().out_tray.Add(
      PrivateDungeonRequest{.asker = id(), .dungeon = std::string(name), .exit = std::move(exit)});
}

Place Place::Inside(GameObject holder) {
  if (holder.is_cell()) return holder.position();
  Place place;
  place.holder_ = holder;
  place.position_ = holder.position();
  return place;
}

PropertyRef::PropertyRef(GameObject object, const PropertyType* type)
    : object_(object), type_(type), type_number_(type != nullptr ? type->number : 0) {}

PropertyRef::operator bool() const {
  return object_ && object_.core().table.StateOf(object_.slot_, *type_) != nullptr;
}

const Message* PropertyRef::FindState() const {
  if (type_ == nullptr) return nullptr;
  const DungeonCore& core = object_.core();
  core.CheckOwner();
  // A removed object stays readable until its slot is freed.
  if (core.table.generation(object_.slot_) != object_.generation_) return nullptr;
  return core.table.StateOf(object_.slot_, *type_);
}

const Message& PropertyRef::state() const {
  if (type_ == nullptr) throw std::logic_error("a property was read that the object lacks");
  const Message* state = FindState();
  return state != nullptr ? *state : *type_->defaults;
}

Message& PropertyRef::BeginEdit(const internal::Presences* home, uint32_t slot, uint32_t generation,
                                const PropertyType* type, FieldMask fields) {
  if (type == nullptr) throw std::logic_error("a property was written that the object lacks");
  const GameObject object(home, slot, generation);
  Funnel& funnel = object.core().funnel;
  if (!PropertyRef(object, type))
    return funnel.Retire(std::unique_ptr<Message>(type->defaults->New()));
  return funnel.Edit(object.slot_, *type, fields);
}

void PropertyRef::StartTimer(std::string_view name, const TimerOptions& options) const {
  if (!*this) return;
  StopTimer(name);
  DungeonCore& core = object_.core();
  if (core.table.Own(object_.slot_).timers.size() >= limits::kMaxTimersPerObject) {
    throw std::length_error(
        fmt::format("an object may have at most {} timers", limits::kMaxTimersPerObject));
  }
  const bool repeats = options.period > Duration::zero();
  Timer timer{
      type_, std::string(name),
      core.now + std::clamp(options.delay, Duration::zero(), kLongestDelay),
      repeats ? std::clamp(options.period, kShortestPeriod, kLongestDelay) : Duration::zero(),
      options.counts_downtime};
  core.funnel.EditTimers(object_.slot_,
                         [&](std::vector<Timer>& timers) { timers.push_back(std::move(timer)); });
}

void PropertyRef::Every(Duration period, std::string_view name) const {
  period = std::max(period, kShortestPeriod);
  StartTimer(name, {.delay = period, .period = period});
}

void PropertyRef::StopTimer(std::string_view name) const {
  if (!*this) return;
  DungeonCore& core = object_.core();
  const auto matches = [&](const Timer& timer) {
    return timer.type == type_ && timer.name == name;
  };
  const OwnState* own = core.table[object_.slot_].own.get();
  if (own == nullptr || std::ranges::none_of(own->timers, matches)) return;
  core.funnel.EditTimers(object_.slot_,
                         [&](std::vector<Timer>& timers) { std::erase_if(timers, matches); });
}

Duration PropertyRef::TimeLeft(std::string_view name) const {
  const OwnState* own = *this ? object_.core().table[object_.slot_].own.get() : nullptr;
  if (own == nullptr) return {};
  for (const Timer& timer : own->timers) {
    if (timer.type != type_ || timer.name != name) continue;
    return std::max(timer.due - object_.core().now, Duration::zero());
  }
  return {};
}

void PropertyRef::Remove() const {
  if (*this) RemoveProperty(object_.core(), object_.slot_, *type_);
}

}  // namespace realmkeep
