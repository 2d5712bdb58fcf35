#include "tools/realm-load/cluster/regulars.h"

#include <algorithm>
#include <deque>
#include <fstream>
#include <future>
#include <optional>

#include "base/random.h"
#include "base/status.h"
#include "client/connection.h"
#include "proto/id_bytes.h"
#include "tools/realm-load/town.h"

namespace realmkeep::load {
namespace {

// `tick N M` is a bot's Nth command, and says that all from the Mth on came by this connection.
constexpr const char* kTickScript = R"(
realm.property("Ticks", { run = 0, last = 0, repeated = 0, skipped = 0 })
local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

realm.command("tick", { arguments = { "word", "word" } }, function(player, number, first)
  number, first = tonumber(number), tonumber(first)
  local ticks = player:get("Ticks") or player:add("Ticks")
  if number <= ticks.last then
    ticks.repeated = ticks.repeated + 1
    return
  end
  ticks.skipped = ticks.skipped + number - math.max(ticks.last + 1, first)
  ticks.run, ticks.last = ticks.run + 1, number
  if number % 25 == 1 then
    player:transfer("d" .. math.random(0, DUNGEONS - 1), { math.random(SIDE - 2), math.random(SIDE - 2) })
  else
    player:move(player:place():offset(table.unpack(STEPS[math.random(4)])))
  end
end)
)";

constexpr Duration kBetweenTicks = Milliseconds(200);
constexpr Duration kLongestRedial = Milliseconds(250);

}  // namespace

class Regulars::Regular {
 public:
  Regular(net::Loop& loop, const Options& options, size_t number)
      : login{.name = fmt::format("bot{}", number),
              .password = "clockwork",
              .create = true,
              .want_token = true},
        loop_(loop),
        options_(options),
        random_(number),
        timer_(loop),
        address_(number) {
    Dial();
  }

  void Stop() { is_stopped_ = true; }
  bool IsWaiting() const { return !unanswered_.empty(); }

  client::Connection::Options login;
  ObjectId character;
  int64_t sent = 0;
  int64_t answered = 0;
  int64_t reconnections = 0;
  Time answered_at;
  Duration longest_wait{};
  std::string last_goodbye;
  absl::Status status;

 private:
  void Dial() {
    login.url = options_.urls[address_ % options_.urls.size()];
    address_ += 1 + random_.Below(std::max<size_t>(options_.urls.size() - 1, 1));
    is_playing_ = false;
    connection_.emplace(
        loop_, login,
        client::Connection::Handlers{
            .on_welcome = [this](const protocol::Welcome& welcome) { OnWelcome(welcome); },
            .on_packet = [this](const protocol::Packet& packet) { OnPacket(packet); },
            .on_text = [this](const protocol::Text& text) { OnText(text); },
            .on_closed = [this](std::string_view reason) { OnClosed(reason); }});
  }

  void OnWelcome(const protocol::Welcome& welcome) {
    const ObjectId before = std::exchange(character, IdFromBytes(welcome.character()));
    if (before) ++reconnections;
    if (before && before != character)
      status.Update(Damaged("{} came back to another character", login.name));
    login = {.name = login.name,
             .want_token = true,
             .token = welcome.token(),
             .resumes = welcome.login()};
  }

  void OnPacket(const protocol::Packet& packet) {
    const Time now = net::Loop::Now();
    for (; IsWaiting() && unanswered_.front().first <= packet.answered(); unanswered_.pop_front()) {
      ++answered;
      answered_at = now;
      const Time due = unanswered_.front().second;
      const Time since = std::min(due, std::exchange(cut_off_since_, kNever));
      longest_wait = std::max(longest_wait, now - since);
    }
    if (std::exchange(is_playing_, true)) return;
    first_of_connection_ = sent + 1;
    TickAt(now + Duration(random_.Below(kBetweenTicks.count())));
  }

  void OnText(const protocol::Text& text) {
    if (text.refused() != 0)
      status.Update(
          GiveUp(fmt::format("a command of {} was refused: {}", login.name, text.text())));
  }

  void OnClosed(std::string_view reason) {
    last_goodbye = reason;
    if (is_playing_) {
      cut_off_since_ =
          std::min(cut_off_since_, IsWaiting() ? unanswered_.front().second : net::Loop::Now());
    }
    unanswered_.clear();
    timer_.After(Duration(random_.Below(kLongestRedial.count())), [this] { Dial(); });
  }

  void TickAt(Time due) {
    timer_.At(due, [this, due] {
      if (is_stopped_) return;
      const std::string line = fmt::format("tick {} {}", ++sent, first_of_connection_);
      unanswered_.emplace_back(connection_->Command(line), due);
      TickAt(due + kBetweenTicks);
    });
  }

