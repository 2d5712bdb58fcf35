#pragma once

// Connections, whatever carries them. An address is "host:port", with an IPv6 host in brackets.

#include <absl/status/statusor.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/net/certificate.h"
#include "base/net/loop.h"
#include "base/subnet.h"

namespace realmkeep::net {

// One connection, which lasts until it has told its Party that it is closed. No call waits, and
// none calls the Party back before it returns.
class Wire {
 public:
  // What may wait is reliable, and in order. It is held for a moment if something else has just
  // been sent, so that a flood of it leaves in few writes.
  enum Delivery : uint8_t { kReliable, kMayBeLost, kMayWait };

  virtual ~Wire() = default;

  // Past limits::kMaxUnsentBytes the wire is cut.
  virtual void Write(std::string bytes, Delivery delivery) = 0;

  // UDP cannot be paused.
  virtual void SetPaused(bool paused) = 0;

  // Gives what was written a moment to get out. No more is read.
  virtual void Close() = 0;
};

// Who is at this end of a wire, which keeps it alive.
class Party {
 public:
  virtual ~Party() = default;

  // One message; or over bare TCP, the next few bytes.
  virtual void OnMessage(std::string_view bytes) = 0;

  // Over bare TCP: the other end will write no more, but may still read.
  virtual void OnEndOfInput() {}

  // Over HTTP: the request gets a reply in place of a WebSocket, so no message will come. The wire
  // closes when that has been sent, or has stalled.
  virtual void OnReplying() {}

  // Over TCP: the system has taken all that was written.
  virtual void OnAllWritten() {}
  virtual void OnClosed(std::string_view why) = 0;
};

struct Caller {
  // Its address; for IPv6 only the first 64 bits, since one machine may have all of the rest.
  std::string host;
  std::weak_ptr<Wire> wire;
};

// Called before any handshake; or for a listed proxy, once its request has told who is behind it.
// With no Party, the connection is dropped.
using Greeter = std::function<std::shared_ptr<Party>(const Caller&)>;

// Takes connections for as long as it lives.
class Listener {
 public:
  virtual ~Listener() = default;

  // With the port that it got.
  std::string address;
  uint16_t port = 0;
  bool is_loopback = false;
};

struct WebRequest {
  std::string_view target;
  std::string_view host;
  std::string_view origin;
  bool is_upgrade = false;
  // GET or HEAD.
  bool only_reads = true;
  // A proxy says that it has passed this on.
  bool is_forwarded = false;
  // A listed proxy says that it got this over TLS.
  bool has_tls_to_proxy = false;
  std::string_view authorization;
  // As Caller::host.
  std::string_view caller;
};

struct OpenFile;

// The connection is closed after it.
struct WebReply {
  static WebReply Text(unsigned status, std::string why) {
    return {status, "text/plain; charset=utf-8",
            std::make_shared<std::string>(std::move(why) + '\n')};
  }

  // These two have an ETag, so a client may keep them, and may ask for a range of their bytes.
  static WebReply Tagged(std::string_view media_type, std::string bytes);
  // Of a regular file, which is read as it is sent.
  static absl::StatusOr<WebReply> File(std::string_view media_type,
                                       const std::filesystem::path& path, size_t most_bytes);

  unsigned status = 0;
  std::string_view media_type;
  // Shared, so that many slow readers of one file cost one copy.
  std::shared_ptr<const std::string> body;
  std::string etag;
  // Instead of `body`.
  std::shared_ptr<const OpenFile> file;
  // Further ones, each of which ends in CR LF.
  std::string headers;
};

struct WebOptions {
  // Null for no TLS.
  std::shared_ptr<Certificate> certificate;
  // Those whose X-Forwarded-For and X-Forwarded-Proto are believed.
  std::vector<Subnet> proxies;
  // How long a reply may make no headway.
  Duration patience = std::chrono::seconds(60);
  // With no reply, the request becomes a WebSocket.
  std::function<std::optional<WebReply>(const WebRequest&)> judge;
  // May name another Party for that WebSocket. The first then only hears when it closes.
  std::function<std::shared_ptr<Party>(std::string_view target, const Caller&)> divert;
};

using Listening = absl::StatusOr<std::unique_ptr<Listener>>;
// It notices in about half a minute that the other end has vanished. With a certificate it has TLS.
Listening ListenTcp(Loop& loop, std::string_view address, Greeter greet, size_t bytes_per_read,
                    std::shared_ptr<Certificate> certificate = nullptr);
Listening ListenWeb(Loop& loop, std::string_view address, WebOptions options, Greeter greet);
Listening ListenUdp(Loop& loop, std::string_view address, size_t most_per_host, Greeter greet);

// For a server with no WebSocket. It bounds its own connections, and the time that each may take.
Listening ListenForRequests(Loop& loop, std::string_view address,
                            std::function<WebReply(const WebRequest&)> answer,
                            std::vector<Subnet> proxies = {});

struct WebTarget {
  std::string address;
  std::string path;
  bool tls = false;
  // The PEM file of those who may vouch for the server; empty for the system's.
  std::filesystem::path authorities;
  // The name is looked up on another thread, and the Party hears if that fails.
  bool must_not_wait = false;
};

// What is written before the connection is made waits for it. Both may wait for a name server.
using Dialled = absl::StatusOr<std::weak_ptr<Wire>>;
Dialled DialWeb(Loop& loop, const WebTarget& target, std::shared_ptr<Party> party);
Dialled DialUdp(Loop& loop, std::string_view address, std::shared_ptr<Party> party);

// While many of its connections are sending, the loop then wakes only twice in each kTick. Now and
// then it tells `on_busy` how long that will go on at least.
void WorkInTicksUnderLoad(Loop& loop, std::function<void(Time until)> on_busy);

// Lets this process have as many sockets as the system does. The usual limit is 1,024.
void RaiseFileLimit();

// Undoes the percent-encoding of a part of a URL.
std::string Unescape(std::string_view url);

// The part before the port, without brackets.
std::string_view HostOf(std::string_view address);

// Whether its host is `localhost` or a number. Anyone can point any other name at this machine, and
// to a browser a page from there then looks like one from here.
bool IsBeyondDns(std::string_view address);

// Lets any thread have a function called on a loop's thread, without taking a lock as Loop::Post
// does. Rings that come before the call are one. Ringing is safe even after the loop is gone.
class Bell {
 public:
  static absl::StatusOr<std::shared_ptr<Bell>> Hang(Loop& loop, std::function<void()> on_ring);
  virtual ~Bell() = default;
  virtual void Ring() = 0;
};

}  // namespace realmkeep::net
