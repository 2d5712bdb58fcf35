#include "realm/console/evaluation.h"

#include <absl/strings/str_split.h>

#include <cstdio>

#include "realm/console/terminal.h"

namespace realmkeep::console {

std::string TextOf(const proto::admin::ScriptFailure& failure) {
  return Indented(failure.where() + ": " + failure.message(), "") +
         Indented(failure.detail(), "  ");
}

Json JsonOf(const proto::admin::ScriptFailure& failure) {
  Json detail = Json::Array();
  for (const absl::string_view line : absl::StrSplit(failure.detail(), '\n', absl::SkipEmpty()))
    detail.Add(std::string(line));
  return Json::Object(
      {{"where", failure.where()}, {"message", failure.message()}, {"detail", detail}});
}

void Show(const proto::admin::EvalReply& reply) {
  for (const std::string& text : reply.printed()) Print(text.empty() ? "\n" : Indented(text, ""));
  for (const proto::admin::ScriptFailure& failure : reply.nested_failures())
    std::fputs(TextOf(failure).c_str(), stderr);
  for (const proto::admin::EvalReply::Result& value : reply.values())
    Print(Indented(value.text(), ""));
  if (reply.has_failure()) std::fputs(TextOf(reply.failure()).c_str(), stderr);
}

Json JsonOf(const proto::admin::EvalReply& reply) {
  Json values = Json::Array(), printed = Json::Array(), failures = Json::Array();
  for (const proto::admin::EvalReply::Result& value : reply.values())
    values.Add(Json::Verbatim(value.json()));
  for (const std::string& text : reply.printed()) printed.Add(text);
  for (const proto::admin::ScriptFailure& failure : reply.nested_failures())
    failures.Add(JsonOf(failure));
  Json result = Json::Object({{"values", values}, {"printed", printed}});
  if (!reply.nested_failures().empty()) result.Add("failures", failures);
  if (reply.has_failure()) result.Add("error", JsonOf(reply.failure()));
  return result;
}

}  // namespace realmkeep::console
