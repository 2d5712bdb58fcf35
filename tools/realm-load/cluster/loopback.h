#pragma once

// Blocking sockets on this machine.

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace realmkeep::load {

// It is closed with the object. One that could not be made is false.
class Socket {
 public:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  static Socket Dial(int port);
  static Socket Dial(const std::filesystem::path& path);

  explicit operator bool() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  int Release() { return std::exchange(descriptor_, -1); }

  bool Write(std::string_view bytes) const;
  // Empty at the end.
  std::string Read() const;

  // Has small writes leave at once.
  void Hurry() const;

  // For one that was accepted: whether that process holds the other end.
  bool LeadsTo(pid_t process) const;

 private:
  int descriptor_;
};

// A free port of 127.0.0.1, for a server whose port must be known before it starts, or stay the
// same. The kernel gives it to nobody else while the object lives, but a server can listen there.
class ReservedPort {
 public:
  ReservedPort();

  int number() const { return number_; }
  std::string address() const;
  const Socket& socket() const { return socket_; }

 private:
  Socket socket_;
  int number_ = 0;
};

// Whether a GET of that path is answered with 200.
bool AnswersOk(const ReservedPort& port, std::string_view path);

}  // namespace realmkeep::load
