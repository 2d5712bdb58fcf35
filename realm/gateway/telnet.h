#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

namespace realmkeep::gateway {

// The telnet protocol (RFC 854) at the server's end: bytes in, lines and answers out. It takes up
// the client's window size (RFC 1073), offers to echo so as to hide a password (RFC 857), and
// refuses every other option. It answers only what would change an option, so no two ends can loop.
class Telnet {
 public:
  struct Line {
    // Any bytes but a line's end.
    std::string text;
    // It was past limits::kMaxClientMessageBytes, and has no text.
    bool too_long = false;
  };

  Telnet();

  void Read(std::string_view bytes);

  // Also ends a last line that has no end of its own.
  void EndInput();

  std::deque<Line>& lines() { return lines_; }

  // The user has pressed Ctrl-C or the like.
  bool interrupted() const { return interrupted_; }

  // 0 while unknown.
  int columns() const { return columns_; }
  int rows() const { return rows_; }

  // These add to the output. Text must be UTF-8, which never has the byte that begins a command.
  void Print(std::string_view text);
  void Prompt(std::string_view text);
  void HideTyping(bool hidden);

  std::string TakeOutput() { return std::exchange(output_, {}); }

 private:
  enum class State : uint8_t { kText, kCommand, kOption, kSubnegotiation, kSubnegotiationCommand };

  // RFC 1143's states, for one option at one end.
  enum class Option : uint8_t { kOff, kOn, kWantedOn, kWantedOff };

  void Read(unsigned char byte);
  void ReadText(char byte);
  void ReadCommand(unsigned char command);
  void Negotiate(unsigned char verb, unsigned char option);
  void EndLine();
  void Send(unsigned char verb, unsigned char option);

  State state_ = State::kText;
  unsigned char verb_ = 0;
  bool after_return_ = false;
  Line line_;
  std::string subnegotiation_;
  std::deque<Line> lines_;
  std::string output_;

  Option echo_ = Option::kOff;
  Option window_size_ = Option::kWantedOn;
  int columns_ = 0;
  int rows_ = 0;
  bool interrupted_ = false;
};

}  // namespace realmkeep::gateway
