#pragma once

// As verbs.h, for proto/moderation.proto.

#include <memory>

#include "proto/moderation.pb.h"
#include "realm/admin/verbs.h"
#include "realm/players/moderation/logbook.h"

namespace realmkeep::verbs {

absl::Status Mute(RealmCore& realm, const api::SanctionRequest& request, api::SanctionReply& reply);
absl::Status Ban(RealmCore& realm, const api::SanctionRequest& request, api::SanctionReply& reply);
absl::Status Sanctions(RealmCore& realm, const api::Nothing& request, api::SanctionsReply& reply);
absl::Status Ignore(RealmCore& realm, const api::IgnoreRequest& request, api::IgnoreReply& reply);

absl::Status FileReport(RealmCore& realm, const api::Report& request, api::Report& reply);
absl::Status CloseReport(RealmCore& realm, const api::Report& request, api::Report& reply);
absl::Status FlushLogbook(RealmCore& realm, const api::Nothing& request, api::Nothing& reply);

// It has been given all that the lobby had heard of by the time of this call.
absl::StatusOr<std::shared_ptr<players::Logbook>> LogbookOf(RealmCore& realm);

}  // namespace realmkeep::verbs
