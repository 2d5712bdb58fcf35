#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/phrasebook.h"
#include "realm/players/accounts.h"

namespace realmkeep::players {

class RecordWriter;

// Who is playing, on any node, and what may be done to them. It belongs to the lobby's thread.
class OnlinePlayers {
 public:
  virtual const Accounts& accounts() const = 0;
  virtual RecordWriter& writer() = 0;
  // The latest.
  virtual std::shared_ptr<const Phrasebook> phrases() const = 0;
  virtual bool IsPlaying(const Account& account) const = 0;
  // Sorted.
  virtual std::vector<std::string_view> NamesOfPlayers() const = 0;
  // Where it plays from. Empty if it is not playing.
  virtual std::string_view HostOf(const Account& account) const = 0;

  // Does nothing unless it is playing.
  virtual void Tell(const Account& account, std::string_view text) = 0;

  // False if it was not playing.
  virtual bool Kick(const Account& account, const std::string& reason) = 0;

  // A ban or a new password also kicks. The change has its place in the journal on return.
  virtual void Change(const Account& changed) = 0;
  // The same for a change that bears on no login, and is not worth a line in the log.
  virtual void Save(const Account& changed) = 0;

 protected:
  ~OnlinePlayers() = default;
};

}  // namespace realmkeep::players
