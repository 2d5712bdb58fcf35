#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/net/wire.h"

namespace realmkeep::net {

// The bytes that answer one HTTP request, a piece at a time. So a download of any size costs little
// memory, and holds up the loop for no longer than one short read.
class Response {
 public:
  // What a request says about the part of a reply that it wants.
  struct Wishes {
    bool only_head = false;
    std::string_view if_none_match;
    std::string_view range;
    std::string_view if_range;
  };

  Response(WebReply reply, const Wishes& wishes);

  // It depends on the wishes.
  unsigned status() const { return reply_.status; }

  // Each line ends in CR LF.
  const std::string& headers() const { return headers_; }

  // The next piece of the body. Empty at its end, or if its file has shrunk.
  std::string Next();

 private:
  void Narrow(std::string_view range);

  WebReply reply_;
  std::string headers_;
  // What is left to send.
  uint64_t begin_ = 0;
  uint64_t end_;
};

}  // namespace realmkeep::net
