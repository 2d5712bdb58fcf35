#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/properties/standard.h"
#include "realm/content_test/content_test.h"
#include "realm/world/world.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

Json ToJson(const content_test::Result& result) {
  const std::vector<Json> printed(result.printed.begin(), result.printed.end());
  return Json::Object(
      {{"file", result.file},
       {"name", result.name},
       {"failure", result.failure ? Json(result.failure->ToString()) : Json(nullptr)},
       {"printed", Json::Array(printed)}});
}

void Show(const content_test::Result& result) {
  Print(fmt::format("{} {}{}{}\n", result.failure ? "FAIL" : "ok  ", Printable(result.file),
                    result.name.empty() ? "" : ": ", Printable(result.name)));
  for (const std::string& line : result.printed) Print(Indented(line, "     "));
}

}  // namespace

absl::Status Test(const Arguments& arguments) {
  RK_RETURN_IF_ERROR(ReadSoundWorld(arguments).status());
  RedirectLog([](Severity severity, std::string_view line) {
    if (severity != Severity::kInfo) Note(line);
  });
  std::vector<Json> results;
  size_t failed = 0;
  const auto report = [&](const content_test::Result& result) {
    FlushLog();
    results.push_back(ToJson(result));
    if (!arguments.json) Show(result);
    if (!result.failure) return;
    ++failed;
    Note(result.failure->ToString());
    std::fputs(Indented(result.detail, "  ").c_str(), stderr);
  };
  RK_RETURN_IF_ERROR(content_test::Run(arguments.world, StandardProperties(),
                                       {arguments.filter, arguments.seed}, report));
  if (results.empty() && !arguments.filter.empty()) {
    return NotFound("no test has \"{}\" in its name or its file's", Printable(arguments.filter));
  }

  const size_t passed = results.size() - failed;
  RK_RETURN_IF_ERROR(Answer(
      arguments,
      Json::Object({{"passed", passed}, {"failed", failed}, {"tests", Json::Array(results)}}),
      results.empty() ? "There are no tests; write some in tests/*.lua.\n"
                      : fmt::format("{} passed, {} failed\n", passed, failed)));
  return failed == 0 ? absl::OkStatus() : Invalid("{} failed", Counted(failed, "test"));
}

}  // namespace realmkeep::ctl
