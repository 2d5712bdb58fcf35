#include "tools/realm-sidecar/site.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/media_type.h"
#include "base/status.h"
#include "base/text.h"

namespace realmkeep::sidecar {
namespace {

constexpr uint64_t kUsualPage = 100;
constexpr uint64_t kLargestPage = 1000;
// A page ends early once it has this much.
constexpr size_t kPageBytes = size_t{4} << 20;

net::WebReply Reply(unsigned status, const Json& body) {
  return {status, "application/json", std::make_shared<std::string>(body.text() + '\n')};
}

net::WebReply ErrorReply(unsigned status, std::string_view why) {
  return Reply(status, Json::Object({{"error", why}}));
}

net::WebReply RefusalOf(Login::Verdict verdict) {
  if (verdict == Login::Verdict::kMustWait) {
    net::WebReply reply = ErrorReply(429, "too many wrong passwords; try again in a minute");
    reply.headers = fmt::format("Retry-After: {}\r\n", Login::kWindow.count());
    return reply;
  }
  net::WebReply reply = ErrorReply(401, "this needs the sidecar's password, with any user name");
  reply.headers = "WWW-Authenticate: Basic realm=\"Realm status\", charset=\"UTF-8\"\r\n";
  return reply;
}

// Takes back what the realm last said of itself, where that cannot be so any more.
void Amend(std::string_view board, Hub::Contact contact, Document& data) {
  if (contact == Hub::Contact::kLive) return;
  const bool is_gone = contact != Hub::Contact::kSilent;
  if (board == "online" && is_gone) data = Document::array();
  if (board != "realm" || !data.is_object()) return;
  data["healthy"] = false;
  if (is_gone) data["players"] = 0;
}

// `rows` has one more than `limit` if there is a next page.
Json PageOf(const char* key, const std::vector<Archive::Row>& rows, uint64_t limit) {
  Json items = Json::Array();
  size_t count = 0;
  for (size_t bytes = 0; const auto& [number, json] : rows) {
    if (count == limit || bytes > kPageBytes) break;
    bytes += json.size();
    Document item = ParseObject(json);
    item["id"] = number;
    items.Add(JsonOf(item));
    ++count;
  }
  const Json next = count < rows.size() ? Json(rows[count - 1].number) : nullptr;
  return Json::Object({{key, items}, {"next", next}});
}

}  // namespace

class Site::Query {
 public:
  explicit Query(std::string_view text) {
    for (const auto part : std::views::split(text, '&')) {
      const std::string_view pair(part.begin(), part.end());
      const size_t equals = std::min(pair.find('='), pair.size());
      std::string value(pair.substr(std::min(equals + 1, pair.size())));
      std::ranges::replace(value, '+', ' ');
      values_[std::string(pair.substr(0, equals))] = net::Unescape(value);
    }
  }

  std::string Text(const std::string& key) const {
    return values_.contains(key) ? values_.at(key) : "";
  }

  absl::StatusOr<std::optional<uint64_t>> Number(const std::string& key, uint64_t least = 0,
                                                 uint64_t most = INT64_MAX) const {
    if (!values_.contains(key)) return std::nullopt;
    const std::string_view text = values_.at(key);
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error == std::errc() && end == text.end() && number >= least && number <= most)
      return number;
    return Invalid("{} must be a whole number from {} to {}", key, least, most);
  }

  absl::StatusOr<uint64_t> Limit() const {
    RK_ASSIGN_OR_RETURN(const auto limit, Number("limit", 1, kLargestPage));
    return limit.value_or(kUsualPage);
  }

 private:
  std::map<std::string, std::string> values_;
};

Site::Site(Archive& archive, const Hub& hub, std::vector<std::string> names, Login* login)
    : archive_(archive), hub_(hub), names_(std::move(names)), login_(login) {
  for (auto& [name, bytes] : StatusPageFiles()) {
    page_["/" + name] = std::make_shared<std::string>(std::move(bytes));
  }
}

bool Site::AnswersTo(std::string_view address) const {
  const std::string host(net::HostOf(address));
  return net::IsBeyondDns(address) || std::ranges::any_of(names_, [&](const std::string& name) {
           return absl::EqualsIgnoreCase(host, std::string(net::HostOf(name)));
         });
}

