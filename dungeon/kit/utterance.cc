#include "dungeon/kit/utterance.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/lookalikes.h"
#include "dungeon/objects/character.h"
#include "proto/properties.pb.h"

namespace realmkeep::kit {
namespace {

absl::Status CheckNotMuted(GameObject speaker) {
  const DungeonCore& core = DungeonCore::Of(speaker.dungeon());
  const std::optional<AccountEntry> account = core.border.AccountOf(speaker.id());
  if (!account || account->muted_until_ms == 0) return absl::OkStatus();
  const Duration left =
      core.border.realm_time().unix_epoch + Milliseconds(account->muted_until_ms) - core.now;
  if (left <= Duration::zero()) return absl::OkStatus();
  const Phrasebook& phrases = PhrasesOf(speaker);
  return phrases.Refusal("speech.muted", {{"span", SpanInWords(phrases, left)}});
}

void LogSpeech(const Speaking& speech) {
  DungeonCore& core = DungeonCore::Of(speech.speaker.dungeon());
  const std::string_view to = speech.kind == Speaking::kSay ? core.name() : speech.to;
  core.out_tray.Add(Output{
      .kind = Output::kChannel,
      .topic = std::string(kChatLogChannel),
      .text = fmt::format("{}: {}", to, speech.text),
      .voice = {speech.kind, static_cast<uint32_t>(speech.text.size()), speech.speaker.id()}});
}

bool CanBeSpokenTo(const Prototype& prototype) {
  return std::ranges::any_of(prototype.properties, [](const PropertyState& property) {
    return property.type->HandlerFor(EventIdOf<Said>()) != nullptr ||
           property.type->HandlerFor(EventIdOf<Whispered>()) != nullptr;
  });
}

std::string_view NameOfInstances(const Prototype& prototype) {
  for (const PropertyState& property : prototype.properties) {
    if (property.type->defaults == &proto::Name::default_instance())
      return static_cast<const proto::Name*>(property.state)->text();
  }
  return prototype.name;
}

bool IsItem(const Prototype& prototype) {
  return std::ranges::any_of(prototype.properties, [](const PropertyState& property) {
    return property.type->defaults == &proto::Portable::default_instance();
  });
}

bool LooksLikePrototype(const Catalog& catalog, std::string_view name, const auto& counts) {
  for (uint32_t number = 0; number < catalog.size(); ++number) {
    const Prototype& prototype = catalog[number];
    if (LookAlike(name, NameOfInstances(prototype)) && counts(prototype)) return true;
  }
  return false;
}

// A script can have anything speak, so only items that hear nothing are left out.
bool PassesForSpeaker(const Catalog& catalog, std::string_view name) {
  return LooksLikePrototype(catalog, name, [](const Prototype& prototype) {
    return !IsItem(prototype) || CanBeSpokenTo(prototype);
  });
}

// An account's name has no spaces, so these are the ways to write that of an NPC.
bool HasNamesakeAmongAccounts(const DungeonCore& core, std::string_view name) {
  if (name.find(' ') == name.npos) return core.border.FindAccount(name).has_value();
  constexpr const char* kSeparators[] = {"", "_", "-"};
  return std::ranges::any_of(kSeparators, [&](const char* separator) {
    return core.border.FindAccount(absl::StrReplaceAll(std::string(name), {{" ", separator}}))
        .has_value();
  });
}

}  // namespace

absl::StatusOr<std::string> Admit(Speaking speech) {
  const GameObject speaker = speech.speaker;
  if (!speaker) return Gone(speaker);
  RK_RETURN_IF_ERROR(CheckSpeech(speech.text, speaker));
  const bool is_player = IsCharacter(speaker.id());
  std::string words = is_player ? PlainWords(speech.text) : Printable(speech.text);
  if (words.empty()) return CheckSpeech(words, speaker);
  speech.text = words;
  // First, or a handler that passes words on by itself would be a way round it.
  if (is_player) RK_RETURN_IF_ERROR(CheckNotMuted(speaker));
  if (AnnounceAt(speaker, speech)) {
    return PhrasesOf(speaker).Refusal(speech.kind == Speaking::kChannel ? "channel.silenced"
                                                                        : "speech.cancelled");
  }
  if (!speaker) return Gone(speaker);
  if (is_player) LogSpeech(speech);
  return words;
}

std::string PlainWords(std::string_view text) {
  // Emoji and some scripts are written with these, up to two in a row.
  constexpr std::string_view kJoiners[] = {"\u200C", "\u200D", "\uFE0F"};
  constexpr int kMostJoiners = 2;
  // Blanks that fold to no space: Ogham's, and Braille's.
  constexpr std::string_view kOddBlanks[] = {"\u1680", "\u2800"};

  const std::string printable = Printable(text);
  std::string plain;
  int joiners_left = 0;
  for (std::string_view rest = printable; !rest.empty();) {
    const std::string_view letter = rest.substr(0, Utf8CharacterSize(rest));
    rest.remove_prefix(letter.size());
    const bool is_ascii = letter.size() == 1;
    const std::string folded = is_ascii ? std::string(letter) : FoldCase(letter);
    if (folded == " " || Contains(kOddBlanks, letter)) {
      if (!plain.empty() && plain.back() != ' ') plain += ' ';
      joiners_left = 0;
    } else if (!folded.empty()) {
      plain += letter;
      joiners_left = is_ascii ? 0 : kMostJoiners;
    } else if (Contains(kJoiners, letter) && joiners_left-- > 0) {
      plain += letter;
    }
  }
  if (plain.ends_with(' ')) plain.pop_back();
  return plain;
}

bool IsIgnoring(GameObject listener, ObjectId speaker) {
  const auto account = DungeonCore::Of(listener.dungeon()).border.AccountOf(listener.id());
  return account && Contains(account->ignored, speaker);
}

// Of a player and an NPC with one name, exactly one is marked. That is the player if the catalog
// shows the clash; an NPC can also be named in a dungeon's file, or by a script.
std::string Byline(GameObject near, ObjectId speaker, std::string_view name) {
  const DungeonCore& core = DungeonCore::Of(near.dungeon());
  const Phrasebook& phrases = PhrasesOf(near);
  if (!IsCharacter(speaker)) {
    if (!HasNamesakeAmongAccounts(core, name) || PassesForSpeaker(*core.catalog, name))
      return std::string(name);
    return phrases.Text("speech.npc", {{"name", name}});
  }
  const std::optional<AccountEntry> namesake = core.border.FindAccount(name);
  if (namesake && namesake->character != speaker) {
    if (const std::optional<AccountEntry> own = core.border.AccountOf(speaker))
      return phrases.Text("speech.disguised", {{"name", name}, {"account", own->name}});
  }
  const bool is_staff = namesake && namesake->role > 0;
  if (PassesForSpeaker(*core.catalog, name) || PassesForTheRealm(name) ||
      (!is_staff && PassesForStaff(name)))
    return phrases.Text("speech.player", {{"name", name}});
  return std::string(name);
}

bool PassesForNpc(const Catalog& catalog, std::string_view name) {
  return LooksLikePrototype(catalog, name, CanBeSpokenTo);
}

std::string SpanInWords(const Phrasebook& phrases, Duration span) {
  using std::chrono::ceil, std::chrono::days, std::chrono::hours, std::chrono::minutes;
  if (span > days(2)) return phrases.Text("span.days", {{"count", ceil<days>(span).count()}});
  if (span >= hours(2)) return phrases.Text("span.hours", {{"count", ceil<hours>(span).count()}});
  if (span >= minutes(1))
    return phrases.Text("span.minutes", {{"count", ceil<minutes>(span).count()}});
  return phrases.Text("span.seconds", {{"count", ceil<std::chrono::seconds>(span).count()}});
}

}  // namespace realmkeep::kit
