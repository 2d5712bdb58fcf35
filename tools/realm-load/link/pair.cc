#include "tools/realm-load/link/pair.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/status.h"
#include "tools/realm-load/cluster/await.h"

namespace realmkeep::load {
namespace {

constexpr std::chrono::seconds kBootPatience{60};
// The time until a link opens is measured in these steps.
constexpr Patience kLinkPatience{.between_tries = 0.005};

constexpr const char* kLuggage = R"(
coin = { Name.text = "coin" }
bag = { Container.capacity = 100, contents = ["coin", "coin", "coin", "coin"] }
)";

constexpr const char* kLinkTerms = R"(
admits = ["walker", "bag", "coin"]
dungeon = "d0"
at = [2, 1]
visitors = 1_000_000
per_second = 10_000
)";

}  // namespace

absl::Status LinkedPair::Run(const World& world,
                             absl::FunctionRef<absl::Status(LinkedPair&)> trial) {
  HeedInterrupts();
  LinkedPair pair;
  RK_RETURN_IF_ERROR(pair.Write(world));
  const absl::Status status = trial(pair);
  return status.ok() || WasInterrupted() ? status : pair.KeepEvidenceOf(status);
}

absl::Status LinkedPair::Write(const World& world) const {
  for (const Side side : kSides) {
    const std::filesystem::path root = WorldOf(side);
    for (const char* folder : {"prototypes", "dungeons", "scripts"})
      std::filesystem::create_directories(root / folder);
    std::ofstream(root / "prototypes/all.toml") << kLuggage << world.prototypes;
    std::ofstream(root / "scripts/walker.lua") << world.script;
    for (size_t i = 0; i < world.dungeons.size(); ++i)
      std::ofstream(root / fmt::format("dungeons/d{}.toml", i)) << world.dungeons[i];
    std::ofstream(root / "realm.toml") << fmt::format("name = '{}'\n", NameOf(side));
  }
  for (const Side side : kSides) {
    RK_ASSIGN_OR_RETURN(std::string key, Control(OtherThan(side), {"identity"}));
    absl::StripAsciiWhitespace(&key);
    std::ofstream settings(WorldOf(side) / "realm.toml", std::ios::app);
    settings << fmt::format("[links.peer]\nkey = '{}'", key) << kLinkTerms
             << (side == kCaller ? fmt::format("url = 'http://{}'\n", page_.address())
                                 : fmt::format("[listen]\nhttp = '{}'\n", page_.address()));
  }
  return absl::OkStatus();
}

absl::Status LinkedPair::KeepEvidenceOf(const absl::Status& failure) {
  daemons_ = {};
  std::string text(MessageOf(failure));
  for (const Side side : kSides)
    text += fmt::format("\n\nThe log of the {}:\n{}", NameOf(side), TailOf(LogOf(side)));
  const std::string kept = folder_.path().string() + "-failed";
  std::error_code error;
  std::filesystem::rename(folder_.path(), kept, error);
  if (!error) text += fmt::format("\n\nBoth worlds are kept in {}", kept);
  return {failure.code(), text};
}

absl::Status LinkedPair::Start(Side side) {
  RK_ASSIGN_OR_RETURN(daemons_[side],
                      Child::Start({"realmd", WorldOf(side)}, LogOf(side), {.keeps_log = true}));
  if (daemons_[side]->IsReady(kBootPatience)) return absl::OkStatus();
  return Refused("the {} did not become ready", NameOf(side));
}

absl::Status LinkedPair::Stop(Side side) {
  if (daemons_[side]->End(SIGTERM) == 0) return absl::OkStatus();
  return Refused("the {} did not exit cleanly", NameOf(side));
}

absl::Status LinkedPair::Kill(std::span<const Side> sides) {
  for (const Side side : sides) daemons_[side]->Signal(SIGKILL);
  for (const Side side : sides) {
    const int end = daemons_[side]->End(SIGKILL);
    if (!WIFSIGNALED(end) || WTERMSIG(end) != SIGKILL)
      return Refused("the {} had ended by itself", NameOf(side));
  }
  return absl::OkStatus();
}

absl::Status LinkedPair::AwaitState(std::string_view state) const {
  const auto both_say_so = [&]() -> absl::Status {
    absl::Status status;
    for (const Side side : kSides) {
      RK_ASSIGN_OR_RETURN(const proto::admin::LinkReply link, LinkOf(side));
      if (link.state() != state)
        status.Update(Unavailable("the {} says {}: {}", NameOf(side), link.state(), link.reason()));
    }
    return status;
  };
  return Await(fmt::format("the link to be {}", state), both_say_so, kLinkPatience);
}

absl::Status LinkedPair::AwaitCrossings() const {
  RK_ASSIGN_OR_RETURN(const proto::admin::LinkReply before, LinkOf(kCaller));
  return Await("travellers to cross", [&]() -> absl::Status {
    RK_RETURN_IF_ERROR(LinkOf(kCallee).status());
    RK_ASSIGN_OR_RETURN(const proto::admin::LinkReply now, LinkOf(kCaller));
    if (now.sent() > before.sent() && now.received() > before.received()) return absl::OkStatus();
    return Unavailable("the link is {}, with {} in escrow", now.state(), now.escrow());
  });
}

absl::StatusOr<std::string> LinkedPair::Control(Side side, std::vector<std::string> words) const {
  words.insert(words.begin(), {"realmctl", "-w", WorldOf(side)});
  return Child::Run(std::move(words), folder_.path() / "realmctl.log", {});
}

absl::StatusOr<proto::admin::LinkReply> LinkedPair::LinkOf(Side side) const {
  if (daemons_[side]->Ended()) return GiveUp(fmt::format("the {} has ended", NameOf(side)));
  RK_ASSIGN_OR_RETURN(const proto::admin::LinksReply reply, admin(side).Links());
  if (reply.links().empty()) return Unavailable("the {} has no link", NameOf(side));
  return reply.links(0);
}

}  // namespace realmkeep::load
