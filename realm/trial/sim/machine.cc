#include "realm/trial/sim/machine.h"

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/status.h"

namespace realmkeep::trial {

class Process::Thread final : public Strand, public std::enable_shared_from_this<Thread> {
 public:
  Thread(const Process& process, std::string name)
      : name_(std::move(name)),
        strand_(process.shared_->MakeStrand(name_)),
        clock_(process.clock_),
        stalls_(process.stalls_),
        has_halted_(process.has_halted_) {}

  absl::Status Start(std::unique_ptr<Actor> actor) override {
    struct Runner final : Actor {
      Time RunTurn() override { return thread->RunTurn(); }
      std::shared_ptr<Thread> thread;
    };
    if (has_halted_) return Unavailable("the process has ended");
    actor_ = std::move(actor);
    auto runner = std::make_unique<Runner>();
    runner->thread = shared_from_this();
    return strand_->Start(std::move(runner));
  }

  void Wake() override { strand_->Wake(); }

  void Halt() {
    has_halted_ = true;
    actor_.reset();
    Wake();
  }

 private:
  Time RunTurn() {
    if (actor_ == nullptr) return Actor::kFinished;
    const Time until = std::max((*stalls_)[""], (*stalls_)[name_]);
    if (clock_.Now() < until) return until;
    const Time due = actor_->RunTurn();
    if (due == Actor::kFinished) actor_.reset();
    return due;
  }

  const std::string name_;
  const std::shared_ptr<Strand> strand_;
  const Clock& clock_;
  const std::shared_ptr<std::map<std::string, Time>> stalls_;
  bool has_halted_;
  std::unique_ptr<Actor> actor_;
};

std::shared_ptr<Strand> Process::MakeStrand(std::string name) {
  return threads_.emplace_back(std::make_shared<Thread>(*this, std::move(name)));
}

void Process::Halt() {
  has_halted_ = true;
  for (const std::shared_ptr<Thread>& thread : std::exchange(threads_, {})) thread->Halt();
}

void Process::Freeze(Time until) { Stall("", until); }
bool Process::is_frozen() const { return clock_.Now() < (*stalls_)[""]; }

class Wires::Carrier final : public Actor {
 public:
  explicit Carrier(Wires& wires) : wires_(wires) {}

  Time RunTurn() override {
    auto& under_way = wires_.under_way_;
    while (!under_way.empty() && under_way.begin()->first <= wires_.clock_.Now())
      under_way.extract(under_way.begin()).mapped()();
    return under_way.empty() ? kNever : under_way.begin()->first;
  }

 private:
  Wires& wires_;
};

class Wires::Socket final : public cluster::Network, public std::enable_shared_from_this<Socket> {
 public:
  Socket(Wires& wires, int machine) : wires_(wires), machine_(machine) {}

  void Open(uint32_t self, Receiver receiver) override {
    self_ = self;
    receiver_ = std::move(receiver);
    wires_.sockets_[self] = weak_from_this();
  }

  void Close() override { receiver_ = nullptr; }

  // It lets strangers and fenced nodes through, which the real one does for a moment too.
  void Meet(std::span<const proto::NodeRecord> /*peers*/) override {}

  void Send(uint32_t to, std::string frame) override {
    const auto arrive = [&wires = wires_, machine = machine_, from = self_, to,
                         frame = std::move(frame)] {
      const std::shared_ptr<Socket> socket = wires.sockets_[to].lock();
      if (socket != nullptr && socket->receiver_ && !wires.IsCut(machine, socket->machine_))
        socket->receiver_(from, frame);
    };
    const Odds& odds = wires_.odds;
    if (wires_.Happens(odds.repeat)) wires_.Later(/*is_late=*/true, arrive);
    if (wires_.Happens(odds.loss)) return void(++wires_.lost_frames);
    wires_.Later(wires_.Happens(odds.delay), arrive);
  }

 private:
  Wires& wires_;
  const int machine_;
  uint32_t self_ = 0;
  Receiver receiver_;
};

class Wires::Line final : public cluster::Database {
 public:
  Line(Wires& wires, int machine) : wires_(wires), database_(wires.database_), machine_(machine) {}

