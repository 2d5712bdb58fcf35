#include "dungeon/command/builder.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "dungeon/command/narration.h"
#include "dungeon/command/resolver.h"
#include "dungeon/kit/gathering.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/obstacle.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/save/store_codec.h"
#include "dungeon/schema/value.h"

namespace realmkeep::command {
namespace {

// All that stands in view, even without a name, the nearest first; and then all that those hold.
Objects AllInView(GameObject me, int sight) {
  Objects all;
  for (const Position cell : CellsInView(me, sight)) {
    const Objects stack = me.dungeon().ObjectsAt(cell);
    std::ranges::copy(stack | std::views::reverse | std::views::take(limits::kMaxGhostsPerPlace),
                      std::back_inserter(all));
  }
  const size_t most = all.size() + limits::kMaxSearchedContents;
  for (size_t i = 0; i < all.size() && all.size() < most; ++i) {
    std::ranges::copy(all[i].children(), std::back_inserter(all));
  }
  return all;
}

// The command's `nth` thing: pointed at, or else named as "me", by its id, or by its name. With no
// words, the refusal is the text `if_unnamed`.
absl::StatusOr<GameObject> Subject(GameObject me, const Command& command, size_t nth,
                                   std::string_view words, std::string_view if_unnamed,
                                   Wanted wanted = {}) {
  if (nth < command.objects.size()) {
    if (!command.objects[nth]) return kit::Gone(me);
    return command.objects[nth];
  }
  if (words.empty()) return kit::PhrasesOf(me).Refusal(if_unnamed);
  if (Lower(words) == "me") return me;
  if (const std::optional<ObjectId> id = ObjectId::Parse(words)) {
    if (const GameObject found = me.dungeon().Find(*id)) return found;
    return kit::PhrasesOf(me).Refusal("builder.no_such_id", {{"id", words}});
  }
  wanted.among = AllInView(me, command.sight);
  wanted.if_absent = "command.thing.not_seen";
  return Resolver(me, std::move(wanted)).ResolveOne(words);
}

// As in `Health: points=3, max=8`.
std::string DescribeProperty(const ObjectTable& table, Slot slot, const PropertyType& type) {
  const Message& state = *table.StateOf(slot, type);
  const google::protobuf::Descriptor& descriptor = *state.GetDescriptor();
  std::vector<std::string> fields;
  for (int i = 0; i < descriptor.field_count(); ++i) {
    const FieldDescriptor& field = *descriptor.field(i);
    if (IsDropped(field)) continue;
    std::string value = ToJson(ReadWholeField(table, slot, type, field)).text();
    if (value.size() > limits::kMaxInspectedFieldBytes) {
      value = MendUtf8(value.substr(0, limits::kMaxInspectedFieldBytes)) + "...";
    }
    fields.push_back(field.name() + "=" + Printable(value));
  }
  return fields.empty() ? type.name : fmt::format("{}: {}", type.name, fmt::join(fields, ", "));
}

std::string DescribePlace(GameObject thing) {
  const GameObject holder = thing.parent();
  return kit::PhrasesOf(thing).Text(holder ? "builder.inside" : "builder.on_cell",
                                    {{"holder", kit::The(holder)},
                                     {"id", holder.id().ToString()},
                                     {"dungeon", thing.dungeon().name()},
                                     {"at", WriteCell(thing.position())}});
}

// A builder who is an Obstacle would keep the thing off its own cell, so it takes and drops it.
absl::Status MoveToCell(GameObject me, GameObject thing, Position cell) {
  if (cell == me.position() && cell != thing.position() && me.Get<Obstacle>()) {
    RK_RETURN_IF_ERROR(thing.Move(Place::Inside(me), Cause::kAdmin, me).ToStatus());
  }
  return thing.Move(cell, Cause::kAdmin, me).ToStatus();
}

std::string Trimmed(std::string_view text) {
  return std::string(absl::StripAsciiWhitespace(std::string(text)));
}

// The words before the last one, and that.
std::pair<std::string, std::string> PartAtLastWord(std::string_view text) {
  const std::string words = Trimmed(text);
  const size_t last = words.rfind(' ') + 1;
  return {Trimmed(words.substr(0, last)), words.substr(last)};
}

// What `move` is told. It has a cell, the words for a holder, or neither.
struct MoveOrder {
  std::string thing;
  std::optional<Position> cell;
  std::string holder;
};

MoveOrder ReadMoveOrder(std::string_view words, Position here) {
  // The space lets a preposition come first, as it does when the thing is pointed at.
  const std::string text = " " + Lower(words);
  for (const std::string_view ending : {" to here", " here"}) {
    if (text.ends_with(ending)) return {Trimmed(text.substr(0, text.size() - ending.size())), here};
  }
  constexpr std::string_view kTo = " to ";
  if (const size_t to = text.rfind(kTo); to != text.npos) {
    const std::optional<Position> cell = ReadCell(text.substr(to + kTo.size()));
    if (cell) return {Trimmed(text.substr(0, to)), cell};
  }
  const std::vector<Parting> partings = PartingsOf(text, {"into"});
  if (partings.empty()) return {.thing = Trimmed(text)};
  return {.thing = partings.back().before, .holder = partings.back().after};
}

}  // namespace

absl::Status Spawn(GameObject me, const Command& command) {
  const Phrasebook& phrases = kit::PhrasesOf(me);
  if (command.words.text.empty()) return phrases.Refusal("builder.incomplete.spawn");
  return Narrate(me, phrases.Text("builder.spawned"), [&]() -> absl::Status {
    RK_ASSIGN_OR_RETURN(const GameObject made,
                        me.dungeon().Spawn(command.words.text, me.position()));
    kit::Gather(made);
    return absl::OkStatus();
  });
}

absl::Status Teleport(GameObject me, const Command& command) {
  const std::string& text = command.words.text;
  const size_t colon = text.rfind(':');
  const std::optional<Position> at = ReadCell(text.substr(colon + 1));
  if (colon == text.npos || !at) return kit::PhrasesOf(me).Refusal("builder.incomplete.teleport");
  const std::string dungeon = text.substr(0, colon);
  RK_RETURN_IF_ERROR(DungeonCore::Of(me.dungeon()).border.CheckAdmits(dungeon));
  return me.Transfer({dungeon, *at}, Cause::kAdmin, me).ToStatus();
}

absl::Status Inspect(GameObject me, const Command& command) {
  const Phrasebook& phrases = kit::PhrasesOf(me);
  const std::string words = command.words.text.empty() ? "me" : command.words.text;
  RK_ASSIGN_OR_RETURN(const GameObject thing, Subject(me, command, 0, words, {}));
  std::vector<std::string> lines{
      phrases.Text("builder.identity",
                   {{"name", kit::NameOf(thing)},
                    {"prototype", thing.prototype().empty() ? "-" : Printable(thing.prototype())},
                    {"id", thing.id().ToString()}}),
      DescribePlace(thing)};
  const DungeonCore& core = DungeonCore::Of(me.dungeon());
  for (const PropertyState& property : core.table.PropertiesOf(core.Resolve(thing))) {
    if (property.state != nullptr)
      lines.push_back(DescribeProperty(core.table, core.Resolve(thing), *property.type));
  }
  const Objects contents = thing.children();
  for (const GameObject item : contents | std::views::take(limits::kMaxGhostsPerPlace)) {
    lines.push_back(
        phrases.Text("builder.content", {{"name", LabelOf(item)}, {"id", item.id().ToString()}}));
  }
  if (contents.size() > limits::kMaxGhostsPerPlace)
    lines.push_back(phrases.Text("look.more_inside"));
  me.Tell(fmt::to_string(fmt::join(lines, "\n  ")));
  return absl::OkStatus();
}

absl::Status Set(GameObject me, const Command& command) {
  constexpr std::string_view kIncomplete = "builder.incomplete.set";
  const std::string_view text = command.words.text;
  const size_t equals = text.find('=');
  if (equals == text.npos) return kit::PhrasesOf(me).Refusal(kIncomplete);
  const auto [words, target] = PartAtLastWord(text.substr(0, equals));
  const std::string value = Trimmed(text.substr(equals + 1));
  RK_ASSIGN_OR_RETURN(const GameObject thing, Subject(me, command, 0, words, kIncomplete));
  DungeonCore& core = DungeonCore::Of(me.dungeon());
  const auto parse = core.catalog->logic().parse_assignment;
  if (parse == nullptr) return Refused("this realm has no reader of values");
  RK_ASSIGN_OR_RETURN(const Patch patch,
                      parse(fmt::format("{}={}", target, value), core.catalog->types()));
  return Narrate(me, Told("builder.changed", thing),
                 [&] { return ApplyPatch(core, core.Resolve(thing), patch); });
}

absl::Status Move(GameObject me, const Command& command) {
  constexpr std::string_view kIncomplete = "builder.incomplete.move";
  const MoveOrder order = ReadMoveOrder(command.words.text, me.position());
  if (!order.cell && order.holder.empty() && command.objects.size() < 2) {
    return kit::PhrasesOf(me).Refusal(kIncomplete);
  }
  RK_ASSIGN_OR_RETURN(const GameObject thing, Subject(me, command, 0, order.thing, kIncomplete));
  return Narrate(me, Told("builder.moved", thing), [&]() -> absl::Status {
    if (order.cell) return MoveToCell(me, thing, *order.cell);
    RK_ASSIGN_OR_RETURN(
        const GameObject holder,
        Subject(me, command, 1, order.holder, kIncomplete,
                {.is_preferred = [](GameObject it) { return !IsCharacter(it.id()); }}));
    return thing.Move(Place::Inside(holder), Cause::kAdmin, me).ToStatus();
  });
}

absl::Status Remove(GameObject me, const Command& command) {
  RK_ASSIGN_OR_RETURN(const GameObject thing,
                      Subject(me, command, 0, command.words.text, "builder.incomplete.remove",
                              {.in_doubt = Wanted::kAskIfNamesDiffer}));
  if (IsCharacter(thing.id())) return kit::Refusal(thing, "builder.is_player");
  const DungeonCore& core = DungeonCore::Of(me.dungeon());
  if (std::ranges::any_of(core.tree.Subtree(core.Resolve(thing)),
                          [&](Slot slot) { return IsCharacter(core.table.id(slot)); })) {
    return kit::Refusal(thing, "builder.holds_player");
  }
  return Narrate(me, Told("builder.removed", thing), [&] {
    thing.Remove(Cause::kAdmin, me);
    return thing ? kit::Refusal(thing, "builder.stays") : absl::OkStatus();
  });
}

}  // namespace realmkeep::command
