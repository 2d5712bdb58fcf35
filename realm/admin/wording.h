#pragma once

// Requests as one would type them to realmctl, for the record of what admins did. None of these
// holds a password. One that is empty changes nothing.

#include <string>
#include <string_view>

#include "proto/debug.pb.h"
#include "proto/link_admin.pb.h"
#include "proto/moderation.pb.h"

namespace realmkeep::verbs {

std::string Wording(std::string_view verb, const proto::admin::Nothing& request);
std::string Wording(std::string_view verb, const proto::admin::DungeonRequest& request);
std::string Wording(std::string_view verb, const proto::admin::CreateRequest& request);
std::string Wording(std::string_view verb, const proto::admin::DeleteRequest& request);
std::string Wording(std::string_view verb, const proto::admin::MigrateRequest& request);
std::string Wording(std::string_view verb, const proto::admin::NodeRequest& request);
std::string Wording(std::string_view verb, const proto::admin::RebuildRequest& request);
std::string Wording(std::string_view verb, const proto::admin::SpawnRequest& request);
std::string Wording(std::string_view verb, const proto::admin::MoveRequest& request);
std::string Wording(std::string_view verb, const proto::admin::ObjectRequest& request);
std::string Wording(std::string_view verb, const proto::admin::SetRequest& request);
std::string Wording(std::string_view verb, const proto::admin::InteractRequest& request);
std::string Wording(std::string_view verb, const proto::admin::EvalRequest& request);
std::string Wording(std::string_view verb, const proto::admin::AccountRequest& request);
std::string Wording(std::string_view verb, const proto::admin::SanctionRequest& request);
std::string Wording(std::string_view verb, const proto::admin::IgnoreRequest& request);
std::string Wording(std::string_view verb, const proto::admin::Report& request);
std::string Wording(std::string_view verb, const proto::admin::LinkRequest& request);
std::string Wording(std::string_view verb, const proto::admin::SendHomeRequest& request);

}  // namespace realmkeep::verbs
