#pragma once

#include <map>
#include <string>
#include <vector>

#include "dungeon/script/values.h"
#include "realm/content_test/test_realm.h"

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
class Bench : public script::Vm::Host, public script::Handles {
 public:
  explicit Bench(TestRealm& test_realm);

  static Bench& Of(lua_State* lua) { return static_cast<Bench&>(script::Vm::Of(lua).host()); }

  TestRealm& test_realm() const { return test_realm_; }
  script::Vm& vm() { return vm_; }
  lua_State* lua() const { return vm_.lua(); }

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

  uint64_t NextRandom(lua_State* /*lua*/) override { return test_realm_.NextRandom(); }
  void Print(const script::Line& line, std::string text) override {
    test_realm_.Print(line.ToString(), text);
  }
  void Describe(int index, proto::Value& value) override;
  void PushDescribed(const proto::Value& value) override;

 private:
  TestRealm& test_realm_;
  script::Vm vm_{*this};
  std::vector<Proxy> proxies_;
  std::map<std::string, size_t> numbers_;
  // Where the results that are being pushed come from.
  std::string answering_;
};

// Gives proxies their members. The table on top, which it pops, has methods that only tests have.
void OpenProxies(lua_State* lua);

}  // namespace realmkeep::content_test
