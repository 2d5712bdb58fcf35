#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "realm/console/table.h"
#include "realm/history/history.h"
#include "realm/players/moderation/logbook_file.h"
#include "task/clock.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/saved_state.h"
#include "tools/realmctl/verbs.h"
#include "tools/realmctl/views.h"

namespace realmkeep::ctl {
namespace {

using players::LogbookFile;
using players::LogbookStore;

// A running daemon first writes what it has. A world without the file has no entries.
template <class Entry>
absl::StatusOr<std::vector<Entry>> ReadLogbook(const Arguments& arguments, const auto& select) {
  RK_RETURN_IF_ERROR(CheckIsWorld(arguments.world));
  if (const absl::StatusOr<Client> client = Client::Connect(arguments.world); client.ok()) {
    if (const absl::Status flushed = client->FlushLogbook(); !flushed.ok())
      Note(fmt::format("realmctl: warning: the latest entries may be missing: {}",
                       MessageOf(flushed)));
  }
  RK_ASSIGN_OR_RETURN(const std::optional<std::string> database, DatabaseOf(arguments.world));
  if (database) {
    RK_ASSIGN_OR_RETURN(const auto tables, history::OpenLogbook(*database, MakeSystemClock()));
    return select(*tables);
  }
  const std::filesystem::path path = players::LogbookFileOf(arguments.world);
  if (std::error_code error; !exists(path, error) && !error) return std::vector<Entry>();
  RK_ASSIGN_OR_RETURN(LogbookFile file, LogbookFile::OpenToRead(path));
  return select(file);
}

void RemarkOnCount(size_t count, const Arguments& arguments) {
  if (count == 0 && !arguments.account.empty())
    Note(fmt::format("realmctl: nothing is on record under the name {}",
                     Printable(arguments.account)));
  if (count == arguments.last)
    Note(fmt::format("realmctl: these are the last {}; --last N shows more", count));
}

std::string ChatTable(const auto& lines) {
  Table table("<<<<<");
  for (const api::ChatLine& line : lines)
    table.Add({TimeText(line.time_ms()), line.speaker(), line.kind(), line.to(), line.text()});
  return table.ToString();
}

absl::Status AppendDeed(LogbookStore& store, api::Deed deed) {
  RK_ASSIGN_OR_RETURN(const uint64_t last, store.LastDeed());
  deed.set_number(last + 1);
  return store.Add({.deeds = {std::move(deed)}});
}

absl::Status AddDeed(const std::filesystem::path& world, api::Deed deed) {
  RK_ASSIGN_OR_RETURN(const std::optional<std::string> database, DatabaseOf(world));
  if (database) {
    RK_ASSIGN_OR_RETURN(const auto tables, history::OpenLogbook(*database, MakeSystemClock()));
    return AppendDeed(*tables, std::move(deed));
  }
  const std::filesystem::path path = players::LogbookFileOf(world);
  {
    RK_ASSIGN_OR_RETURN(LogbookFile file, LogbookFile::Open(path));
    RK_RETURN_IF_ERROR(AppendDeed(file, std::move(deed)));
  }
  // What root makes in a world must belong to the user who runs that world.
  struct stat folder{};
  if (geteuid() != 0 || (stat(path.parent_path().c_str(), &folder) == 0 &&
                         lchown(path.c_str(), folder.st_uid, folder.st_gid) == 0))
    return absl::OkStatus();
  return Unavailable("cannot set the owner of {}", path.string());
}

}  // namespace

absl::Status ShowChat(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const auto lines,
                      ReadLogbook<api::ChatLine>(arguments, [&](LogbookStore& store) {
                        return store.Chat(arguments.account, arguments.last);
                      }));
  Json items = Json::Array();
  for (const api::ChatLine& line : lines) items.Add(ChatJson(line));
  RemarkOnCount(lines.size(), arguments);
  return Answer(arguments, items, ChatTable(lines));
}

absl::Status ShowAudit(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const auto deeds, ReadLogbook<api::Deed>(arguments, [&](LogbookStore& store) {
                        return store.Deeds(arguments.account, arguments.last);
                      }));
  Json items = Json::Array();
  Table table("<<<<");
  for (const api::Deed& deed : deeds) {
    items.Add(
        Json::Object({{"time_ms", deed.time_ms()},
                      {"who", deed.who()},
                      {"role", deed.role()},
                      {"dungeon", TextOrNull(deed.dungeon())},
                      {"command", deed.command()},
                      {"refusal", deed.has_refusal() ? Json(deed.refusal()) : Json(nullptr)}}));
    table.Add({TimeText(deed.time_ms()), deed.who(), deed.role(),
               deed.has_refusal() ? fmt::format("{} (refused: {})", deed.command(), deed.refusal())
                                  : deed.command()});
  }
  RemarkOnCount(deeds.size(), arguments);
  return Answer(arguments, items, table.ToString());
}

absl::Status ShowReports(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(auto reports, ReadLogbook<api::Report>(arguments, [&](LogbookStore& store) {
                        return store.Reports(arguments.all || arguments.report != 0);
                      }));
  if (arguments.report != 0) {
    std::erase_if(reports,
                  [&](const api::Report& report) { return report.number() != arguments.report; });
    if (reports.empty()) return NotFound("there is no report {}", arguments.report);
  }
  Json items = Json::Array();
  Table table("><<<<<");
  table.Add({"REPORT", "FILED", "BY", "ABOUT", "STATE", "REASON"});
  for (const api::Report& report : reports) {
    items.Add(ReportJson(report));
    table.Add({std::to_string(report.number()), TimeText(report.time_ms()), report.reporter(),
               report.accused(),
               report.closed_by().empty() ? "open" : "closed by " + report.closed_by(),
               report.reason()});
  }
  if (arguments.report == 0) return Answer(arguments, items, table.ToString());
  return Answer(arguments, ReportJson(reports[0]),
                table.ToString() + '\n' + ChatTable(reports[0].context()));
}

absl::Status RestoreOnRecord(const Arguments& arguments) {
  RK_RETURN_IF_ERROR(Restore(arguments));
  api::Deed deed;
  deed.set_time_ms(
      std::chrono::floor<Milliseconds>(std::chrono::system_clock::now().time_since_epoch())
          .count());
  deed.set_who(UserName());
  deed.set_role("operator");
  deed.set_command(
      fmt::format("restore {}{}", arguments.path.string(), arguments.force ? " --force" : ""));
  if (const absl::Status added = AddDeed(arguments.world, std::move(deed)); !added.ok())
    Note(fmt::format("realmctl: warning: the restore is not on record: {}", MessageOf(added)));
  return absl::OkStatus();
}

}  // namespace realmkeep::ctl
