#include "realm/admin/verbs.h"

namespace realmkeep::verbs {

absl::Status Resume(RealmCore& /*realm*/, const api::DungeonRequest& /*request*/,
                    api::ResumeReply& /*reply*/) {
  return absl::UnimplementedError("resume");
}

}  // namespace realmkeep::verbs
