#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "realm/gateway/deflater.h"
#include "realm/gateway/terminal.h"

struct telnet_t;
union telnet_event_t;

namespace realmkeep::gateway {

// MSSP's variables, by their names.
using Listing = std::map<std::string, std::string>;

// The telnet protocol at the server's end, with the options that docs/telnet.md lists: bytes in,
// lines and answers out. libtelnet frames the stream and negotiates.
class Telnet {
 public:
  struct Line {
    // Any bytes but a line's end.
    std::string text;
    // It was past limits::kMaxClientMessageBytes, and has no text.
    bool too_long = false;
  };

  // Its offers are the first output.
  Telnet();
  Telnet(const Telnet&) = delete;
  Telnet& operator=(const Telnet&) = delete;
  ~Telnet();

  void Read(std::string_view bytes);

  // Also ends a last line that has no end of its own.
  void EndInput();

  std::deque<Line>& lines() { return lines_; }
  const std::deque<Line>& lines() const { return lines_; }

  // The user has pressed Ctrl-C or the like.
  bool interrupted() const { return interrupted_; }
  // The client has sent what cannot be followed, and no more is read.
  bool is_broken() const { return broken_; }

  const Terminal& terminal() const { return terminal_; }

  // It has agreed to an option that no mere script would.
  bool wants_prompts() const;

  // Text is UTF-8. It begins a new line if the cursor is after a prompt.
  void Print(std::string_view text);
  void Prompt(std::string_view text);
  bool is_at_prompt() const { return at_prompt_; }
  void HideTyping(bool hidden);

  // Whether the client has asked for MSSP since the last call.
  bool TakeListingRequest() { return std::exchange(wants_listing_, false); }
  void SendListing(const Listing& listing);

  // A message is a name, and perhaps a space and JSON.
  bool has_gmcp() const;
  std::vector<std::string> TakeGmcp() { return std::exchange(gmcp_, {}); }
  void SendGmcp(std::string_view message);

  // Ends compression, as a connection that is closing should.
  void EndOutput();
  std::string TakeOutput();

 private:
  char Screen(char byte);
  void Hear(const telnet_event_t& event);
  void ReadText(char byte);
  void ReadCommand(unsigned char command);
  void OnAgreed(unsigned char option);
  void ReadSubnegotiation(unsigned char option, std::string_view said);
  void ReadTerminalType(std::string_view name);
  void ReadCharset(char verb, std::string_view names);
  void Subnegotiate(unsigned char option, std::string_view said);
  void EndLine();
  // Moves `fresh_` to `output_`.
  void Pack();

  std::unique_ptr<telnet_t, void (*)(telnet_t*)> library_;
  // The last two bytes that were read.
  uint16_t recent_ = 0;
  // Of a subnegotiation that is under way, with its framing; or 0.
  size_t subnegotiation_bytes_ = 0;
  bool after_return_ = false;
  Line line_;
  std::deque<Line> lines_;
  std::vector<std::string> gmcp_;
  bool wants_listing_ = false;
  bool interrupted_ = false;
  bool broken_ = false;

  // The options that are on at this end, and at the client's.
  std::bitset<256> ours_;
  std::bitset<256> theirs_;
  Terminal terminal_;
  std::vector<std::string> terminal_types_;
  bool has_answered_charset_ = false;
  bool hidden_ = false;
  bool at_prompt_ = false;

  // Output that has yet to be compressed, and what is ready to send.
  std::string fresh_;
  std::string output_;
  std::unique_ptr<Deflater> deflater_;
};

}  // namespace realmkeep::gateway
