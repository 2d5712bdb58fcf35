#pragma once

#include "base/json.h"
#include "proto/link_admin.pb.h"

namespace realmkeep {

// As `realmctl links` and the bridge show a link.
inline Json ToJson(const proto::admin::LinkReply& link) {
  const auto unless_empty = [](const std::string& text) {
    return text.empty() ? nullptr : Json(text);
  };
  return Json::Object({{"name", link.name()},
                       {"state", link.state()},
                       {"reason", unless_empty(link.reason())},
                       {"escrow", link.escrow()},
                       {"sent", link.sent()},
                       {"received", link.received()},
                       {"visitors", link.visitors()},
                       {"abroad", link.abroad()},
                       {"last_trouble", unless_empty(link.last_trouble())},
                       {"key", link.key()}});
}

}  // namespace realmkeep
