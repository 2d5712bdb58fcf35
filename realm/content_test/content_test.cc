#include "realm/content_test/content_test.h"

#include "base/text.h"
#include "realm/content_test/proxies.h"
#include "realm/content_test/world_api.h"
#include "realm/world/source/files.h"

namespace realmkeep::content_test {
namespace {

using script::Failure;
using script::Line;

// The realm's own work counts as time, but hardly as steps.
constexpr script::Budget kBudget{200'000'000, std::chrono::minutes(2)};

// One file of tests.
class Suite final : public Bench {
 public:
  Suite(const std::filesystem::path& directory, TestRealm& test_realm, const Options& options,
        const std::function<void(const Result&)>& report)
      : Bench(test_realm), directory_(directory), options_(options), report_(report) {}

  void Run(const source::File& file) {
    const Result outside = Try(file.path, "", [&] {
      OpenWorldApi(lua());
      lua_register(lua(), "test", Declare);
      const std::string name = "@" + file.path;
      if (luaL_loadbufferx(lua(), file.text.data(), file.text.size(), name.c_str(), "t") !=
          LUA_OK) {
        const script::Mistake mistake = script::SyntaxError(file.path, script::TextAt(lua(), -1));
        test_realm().Fail({Line{mistake.file, mistake.line}, mistake.message});
        return;
      }
      lua_call(lua(), 0, 0);
    });
    if (outside.failure || (tests_.empty() && IsWanted(file.path))) return report_(outside);
    for (const auto& [name, function] : std::exchange(tests_, {})) {
      if (!IsWanted(file.path) && !IsWanted(name)) continue;
      report_(Try(file.path, name, [&] {
        lua_rawgeti(lua(), LUA_REGISTRYINDEX, function);
        lua_call(lua(), 0, 0);
      }));
    }
  }

 private:
  static int Declare(lua_State* lua) {
    auto& self = static_cast<Suite&>(Bench::Of(lua));
    if (self.in_test_) script::Fail(lua, "a test cannot be declared inside another");
    std::string name(script::CheckText(lua, 1));
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_settop(lua, 2);
    self.tests_.emplace_back(std::move(name), luaL_ref(lua, LUA_REGISTRYINDEX));
    return 0;
  }

  bool IsWanted(const std::string& name) const { return name.find(options_.filter) != name.npos; }

  Result Try(const std::string& file, const std::string& name, const std::function<void()>& work) {
    test_realm().Reset();
    in_test_ = !name.empty();
    std::optional<Failure> failure = vm().Run(kBudget, work);
    // A handler that failed is the likelier cause of whatever went wrong after it.
    if (std::vector<Failure> unexpected = test_realm().TakeFailures(); !unexpected.empty()) {
      failure = std::move(unexpected.front());
    }
    Result result{.file = file, .name = name, .printed = test_realm().TakePrinted()};
    if (failure) {
      const Line where = failure->where.value_or(Line{file});
      result.failure = {(directory_ / where.file).string(), where.number, 1,
                        Printable(failure->what)};
      result.detail = std::move(failure->detail);
    }
    return result;
  }

  const std::filesystem::path& directory_;
  const Options& options_;
  const std::function<void(const Result&)>& report_;
  // Their names, and their functions in the registry.
  std::vector<std::pair<std::string, int>> tests_;
  bool in_test_ = false;
};

}  // namespace

absl::Status Run(const std::filesystem::path& directory, const PropertyRegistry& native,
                 const Options& options, const std::function<void(const Result&)>& report) {
  RK_ASSIGN_OR_RETURN(const std::unique_ptr<TestRealm> test_realm,
                      TestRealm::Open(directory, native, options.seed));
  source::Report unreadable;
  source::Files files(directory, unreadable);
  for (const std::string& path : files.List("tests", {".lua"})) {
    if (const std::optional<source::File> file = files.Read(path)) {
      Suite(directory, *test_realm, options, report).Run(*file);
    }
  }
  for (const source::Report::Finding& finding : unreadable.findings()) {
    if (finding.warning) continue;
    const auto [path, line, column] = finding.where;
    report({.file = std::filesystem::path(*path).lexically_proximate(directory).string(),
            .failure = Diagnostic{*path, line, column, Printable(finding.message)}});
  }
  return absl::OkStatus();
}

}  // namespace realmkeep::content_test