  net::Loop& loop_;
  const Options& options_;
  Random random_;
  net::Timer timer_;
  size_t address_;
  int64_t first_of_connection_ = 0;
  std::deque<std::pair<uint32_t, Time>> unanswered_;
  Time cut_off_since_ = kNever;
  bool is_playing_ = false;
  bool is_stopped_ = false;
  std::optional<client::Connection> connection_;
};

void Regulars::WriteScript(const std::filesystem::path& world, int dungeons, int side) {
  std::ofstream(world / "scripts/tick.lua")
      << fmt::format("local DUNGEONS, SIDE = {}, {}", dungeons, side) << kTickScript;
}

Regulars::Regulars(Options options)
    : options_(std::move(options)), thread_([this] { loop_.Run(); }) {}

Regulars::~Regulars() {
  loop_.Post([this] {
    bots_.clear();
    loop_.Stop();
  });
  thread_.join();
}

absl::Status Regulars::Visit(const std::function<absl::Status()>& work) {
  const auto result = std::make_shared<std::promise<absl::Status>>();
  std::future<absl::Status> done = result->get_future();
  loop_.Post([&work, result] { result->set_value(work()); });
  return done.get();
}

absl::Status Regulars::AwaitEach(std::string_view what,
                                 const std::function<bool(const Regular&)>& holds) {
  const auto check = [&]() -> absl::Status {
    for (const auto& bot : bots_) RK_RETURN_IF_ERROR(bot->status);
    for (const auto& bot : bots_) {
      if (holds(*bot)) continue;
      return Unavailable("{} has had {} answers to {} commands, and its last goodbye was '{}'",
                         bot->login.name, bot->answered, bot->sent, bot->last_goodbye);
    }
    return absl::OkStatus();
  };
  return Await(what, [&] { return Visit(check); });
}

absl::Status Regulars::LogIn(const Fleet& fleet) {
  for (int begun = 0; begun < options_.bots;) {
    begun = std::min(begun + kLoginsAtOnce, options_.bots);
    RK_RETURN_IF_ERROR(Visit([&] {
      while (std::ssize(bots_) < begun)
        bots_.push_back(std::make_unique<Regular>(loop_, options_, bots_.size()));
      return absl::OkStatus();
    }));
    RK_RETURN_IF_ERROR(
        AwaitEach("the bots to log in", [](const Regular& bot) { return bot.answered > 0; }));
    ShowProgress(begun, options_.bots, "bots logged in");
  }
  RK_RETURN_IF_ERROR(AwaitAnswers());
  return fleet.admin(0).Save();
}

absl::Status Regulars::AwaitAnswers() {
  return AwaitEach("every bot to play on", [start = net::Loop::Now()](const Regular& bot) {
    return bot.answered_at > start;
  });
}

double Regulars::TakeLongestWaitMs() {
  Duration longest{};
  Visit([&] {
    for (const auto& bot : bots_) longest = std::max(longest, std::exchange(bot->longest_wait, {}));
    return absl::OkStatus();
  }).IgnoreError();
  return std::chrono::duration<double, std::milli>(longest).count();
}

absl::StatusOr<Regulars::Count> Regulars::Finish(const Fleet& fleet) {
  RK_RETURN_IF_ERROR(Visit([&] {
    for (const auto& bot : bots_) bot->Stop();
    return absl::OkStatus();
  }));
  RK_RETURN_IF_ERROR(
      AwaitEach("the last answers", [](const Regular& bot) { return !bot.IsWaiting(); }));
  RK_ASSIGN_OR_RETURN(auto counted, fleet.SavedFields("Ticks"));
  Count count;
  RK_RETURN_IF_ERROR(Visit([&] {
    for (const auto& bot : bots_) {
      Fleet::Fields& ticks = counted[bot->character];
      const bool has_lost = ticks["skipped"] != 0 || ticks["run"] < bot->answered;
      if (ticks["repeated"] != 0 || ticks["run"] == 0 || (has_lost && !options_.may_rewind)) {
        return Damaged(
            "{} sent {} commands and had {} answers; the world ran {}, skipped {} and got {} again",
            bot->login.name, bot->sent, bot->answered, ticks["run"], ticks["skipped"],
            ticks["repeated"]);
      }
      count.sent += bot->sent;
      count.run += ticks["run"];
      count.reconnections += bot->reconnections;
    }
    return absl::OkStatus();
  }));
  return count;
}

}  // namespace realmkeep::load
