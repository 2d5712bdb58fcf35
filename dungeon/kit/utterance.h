#pragma once

// The way that speech of every kind takes, from a speaker's words to a listener's line. It is
// shared by the kit and the realm's moderator, and is no part of the API.

#include <string>
#include <string_view>

#include "base/phrasebook.h"
#include "base/time.h"
#include "dungeon/kit/speech.h"

namespace realmkeep {
class Catalog;
}

namespace realmkeep::kit {

// All that players say is also said on this channel, whose name no member can have. The voice has
// the Speaking::Kind, and the text is "TO: WORDS".
inline constexpr std::string_view kChatLogChannel = "chat log";

// Takes speech past the mute and the event, and into the log. Gives the words to deliver.
absl::StatusOr<std::string> Admit(Speaking speech);

// `text`, printable, with one plain space for each run of blanks, and without invisible characters.
std::string PlainWords(std::string_view text);

// Whether the listener's player wants to hear nothing from that character.
bool IsIgnoring(GameObject listener, ObjectId speaker);

// What the players in the dungeon of `near` read for a speaker of that name: the name, with a mark
// if it could be somebody else's.
std::string Byline(GameObject near, ObjectId speaker, std::string_view name);

// Whether it looks like the name of a prototype that can be spoken to.
bool PassesForNpc(const Catalog& catalog, std::string_view name);

// As in "10 minutes", rounded up.
std::string SpanInWords(const Phrasebook& phrases, Duration span);

}  // namespace realmkeep::kit
