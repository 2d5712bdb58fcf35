#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "base/text.h"
#include "realm/console/table.h"
#include "realm/history/history.h"
#include "realm/trace/trace_file.h"
#include "task/clock.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/saved_state.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

using Document = nlohmann::json;

std::string Describe(const Document& mention) {
  const std::string name = mention.value("name", ""), id = mention.value("id", "");
  return name.empty() ? id : fmt::format("{} ({})", name, id);
}

// A split or a merge, as the stack `id` saw it. The `object` is the new stack of a split, and the
// one that gives in a merge.
std::string NarrateExchange(const std::string& kind, Document& data, const std::string& id) {
  const Document &object = data["object"], &other = data["other"], &holder = data["holder"];
  if (object.is_null() || other.is_null()) return kind;
  const bool is_object = object["id"] == id;
  const char* const how = kind == "split" ? (is_object ? "split off from" : "split off as")
                                          : (is_object ? "merged into" : "merged in from");
  std::string text =
      fmt::format("{} {} {}", data["count"].dump(), how, Describe(is_object ? other : object));
  if (kind == "merged" && is_object && !holder.is_null()) text += " inside " + Describe(holder);
  return text;
}

// What befell the entry's `object`, which is the traced one or holds it.
std::string NarrateFate(const std::string& kind, Document& data) {
  const Document &holder = data["holder"], &other = data["other"];
  if (const std::string to = data.value("to", ""); to.starts_with('@'))
    return "set out for the realm " + to.substr(1);
  if (kind == "moved") return holder.is_null() ? "put down" : "put into " + Describe(holder);
  if (kind == "sent") return "sent as a parcel" + (other.is_null() ? "" : " to " + Describe(other));
  if (kind == "waiting") {
    return "waiting as a parcel for " + (other.is_null() ? "an admin" : Describe(other));
  }
  if (kind == "delivered" || kind == "returned") {
    const char* const whence = kind == "delivered" ? ", from " : ", having missed ";
    return kind + (holder.is_null() ? "" : " to " + Describe(holder)) +
           (other.is_null() ? "" : whence + Describe(other));
  }
  return (kind == "removed" ? "destroyed" : kind) +
         (holder.is_null() ? "" : " inside " + Describe(holder));
}

std::string Narrate(const trace::Entry& entry, Document data, const std::string& id) {
  if (entry.kind == "gap") return "entries may be missing here: some could not be written";
  if (entry.kind == "deleted") return "destroyed, as its dungeon was deleted";
  const Document &holder = data["holder"], &actor = data["actor"], &object = data["object"];
  std::string text;
  if (entry.kind == "split" || entry.kind == "merged") {
    text = NarrateExchange(entry.kind, data, id);
  } else if (object.is_null() || object["id"] == id) {
    text = NarrateFate(entry.kind, data);
  } else if (entry.kind == "died") {
    text = fmt::format("carried by {}, who died", Describe(object));
  } else {
    text = NarrateFate(entry.kind, data) + ", as part of " + Describe(object);
  }
  if (data["cause"] == "admin") text += ", by an admin";
  if (!actor.is_null())
    text += ", by " + (actor == holder ? actor.value("name", "") : Describe(actor));
  if (data["property"].is_string()) {
    text += ", in a handler of " + data["property"].get<std::string>();
  }
  return text;
}

std::string PlaceOf(const trace::Entry& entry, const Document& data) {
  if (entry.kind == "gap" || entry.kind == "deleted") return entry.dungeon;
  if (entry.kind == "waiting") return "parked";
  const Document& at = data.at("at");
  return fmt::format("{}:{},{},{}", entry.dungeon, at[0].dump(), at[1].dump(), at[2].dump());
}

absl::StatusOr<std::unique_ptr<trace::Archive>> TracesOf(const std::filesystem::path& world) {
  RK_ASSIGN_OR_RETURN(const std::optional<std::string> database, DatabaseOf(world));
  if (database) return history::OpenTraces(*database, MakeSystemClock());
  return trace::FileArchiveOf(world);
}

}  // namespace

absl::Status Trace(const Arguments& arguments) {
  RK_RETURN_IF_ERROR(CheckIsWorld(arguments.world));
  const ObjectId id = ObjectId::Parse(arguments.id).value_or(ObjectId());
  absl::StatusOr<api::ObjectReply> now = absl::UnavailableError("no daemon runs");
  if (const absl::StatusOr<Client> client = Client::Connect(arguments.world); client.ok()) {
    api::ObjectRequest request;
    request.set_id(arguments.id);
    now = client->Inspect(request);
    if (const absl::Status flushed = client->FlushTrace(); !flushed.ok()) {
      Note(fmt::format("realmctl: warning: {}", MessageOf(flushed)));
    }
  }
  RK_ASSIGN_OR_RETURN(const auto archive, TracesOf(arguments.world));
  RK_ASSIGN_OR_RETURN(const auto entries, archive->Read(id));
  if (entries.empty() && !now.ok()) {
    return NotFound(
        "{}, and there is no trace of {}; only what is Portable and characters have one, "
        "for as long as [trace] in realm.toml says",
        MessageOf(now.status()), absl::IsNotFound(now.status()) ? "it" : arguments.id);
  }

  Table table("<<<");
  std::vector<Json> rows;
  for (const trace::Entry& entry : entries) {
    const Document data = Document::parse(entry.json, nullptr, /*allow_exceptions=*/false);
    if (!data.is_object()) return Damaged("an entry of the trace is damaged");
    rows.push_back(Json::Object({{"time_ms", entry.unix_ms},
                                 {"kind", entry.kind},
                                 {"dungeon", entry.dungeon},
                                 {"data", Json::Verbatim(entry.json)}}));
    table.Add({fmt::format("{:%F %T}Z", fmt::gmtime(std::time_t{entry.unix_ms / 1000})),
               PlaceOf(entry, data), Narrate(entry, data, id.ToString())});
  }
  if (now.ok()) {
    const api::Cell& cell = now->cell();
    std::string held =
        entries.empty() ? "nothing is on record, or it is past what [trace] keeps" : "";
    for (const auto& holder : now->holders()) {
      held +=
          fmt::format("{}inside {} ({})", held.empty() ? "" : ", ", holder.label(), holder.id());
    }
    table.Add({"now",
               now->has_cell()
                   ? fmt::format("{}:{},{},{}", cell.dungeon(), cell.x(), cell.y(), cell.z())
                   : "parked",
               held});
  } else if (absl::IsNotFound(now.status())) {
    const std::string why(MessageOf(now.status()));
    const size_t abroad = why.find("abroad");
    table.Add({"now", abroad != why.npos ? why.substr(abroad) : "gone"});
  }
  return Answer(arguments,
                Json::Object({{"id", id.ToString()},
                              {"entries", Json::Array(rows)},
                              {"now", now.ok() ? Json::Verbatim(now->json()) : nullptr}}),
                table.ToString());
}

}  // namespace realmkeep::ctl
