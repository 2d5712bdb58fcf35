#pragma once

// As verbs.h, for proto/link_admin.proto.

#include <filesystem>

#include "proto/link_admin.pb.h"
#include "realm/admin/verbs.h"

namespace realmkeep::verbs {

absl::Status Identity(RealmCore& realm, const std::filesystem::path& world,
                      api::IdentityReply& reply);
absl::Status Links(RealmCore& realm, const api::Nothing& request, api::LinksReply& reply);
absl::Status ChangeLink(RealmCore& realm, const api::LinkRequest& request, api::LinkReply& reply);
absl::Status SendHome(RealmCore& realm, const api::SendHomeRequest& request, api::Nothing& reply);

}  // namespace realmkeep::verbs
