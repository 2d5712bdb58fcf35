// client/web/tests/vectors.test.js runs the same vectors on the other machine.

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>

#include <deque>
#include <sstream>

#include "dungeon/interaction/manager.h"
#include "tests/dungeon/interaction/library.h"

namespace realmkeep::interaction {
namespace {

std::string ReadVectors(const std::string& extension) {
  std::ostringstream text;
  text << std::ifstream(REALMKEEP_SOURCE_DIR "/tests/dungeon/interaction/vectors" + extension)
              .rdbuf();
  return text.str();
}

void ExpectVectors(const std::string& extension, const std::string& actual) {
  if (actual == ReadVectors(extension)) return;
  const std::string path = testing::TempDir() + "vectors" + extension;
  std::ofstream(path) << actual;
  ADD_FAILURE() << "the machine does not do what the vectors say: compare them with " << path;
}

class Player final : private Machine::Host {
 public:
  explicit Player(const Library& library, std::string& trace) : library_(library), trace_(trace) {}

  void Play(const std::string& line) {
    std::istringstream words(line);
    std::string verb, first;
    words >> verb >> first;
    if (verb == "at") now_ = std::stod(first);
    if (verb == "cancel") machine_.Cancel(first);
    if (verb == "interrupt") machine_.Interrupt(first);
    if (verb == "blocks") trace_ += machine_.Blocks(first) ? "> blocked\n" : "> free\n";
    if (verb == "start") Start(first, words);
    if (verb == "answer") Answer(first, words);
    if (verb == "guess") Guess(first, words);
    if (double held_ms = 0; verb == "release") {
      machine_.Release(first, words >> held_ms ? std::optional(held_ms) : std::nullopt);
    }
    machine_.Advance(now_);
  }

 private:
  std::string KeyIn(std::istream& words) const {
    std::string name;
    return words >> name ? library_.Find(name)->key() : "";
  }

  void Start(const std::string& id, std::istream& words) {
    Request request{.id = id};
    double patience_ms = 0;
    words >> request.type;
    request.root = KeyIn(words);
    words >> request.hold_ms >> patience_ms;
    if (machine_.Start(request, patience_ms)) trace_ += "> refused\n";
  }

  void Answer(const std::string& code, std::istream& words) {
    std::string verdict, targets;
    words >> verdict >> targets;
    answers_[code].push_back(
        {verdict == "yes", absl::StrSplit(targets, ',', absl::SkipEmpty()), KeyIn(words)});
  }

  void Guess(const std::string& chain, std::istream& words) {
    chains::Guess guess;
    uint32_t index = 0, counter = 0;
    words >> index;
    guess.mutable_entry()->set_root(KeyIn(words));
    words >> counter;
    guess.set_chain(chain);
    guess.mutable_entry()->set_index(index);
    guess.mutable_entry()->set_counter(counter);
    machine_.Check(guess);
  }

  chains::State& state() override { return state_; }
  const Root* Find(const std::string& key) override { return library_.Find(NameIn(key)); }
  bool TakeStep() override { return true; }

  Outcome Perform(const Chain& /*chain*/, const Operation& operation) override {
    std::deque<Outcome>& answers = answers_[Operation::Code_Name(operation.code())];
    if (answers.empty()) return {};
    Outcome outcome = answers.front();
    answers.pop_front();
    return outcome;
  }

  void OnEntry(const Chain& chain, const chains::Entry& entry) override {
    const auto code = Find(entry.root())->operations(static_cast<int>(entry.counter())).code();
    trace_ += fmt::format("> {} {} #{} {}:{} {}{}{}{}{}\n", state_.now(), chain.id(), entry.index(),
                          NameIn(entry.root()), entry.counter(), Operation::Code_Name(code),
                          entry.ok() ? "" : " no",
                          code == Operation::CHARGE ? fmt::format(" stage {}", entry.stage()) : "",
                          entry.targets().empty() ? "" : " ", fmt::join(entry.targets(), ","));
  }

  void OnEnded(const Chain& chain) override {
    trace_ += fmt::format("> {} {} {}{}\n", state_.now(), chain.id(), NameOf(chain.phase()),
                          chain.out_of_step() ? ", out of step" : "");
  }

  const Library& library_;
  std::string& trace_;
  chains::State state_;
  Machine machine_{*this, /*is_predicted=*/true};
  double now_ = 0;
  std::map<std::string, std::deque<Outcome>> answers_;
};

TEST(VectorsTest, TreesFlattenToTheSharedOperations) {
  const auto library = ReadLibrary(ReadVectors(".toml"));
  std::string lines;
  for (const auto& [name, root] : library->roots()) {
    std::string json;
    ASSERT_TRUE(google::protobuf::util::MessageToJsonString(root, &json).ok());
    lines += json + '\n';
  }
  ExpectVectors(".jsonl", lines);
}

TEST(VectorsTest, MachineLeavesTheSharedTraces) {
  const auto library = ReadLibrary(ReadVectors(".toml"));
  std::istringstream vectors(ReadVectors(".txt"));
  std::optional<Player> player;
  std::string trace;
  for (std::string line; std::getline(vectors, line);) {
    if (line.starts_with('>')) continue;
    trace += line + '\n';
    if (line.starts_with('=')) player.emplace(*library, trace);
    if (player) player->Play(line);
  }
  ASSERT_TRUE(player.has_value());
  ExpectVectors(".txt", trace);
}

}  // namespace
}  // namespace realmkeep::interaction
