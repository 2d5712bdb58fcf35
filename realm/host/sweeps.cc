#include "realm/host/sweeps.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "dungeon/schema/value.h"

namespace realmkeep {
namespace {

std::string JsonOf(const proto::Value& value) { return ToJson(value).text(); }

absl::StatusOr<proto::Value> Call(HostedDungeon& dungeon, const BridgeFunction& function,
                                  const proto::Value& argument) {
  const Time began = dungeon.clock.Read();
  absl::StatusOr<proto::Value> result = absl::InternalError("it failed; the log says why");
  dungeon.Activate([&] { result = function.run(dungeon.core, argument); },
                   [&](proto::Trigger& trigger) {
                     proto::Input::BridgeCall& call =
                         *trigger.mutable_input()->mutable_bridge_call();
                     call.set_kind(function.kind);
                     call.set_name(function.name);
                     *call.mutable_argument() = argument;
                   });
  ++function.cost->runs;
  function.cost->busy_us += (dungeon.clock.Read() - began).count();
  if (!result.ok()) ++function.cost->failures;
  return result;
}

}  // namespace

absl::StatusOr<std::string> RunBridgeFunction(HostedDungeon& dungeon,
                                              const BridgeFunction& function,
                                              const proto::Value& argument) {
  RK_ASSIGN_OR_RETURN(const proto::Value result, Call(dungeon, function, argument));
  // Lua has one empty table, and most boards are lists.
  const bool is_empty = result.has_table() && result.table().ByteSizeLong() == 0;
  return function.kind == BridgeFunction::kBoard && is_empty ? "[]" : JsonOf(result);
}

void Sweeps::Follow(const DungeonCore& core, Time now) {
  std::vector<Sweep> before = std::exchange(sweeps_, {});
  for (const BridgeFunction& function : core.catalog->logic().bridge_functions) {
    if (function.kind != BridgeFunction::kSweep || function.dungeon != core.name()) continue;
    Sweep& sweep = sweeps_.emplace_back(Sweep{&function, function.name, now});
    const auto same = std::ranges::find(before, function.name, &Sweep::name);
    if (same != before.end()) sweep.last = std::move(same->last);
  }
  Reschedule();
}

void Sweeps::RunNext(HostedDungeon& dungeon) {
  Sweep& sweep = *std::ranges::min_element(sweeps_, {}, &Sweep::due);
  if (const auto value = Call(dungeon, *sweep.function, {}); value.ok()) {
    Readings next;
    const proto::Value::Table& table = value->table();
    if (!value->has_table()) next["null"] = JsonOf(*value);
    for (int i = 0; i < table.items_size(); ++i) {
      next[std::to_string(i + 1)] = JsonOf(table.items(i));
    }
    for (int i = 0; i < table.keys_size(); ++i) {
      next[JsonOf(table.keys(i))] = JsonOf(table.values(i));
    }
    if (sweep.last) EmitChanges(dungeon.core, sweep, next);
    sweep.last = std::move(next);
  }
  // From when it ended, so that a slow one still leaves the dungeon time to play.
  sweep.due = dungeon.clock.Read() + sweep.function->period;
  Reschedule();
}

void Sweeps::EmitChanges(DungeonCore& core, const Sweep& sweep, const Readings& next) {
  std::set<std::string> keys;
  for (const Readings* readings : {&*sweep.last, &next}) {
    for (const auto& [key, value] : *readings) keys.insert(key);
  }
  for (const std::string& key : keys) {
    const auto read = [&](const Readings& readings) {
      const auto found = readings.find(key);
      return found != readings.end() ? Json::Verbatim(found->second) : nullptr;
    };
    const Json from = read(*sweep.last), to = read(next);
    if (from.text() == to.text()) continue;
    const Json change = Json::Object({{"key", Json::Verbatim(key)}, {"from", from}, {"to", to}});
    core.border.Show({.kind = Output::kEmit, .topic = sweep.name, .text = change.text()});
  }
}

void Sweeps::Reschedule() {
  next_due_ = kNever;
  for (const Sweep& sweep : sweeps_) next_due_ = std::min(next_due_, sweep.due);
}

}  // namespace realmkeep
