#include "realm/replay/command.h"

#include <absl/strings/numbers.h>
#include <google/protobuf/arena.h>

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "base/version.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/console/lua_console.h"
#include "realm/console/map_view.h"
#include "realm/console/terminal.h"
#include "realm/recorder/recording_file.h"
#include "realm/replay/catalogs.h"
#include "realm/replay/moment.h"
#include "realm/replay/narrator.h"

namespace realmkeep::replay {
namespace {

namespace api = proto::admin;

// How many activations come before the first that fails.
absl::StatusOr<int> FindFailure(const proto::Recording& recording, const Replay::Setup& setup) {
  struct : Observer {
    void OnOutput(const Step& /*step*/, const Output& output) override {
      has_failed |= output.kind == Output::kFailure;
    }
    bool has_failed = false;
  } scout;
  RK_ASSIGN_OR_RETURN(const std::unique_ptr<Replay> replay, Replay::Open(recording, setup, scout));
  while (!scout.has_failed && !replay->is_over()) RK_RETURN_IF_ERROR(replay->PlayNext());
  if (!scout.has_failed)
    return NotFound("no script fails in this replay, so it cannot stop at a failure");
  return std::max(replay->played() - 1, 0);
}

// How many activations to play.
absl::StatusOr<int> FindEnd(const proto::Recording& recording, const Replay::Setup& setup,
                            const std::string& until) {
  if (until.empty()) return recording.activations_size();
  if (until == "failure") return FindFailure(recording, setup);
  RK_ASSIGN_OR_RETURN(const Duration at, ParseMoment(recording, until));
  // To the millisecond, as times are shown.
  const auto is_later = [&](const proto::Activation& activation) {
    return Duration(activation.at_us() - recording.began_us()) >= at + Duration(500);
  };
  return std::ranges::find_if(recording.activations(), is_later) - recording.activations().begin();
}

class Showing {
 public:
  Showing(const proto::Recording& recording, const Options& options, Replay& replay,
          Narrator& narrator)
      : recording_(recording), options_(options), replay_(replay), narrator_(narrator) {}

  absl::Status PlayTo(int end) {
    while (GoesOn(end)) RK_RETURN_IF_ERROR(replay_.PlayNext());
    return absl::OkStatus();
  }

  absl::Status WatchTo(int end) {
    const auto began = std::chrono::steady_clock::now();
    Duration shown{};
    absl::Status played;
    console::MapSource source = MapSource();
    source.advance = [&] {
      const bool had_more = GoesOn(end);
      shown = std::chrono::duration_cast<Duration>((std::chrono::steady_clock::now() - began) *
                                                   options_.speed);
      while (played.ok() && GoesOn(end) && replay_.next_at() <= shown) played = replay_.PlayNext();
      return played.ok() && had_more;
    };
    source.status = [&] {
      return fmt::format("{}, activation {} of {}; ", SecondsText(shown), replay_.played(),
                         recording_.activations_size());
    };
    narrator_.HoldBack(true);
    const absl::Status drawn =
        console::ShowMap(source, MapRequest(), {.watch = true, .json = options_.json});
    narrator_.HoldBack(false);
    return played.ok() ? drawn : played;
  }

  absl::Status Converse() {
    const auto evaluate = [this](api::EvalRequest request) -> absl::StatusOr<api::EvalReply> {
      proto::AdminVerb verb;
      *verb.mutable_eval() = std::move(request);
      RK_ASSIGN_OR_RETURN(const proto::InputResult result, replay_.Look(verb));
      return result.evaluated();
    };
    const auto next = [this](std::string_view text) {
      int count = 1;
      if (!text.empty() && (!absl::SimpleAtoi(std::string(text), &count) || count < 1))
        return Invalid(".next takes a number of activations");
      if (replay_.is_over()) return Refused("the recording is over");
      return PlayTo(replay_.played() +
                    std::min(count, recording_.activations_size() - replay_.played()));
    };
    const auto map = [this](std::string_view /*text*/) {
      return console::ShowMap(MapSource(), MapRequest(), {});
    };
    return console::RunConsole({[this] {
                                  return fmt::format("{} after {}", Printable(recording_.dungeon()),
                                                     replay_.played());
                                },
                                evaluate,
                                {{"next", "play the next activation, or so many", next},
                                 {"map", "draw the dungeon", map}}});
  }

