#pragma once

#include <memory>
#include <string>
#include <vector>

#include "realm/control/realm_state.h"
#include "realm/link/line.h"

namespace realmkeep::links {

// Where on a realm's HTTP port other realms call.
inline constexpr std::string_view kPath = "/link";

// Makes and takes the calls of one node. It belongs to the gateway's thread, and must be destroyed
// before the loop is.
class Switchboard {
 public:
  // `secret` is from the key file, for a realm whose saved state has no key; or empty.
  static absl::StatusOr<std::unique_ptr<Switchboard>> Start(net::Loop& loop,
                                                            const RealmState& realm,
                                                            proto::link::Hello hello,
                                                            std::string secret);
  ~Switchboard();

  // Whether the realm has a key and a link. Only then may it be asked to take a call.
  bool takes_calls() const;
  std::shared_ptr<net::Party> Take(const net::Caller& caller);

  // Ends every line, and makes no more.
  void Close(const std::string& why);

 private:
  // Answers from the registrar's thread.
  struct Inbox;

  Switchboard(net::Loop& loop, const RealmState& realm, proto::link::Hello hello,
              std::string secret);

  void Look();
  void Call(const proto::LinkAnswer::Call& call);
  std::shared_ptr<Line> MakeLine(std::string wanted, std::string host);

  const RealmState& realm_;
  const std::string secret_in_file_;
  const std::shared_ptr<Inbox> inbox_;
  Line::Setting setting_;
  net::Timer timer_;
  std::vector<std::weak_ptr<Line>> lines_;
  bool is_closed_ = false;
};

}  // namespace realmkeep::links
