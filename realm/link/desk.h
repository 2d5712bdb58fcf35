#pragma once

#include <google/protobuf/message_lite.h>

#include <functional>
#include <string>

#include "dungeon/save/object_codec.h"
#include "proto/link_state.pb.h"
#include "proto/serialized.h"
#include "realm/control/agenda.h"
#include "realm/control/links.h"
#include "realm/control/parked_objects.h"

namespace realmkeep::links {

using OnResult = Entrance::OnResult;

// What every part of the office works with. Like all of them, it belongs to the registrar's thread.
struct Desk : LinksHost {
  Time now() const { return parts.clock.Now(); }
  Duration since_1970() const { return now() - parts.telemetry.unix_epoch; }
  int64_t now_ms() const { return parts.telemetry.UnixMs(now()); }
  RealmDirectory& directory() const { return *parts.realm.directory; }

  // These two are saved with the registrar's next commit.
  void Write(proto::Record::Kind kind, std::string key, std::string value) const {
    proto::Record record = Keyed(kind, std::move(key));
    record.set_value(std::move(value));
    parked.Write(std::move(record));
  }
  void Erase(proto::Record::Kind kind, std::string key) const {
    parked.Write(Keyed(kind, std::move(key)));
  }

  // Once all that has been written so far is durable.
  void Answer(OnResult on_result, const proto::LinkAnswer& answer = {}) const {
    commit();
    parts.journal.WhenDurable(
        [on_result = std::move(on_result), result = ResultOf(answer)] { on_result(result); });
  }

  static proto::InputResult ResultOf(const proto::LinkAnswer& answer) {
    proto::InputResult result;
    result.set_link(Serialized(answer));
    return result;
  }

  // That of the registrar's node.
  uint32_t boot = 0;
  // The latest, as of the last call of `follow_catalog`, with which each piece of work begins.
  std::shared_ptr<const Catalog> catalog;
  std::function<void()> follow_catalog;
  // Has the office go through its work in a turn to come, at the latest by then.
  std::function<void(Time)> wake_at;
  void Wake() const { wake_at(now()); }
  // Tells this node's lobby of a character that may need an account, or has a notice to read.
  std::function<void(const proto::LinkAnswer&)> announce;

 private:
  static proto::Record Keyed(proto::Record::Kind kind, std::string key) {
    proto::Record record;
    record.set_kind(kind);
    record.set_key(std::move(key));
    return record;
  }
};

}  // namespace realmkeep::links
