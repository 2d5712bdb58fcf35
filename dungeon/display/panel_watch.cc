#include "dungeon/display/panel_watch.h"

#include "dungeon/display/panel.h"
#include "dungeon/objects/character.h"
#include "proto/serialized.h"

namespace realmkeep::display {
namespace {

constexpr int kPanelsPerFlush = 64;

// A field that never rests must not flood its player.
Pace RestedPace() {
  constexpr int kBurst = 10;
  return {Milliseconds(limits::kPacketGapMs), kBurst};
}

}  // namespace

PanelWatch::PanelWatch(DungeonCore& core)
    : core_(core),
      began_(core.now),
      shows_(core.catalog->types().size()),
      stack_(core.catalog->types().Find("Stack")) {
  const auto watch = [this](std::string_view property) {
    const PropertyType* const type = core_.catalog->types().Find(property);
    if (type != nullptr) shows_[type->number] = true;
  };
  watch("Cooldowns");
  for (const Layout::Row& row : LayoutOf(*core.catalog).rows) {
    watch(row.field.property);
    if (const auto* const max = std::get_if<Layout::Field>(&row.max)) watch(max->property);
    if (row.kind == Layout::Row::kAttribute) watch("Attributes");
    if (row.kind == Layout::Row::kEffects) watch("Effects");
    counts_ |= row.kind == Layout::Row::kCount;
  }
  core.funnel.SetWatcher(this);
}

PanelWatch::~PanelWatch() { core_.funnel.SetWatcher(nullptr); }

void PanelWatch::Add(ObjectId character, uint8_t role) {
  Remove(character);
  followers_.try_emplace(character, Follower{role, RestedPace()});
  Mark(character);
}

void PanelWatch::Remove(ObjectId character) {
  const auto gone = followers_.extract(character);
  if (!gone.empty()) schedule_.erase({gone.mapped().due, character});
}

void PanelWatch::OnCommand(ObjectId character, uint8_t role) {
  Follower& follower = followers_.at(character);
  follower.pace = RestedPace();
  if (std::exchange(follower.role, role) != role || follower.due != kNever) {
    Book(character, follower, core_.now);
  }
}

void PanelWatch::Flush(absl::FunctionRef<void(ObjectId, const protocol::Panel&)> send) {
  const Layout& layout = LayoutOf(*core_.catalog);
  for (int count = 0; count < kPanelsPerFlush && next_due() <= core_.now; ++count) {
    const ObjectId id = schedule_.begin()->second;
    Follower& follower = followers_.at(id);
    Book(id, follower, kNever);
    const GameObject character = core_.Find(id);
    if (!character) continue;
    std::string bytes =
        Serialized(PaintPanel(character, layout, follower.role, core_.now - began_));
    if (bytes == follower.sent) continue;
    follower.sent = std::move(bytes);
    follower.pace.Take(core_.now);
    send(id, PaintPanel(character, layout, follower.role));
  }
}

void PanelWatch::OnPlaceChanged(Slot slot) { MarkHoldersOf(slot); }

// Which properties it has decides which rows and abilities it has.
void PanelWatch::OnReshaped(Slot slot) { Mark(core_.table.id(slot)); }

void PanelWatch::OnFieldsChanged(Slot slot, const PropertyType& type, FieldMask /*fields*/) {
  if (shows_[type.number]) Mark(core_.table.id(slot));
  if (&type == stack_) MarkHoldersOf(slot);
}

void PanelWatch::Mark(ObjectId id) {
  if (!IsCharacter(id)) return;
  const auto found = followers_.find(id);
  if (found == followers_.end() || found->second.due != kNever) return;
  Book(id, found->second, std::max(core_.now, found->second.pace.next()));
}

void PanelWatch::MarkHoldersOf(Slot slot) {
  if (!counts_) return;
  while ((slot = core_.table[slot].parent) != kNoSlot) Mark(core_.table.id(slot));
}

void PanelWatch::Book(ObjectId character, Follower& follower, Time due) {
  schedule_.erase({std::exchange(follower.due, due), character});
  if (due != kNever) schedule_.emplace(due, character);
}

}  // namespace realmkeep::display
