#include "realm/gateway/site.h"

#include <absl/strings/str_replace.h>

#include "base/limits.h"
#include "base/media_type.h"
#include "base/status.h"
#include "realm/gateway/origin.h"
#include "realm/gateway/page.h"
#include "realm/world/messages.h"
#include "realm/world/source/assets.h"

namespace realmkeep::gateway {
namespace {

using net::WebReply;

constexpr std::string_view kImages = "/images/";
constexpr std::string_view kIndex = "/index.html";

std::string EscapeHtml(const std::string& text) {
  return absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

WebReply Unreadable(const absl::Status& why) {
  return WebReply::Text(404, fmt::format("That file cannot be read: {}.", MessageOf(why)));
}

WebReply ServeFile(std::string_view name, const std::filesystem::path& file, size_t most_bytes) {
  const std::string_view type = MediaTypeOf(name);
  absl::StatusOr<WebReply> reply =
      WebReply::File(type.empty() ? "application/octet-stream" : type, file, most_bytes);
  return reply.ok() ? *std::move(reply) : Unreadable(reply.status());
}

}  // namespace

Site::Site(const RealmState& realm, const Settings& settings, std::filesystem::path world)
    : realm_(realm), name_(settings.name), listen_(settings.listen), world_(std::move(world)) {
  for (auto& [name, bytes] : GamePageFiles()) {
    page_["/" + name] = WebReply::Tagged(MediaTypeOf(name), std::move(bytes));
  }
}

std::optional<WebReply> Site::Answer(const net::WebRequest& request) const {
  const std::string path = net::Unescape(request.target.substr(0, request.target.find('?')));
  if (!request.only_reads) return WebReply::Text(501, "This server knows only GET and HEAD.");
  if (path == "/play") return Admit(request);
  if (path == "/messages.json") return ServeMessages();
  if (path.starts_with("/assets/")) return ServeAsset(path.substr(1));
  if (path.starts_with(kImages)) return ServeImage(path.substr(kImages.size()));
  return ServePage(path == "/" ? std::string(kIndex) : path);
}

std::optional<WebReply> Site::Admit(const net::WebRequest& request) const {
  if (!request.is_upgrade) return WebReply::Text(426, "/play is a WebSocket.");
  if (HasFriendlyOrigin(request, listen_)) return std::nullopt;
  return WebReply::Text(403, "That Origin is not among listen.origins in realm.toml.");
}

WebReply Site::ServePage(const std::string& name) const {
  if (const auto found = page_.find(name); found != page_.end()) {
    const WebReply& file = found->second;
    return name == kIndex ? WebReply::Tagged(file.media_type, FillIndex(*file.body)) : file;
  }
  return WebReply::Text(404, page_.empty() ? "This realm was built without REALMKEEP_WEB, so it "
                                             "has no page. Clients connect to /play."
                                           : "There is no such page.");
}

std::string Site::FillIndex(const std::string& html) const {
  std::string own;
  if (source::FindAsset(world_, "assets/page.css").ok()) {
    own += R"(<link rel="stylesheet" href="assets/page.css" />)";
  }
  if (source::FindAsset(world_, "assets/page.js").ok()) {
    own += R"(<script type="module" src="assets/page.js"></script>)";
  }
  return absl::StrReplaceAll(html, {{"{{name}}", EscapeHtml(name_)}, {"<!--world-->", own}});
}

WebReply Site::ServeMessages() const {
  return WebReply::Tagged(MediaTypeOf(".json"),
                          world::MessagesToJson(realm_.catalog()->phrases(), "page.").text());
}

WebReply Site::ServeAsset(const std::string& path) const {
  const absl::StatusOr<std::filesystem::path> file = source::FindAsset(world_, path);
  if (file.ok()) return ServeFile(path, *file, limits::kMaxAssetBytes);
  // A map may name an image through a link, and the page asks here for all that is in assets/.
  return realm_.roster.HasImage(path) ? ServeImage(path) : Unreadable(file.status());
}

WebReply Site::ServeImage(const std::string& path) const {
  if (!realm_.roster.HasImage(path)) return WebReply::Text(404, "No dungeon's map has that image.");
  return ServeFile(path, world_ / path, limits::kMaxImageBytes);
}

}  // namespace realmkeep::gateway
