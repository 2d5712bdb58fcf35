#pragma once

// Handles to what a dungeon holds. They are small values for the dungeon's own thread, and must
// not outlive the dungeon: to remember an object between Tasks, keep its id.

#include <absl/status/status.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "base/position.h"
#include "base/time.h"
#include "dungeon/destination.h"
#include "dungeon/presence.h"
#include "dungeon/schema/field_mask.h"
#include "dungeon/schema/registry.h"

namespace realmkeep {

class Dungeon;
class DungeonCore;
class MoveResult;
class Place;
struct PropertyType;
struct Veto;
template <class State>
class Ref;

// An object in a dungeon. Once the object has left or is gone, it resolves to nothing: it is false,
// its queries give empty answers, and its changes are refused.
class GameObject {
 public:
  constexpr GameObject() : GameObject(nullptr, 0, 0) {}

  explicit operator bool() const {
    return home_ != nullptr && presence().generation == generation_;
  }
  bool operator==(const GameObject&) const = default;

  // Not for a default-constructed value.
  Dungeon& dungeon() const;

  ObjectId id() const;
  // Empty if it has none.
  std::string_view prototype() const;
  // Whether it stands for a cell's own properties. Such an object cannot move.
  bool is_cell() const;
  // Nothing unless it is a visitor from a linked realm.
  std::optional<Passport> passport() const;

  Place place() const;
  // The cell that it, or its outermost holder, stands on.
  Position position() const { return *this ? presence().at : Position(); }
  // Nothing if it stands on a cell.
  GameObject parent() const;
  // In the order in which they came.
  std::vector<GameObject> children() const;
  // Whether `other` is inside it, at any depth.
  bool Holds(GameObject other) const;

  // A property; false if the object lacks it.
  template <class P>
  Ref<typename P::State> Get() const {
    return Ref<typename P::State>(GetByState(P::State::default_instance()));
  }
  PropertyRef Get(std::string_view name) const;

  // Adds a property, with the fields that `state` sets, and raises OnAdded and PropertyAdded. If
  // the object has it already, sets those fields and raises OnEdited.
  template <class P>
  absl::Status Add(const typename P::State& state = {}) const {
    return AddState(P::State::default_instance(), state);
  }
  absl::Status Add(std::string_view name) const;

  // Raises Moving, which anything near may cancel, and then Moved.
  MoveResult Move(const Place& to, Cause cause = Cause::kRule, GameObject actor = {}) const;

  // Raises Moving, and sends the object and all that it holds to another dungeon when this
  // activation ends. Of several transfers the first wins. It lapses if the object moves before
  // then, and raises TransferRefused if the other dungeon does not admit it. A transfer within one
  // dungeon is a move. One into an object that turns out not to be there becomes a parcel.
  MoveResult Transfer(Destination to, Cause cause = Cause::kRule, GameObject actor = {}) const;

  // Sends the object as a parcel into `addressee`, wherever that is. It follows an addressee that
  // moves, waits for one that is parked or full, and goes back to `sender` if that is gone. By
  // default the sender is the character that carries it, or else its outermost holder. It raises
  // Moving; then it goes at once if the addressee is here and has room, and otherwise leaves as
  // with Transfer.
  absl::Status Deliver(ObjectId addressee, ObjectId sender = {}) const;
  // Like Transfer, but off the grid, into the keeping of the realm. Realm::Unpark brings it back.
  MoveResult Park(Cause cause = Cause::kRule, GameObject actor = {}) const;

  // Raises Removing and OnRemoved, and destroys the object with all that it then holds.
  void Remove(Cause cause = Cause::kRule, GameObject actor = {}) const;

  // Raises an event on this object's properties alone, whatever their range.
  template <class Event>
  Veto Send(const Event& event) const;

  // Writes to an object anywhere in the realm, when this activation ends. The letter arrives once,
  // after all that this dungeon wrote to that object before, or comes back as Undeliverable.
  // Refused past the limits on letters, and while the dungeon is stopping.
  absl::Status SendLetter(ObjectId to, std::string_view topic, std::string_view body = {}) const;

  // The same, but the letter waits for a target that is parked or in a stopped dungeon.
  absl::Status LeaveLetter(ObjectId to, std::string_view topic, std::string_view body = {}) const;
  // A letter that raises Asked. This object then gets Answered or Unanswered, once, even if it has
  // to come back from being parked first.
  absl::Status Ask(ObjectId to, std::string_view topic, std::string_view body = {}) const;
  // Shows text to this object's player, if it has one, when this activation ends.
  void Tell(std::string_view text) const;

  // Asks the realm for a private dungeon, built from the dungeon file `from`; asking for one that
  // is there already does no harm. The outcome comes later, as DungeonAnswer.
  absl::Status CreateDungeon(std::string_view name, std::string_view from) const;

  // Likewise, to send all visitors of a private dungeon to `exit`, and then to delete it. An exit
  // that names no dungeon is in this one.
  absl::Status RetireDungeon(std::string_view name, Destination exit) const;

 private:
  friend class DungeonCore;
  friend class PropertyRef;
  friend struct internal::RollCall;

  constexpr GameObject(const internal::Presences* home, uint32_t slot, uint32_t generation)
      : slot_(slot), generation_(generation), home_(home) {}

