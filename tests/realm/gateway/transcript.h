#pragma once

#include <string>
#include <vector>

namespace realmkeep::gateway {

// What a telnet client makes of all that a server has sent.
struct Transcript {
  // It unpacks MCCP2, and aborts on a stream that is not well formed.
  static Transcript Of(std::string output);

  // With a line feed for each line's end, and "<GA>" and "<EOR>" for those commands.
  std::string text;
  std::vector<std::string> gmcp;
  // All other commands, without their first IAC; a subnegotiation also without its end.
  std::vector<std::string> commands;
};

}  // namespace realmkeep::gateway
