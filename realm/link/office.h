#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "proto/link_state.pb.h"
#include "realm/control/links.h"

namespace realmkeep::links {

struct OfficeOptions {
  // That of the registrar's node.
  uint32_t boot = 0;
  // Tells that node's lobby of a character that may need an account, or has a notice to read, with
  // a serialized LinkAnswer.
  std::function<void(std::string)> announce;
};

// The registrar's Links. It has a Link for each realm that is in realm.toml, or that saved state
// speaks of, and has no socket: frames come and go by petition.
std::unique_ptr<Links> MakeOffice(const LinksHost& host, OfficeOptions options);

// For any thread, wherever the registrar is. `then` is called on some other, and must not wait.
void Petition(const RealmState& realm, const proto::LinkPetition& petition,
              std::function<void(absl::StatusOr<proto::LinkAnswer>)> then);

// The least boot number for a realm that has a key: the minutes since 2026. A restore rewinds the
// count of boots, and must not have the realm mint the id of something that is abroad.
uint32_t LeastBootAt(Duration since_1970);

}  // namespace realmkeep::links
