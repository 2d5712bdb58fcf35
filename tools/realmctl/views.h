#pragma once

// How several verbs show accounts and what the logbook holds.

#include <fmt/chrono.h>

#include <cstdint>
#include <ctime>
#include <string>

#include "base/json.h"
#include "proto/moderation.pb.h"

namespace realmkeep::ctl {

inline std::string TimeText(int64_t unix_ms) {
  return fmt::format("{:%F %T}Z", fmt::gmtime(std::time_t{unix_ms / 1000}));
}

inline Json TextOrNull(const std::string& text) {
  return text.empty() ? Json(nullptr) : Json(text);
}

inline Json ListOf(const google::protobuf::RepeatedPtrField<std::string>& texts) {
  Json list = Json::Array();
  for (const std::string& text : texts) list.Add(text);
  return list;
}

inline Json AccountJson(const proto::admin::AccountReply& account) {
  return Json::Object({{"name", account.name()},
                       {"role", account.role()},
                       {"banned", account.banned()},
                       {"playing", account.playing()},
                       {"character", account.character()},
                       {"dungeon", TextOrNull(account.dungeon())}});
}

inline Json ChatJson(const proto::admin::ChatLine& line) {
  return Json::Object({{"time_ms", line.time_ms()},
                       {"speaker", line.speaker()},
                       {"character", line.character()},
                       {"kind", line.kind()},
                       {"to", TextOrNull(line.to())},
                       {"text", line.text()}});
}

inline Json ReportJson(const proto::admin::Report& report) {
  Json context = Json::Array();
  for (const proto::admin::ChatLine& line : report.context()) context.Add(ChatJson(line));
  return Json::Object({{"number", report.number()},
                       {"time_ms", report.time_ms()},
                       {"reporter", report.reporter()},
                       {"accused", report.accused()},
                       {"reason", report.reason()},
                       {"closed_by", TextOrNull(report.closed_by())},
                       {"context", context}});
}

}  // namespace realmkeep::ctl
