#pragma once

// How code tells a realm about its properties. Native properties go through dungeon/property.h,
// which writes a PropertyDefinition for them.

#include <absl/status/status.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace google::protobuf {
class Message;
}

namespace realmkeep {

using Message = google::protobuf::Message;

namespace internal {
struct RollCall;

// Who defines a property.
enum class Origin : uint8_t { kProgram, kKit, kScript };

// What a property tells the core about its object, so that the core need know no property.
struct Traits {
  // The object has a trace.
  bool traced = false;
  // What an operator is to see the object as; empty to leave that to its prototype.
  std::string_view (*label)(const Message& state) = nullptr;
  // Whether part of the object may have come from elsewhere, wherever it was born itself.
  bool (*is_mixed)(const Message& state) = nullptr;
  // How many objects it holds before parcels have to wait.
  uint32_t (*capacity)(const Message& state) = nullptr;
  // What keeps others out of its cell is a wall, unless it can walk off, be killed or be carried
  // away. One that also walls off is a wall all the same.
  bool gives_way = false;
  bool walls_off = false;
};
}  // namespace internal

class PropertyRef;

enum class Verdict : uint8_t { kAllow, kCancel };

// Any struct can be an event. This numbers such structs, for one process only.
using EventId = uint32_t;
EventId NewEventId();

template <class Event>
[[gnu::always_inline]] inline EventId EventIdOf() {
  static const EventId id = NewEventId();
  return id;
}

// A subscription's range is a distance in cells on the same level, or one of these.
inline constexpr int kOwnObject = -1;  // Only what is sent to the subscriber's own object.
inline constexpr int kWholeDungeon = -2;
// Its own cell, as with 0, but Moving only if that cell is the destination.
inline constexpr int kDestinationCell = -3;

struct Handler {
  EventId event = 0;
  int range = 0;
  // Dungeons call it from their own threads, so it must keep no state of its own.
  std::function<Verdict(const PropertyRef& self, const void* event)> call;
  // No part of the API: native properties set it instead of `call`.
  Verdict (*internal_call)(internal::RollCall& roll, const void* event) = nullptr;
};

// Who may be sent a field's value. Native properties use the option of the same name.
enum class Visibility : uint8_t { kEveryone, kOwner, kServer };

// A field of a property that has no compiled message. It is saved by name: the realm numbers it,
// and keeps that number for as long as the name keeps its type.
struct FieldDefinition {
  std::string name;
  std::variant<bool, int64_t, double, std::string> default_value;
  Visibility visibility = Visibility::kEveryone;
};

struct PropertyDefinition {
  // An identifier that starts with a capital.
  std::string name;
  // The state: a compiled message's default instance, or else `fields`.
  const Message* compiled_state = nullptr;
  std::vector<FieldDefinition> fields;
  // At most one for each event.
  std::vector<Handler> handlers;
  // Optional. Judges values that people wrote, each field by itself.
  std::function<absl::Status(const Message& state)> validate;
  // No part of the API. A script's fields all default to a string: a serialized proto::Value.
  internal::Origin internal_origin = internal::Origin::kProgram;
  internal::Traits internal_traits;
};

// The properties that a realm will have. Fill it on one thread, before the realm boots; the boot
// reports any definition that is unsound.
class PropertyRegistry {
 public:
  // Registers a native property. Needs dungeon/property.h.
  template <class P>
  PropertyRegistry& Add();

  PropertyRegistry& Add(PropertyDefinition definition);

  // Registers one that gives way to any later property of the same name. The standard kit's do, so
  // that a name which it gains breaks no world.
  template <class P>
  PropertyRegistry& AddReplaceable() {
    Add<P>().definitions_.back().internal_origin = internal::Origin::kKit;
    return *this;
  }

  const std::vector<PropertyDefinition>& definitions() const { return definitions_; }

 private:
  std::vector<PropertyDefinition> definitions_;
};

}  // namespace realmkeep
