#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/net/wire.h"
#include "base/throttled_log.h"
#include "tools/realm-sidecar/archive.h"
#include "tools/realm-sidecar/document.h"

namespace realmkeep::sidecar {

// The bridge's other end. A connection that says hello is the realm, in place of any before it. Any
// other may send commands, which are passed on to the realm, and gets their answers. It belongs to
// the loop's thread.
class Hub {
 public:
  // What has become of the realm, as far as the sidecar can tell.
  enum class Contact : uint8_t {
    kLive,
    kSilent,   // It is connected, and its snapshots are overdue.
    kStopped,  // It said so.
    kLost,     // It went without a word.
  };

  Hub(net::Loop& loop, Archive& archive) : archive_(archive), commit_(loop) {}

  std::shared_ptr<net::Party> Greet(const net::Caller& caller);

  bool has_realm() const { return realm_ != 0; }
  Contact contact() const;
  // Since the realm last gave a sign of life. Nothing if this process has had none.
  std::optional<Duration> silence() const;
  // Why the latest write to the archive failed; or OK.
  const absl::Status& storage() const { return storage_; }

  void Commit();

 private:
  class Peer;

  struct Asker {
    uint64_t peer = 0;
    Document id;
  };

  void Hear(uint64_t peer, std::string_view line);
  void OnClosed(uint64_t peer, std::string_view why);
  void Welcome(uint64_t peer, const Document& hello);
  absl::Status KeepSnapshot(const Document& snapshot, std::string_view line);
  absl::Status KeepEvent(const Document& event, std::string_view line);
  // Adds gaps for what the archive lacks, given that the realm has sent so many events.
  absl::Status MarkLosses(uint64_t sent);
  void AfterWrite(const absl::Status& written);
  void Relay(uint64_t peer, Document command);
  void Answer(const Asker& asker, Document answer);
  void FailAskers();
  void Write(uint64_t peer, const Document& line);
  void Close(uint64_t peer);
  void Complain(std::string_view what);

  Archive& archive_;
  absl::Status storage_;
  net::Timer commit_;
  bool has_changes_ = false;
  ThrottledLog troubles_{Severity::kWarning};

  // By epoch: a number that no other connection has had.
  std::map<uint64_t, std::weak_ptr<net::Wire>> wires_;
  // Those that have said all they will, and wait for answers.
  std::set<uint64_t> leaving_;
  uint64_t epochs_ = 0;
  uint64_t realm_ = 0;
  // Names the realm's run.
  uint64_t started_ms_ = 0;
  // Of the latest hello, or snapshot of the board `realm`, which changes every second.
  std::optional<Time> heard_;
  // By the id under which the command was passed on.
  std::map<uint64_t, Asker> askers_;
  uint64_t commands_ = 0;
};

}  // namespace realmkeep::sidecar
