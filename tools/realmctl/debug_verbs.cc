#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>
#include <iostream>
#include <random>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/properties/standard.h"
#include "realm/console/evaluation.h"
#include "realm/console/lua_console.h"
#include "realm/console/table.h"
#include "realm/recorder/recording_file.h"
#include "realm/world/source/decode.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"
#include "tools/realmctl/views.h"

namespace realmkeep::ctl {
namespace {

using Costs = google::protobuf::RepeatedPtrField<api::ProfileReply::Cost>;

std::string OnNode(const std::string& node) { return node.empty() ? "" : " on the node " + node; }

absl::StatusOr<std::string> ReadChunk(const std::string& argument) {
  if (argument != "-") return argument;
  std::string code(limits::kMaxEvalBytes + 1, '\0');
  code.resize(std::cin.read(code.data(), std::ssize(code)).gcount());
  // The daemon refuses it for its size.
  if (code.size() > limits::kMaxEvalBytes) return code;
  source::Decoded decoded = source::Decode(std::move(code));
  if (!decoded.fault.empty()) return Invalid("the chunk cannot be read: {}", decoded.fault);
  return std::move(decoded.text);
}

Json JsonOfCosts(const Costs& costs, std::string_view name, std::string_view runs) {
  Json list = Json::Array();
  for (const api::ProfileReply::Cost& cost : costs)
    list.Add(Json::Object(
        {{name, cost.name()}, {runs, cost.runs()}, {"ms", static_cast<double>(cost.ns()) / 1e6}}));
  return list;
}

std::string TableOfCosts(const Costs& costs, const char* name, const char* runs, double total_ns,
                         bool all) {
  constexpr int kMostRows = 15;
  Table table(">>>><");
  table.Add({"SHARE", "MS", runs, "µS EACH", name});
  for (int i = 0; i < costs.size() && (all || i < kMostRows); ++i) {
    const auto ns = static_cast<double>(costs[i].ns());
    table.Add({fmt::format("{:.1f}%", 100 * ns / total_ns), fmt::format("{:.1f}", ns / 1e6),
               std::to_string(costs[i].runs()),
               fmt::format("{:.2f}", ns / 1e3 / static_cast<double>(costs[i].runs())),
               costs[i].name()});
  }
  return costs.empty() ? "" : '\n' + table.ToString();
}

// Ctrl-C ends the recording, and not the program.
absl::StatusOr<api::RecordReply> RecordUntilInterrupted(const Client& client,
                                                        api::RecordRequest request) {
  static std::atomic<bool> is_interrupted;
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int caught) {
      is_interrupted = true;
      std::signal(caught, SIG_DFL);
    });
  }
  std::random_device entropy;
  request.set_token(uint64_t{entropy()} << 32 | entropy());
  auto reply =
      std::async(std::launch::async, [&client, request] { return client.Record(request); });
  request.set_stop(true);
  while (reply.wait_for(Milliseconds(100)) != std::future_status::ready) {
    if (is_interrupted) client.Record(request).IgnoreError();
  }
  return reply.get();
}

// Before anything is recorded, which could not be had again.
absl::Status CheckCanWrite(const std::filesystem::path& file, bool may_replace) {
  std::error_code error;
  if (std::filesystem::is_directory(file, error)) return Refused("{} is a folder", file.string());
  if (!may_replace && std::filesystem::exists(file, error))
    return Refused("{} is there already; --force replaces it", file.string());
  if (access(std::filesystem::absolute(file, error).parent_path().c_str(), W_OK) == 0)
    return absl::OkStatus();
  return Refused("cannot write {}: {}", file.string(), std::generic_category().message(errno));
}

}  // namespace

absl::Status ShowErrors(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::ErrorsReply errors, client.Errors());
  Json list = Json::Array();
  std::string text;
  for (const api::ErrorsReply::Line& line : errors.lines()) {
    // Another node's world directory is unknown here.
    const std::string recording =
        line.recording().empty() || !line.recording_node().empty()
            ? line.recording()
            : (arguments.world / line.recording()).lexically_normal().string();
    Json entry = JsonOf(line.latest());
    entry.Add("count", line.count());
    entry.Add("first_ms", line.first_ms());
    entry.Add("last_ms", line.last_ms());
    entry.Add("dungeon", line.dungeon());
    entry.Add("node", TextOrNull(line.node()));
    entry.Add("recording", TextOrNull(recording));
    entry.Add("recording_node", TextOrNull(line.recording_node()));
    list.Add(entry);
    text += fmt::format("{}{}, last at {} in {}{}\n{}", text.empty() ? "" : "\n",
                        Counted(line.count(), "time"), TimeText(line.last_ms()),
                        Printable(line.dungeon()), OnNode(line.node()),
                        Indented(TextOf(line.latest()), "  "));
    if (!recording.empty())
      text += fmt::format("  to see it again{}: realmctl replay {}\n",
                          OnNode(line.recording_node()), ShellWord(recording));
  }
  return Answer(arguments, list,
                text.empty() ? "no script has failed since the daemon began\n" : text);
}

