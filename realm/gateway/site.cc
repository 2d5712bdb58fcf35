#include "realm/gateway/site.h"

#include "base/limits.h"
#include "base/media_type.h"
#include "base/status.h"
#include "realm/gateway/origin.h"
#include "realm/gateway/page.h"
#include "realm/world/source/files.h"

namespace realmkeep::gateway {
namespace {

using net::WebReply;

constexpr std::string_view kImages = "/images/";

}  // namespace

Site::Site(const Roster& roster, Settings::Listen listen, std::filesystem::path world)
    : roster_(roster), listen_(std::move(listen)), world_(std::move(world)) {
  for (auto& [name, bytes] : GamePageFiles()) {
    page_["/" + name] = std::make_shared<std::string>(std::move(bytes));
  }
}

std::optional<WebReply> Site::Answer(const net::WebRequest& request) {
  const std::string_view path = request.target.substr(0, request.target.find('?'));
  if (!request.only_reads) return WebReply::Text(501, "This server knows only GET and HEAD.");
  if (path == "/play") return Admit(request);
  if (path.starts_with(kImages)) return ServeImage(net::Unescape(path.substr(kImages.size())));
  return ServePage(path == "/" ? "/index.html" : std::string(path));
}

std::optional<WebReply> Site::Admit(const net::WebRequest& request) const {
  if (!request.is_upgrade) return WebReply::Text(426, "/play is a WebSocket.");
  if (HasFriendlyOrigin(request, listen_)) return std::nullopt;
  return WebReply::Text(403, "That Origin is not among listen.origins in realm.toml.");
}

WebReply Site::ServePage(const std::string& name) const {
  if (const auto found = page_.find(name); found != page_.end()) {
    return {200, MediaTypeOf(name), found->second};
  }
  return WebReply::Text(404, page_.empty() ? "This realm was built without REALMKEEP_WEB, so it "
                                             "has no page. Clients connect to /play."
                                           : "There is no such page.");
}

WebReply Site::ServeImage(const std::string& path) {
  if (!roster_.HasImage(path)) return WebReply::Text(404, "No dungeon's map has that image.");
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(world_ / path, missing);
  Image& image = images_[path];
  if (image.bytes == nullptr || image.written != written) {
    absl::StatusOr<std::string> bytes = source::ReadBytes(world_ / path, limits::kMaxImageBytes);
    if (!bytes.ok()) {
      return WebReply::Text(
          404, fmt::format("That image cannot be read: {}.", MessageOf(bytes.status())));
    }
    image = {written, std::make_shared<std::string>(*std::move(bytes))};
  }
  return {200, MediaTypeOf(path), image.bytes};
}

}  // namespace realmkeep::gateway