  absl::StatusOr<Joined> Join(const proto::NodeRecord& self,
                              std::span<const uint32_t> lapsed) override {
    return Call([&] { return database_.Join(self, lapsed); });
  }
  absl::StatusOr<Leases> ReadLeases() override {
    return Reach([&] { return database_.ReadLeases(); });
  }
  absl::StatusOr<Leases> Renew(Identity self, std::span<const uint32_t> unreachable) override {
    return Reach([&] { return database_.Renew(self, unreachable); });
  }
  absl::Status Fence(Identity self, uint32_t node, bool only_if_lapsed) override {
    return Call([&] { return database_.Fence(self, node, only_if_lapsed); });
  }
  absl::Status Advance(Identity self, uint32_t node, proto::NodeRecord::State state) override {
    return Call([&] { return database_.Advance(self, node, state); });
  }
  absl::Status TakeRegistrar(Identity self) override {
    return Call([&] { return database_.TakeRegistrar(self); });
  }
  absl::StatusOr<Store::Sizes> Measure(Identity self) override {
    return Call([&] { return database_.Measure(self); });
  }
  absl::StatusOr<Changes> Survey(Identity self, uint64_t since) override {
    return Call([&] { return database_.Survey(self, since); });
  }
  absl::StatusOr<std::vector<DirectoryRow>> ReadRows(Identity self,
                                                     std::span<const ObjectId> objects) override {
    return Call([&] { return database_.ReadRows(self, objects); });
  }
  absl::StatusOr<std::optional<Blob>> ReadRecord(Identity self, const RecordKey& key) override {
    return Call([&] { return database_.ReadRecord(self, key); });
  }
  absl::StatusOr<std::unique_ptr<Cut>> OpenCut(std::optional<Identity> self) override {
    return Call([&] { return database_.OpenCut(self); });
  }

  absl::Status Compact(Identity self, const Store::Compaction& compaction) override {
    return Call([&]() -> absl::Status {
      RK_RETURN_IF_ERROR(database_.Compact(self, compaction));
      ++wires_.compactions;
      wires_.after_write();
      return absl::OkStatus();
    });
  }

  // One that has failed may still be on its way, even after its node has gone.
  absl::StatusOr<uint64_t> Append(Identity self, uint64_t number,
                                  const Store::Batch& batch) override {
    absl::StatusOr<uint64_t> version = Call([&] { return Save(wires_, self, number, batch); });
    if (!absl::IsUnavailable(version.status())) return version;
    ++wires_.unknown_commits;
    if (wires_.Happens(30))
      wires_.Later(/*is_late=*/true, [&wires = wires_, self, number, batch] {
        Save(wires, self, number, batch).IgnoreError();
      });
    return version;
  }

 private:
  static absl::StatusOr<uint64_t> Save(Wires& wires, Identity self, uint64_t number,
                                       const Store::Batch& batch) {
    absl::StatusOr<uint64_t> version = wires.database_.Append(self, number, batch);
    wires.fenced_batches += cluster::EndsLife(version.status()) ? 1 : 0;
    if (version.ok() &&
        !(batch.snapshots.empty() && batch.journal.empty() && batch.records.empty()))
      wires.after_write();
    return version;
  }

  // The question may be lost, or the answer.
  template <class Work>
  std::invoke_result_t<Work> Reach(Work work) {
    if (wires_.IsCut(machine_, kDatabase)) return Unavailable("the database cannot be reached");
    auto result = work();
    if (wires_.IsCut(kDatabase, machine_)) return Unavailable("the database has not answered");
    return result;
  }

  // The same, and also by chance. Leases are spared that, or no node would stay in touch for one.
  template <class Work>
  std::invoke_result_t<Work> Call(Work work) {
    if (!wires_.Happens(wires_.odds.database_failure)) return Reach(work);
    if (wires_.Happens(50)) std::ignore = Reach(work);
    return Unavailable("the connection has broken");
  }

  Wires& wires_;
  cluster::MemoryDatabase& database_;
  const int machine_;
};

Wires::Wires(SimulatedExecutor& executor, const Clock& clock, cluster::MemoryDatabase& database,
             uint64_t seed)
    : clock_(clock), database_(database), random_(seed), carrier_(executor.MakeStrand("wires")) {
  RK_CHECK(carrier_->Start(std::make_unique<Carrier>(*this)).ok());
}

std::shared_ptr<cluster::Network> Wires::MakeNetwork(int machine) {
  return std::make_shared<Socket>(*this, machine);
}
std::shared_ptr<cluster::Database> Wires::MakeDatabase(int machine) {
  return std::make_shared<Line>(*this, machine);
}

void Wires::Mend() {
  cuts_.clear();
  odds = {};
}

bool Wires::IsCut(int from, int to) const {
  const auto cut = cuts_.find({from, to});
  return cut != cuts_.end() && clock_.Now() < cut->second;
}

void Wires::Later(bool is_late, std::function<void()> work) {
  const Duration delay = is_late ? Duration(random_.Below(1'500'000)) : Duration(300);
  under_way_.emplace(clock_.Now() + delay, std::move(work));
  carrier_->Wake();
}

}  // namespace realmkeep::trial
