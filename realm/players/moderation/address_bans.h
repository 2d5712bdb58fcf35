#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <string_view>

#include "base/subnet.h"
#include "proto/commit.pb.h"
#include "proto/moderation.pb.h"

namespace realmkeep {
class Store;
}  // namespace realmkeep

namespace realmkeep::players {

class RecordWriter;
using proto::admin::AddressBan;

// Whether a ban with that end, where 0 is none, still holds.
inline bool Lasts(int64_t until_ms, int64_t now_ms) { return until_ms == 0 || until_ms > now_ms; }

// The banned addresses and ranges, kept as records of the journal. It belongs to the lobby's
// thread.
class AddressBans {
 public:
  // It waits for the disk.
  static absl::StatusOr<AddressBans> Load(Store& store, RecordWriter& writer);

  // One machine may have a whole /64 of IPv6, so a narrower range there is widened to that.
  static absl::StatusOr<Subnet> RangeOf(std::string_view text);
  // `host` is as net::Caller has it, or empty.
  static bool Covers(const Subnet& range, std::string_view host);

  // Of those that keep `host` out, the one that ends last. Null if there is none.
  const AddressBan* Find(std::string_view host, int64_t now_ms) const;
  // Some may have ended.
  const std::map<Subnet, AddressBan>& all() const { return bans_; }

  // These hand the change to the writer before they return.
  void Put(const Subnet& range, const AddressBan& ban);
  // False if that very range was not banned.
  bool Erase(const Subnet& range);
  void EraseEnded(int64_t now_ms);

  // Takes a record as it has been saved, or erased. False if it is unreadable.
  bool Absorb(const proto::Record& record);

 private:
  explicit AddressBans(RecordWriter& writer) : writer_(writer) {}

  RecordWriter& writer_;
  std::map<Subnet, AddressBan> bans_;
};

}  // namespace realmkeep::players