 private:
  // A difference is what edited scripts are for. Otherwise, all that follows it would mislead.
  bool GoesOn(int end) const {
    return replay_.played() < end && (options_.edited || !replay_.difference());
  }

  api::MapRequest MapRequest() const {
    api::MapRequest request;
    request.set_dungeon(recording_.dungeon());
    request.set_width(limits::kMaxMapViewSideCells);
    request.set_height(limits::kMaxMapViewSideCells);
    return request;
  }

  console::MapSource MapSource() const {
    return {[this](const api::MapRequest& request) -> absl::StatusOr<api::MapReply> {
      proto::AdminVerb verb;
      *verb.mutable_map() = request;
      RK_ASSIGN_OR_RETURN(const proto::InputResult result, replay_.Look(verb));
      return result.map();
    }};
  }

  const proto::Recording& recording_;
  const Options& options_;
  Replay& replay_;
  Narrator& narrator_;
};

absl::StatusOr<Catalogs> CatalogsFor(const proto::Recording& recording, const Options& options,
                                     const PropertyRegistry& native) {
  absl::StatusOr<Catalogs> catalogs = options.edited
                                          ? EditedCatalogs(recording, native, options.world)
                                          : RecordedCatalogs(recording, native);
  if (!absl::IsFailedPrecondition(catalogs.status())) return catalogs;
  return Refused("{}; the daemon that made it replays it with `PROGRAM --replay FILE`",
                 MessageOf(catalogs.status()));
}

}  // namespace

absl::Status Run(const Options& options, const PropertyRegistry& native) {
  constexpr double kFastest = 1e6;
  if (!(options.speed > 0 && options.speed <= kFastest))
    return Invalid("--speed must be above 0, and at most a million");
  ObjectId object;
  if (!options.object.empty()) {
    RK_ASSIGN_OR_RETURN(object, ParseId(options.object));
  }
  google::protobuf::Arena arena;
  auto& recording = *google::protobuf::Arena::CreateMessage<proto::Recording>(&arena);
  RK_RETURN_IF_ERROR(ReadRecording(options.file, recording));
  Replay::Setup setup{.is_edited = options.edited, .admin_verbs = ApplyAdminVerb};
  RK_ASSIGN_OR_RETURN(setup.catalogs, CatalogsFor(recording, options, native));
  RK_ASSIGN_OR_RETURN(const int end, FindEnd(recording, setup, options.until));

  if (recording.release() != Version())
    console::Note(
        fmt::format("it was recorded by release {}, whose rules may differ", recording.release()));
  if (!options.json) {
    console::Print(fmt::format("{}, for {} from {} {} UTC\n", Printable(recording.dungeon()),
                               SecondsText(Duration(recording.ended_us() - recording.began_us())),
                               DateText(recording), ClockText(recording, {})));
  }
  Narrator narrator(recording, options, object);
  RK_ASSIGN_OR_RETURN(const std::unique_ptr<Replay> replay,
                      Replay::Open(recording, setup, narrator));
  Showing showing(recording, options, *replay, narrator);
  RK_RETURN_IF_ERROR(options.watch ? showing.WatchTo(end) : showing.PlayTo(end));
  if (!replay->is_over() && !options.json && replay->played() == end)
    narrator.Announce(replay->NextStep());
  absl::Status conversed = options.console ? showing.Converse() : absl::OkStatus();
  FlushLog();
  RK_RETURN_IF_ERROR(narrator.Conclude(*replay));
  return conversed;
}

}  // namespace realmkeep::replay