absl::Status Eval(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::EvalRequest request;
  request.set_dungeon(*arguments.dungeon);
  RK_ASSIGN_OR_RETURN(*request.mutable_code(), ReadChunk(arguments.code));
  request.set_commit(arguments.commit);
  RK_ASSIGN_OR_RETURN(const api::EvalReply reply, client.Eval(request));
  if (arguments.json) Print(JsonOf(reply).text() + '\n');
  if (!arguments.json) Show(reply);
  if (!reply.has_failure()) return absl::OkStatus();
  if (!arguments.json) return Refused("the chunk has failed, and has changed nothing");
  return Refused("{}: {}", reply.failure().where(), reply.failure().message());
}

absl::Status Console(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  std::string dungeon;
  bool commits = arguments.commit;
  const auto go_to = [&](std::string_view name) {
    api::EvalRequest nothing;
    nothing.set_dungeon(std::string(name));
    RK_RETURN_IF_ERROR(client.Eval(nothing).status());
    dungeon = name;
    return absl::OkStatus();
  };
  const auto evaluate = [&](api::EvalRequest request) {
    request.set_dungeon(dungeon);
    request.set_commit(commits && !request.lists_members());
    return client.Eval(request);
  };
  const auto keep = [&](bool keeps) {
    return [&commits, keeps](std::string_view /*rest*/) {
      commits = keeps;
      return absl::OkStatus();
    };
  };
  RK_RETURN_IF_ERROR(go_to(*arguments.dungeon));
  return RunConsole({[&] { return Printable(dungeon) + (commits ? " (commit)" : ""); },
                     evaluate,
                     {{"commit", "from now on, keep what each line does", keep(true)},
                      {"undo", "from now on, undo it, as at first", keep(false)},
                      {"dungeon", "go on in the dungeon that you name", go_to}}});
}

absl::Status ShowProfile(const Arguments& arguments) {
  constexpr uint64_t kUsualMs = 5000;
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::ProfileRequest request;
  request.set_dungeon(arguments.dungeon.value_or(""));
  request.set_ms(arguments.span_ms.value_or(kUsualMs));
  const double seconds = static_cast<double>(request.ms()) / 1000;
  if (IsTerminal(STDERR_FILENO)) Note(fmt::format("measuring for {} s", seconds));
  RK_ASSIGN_OR_RETURN(const api::ProfileReply profile, client.Profile(request));
  double total_ns = 0;
  for (const api::ProfileReply::Cost& cost : profile.handlers())
    total_ns += static_cast<double>(cost.ns());
  return Answer(
      arguments,
      Json::Object({{"seconds", seconds},
                    {"dungeons", profile.dungeons()},
                    {"handlers", JsonOfCosts(profile.handlers(), "name", "calls")},
                    {"lines", JsonOfCosts(profile.lines(), "where", "runs")}}),
      fmt::format("handlers took {:.1f} ms of {} s, in {}\n{}{}", total_ns / 1e6, seconds,
                  Counted(profile.dungeons(), "dungeon"),
                  TableOfCosts(profile.handlers(), "HANDLER", "CALLS", total_ns, arguments.all),
                  TableOfCosts(profile.lines(), "LINE", "RUNS", total_ns, arguments.all)));
}

absl::Status Record(const Arguments& arguments) {
  RK_RETURN_IF_ERROR(CheckCanWrite(arguments.path, arguments.force));
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::RecordRequest request;
  request.set_dungeon(*arguments.dungeon);
  if (arguments.from_flight) {
    request.set_last(true);
  } else {
    request.set_ms(arguments.span_ms.value_or(1000 * limits::kMaxProbeSeconds));
    if (IsTerminal(STDERR_FILENO)) Note("recording; Ctrl-C ends it, and writes the file");
  }
  RK_ASSIGN_OR_RETURN(const api::RecordReply reply, RecordUntilInterrupted(client, request));
  RK_RETURN_IF_ERROR(WriteRecording(arguments.path, reply.recording()));
  if (!reply.cut_short().empty()) Note("the recording has ended early, as " + reply.cut_short());
  const double seconds = static_cast<double>(reply.ms()) / 1000;
  return Answer(arguments,
                Json::Object({{"activations", reply.activations()}, {"seconds", seconds}}),
                fmt::format("{}: {} in {} s\n", ShellWord(arguments.path),
                            Counted(reply.activations(), "activation"), seconds));
}

absl::Status ReplayRecording(const Arguments& arguments) {
  replay::Options options = arguments.replay;
  options.world = arguments.world;
  options.json = arguments.json;
  if (options.edited) RK_RETURN_IF_ERROR(CheckIsWorld(options.world));
  return replay::Run(options, StandardProperties());
}

}  // namespace realmkeep::ctl
