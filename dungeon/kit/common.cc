#include "dungeon/kit/common.h"

#include <absl/strings/ascii.h>

#include <cstdlib>

#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/appearance.h"

namespace realmkeep::kit {

bool IsNear(Position a, Position b, int64_t range) {
  return a.z == b.z && std::abs(int64_t{a.x} - b.x) <= range &&
         std::abs(int64_t{a.y} - b.y) <= range;
}

int StepsBetween(Position a, Position b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

bool IsInBounds(const Dungeon& dungeon, Position cell) {
  return cell.WithinLimits() && (!dungeon.bounds() || dungeon.bounds()->Contains(cell));
}

bool IsFreeFor(GameObject mover, Position cell) {
  return IsInBounds(mover.dungeon(), cell) && !mover.dungeon().FindBlocker(mover, cell);
}

GameObject FindById(GameObject near, std::string_view id) {
  const std::optional<ObjectId> parsed = ObjectId::Parse(id);
  return near && parsed ? near.dungeon().Find(*parsed) : GameObject();
}

std::vector<GameObject> ContentsOf(GameObject holder) {
  std::vector<GameObject> contents = holder.children();
  for (size_t i = 0; i < contents.size() && contents.size() < limits::kMaxSearchedContents; ++i) {
    for (const GameObject child : contents[i].children()) contents.push_back(child);
  }
  contents.resize(std::min(contents.size(), limits::kMaxSearchedContents));
  return contents;
}

const Phrasebook& PhrasesOf(GameObject object) {
  if (object == GameObject()) return Phrasebook::BuiltIn();
  return DungeonCore::Of(object.dungeon()).catalog->phrases();
}

std::string NameOf(GameObject object) {
  const auto name = object.Get<Name>();
  if (name && !name->text().empty()) return Printable(name->text());
  return object.prototype().empty() ? "thing" : Printable(object.prototype());
}

std::string The(GameObject object) {
  const std::string name = NameOf(object);
  const bool needs_none =
      absl::ascii_isupper(name.front()) || name.starts_with("the ") || IsCharacter(object.id());
  return needs_none ? name : "the " + name;
}

std::string Sentence(std::string_view phrase) {
  std::string sentence(phrase);
  if (!phrase.ends_with('?') && !phrase.ends_with(':')) sentence += '.';
  sentence.front() = absl::ascii_toupper(sentence.front());
  return sentence;
}

void TellSentence(GameObject player, std::string_view phrase) { player.Tell(Sentence(phrase)); }

void TellSpeech(GameObject player, Channel channel, ObjectId speaker, std::string_view introduction,
                std::string_view words) {
  if (!player) return;
  DungeonCore::Of(player.dungeon())
      .out_tray.Add(Output{
          .object = player.id(),
          .text = fmt::format("{}: {}", introduction, words),
          .voice = {static_cast<uint8_t>(channel), static_cast<uint32_t>(words.size()), speaker}});
}

absl::Status Gone() { return NotFound("that is not here"); }

absl::Status CheckSpeech(std::string_view text) {
  if (text.empty()) return Invalid("there is nothing to say");
  if (text.size() <= limits::kMaxSpeechBytes) return absl::OkStatus();
  return Invalid("that is too long to say: the limit is {} bytes", limits::kMaxSpeechBytes);
}

absl::Status CheckAtMost(std::string_view field, uint64_t value, uint64_t most) {
  return value <= most ? absl::OkStatus() : Invalid("{} must be at most {}", field, most);
}

absl::Status CheckPositive(std::string_view field, int64_t value) {
  return value > 0 ? absl::OkStatus() : Invalid("{} must be at least 1", field);
}

absl::Status CheckEntries(std::string_view field, size_t count) {
  if (count <= limits::kMaxKitEntries) return absl::OkStatus();
  return Invalid("{} may have at most {} entries", field, limits::kMaxKitEntries);
}

}  // namespace realmkeep::kit
