#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>
#include <utility>

#include "base/time.h"

namespace realmkeep::bridge {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

// The bridge's socket. Unlike a net::Wire it never cuts a slow reader off, and it says how much has
// left. It is for one thread, but any may call Interrupt.
class Uplink {
 public:
  Uplink();

  absl::Status Connect(const std::string& address, Duration patience);
  // Ends its own half, and waits for the other end to read all and hang up.
  void Finish(Duration patience) const;
  void Close() { socket_ = Descriptor(); }
  bool is_open() const { return socket_.number() >= 0; }

  // Neither waits. Write returns how many bytes it took, and Read appends what has come.
  absl::StatusOr<size_t> Write(std::string_view bytes) const;
  absl::Status Read(std::string& bytes) const;

  // Returns once there is something to read, or room to write if that is wanted.
  bool Wait(Duration patience, bool wants_room) const;

  // From now on nothing waits.
  void Interrupt() const;

 private:
  Descriptor socket_;
  const Descriptor interruption_;
};

}  // namespace realmkeep::bridge
