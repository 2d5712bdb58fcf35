#include "realm/gateway/site.h"

#include <charconv>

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

std::string Unescape(std::string_view url) {
  std::string text;
  while (!url.empty()) {
    uint8_t byte = 0;
    const bool is_escape = url.size() >= 3 && url[0] == '%' &&
                           std::from_chars(&url[1], &url[2] + 1, byte, 16).ptr == &url[2] + 1;
    text += is_escape ? static_cast<char>(byte) : url[0];
    url.remove_prefix(is_escape ? 3 : 1);
  }
  return text;
}

}  // namespace

Site::Site(const Roster& roster, Settings::Listen listen, std::filesystem::path world)
    : roster_(roster), listen_(std::move(listen)), world_(std::move(world)) {
  for (auto& [name, bytes] : GamePageFiles()) {
    page_["/" + name] = std::make_shared<std::string>(std::move(bytes));
  }
}

std::optional<WebReply> Site::Answer(const net::WebRequest& request) {
  const std::string_view path = request.target.substr(0, request.target.find('?'));
  if (!request.only_reads) return WebReply::Refusal(501, "This server knows only GET and HEAD.");
  if (path == "/play") return Admit(request);
  if (path.starts_with(kImages)) return ServeImage(Unescape(path.substr(kImages.size())));
  return ServePage(path == "/" ? "/index.html" : std::string(path));
}

std::optional<WebReply> Site::Admit(const net::WebRequest& request) const {
  if (!request.is_upgrade) return WebReply::Refusal(426, "/play is a WebSocket.");
  if (HasFriendlyOrigin(request, listen_)) return std::nullopt;
  return WebReply::Refusal(403, "That Origin is not among listen.origins in realm.toml.");
}

WebReply Site::ServePage(const std::string& name) const {
  if (const auto found = page_.find(name); found != page_.end()) {
    return {200, MediaTypeOf(name), found->second};
  }
  return WebReply::Refusal(404, page_.empty() ? "This realm was built without REALMKEEP_WEB, so it "
                                                "has no page. Clients connect to /play."
                                              : "There is no such page.");
}

WebReply Site::ServeImage(const std::string& path) {
  if (!roster_.HasImage(path)) return WebReply::Refusal(404, "No dungeon's map has that image.");
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(world_ / path, missing);
  Image& image = images_[path];
  if (image.bytes == nullptr || image.written != written) {
    absl::StatusOr<std::string> bytes = source::ReadBytes(world_ / path, limits::kMaxImageBytes);
    if (!bytes.ok()) {
      return WebReply::Refusal(
          404, fmt::format("That image cannot be read: {}.", MessageOf(bytes.status())));
    }
    image = {written, std::make_shared<std::string>(*std::move(bytes))};
  }
  return {200, MediaTypeOf(path), image.bytes};
}

}  // namespace realmkeep::gateway
