#pragma once

#include "base/ids.h"
#include "proto/object.pb.h"

namespace realmkeep {

// A parcel's label, as proto::Label has it.
struct Label {
  static Label Of(const proto::Label& saved) {
    return {{saved.addressee_high(), saved.addressee_low()},
            {saved.sender_high(), saved.sender_low()},
            saved.returning(),
            saved.posted_us()};
  }

  void WriteTo(proto::Label& saved) const {
    saved.set_addressee_high(addressee.high);
    saved.set_addressee_low(addressee.low);
    saved.set_sender_high(sender.high);
    saved.set_sender_low(sender.low);
    saved.set_returning(returning);
    saved.set_posted_us(posted_us);
  }

  // Whom it is on its way to; nil if it is left for an admin.
  ObjectId goal() const { return returning ? sender : addressee; }
  // Its goal will never take it.
  void TurnBack() {
    if (returning) sender = {};
    returning = true;
  }

  ObjectId addressee;
  ObjectId sender;
  bool returning = false;
  int64_t posted_us = 0;
};

}  // namespace realmkeep
