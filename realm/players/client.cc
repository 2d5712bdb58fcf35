#include "realm/players/client.h"

#include "dungeon/display/text.h"

namespace realmkeep::players {

void Client::Decline(std::string_view why, uint32_t command) {
  Tell(display::SentenceOf(why), command);
}

}  // namespace realmkeep::players
