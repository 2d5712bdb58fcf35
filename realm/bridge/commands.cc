#include "realm/bridge/commands.h"

#include <sodium.h>

#include <nlohmann/json.hpp>

#include "base/json.h"
#include "base/text.h"
#include "proto/value.pb.h"
#include "realm/players/lobby.h"

namespace realmkeep::bridge {
namespace {

using Document = nlohmann::json;

absl::Status ToValue(const Document& json, int depth, proto::Value& value) {
  if (depth > limits::kMaxScriptTableNesting) {
    return Invalid("its args nest deeper than {}", limits::kMaxScriptTableNesting);
  }
  if (json.is_boolean()) value.set_truth(json.get<bool>());
  if (json.is_number()) value.set_real(json.get<double>());
  if (json.is_number_integer() && value.real() < 0x1p63) value.set_integer(json.get<int64_t>());
  if (json.is_string()) value.set_text(json.get<std::string>());
  if (!json.is_structured()) return absl::OkStatus();
  proto::Value::Table& table = *value.mutable_table();
  for (const auto& [key, item] : json.items()) {
    if (json.is_object()) table.add_keys()->set_text(key);
    RK_RETURN_IF_ERROR(
        ToValue(item, depth + 1, json.is_object() ? *table.add_values() : *table.add_items()));
  }
  return absl::OkStatus();
}

std::string TextIn(const Document& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

// The time that it takes says nothing of how much was right.
bool IsSecret(const std::string& given, const std::string& secret) {
  return given.size() == secret.size() &&
         sodium_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

Result Announce(players::Lobby& lobby, const std::string& text) {
  if (text.empty() || text.size() > limits::kMaxSpeechBytes) {
    return Invalid("args.text must be text of 1 to {} bytes", limits::kMaxSpeechBytes);
  }
  return Json::Object({{"players", lobby.Announce(text)}}).text();
}

Result Kick(players::Lobby& lobby, const std::string& name, const std::string& reason) {
  if (name.empty()) return Invalid("args.account must be the name of an account");
  const players::Account* const account = lobby.accounts().Find(name);
  if (account == nullptr) return NotFound("there is no account \"{}\"", name);
  const std::string why = reason.substr(0, limits::kMaxSpeechBytes);
  if (!lobby.Kick(*account, why.empty() ? lobby.phrases()->Text("goodbye.kicked") : why)) {
    return Refused("{} is not playing", account->name());
  }
  return "{}";
}

}  // namespace

struct Commands::Order {
  Json id = nullptr;
  std::string name;
};

void Commands::Hear(std::string_view line, SendLine reply) {
  ++unanswered_;
  const auto order = std::make_shared<Order>();
  const Inbox::Then then = [this, order, reply = std::move(reply)](const Result& result) {
    --unanswered_;
    const std::string error(MessageOf(result.status()));
    if (result.ok()) {
      Log(Severity::kInfo, "bridge: carried out \"{}\"", Printable(order->name));
    } else if (!order->name.empty()) {
      Log(Severity::kWarning, "bridge: \"{}\" failed: {}", Printable(order->name),
          Printable(error));
    } else {
      // Only these can come from one who lacks the secret, so only these are rationed.
      failures_.Report("bridge", Printable(fmt::format("a command was refused: {}", error)),
                       realm_.node.clock->Now());
    }
    reply(Json::Object(
              {{"id", order->id},
               {"name", order->name},
               {"ok", result.ok()},
               {result.ok() ? "result" : "error", result.ok() ? Json::Verbatim(*result) : error}})
              .text());
  };
  if (const absl::Status begun = Begin(line, *order, then); !begun.ok()) then(begun);
}

absl::Status Commands::Begin(std::string_view line, Order& order, const Inbox::Then& then) {
  if (line.size() > limits::kMaxBridgeCommandBytes) {
    return Invalid("a line may have {} bytes", limits::kMaxBridgeCommandBytes);
  }
  Document command = Document::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!command.is_object()) return Invalid("a line must be one JSON object");
  if (command["id"].is_primitive()) order.id = Json::Verbatim(command["id"].dump());
  if (TextIn(command, "type") != "command") return Invalid(R"(its "type" must be "command")");
  if (secret_.empty())
    return Refused("realm.toml has no bridge.secret or secret_file, so commands are off");
  if (!IsSecret(TextIn(command, "secret"), secret_)) return Refused("the secret is wrong");
  order.name = TextIn(command, "name").substr(0, limits::kMaxSpeechBytes);
  if (unanswered_ > limits::kMaxBridgeCommands) {
    return Unavailable("{} commands are under way, which is the limit", limits::kMaxBridgeCommands);
  }

  Document& arguments = command["args"];
  if (arguments.is_null()) arguments = Document::object();
  if (!arguments.is_object()) return Invalid(R"(its "args" must be an object)");
  if (order.name == "announce") {
    inbox_.AskLobby(
        [text = TextIn(arguments, "text")](auto& lobby) { return Announce(lobby, text); }, then);
    return absl::OkStatus();
  }
  if (order.name == "kick") {
    inbox_.AskLobby([name = TextIn(arguments, "account"), reason = TextIn(arguments, "reason")](
                        auto& lobby) { return Kick(lobby, name, reason); },
                    then);
    return absl::OkStatus();
  }
  const std::shared_ptr<const Catalog> catalog = realm_.state.catalog();
  std::vector<std::string_view> names{"announce", "kick"};
  for (const BridgeFunction& function : catalog->logic().bridge_functions) {
    if (function.kind != BridgeFunction::kCommand) continue;
    if (names.emplace_back(function.name) != order.name) continue;
    RK_RETURN_IF_ERROR(realm_.node.journal.Health());
    proto::Value value;
    RK_RETURN_IF_ERROR(ToValue(arguments, 1, value));
    inbox_.AskDungeon(function, std::move(value), then);
    return absl::OkStatus();
  }
  return NotFound("there is no command \"{}\"{}", order.name, DidYouMean(order.name, names));
}

}  // namespace realmkeep::bridge
