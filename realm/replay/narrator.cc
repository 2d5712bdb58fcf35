#include "realm/replay/narrator.h"

#include <fmt/format.h>

#include "base/text.h"
#include "dungeon/border/failure.h"
#include "realm/console/evaluation.h"
#include "realm/console/terminal.h"
#include "realm/replay/moment.h"

namespace realmkeep::replay {

using console::Counted;
using console::Indented;

bool Narrator::Findings::Add(const Json& finding) {
  if (++count > kMostListed) return false;
  list.Add(finding);
  return true;
}

Narrator::Narrator(const proto::Recording& recording, const Options& options, ObjectId object)
    : recording_(recording), options_(options) {
  if (object) history_.emplace(object);
}

void Narrator::HoldBack(bool holds) {
  if (held_) console::Print(*held_);
  held_ = holds ? std::optional("") : std::nullopt;
}

std::string Narrator::Heading(const Step& step) const {
  return fmt::format("activation {}, at {} ({}): {}", step.number, SecondsText(step.at),
                     ClockText(recording_, step.at), Printable(step.what));
}

Json Narrator::Stamped(const Step& step, Json finding) const {
  finding.Add("activation", step.number);
  finding.Add("seconds", Json(std::chrono::duration<double>(step.at).count(), 6));
  finding.Add("time_ms", UnixMsOf(recording_, step.at));
  finding.Add("trigger", step.what);
  return finding;
}

void Narrator::Say(const Step& step, std::string_view lines) {
  if (options_.json) return;
  const std::string text =
      (std::exchange(has_heading_, true) ? "" : Heading(step) + '\n') + Indented(lines, "  ");
  held_ ? void(*held_ += text) : console::Print(text);
}

void Narrator::OnOutput(const Step& step, const Output& output) {
  if (output.kind == Output::kFailure) {
    const proto::admin::ScriptFailure failure = ScriptFailureOf(output);
    if (failures_.Add(Stamped(step, console::JsonOf(failure)))) Say(step, console::TextOf(failure));
  } else if (output.kind == Output::kPrint) {
    if (prints_.Add(
            Stamped(step, Json::Object({{"where", output.topic}, {"text", output.text}}))) ||
        options_.verbose)
      Say(step, fmt::format("{} printed: {}", output.topic, output.text));
  } else if (output.kind == Output::kTell && options_.verbose) {
    Say(step, fmt::format("{} was told: {}", output.object.ToString(), output.text));
  }
}

void Narrator::OnUnrecordable(const Step& step, bool has_effects) {
  if (!unrecordable_.Add(Stamped(step, Json::Object({{"has_effects", has_effects}})))) return;
  Say(step, has_effects ? "this cannot be recorded, so the recording has only what it changed"
                        : "this cannot be recorded, and it changed nothing");
}

void Narrator::OnStepBegun(const Step& step, DungeonCore& core) {
  has_heading_ = false;
  if (options_.verbose) Say(step, "");
  if (history_) history_->Begin(core);
}

void Narrator::OnStepEnded(const Step& step, DungeonCore& core) {
  constexpr size_t kMostValueBytes = 300;
  if (!history_) return;
  const auto brief = [](const std::string& value) {
    return value.size() <= kMostValueBytes ? value : value.substr(0, kMostValueBytes) + "...";
  };
  for (const auto& [field, from, to, by] : history_->End(core)) {
    Say(step, fmt::format("{}: {} -> {}{}", field, brief(from), brief(to),
                          by.empty() ? "" : ", by " + by));
    if (!options_.json) continue;
    changes_.Add(Stamped(step, Json::Object({{"field", field},
                                             {"from", Json::Verbatim(from)},
                                             {"to", Json::Verbatim(to)},
                                             {"by", by.empty() ? Json(nullptr) : by}})));
  }
}

void Narrator::Announce(const Step& next) const {
  console::Print("stopped before " + Heading(next) + '\n');
}

absl::Status Narrator::Conclude(const Replay& replay) {
  const std::optional<Replay::Difference>& difference = replay.difference();
  Json result = Json::Object(
      {{"activations", replay.played()},
       {"matches", !difference},
       {"failures", failures_.list},
       {"failure_count", failures_.count},
       {"printed", prints_.list},
       {"unrecordable", unrecordable_.list},
       {"difference", difference ? Stamped(difference->step, Json::Object()) : nullptr}});
  if (history_) result.Add("changes", changes_);

  std::string summary =
      fmt::format("{}{}, {}", Counted(replay.played(), "activation"),
                  replay.is_over() ? "" : fmt::format(" of {}", recording_.activations_size()),
                  Counted(failures_.count, "failure"));
  if (unrecordable_.count > 0)
    summary += fmt::format(", {} that cannot be recorded", unrecordable_.count);
  console::Print(options_.json ? result.text() + '\n'
                               : summary + (difference ? "\n" : "; the replay matches\n"));
  if (history_ && !history_->was_seen() && replay.played() > 0)
    console::Note(fmt::format("{} was never in this dungeon meanwhile", options_.object));
  if (!difference) return absl::OkStatus();
  return Refused("the state first differs after {}{}", Heading(difference->step),
                 difference->changed.empty() ? ""
                                             : fmt::format("\nin the replay, that has changed {}",
                                                           fmt::join(difference->changed, ", ")));
}

}  // namespace realmkeep::replay
