#include "dungeon/kit/common.h"

#include <absl/strings/ascii.h>

#include <cstdlib>

#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/appearance.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {
namespace {

// What an object or a prototype is called. Any of the three may be empty.
struct Noun {
  std::string One() const {
    if (!name.empty()) return Printable(name);
    return prototype.empty() ? phrases.Text("name.unknown") : Printable(prototype);
  }

  std::string Several() const {
    if (!plural.empty()) return Printable(plural);
    const std::string one = One();
    return phrases.Text(one.ends_with('s') ? "name.plural_after_s" : "name.plural",
                        {{"name", one}});
  }

  std::string WithCount(int64_t count) const {
    return phrases.Text("name.counted", {{"count", count}, {"name", One()}, {"plural", Several()}});
  }

  const Phrasebook& phrases;
  std::string_view name;
  std::string_view plural;
  std::string_view prototype;
};

template <class State>
std::string_view TextOf(GameObject object) {
  const auto property = object.Get<Property<State>>();
  return property ? property->text() : std::string_view();
}

template <class State>
std::string_view TextOf(const Prototype& prototype) {
  for (const PropertyState& property : prototype.properties) {
    if (property.type->defaults == &State::default_instance())
      return static_cast<const State*>(property.state)->text();
  }
  return {};
}

Noun NounOf(GameObject object) {
  return {PhrasesOf(object), TextOf<proto::Name>(object), TextOf<proto::Plural>(object),
          object.prototype()};
}

// It knows the plain letters of Latin, Greek and Cyrillic, and leaves any other as it is.
void Capitalize(std::string& text) {
  text[0] = absl::ascii_toupper(text[0]);
  if (Utf8CharacterSize(text) != 2) return;
  const char32_t small = (text[0] & 0x1F) << 6 | (text[1] & 0x3F);
  const bool has_capital = (small >= U'à' && small <= U'þ' && small != U'÷') ||
                           (small >= U'α' && small <= U'ω' && small != U'ς') ||
                           (small >= U'а' && small <= U'я');
  if (!has_capital) return;
  const char32_t capital = small - 0x20;
  text[0] = static_cast<char>(0xC0 | capital >> 6);
  text[1] = static_cast<char>(0x80 | (capital & 0x3F));
}

}  // namespace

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
    const auto lock = contents[i].Get<Property<proto::Lock>>();
    if ((lock && lock->locked()) || IsCharacter(contents[i].id())) continue;
    for (const GameObject child : contents[i].children()) contents.push_back(child);
  }
  contents.resize(std::min(contents.size(), limits::kMaxSearchedContents));
  return contents;
}

const Phrasebook& PhrasesOf(GameObject object) {
  if (object == GameObject()) return Phrasebook::BuiltIn();
  return DungeonCore::Of(object.dungeon()).catalog->phrases();
}

std::string NameOf(GameObject object) { return NounOf(object).One(); }

std::string The(GameObject object) {
  const std::string name = NameOf(object);
  const bool needs_none =
      absl::ascii_isupper(name[0]) || name.starts_with("the ") || IsCharacter(object.id());
  return needs_none ? name : PhrasesOf(object).Text("name.the", {{"name", name}});
}

std::string PluralOf(GameObject object) { return NounOf(object).Several(); }

int64_t CountOf(GameObject object) {
  const auto stack = object.Get<Property<proto::Stack>>();
  return stack ? stack->count() : 1;
}

std::string Counted(GameObject object, int64_t count) { return NounOf(object).WithCount(count); }

std::string CountedInstances(Dungeon& dungeon, std::string_view prototype, int64_t count) {
  const Catalog& catalog = *DungeonCore::Of(dungeon).catalog;
  const Prototype& found = *catalog.Find(prototype).value_or(&catalog[0]);
  return Noun{catalog.phrases(), TextOf<proto::Name>(found), TextOf<proto::Plural>(found),
              prototype}
      .WithCount(count);
}

std::string TheWhole(GameObject object) {
  const int64_t count = CountOf(object);
  return count > 1 ? Counted(object, count) : The(object);
}

std::string Sentence(std::string_view phrase) {
  constexpr std::string_view kMarks[] = {".", "!", "?", ":", "…", "。", "！", "？", "：", "؟", "।"};
  if (phrase.empty()) return "";
  std::string sentence(phrase);
  if (std::ranges::none_of(kMarks, [&](std::string_view mark) { return phrase.ends_with(mark); })) {
    sentence += '.';
  }
  Capitalize(sentence);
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

absl::Status Refusal(GameObject thing, std::string_view key) {
  return PhrasesOf(thing).Refusal(key, {{"thing", The(thing)}});
}

absl::Status Gone(GameObject near) {
  return PhrasesOf(near).Refusal("kit.gone", {}, absl::StatusCode::kNotFound);
}

absl::Status CheckSpeech(std::string_view text, GameObject speaker) {
  if (!text.empty() && text.size() <= limits::kMaxSpeechBytes) return absl::OkStatus();
  return PhrasesOf(speaker).Refusal(text.empty() ? "kit.speech.empty" : "kit.speech.too_long",
                                    {{"most", limits::kMaxSpeechBytes}},
                                    absl::StatusCode::kInvalidArgument);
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