  DungeonCore& core() const { return *home_->core; }
  const internal::Presence& presence() const { return (*home_)[slot_]; }

  PropertyRef GetByState(const Message& defaults) const;
  absl::Status AddState(const Message& defaults, const Message& state) const;
  Veto Send(EventId id, const void* event) const;

  uint32_t slot_;
  uint32_t generation_;
  const internal::Presences* home_;
};

// Where an object can be: on a cell, or inside another object. A default Place is neither: it is
// where travellers go.
class Place {
 public:
  Place() = default;
  Place(Position cell) : position_(cell), is_cell_(true) {}
  static Place Inside(GameObject holder);

  bool is_cell() const { return is_cell_; }
  // Nothing unless the place is inside an object.
  GameObject holder() const { return holder_; }
  // The cell, or the one on which the holder was when this value was made.
  Position position() const { return position_; }

  bool operator==(const Place& other) const {
    return is_cell_ ? other.is_cell_ && position_ == other.position_
                    : !other.is_cell_ && holder_ == other.holder_;
  }

 private:
  GameObject holder_;
  Position position_;
  bool is_cell_ = false;
};

// Who cancelled an event. False if nobody did.
struct Veto {
  explicit operator bool() const { return !property.empty(); }

  GameObject object;
  std::string_view property;
};

// How a move went; true if it happened. A refusal is an everyday outcome, so it costs nothing
// until it is put into words.
class MoveResult {
 public:
  enum Outcome : uint8_t {
    kMoved,
    kCancelled,
    kGone,  // The object is gone, or going.
    kNoSuchPlace,
    kOutOfBounds,
    kIntoItself,
    kTooDeep,
    kIsCell,
    kOvertaken,  // A handler moved it first, or it is leaving already.
  };

  MoveResult(Outcome outcome) : outcome_(outcome) {}
  explicit MoveResult(Veto veto) : veto_(veto), outcome_(kCancelled) {}

  explicit operator bool() const { return outcome_ == kMoved; }
  Outcome outcome() const { return outcome_; }
  const Veto& veto() const { return veto_; }
  absl::Status ToStatus() const;

 private:
  Veto veto_;
  Outcome outcome_;
};

struct TimerOptions {
  Duration delay{};
  // Zero for a one-shot timer. Missed repeats fire once, and the phase is kept.
  Duration period{};
  // Whether the timer also runs while its dungeon is stopped or the realm is down.
  bool counts_downtime = false;
};

// One property of one object. False if the object lacks it or is gone.
class PropertyRef {
 public:
  PropertyRef() = default;
  PropertyRef(GameObject object, const PropertyType* type);

  explicit operator bool() const;

  GameObject object() const { return object_; }
  Dungeon& dungeon() const { return object_.dungeon(); }
  Place place() const { return object_.place(); }

  // Both references last until the activation ends. If the property has been taken off since this
  // value was made, reads see defaults and writes are lost; if it was never there, they throw
  // std::logic_error.
  const Message& state() const;
  Message& EditFields(FieldMask fields) const {
    if (type_ != nullptr) {
      const internal::Presence& object = object_.presence();
      const internal::OpenState& open = object_.home_->open_states[object.open];
      if (object.generation == object_.generation_ && open.type == type_number_ &&
          (open.fields & fields) == fields && object_.home_->savepoints == 0) [[likely]] {
        return *open.state;
      }
    }
    return BeginEdit(object_.home_, object_.slot_, object_.generation_, type_, fields);
  }

  // Timers are saved, travel with the object, and end with the property. Each raises OnTimer.
  // Starting one replaces any of the same name. Throws std::length_error past
  // limits::kMaxTimersPerObject.
  void StartTimer(std::string_view name, const TimerOptions& options) const;
  void After(Duration delay, std::string_view name = {}) const { StartTimer(name, {delay}); }
  void Every(Duration period, std::string_view name = {}) const;
  void StopTimer(std::string_view name = {}) const;
  // Until that timer next fires; zero if there is none.
  Duration TimeLeft(std::string_view name = {}) const;

  // Raises OnRemoved, takes the property off its object, and raises PropertyRemoved.
  void Remove() const;

 private:
  friend struct internal::RollCall;

  // It takes the object in parts, which can stay in registers.
  static Message& BeginEdit(const internal::Presences* home, uint32_t slot, uint32_t generation,
                            const PropertyType* type, FieldMask fields);
  const Message* FindState() const;

  GameObject object_;
  const PropertyType* type_ = nullptr;
  uint32_t type_number_ = 0;
};

// A PropertyRef that knows the type of its state.
template <class State>
class Ref : public PropertyRef {
 public:
  explicit Ref(const PropertyRef& property) : PropertyRef(property) {}

  const State& operator*() const { return static_cast<const State&>(state()); }
  const State* operator->() const { return &**this; }

  // The state, to write to: `self.Edit(State::kGoldFieldNumber).set_gold(3)`. Every change is
  // saved. A field that is named also stays overridden while it equals the prototype's.
  State& Edit(std::convertible_to<int> auto... field_numbers) const {
    return static_cast<State&>(EditFields((FieldMask{0} | ... | FieldBit(field_numbers))));
  }
};

template <class Event>
Veto GameObject::Send(const Event& event) const {
  return Send(EventIdOf<Event>(), &event);
}

}  // namespace realmkeep