net::WebReply Site::Answer(const net::WebRequest& request) {
  if (!AnswersTo(request.host)) {
    return ErrorReply(403,
                      fmt::format("to be reached by this name, realm-sidecar needs --http-name {}",
                                  net::HostOf(request.host)));
  }
  if (login_ != nullptr) {
    const Login::Verdict verdict =
        login_->Judge(request.authorization, request.caller, net::Loop::Now());
    if (verdict != Login::Verdict::kAdmitted) return RefusalOf(verdict);
  }
  if (!request.only_reads) return net::WebReply::Text(501, "This server knows only GET and HEAD.");
  const size_t mark = std::min(request.target.find('?'), request.target.size());
  std::string_view path = request.target.substr(0, mark);
  if (path == "/") path = "/index.html";
  if (const auto file = page_.find(path); file != page_.end()) {
    return {200, MediaTypeOf(file->first), file->second};
  }
  const Query query(request.target.substr(std::min(mark + 1, request.target.size())));
  const absl::StatusOr<Json> answer = Ask(path, query);
  if (answer.ok()) return Reply(200, *answer);
  const absl::Status& why = answer.status();
  return ErrorReply(absl::IsNotFound(why)          ? 404
                    : absl::IsInvalidArgument(why) ? 400
                                                   : 503,
                    MessageOf(why));
}

absl::StatusOr<Json> Site::Ask(std::string_view path, const Query& query) {
  constexpr std::string_view kSnapshots = "/api/snapshots/";
  if (path == "/api/events") return Events(query);
  if (path == "/api/load") return Loads(query);
  if (path.starts_with(kSnapshots)) {
    return Snapshot(net::Unescape(path.substr(kSnapshots.size())), query);
  }
  if (path == "/api/status") return Status();
  return NotFound("there are /api/status, /api/events, /api/load and /api/snapshots/BOARD");
}

absl::StatusOr<Json> Site::Status() {
  constexpr const char* kContacts[] = {"live", "silent", "stopped", "lost"};
  Json contact = kContacts[static_cast<size_t>(hub_.contact())], age_ms = nullptr;
  if (const std::optional<Duration> silence = hub_.silence()) {
    age_ms = std::chrono::floor<Milliseconds>(*silence).count();
  } else if (const absl::StatusOr<std::string> kept = archive_.Snapshot("realm"); kept.ok()) {
    const uint64_t now = UnixMs();
    age_ms = now - std::min(now, NumberIn(ParseObject(*kept), "time_ms"));
  } else {
    contact = "awaited";
  }
  RK_ASSIGN_OR_RETURN(const std::vector<std::string> boards, archive_.Boards());
  const absl::Status& storage = hub_.storage();
  Json names = Json::Array();
  for (const std::string& board : boards) names.Add(board);
  return Json::Object({{"connected", hub_.has_realm()},
                       {"realm", contact},
                       {"age_ms", age_ms},
                       {"boards", names},
                       {"storage_error", storage.ok() ? nullptr : Json(MessageOf(storage))}});
}

absl::StatusOr<Json> Site::Events(const Query& query) {
  Archive::EventQuery wanted{.kind = query.Text("kind")};
  RK_ASSIGN_OR_RETURN(wanted.before, query.Number("before"));
  RK_ASSIGN_OR_RETURN(wanted.after, query.Number("after"));
  RK_ASSIGN_OR_RETURN(const uint64_t limit, query.Limit());
  wanted.limit = limit + 1;
  RK_ASSIGN_OR_RETURN(const auto rows, archive_.Events(wanted));
  return PageOf("events", rows, limit);
}

absl::StatusOr<Json> Site::Loads(const Query& query) {
  RK_ASSIGN_OR_RETURN(const auto after, query.Number("after"));
  RK_ASSIGN_OR_RETURN(const uint64_t limit, query.Limit());
  RK_ASSIGN_OR_RETURN(const auto rows, archive_.Loads(after.value_or(0), limit + 1));
  return PageOf("samples", rows, limit);
}

absl::StatusOr<Json> Site::Snapshot(const std::string& board, const Query& query) {
  RK_ASSIGN_OR_RETURN(const auto offset, query.Number("offset"));
  RK_ASSIGN_OR_RETURN(const uint64_t limit, query.Limit());
  RK_ASSIGN_OR_RETURN(const std::string json, archive_.Snapshot(board));
  Document snapshot = ParseObject(json);
  Amend(board, hub_.contact(), snapshot["data"]);
  if (!snapshot["data"].is_array()) return JsonOf(snapshot);

  auto& rows = snapshot["data"].get_ref<Document::array_t&>();
  if (const std::string column = query.Text("most"); !column.empty()) {
    // Equals keep their order, so that pages do not overlap.
    std::multimap<double, Document, std::greater<>> sorted;
    for (Document& row : rows) {
      const auto number = NumberIn<double>(row, column.c_str());
      sorted.emplace(number, std::move(row));
    }
    std::ranges::move(sorted | std::views::values, rows.begin());
  }
  const size_t total = rows.size(), first = std::min(offset.value_or(0), total);
  rows.resize(std::min(total, first + limit));
  rows.erase(rows.begin(), rows.begin() + static_cast<ptrdiff_t>(first));
  snapshot["total"] = total;
  snapshot["next"] = first + limit < total ? Document(first + limit) : Document();
  return JsonOf(snapshot);
}

}  // namespace realmkeep::sidecar
