#include "realm/admin/wording.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <initializer_list>

namespace realmkeep::verbs {
namespace {

namespace api = proto::admin;

// Leaves out the empty ones.
std::string Line(std::initializer_list<std::string_view> words) {
  constexpr size_t kMostWordBytes = 4096;
  std::string line;
  for (const std::string_view word : words) {
    if (word.empty()) continue;
    if (!line.empty()) line += ' ';
    line += word.substr(0, kMostWordBytes);
    if (word.size() > kMostWordBytes) line += "...";
  }
  return line;
}

std::string Option(std::string_view name, std::string_view value) {
  return value.empty() ? "" : Line({name, value});
}

std::string Option(std::string_view name, uint64_t value, uint64_t usual) {
  return value == usual ? "" : Line({name, std::to_string(value)});
}

std::string PlaceWord(const api::Place& place) {
  if (!place.has_cell()) return place.inside();
  const api::Cell& cell = place.cell();
  return fmt::format("{}:{},{},{}", cell.dungeon(), cell.x(), cell.y(), cell.z());
}

std::string OrItsReverse(std::string_view verb, bool lifts) {
  return fmt::format("{}{}", lifts ? "un" : "", verb);
}

}  // namespace

std::string Wording(std::string_view verb, const api::Nothing& /*request*/) { return Line({verb}); }

std::string Wording(std::string_view verb, const api::DungeonRequest& request) {
  return Line({verb, request.name()});
}

std::string Wording(std::string_view verb, const api::CreateRequest& request) {
  return Line({verb, request.name(), Option("--from", request.from())});
}

std::string Wording(std::string_view verb, const api::DeleteRequest& request) {
  return Line({verb, request.name(), request.force() ? "--force" : ""});
}

std::string Wording(std::string_view verb, const api::MigrateRequest& request) {
  return Line({verb, request.name(), request.node()});
}

std::string Wording(std::string_view verb, const api::NodeRequest& request) {
  return Line({verb, request.node()});
}

std::string Wording(std::string_view verb, const api::RebuildRequest& request) {
  return request.dry_run() ? "" : Line({verb, request.name(), request.adopt() ? "--adopt" : ""});
}

std::string Wording(std::string_view verb, const api::SpawnRequest& request) {
  return Line({verb, request.prototype(), PlaceWord(request.place()),
               Option("--count", request.count(), 1)});
}

std::string Wording(std::string_view verb, const api::MoveRequest& request) {
  return Line({verb, request.id(), PlaceWord(request.place())});
}

std::string Wording(std::string_view verb, const api::ObjectRequest& request) {
  return Line({verb, request.id()});
}

std::string Wording(std::string_view verb, const api::EvalRequest& request) {
  return request.commit() ? Line({verb, request.dungeon(), request.code(), "--commit"}) : "";
}

std::string Wording(std::string_view verb, const api::SetRequest& request) {
  return Line({verb, request.id(), fmt::to_string(fmt::join(request.assignments(), " "))});
}

std::string Wording(std::string_view verb, const api::InteractRequest& request) {
  return Line({verb, request.id(), request.interaction(), request.target(),
               Option("--hold", request.hold_ms(), 0)});
}

std::string Wording(std::string_view verb, const api::AccountRequest& request) {
  switch (request.change_case()) {
    case api::AccountRequest::kKick:
      return Line({"kick", request.name()});
    case api::AccountRequest::kBanned:
      return Line({OrItsReverse("ban", !request.banned()), request.name()});
    case api::AccountRequest::kRole:
      return Line({"role", request.name(), request.role()});
    case api::AccountRequest::kPassword:
      return Line({"password", request.name()});
    case api::AccountRequest::kRevoke:
      return Line({"revoke", request.name()});
    case api::AccountRequest::kErase:
      return Line({"delete-account", request.name()});
    case api::AccountRequest::CHANGE_NOT_SET:
      break;
  }
  return Line({verb, request.name()});
}

std::string Wording(std::string_view verb, const api::SanctionRequest& request) {
  return Line({OrItsReverse(verb, request.lift()), request.target(), request.span(),
               Option("--reason", request.reason())});
}

std::string Wording(std::string_view verb, const api::IgnoreRequest& request) {
  if (request.other().empty()) return "";
  return Line({OrItsReverse(verb, request.lift()), request.name(), request.other()});
}

std::string Wording(std::string_view verb, const api::Report& request) {
  if (request.number() != 0) return Line({verb, std::to_string(request.number())});
  return Line({verb, request.accused(), request.reason()});
}

std::string Wording(std::string_view verb, const api::LinkRequest& request) {
  const std::string change = absl::StrReplaceAll(
      absl::AsciiStrToLower(api::LinkRequest::Change_Name(request.change())), {{"_", "-"}});
  return Line({change + '-' + std::string(verb), request.name()});
}

std::string Wording(std::string_view verb, const api::SendHomeRequest& request) {
  return Line({verb, request.account()});
}

}  // namespace realmkeep::verbs
