#include "realm/gateway/gmcp.h"

#include <absl/strings/match.h>
#include <fmt/format.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <xxhash.h>

#include <utility>

#include "base/json.h"
#include "base/position.h"
#include "base/text.h"
#include "dungeon/command/words.h"

namespace realmkeep::gateway {
namespace {

// Mappers want a positive number that fits in an int.
uint32_t RoomNumber(std::string_view area, Position cell) {
  const std::string place = fmt::format("{}:{}", area, command::WriteCell(cell));
  return static_cast<uint32_t>(XXH3_64bits(place.data(), place.size()) % INT32_MAX) + 1;
}

std::string RoomOf(const proto::Situation& situation) {
  const std::string& area = situation.dungeon();
  const Position cell{situation.cell().x(), situation.cell().y(), situation.cell().z()};
  Json exits = Json::Object();
  for (const std::string& exit : situation.exits()) {
    const Position step =
        command::StepOf(exit).value_or(command::DiagonalStepOf(exit).value_or(Position()));
    exits.Add(exit, RoomNumber(area, cell + step));
  }
  return Json::Object({{"num", RoomNumber(area, cell)},
                       {"name", Printable(situation.title())},
                       {"area", Printable(area)},
                       {"coord", Json::Object({{"x", cell.x}, {"y", cell.y}, {"z", cell.z}})},
                       {"exits", exits}})
      .text();
}

std::string JsonOf(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;
  std::string json;
  return google::protobuf::util::MessageToJsonString(message, &json, options).ok() ? json : "{}";
}

}  // namespace

void Gmcp::Read() {
  for (const std::string& message : telnet_.TakeGmcp()) Hear(message);
  for (Topic& topic : topics_) Publish(topic);
}

void Gmcp::Hear(std::string_view message) {
  const auto [name, json] = command::Words::Of(message);
  if (name == "core.ping") return telnet_.SendGmcp("Core.Ping");
  const bool sets = name == "core.supports.set", removes = name == "core.supports.remove";
  if (!sets && !removes && name != "core.supports.add") return;
  google::protobuf::ListValue modules;
  if (!google::protobuf::util::JsonStringToMessage(json, &modules).ok()) return;
  if (sets) {
    for (Topic& topic : topics_) topic.is_wanted = false;
  }
  // Each is a name and a version.
  for (const auto& module : modules.values())
    Want(command::Words::Of(module.string_value()).verb, !removes);
}

void Gmcp::Want(std::string_view module, bool is_wanted) {
  for (Topic& topic : topics_) {
    if (!absl::StartsWithIgnoreCase(fmt::format("{}.", topic.name), fmt::format("{}.", module)))
      continue;
    topic.is_wanted = is_wanted;
    topic.is_stale = topic.write != nullptr;
    topic.sent.clear();
  }
}

void Gmcp::SetName(const std::string& name) {
  Set(kName, [name] { return Json::Object({{"name", name}, {"fullname", name}}).text(); });
}

void Gmcp::SetSituation(const proto::Situation& situation) {
  if (situation.has_health()) {
    Set(kVitals, [health = situation.health(), most = situation.max_health()] {
      return Json::Object({{"hp", health}, {"maxhp", most}}).text();
    });
  }
  Set(kRoom, [situation] { return RoomOf(situation); });
}

void Gmcp::SetPanel(const protocol::Panel& panel) {
  Set(kPanel, [panel] { return JsonOf(panel); });
}

void Gmcp::SetMenu(const protocol::Menu& menu) {
  Set(kMenu, [menu] { return JsonOf(menu); });
}

void Gmcp::SendSpeech(std::string_view channel, std::string_view talker, std::string_view text) {
  if (!topics_[kSpeech].is_wanted) return;
  const Json speech = Json::Object({{"channel", channel}, {"talker", talker}, {"text", text}});
  telnet_.SendGmcp(fmt::format("{} {}", topics_[kSpeech].name, speech.text()));
}

void Gmcp::SendGoodbye(std::string_view reason) {
  telnet_.SendGmcp("Core.Goodbye " + Json(reason).text());
}

void Gmcp::Set(Kind kind, std::function<std::string()> write) {
  topics_[kind].write = std::move(write);
  topics_[kind].is_stale = true;
  Publish(topics_[kind]);
}

void Gmcp::Publish(Topic& topic) {
  if (!telnet_.has_gmcp() || !topic.is_wanted || !std::exchange(topic.is_stale, false)) return;
  std::string json = topic.write();
  if (json == topic.sent) return;
  telnet_.SendGmcp(fmt::format("{} {}", topic.name, json));
  topic.sent = std::move(json);
}

}  // namespace realmkeep::gateway
