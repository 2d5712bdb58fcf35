#pragma once

// Runs the chains of one actor. It knows no dungeon and reads no clock, and all that it remembers
// is in a chains::State. client/web/model/machine.ts is its twin: both must pass the vectors in
// tests/dungeon/interaction/.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dungeon/interaction/machine/library.h"

namespace realmkeep::interaction {

using chains::Chain;
using chains::Root;

// Later than any time. It is finite so that JSON can hold it.
inline constexpr double kForever = 1e15;

inline bool IsLive(const Chain& chain) { return chain.phase() <= Chain::QUEUED; }
inline bool IsFork(const Chain& chain) { return chain.id().find('/') != std::string::npos; }
std::string_view NameOf(const Chain& chain);

// Whether an item starts chains of this type, with no input.
inline bool IsPassive(std::string_view type) {
  return type == "held" || type.starts_with("equipped");
}

// What the world made of an operation.
struct Outcome {
  bool ok = true;
  std::vector<std::string> targets;
  // For USE: the key of the root to enter.
  std::string root;
};

struct Request {
  std::string id;
  std::string type;
  // A key.
  std::string root;
  std::string item;
  std::string aim;
  double hold_ms = 0;
};

// Why a chain cannot start.
struct Hindrance {
  enum Kind : uint8_t { kBusy, kCoolingDown, kFull };

  Kind kind = kBusy;
  // Of the cooldown.
  double left_ms = 0;
};

class Machine {
 public:
  // Perform and OnEnded may call the machine back, but for Advance, and may replace the state.
  class Host {
   public:
    virtual ~Host() = default;

    virtual chains::State& state() = 0;
    // Null if it has none with that key.
    virtual const Root* Find(const std::string& key) = 0;
    // False once enough have been taken for now.
    virtual bool TakeStep() = 0;
    virtual Outcome Perform(const Chain& chain, const Operation& operation) = 0;
    virtual void OnEntry(const Chain& /*chain*/, const chains::Entry& /*entry*/) {}
    virtual void OnEnded(const Chain& chain) = 0;
  };

  // With `is_predicted`, chains keep a trail, and linger once they have ended.
  Machine(Host& host, bool is_predicted) : host_(host), is_predicted_(is_predicted) {}

  // Runs all that is due by `now`, each at its own time. False if it ran out of steps.
  bool Advance(double now);
  double NextDue() const;

  // The rest act at the state's `now`, and run nothing: call Advance before and after.

  std::optional<Hindrance> Judge(const std::string& type, const Root& root) const;

  // It waits for up to `patience_ms` if it is hindered, unless that is known to be in vain.
  std::optional<Hindrance> Start(const Request& request, double patience_ms = 0);

  // Of one type, or of all inputs for "". A client's own reckoning of the hold is believed, as far
  // as it is no longer than the server's by the time that it counts.
  void Release(std::string_view type, std::optional<double> held_ms = std::nullopt);

  bool IsCharging(const Chain& chain) const;

  // Ends a chain, and its forks at any depth. False if none of them was live.
  bool Cancel(const std::string& id);

  // For "move" and "hurt".
  bool Blocks(std::string_view what) const;
  void Interrupt(std::string_view what);

  // Marks the chain out of step, now or when it gets that far, if the guess is wrong.
  void Check(const chains::Guess& guess);

 private:
  // A chain as the rules of others see it.
  struct Badge {
    bool IsAmong(const google::protobuf::RepeatedPtrField<std::string>& names) const;

    std::string_view type;
    std::string_view name;
  };

  enum class Clash : uint8_t { kNone, kBlocked, kInterrupted };

  chains::State& state() const { return host_.state(); }
  Chain* Find(const std::string& id) const;
  const Operation* CurrentOperation(const Chain& chain) const;

  // In admission.cc.
  Clash ClashOf(const Chain& running, Badge newcomer, const chains::Rules& rules) const;
  bool Displace(const Chain& chain, const chains::Rules& rules);
  void Begin(Chain& chain, const Root& root);
  bool AdmitOne();
  bool Cools(std::string_view name) const;
  void Cool(const Root& root);

  // In operations.cc.
  void RunStep(Chain& chain);
  void Execute(Chain& chain, const Operation& operation, chains::Entry& entry);
  void AskWorld(const std::string& id, const Operation& operation, chains::Entry entry);
  bool Passes(Chain& chain, const Operation& condition);
  bool Fork(const Chain& parent, const Operation& operation);
  bool Call(Chain& chain, const Operation& operation, const Outcome& outcome);
  void Return(Chain& chain);
  void Record(Chain& chain, chains::Entry entry);

  void End(Chain& chain, Chain::Phase phase) const;
  void NoticeOne();

  Host& host_;
  const bool is_predicted_;
};

}  // namespace realmkeep::interaction
