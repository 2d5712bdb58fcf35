#include <unistd.h>

#include <csignal>
#include <functional>
#include <mutex>

#include "base/log.h"
#include "base/status.h"
#include "realm/trial/sim/cluster_simulation.h"
#include "realm/trial/sim/link_simulation.h"
#include "realm/trial/sim/simulation.h"
#include "task/parallel.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

// Ready to write, since a signal handler may not format.
thread_local char last_words[160];
thread_local size_t last_words_size = 0;

// A failed check ends the process, and its seed must be told too.
void TellSeed(int signal) {
  std::ignore = write(STDERR_FILENO, last_words, last_words_size);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Runs `simulate` for each seed, and then `add` under a lock.
template <class Counts>
absl::Status RunSeeds(const SimulateOptions& options, Report& report,
                      absl::Status (*simulate)(uint64_t, Counts&),
                      const std::function<void(const Counts&)>& add) {
  const uint64_t seeds = options.seeds.value_or(options.seed ? 1 : 100);
  // The realm's log is worth reading for one seed, and is only noise for many.
  if (seeds > 1) RedirectLog([](Severity, std::string_view) {});
  std::signal(SIGABRT, TellSeed);
  std::signal(SIGSEGV, TellSeed);

  std::mutex mutex;
  uint64_t done = 0;
  std::atomic<bool> failed = false;
  RK_RETURN_IF_ERROR(ParallelFor(seeds, CoreCount(), [&](size_t index) -> absl::Status {
    if (failed) return absl::OkStatus();
    const uint64_t seed = options.seed.value_or(1) + index;
    const std::string how_to_replay = fmt::format("replay it with: realm-load simulate{} --seed {}",
                                                  options.cluster ? " --cluster"
                                                  : options.links ? " --links"
                                                                  : "",
                                                  seed);
    last_words_size = fmt::format("realm-load: seed {} died; {}\n", seed, how_to_replay)
                          .copy(last_words, sizeof(last_words));
    Counts counts;
    if (const absl::Status status = simulate(seed, counts); !status.ok()) {
      failed = true;
      return Damaged("{}; {}", MessageOf(status), how_to_replay);
    }
    const std::lock_guard lock(mutex);
    add(counts);
    ShowProgress(++done, seeds, "seeds");
    return absl::OkStatus();
  }));
  report.Add("seeds_passed", done);
  return absl::OkStatus();
}

using NamedCounts = std::map<std::string, uint64_t>;

absl::Status SimulateByName(const SimulateOptions& options, Report& report,
                            absl::Status (*simulate)(uint64_t, NamedCounts&)) {
  NamedCounts total;
  RK_RETURN_IF_ERROR(
      RunSeeds<NamedCounts>(options, report, simulate, [&](const NamedCounts& counts) {
        for (const auto& [name, count] : counts) total[name] += count;
      }));
  for (const auto& [name, count] : total) report.Add(name, count);
  return absl::OkStatus();
}

}  // namespace

absl::Status Simulate(const SimulateOptions& options, Report& report) {
  if (options.cluster) return SimulateByName(options, report, trial::SimulateCluster);
  if (options.links) return SimulateByName(options, report, trial::SimulateLinks);
  trial::SimulationCounts total;
  RK_RETURN_IF_ERROR(RunSeeds<trial::SimulationCounts>(
      options, report, trial::Simulate,
      [&](const trial::SimulationCounts& counts) { total += counts; }));
  report.Add("prefixes_audited", total.prefixes);
  report.Add("crashes", total.crashes);
  report.Add("transfers", total.transfers);
  report.Add("letters_settled", total.letters);
  report.Add("parcels_delivered", total.parcels);
  report.Add("parcels_returned", total.returned_parcels);
  report.Add("chain_steps", total.chain_steps);
  report.Add("stops", total.stops);
  report.Add("deletes", total.deletes);
  report.Add("unparks", total.unparks);
  report.Add("logins", total.logins);
  report.Add("parked_edits", total.edits);
  report.Add("reloads", total.reloads);
  report.Add("rebuilds", total.rebuilds);
  report.Add("retirements", total.retirements);
  report.Add("compactions", total.compactions);
  report.Add("failed_writes", total.failed_writes);
  report.Add("full_mailboxes", total.full_mailboxes);
  report.Add("commands", total.commands);
  report.Add("state_hash", total.state_hash);
  return absl::OkStatus();
}

}  // namespace realmkeep::load
