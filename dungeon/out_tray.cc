#include "dungeon/out_tray.h"

#include <utility>

#include "base/limits.h"
#include "base/status.h"

namespace realmkeep {

absl::Status CheckSize(const Mail& mail) {
  const size_t bytes = mail.topic.size() + mail.body.size();
  if (bytes <= limits::kMaxLetterBytes) return absl::OkStatus();
  return Invalid("a topic and body of {} bytes are past the limit of {}", bytes,
                 limits::kMaxLetterBytes);
}

absl::Status OutTray::Add(Mail mail) {
  RK_RETURN_IF_ERROR(CheckSize(mail));
  size_t& load = mail.is_broadcast() ? broadcasts_ : letter_bytes_;
  const size_t next = load + (mail.is_broadcast() ? 1
                                                  : limits::kLetterOverheadBytes +
                                                        mail.topic.size() + mail.body.size());
  RK_RETURN_IF_ERROR(mail.is_broadcast() ? border_.CheckRoomForBroadcasts(next)
                                         : border_.CheckRoomForLetters(next));
  funnel_.OnUndo([&] {
    return [this, &load, before = load] {
      load = before;
      drafts_.pop_back();
    };
  });
  load = next;
  drafts_.push_back(std::move(mail));
  return absl::OkStatus();
}

void OutTray::SettleAll() {
  for (Mail& mail : std::exchange(drafts_, {})) border_.Post(std::move(mail));
  letter_bytes_ = broadcasts_ = 0;
}

}  // namespace realmkeep
