#pragma once

#include <map>
#include <string>
#include <vector>

#include "dungeon/script/values.h"
#include "realm/content_test/stage.h"

namespace realmkeep::content_test {

// An object, a property, a place or a dungeon's `realm`, as a test holds it. It is plain data, so
// it follows its object through transfers and restarts.
struct Proxy {
  script::Operand operand;
  // For a cell and for `realm`.
  std::string dungeon;
};

// The Lua state in which tests run. Whatever they do to a proxy is done in its dungeon, by the API
// that scripts have.
class Bench : public script::Machine::Host, public script::Handles {
 public:
  explicit Bench(Stage& stage);

  static Bench& Of(lua_State* lua) { return static_cast<Bench&>(script::Machine::Of(lua).host()); }

  Stage& stage() const { return stage_; }
  script::Machine& machine() { return machine_; }
  lua_State* lua() const { return machine_.lua(); }

  // Equal proxies are equal in Lua.
  void Push(const Proxy& proxy);
  Proxy ProxyAt(int index) const;

  // Pushes the results, and returns their number. All from `first` on are the arguments.
  int Perform(const Proxy& subject, script::Operation::Kind kind, std::string member, int first);

  // Raises a failure as a Lua error.
  void Check(const absl::Status& status) const;
  template <class T>
  T Check(absl::StatusOr<T> result) const {
    Check(result.status());
    return *std::move(result);
  }

  std::string DungeonOf(const Proxy& proxy) const;

  uint64_t NextRandom(lua_State* /*lua*/) override { return stage_.NextRandom(); }
  void Print(const script::Line& line, std::string text) override {
    stage_.Print(line.ToString(), text);
  }
  void Describe(int index, proto::Value& value) override;
  void PushDescribed(const proto::Value& value) override;

 private:
  Stage& stage_;
  script::Machine machine_{*this};
  std::vector<Proxy> proxies_;
  std::map<std::string, size_t> numbers_;
  // Where the results that are being pushed come from.
  std::string answering_;
};

// Gives proxies their members. The table on top, which it pops, has methods that only tests have.
void OpenProxies(lua_State* lua);

}  // namespace realmkeep::content_test
