#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/net/wire.h"
#include "tools/realm-sidecar/hub.h"
#include "tools/realm-sidecar/login.h"

namespace realmkeep::sidecar {

// The files of the status page by name. There are none unless it was built with REALMKEEP_WEB.
std::map<std::string, std::string> StatusPageFiles();

// The status page, and the JSON under /api/ that docs/bridge.md describes. It only reads.
class Site {
 public:
  // It answers to `names`, `localhost` and any address in numbers. With no `login`, anyone may
  // read.
  Site(Archive& archive, const Hub& hub, std::vector<std::string> names, Login* login);

  net::WebReply Answer(const net::WebRequest& request);

 private:
  class Query;

  bool AnswersTo(std::string_view address) const;
  absl::StatusOr<Json> Ask(std::string_view path, const Query& query);
  absl::StatusOr<Json> Status();
  absl::StatusOr<Json> Events(const Query& query);
  absl::StatusOr<Json> Loads(const Query& query);
  absl::StatusOr<Json> Snapshot(const std::string& board, const Query& query);

  Archive& archive_;
  const Hub& hub_;
  const std::vector<std::string> names_;
  Login* const login_;
  std::map<std::string, std::shared_ptr<const std::string>, std::less<>> page_;
};

}  // namespace realmkeep::sidecar
