#include "dungeon/command/newcomer.h"

#include "base/status.h"
#include "dungeon/properties/appearance.h"

namespace realmkeep::command {

absl::Status Outfit(GameObject character, const std::string& name) {
  proto::Name called;
  called.set_text(name);
  RK_RETURN_IF_ERROR(character.Add<Name>(called));
  for (const char* property : {"Container", "Equipment", "Listener", "Party"}) {
    if (!character.Get(property)) character.Add(property).IgnoreError();
  }
  return absl::OkStatus();
}

}  // namespace realmkeep::command
