#include "dungeon/border/out_tray.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"

namespace realmkeep {

absl::Status CheckSize(const Mail& mail) {
  const size_t bytes = mail.topic.size() + mail.body.size();
  if (bytes <= limits::kMaxLetterBytes) return absl::OkStatus();
  return Invalid("a topic and body of {} bytes are past the limit of {}", bytes,
                 limits::kMaxLetterBytes);
}

absl::Status OutTray::Add(Mail mail) {
  RK_RETURN_IF_ERROR(CheckSize(mail));
  if (mail.kind == Mail::kWaiting) RK_RETURN_IF_ERROR(border_.CheckRoomToWait());
  Load next = load_;
  if (mail.is_broadcast()) {
    RK_RETURN_IF_ERROR(border_.CheckRoomForBroadcasts(++next.broadcasts));
  } else {
    next.letter_bytes += limits::kLetterOverheadBytes + mail.topic.size() + mail.body.size();
    RK_RETURN_IF_ERROR(border_.CheckRoomForLetters(next.letter_bytes));
  }
  Keep(std::move(mail), next);
  return absl::OkStatus();
}

absl::Status OutTray::Add(PrivateDungeonRequest request) {
  RK_RETURN_IF_ERROR(CheckDungeonName(request.dungeon));
  RK_RETURN_IF_ERROR(CheckDungeonName(request.exit ? request.exit->dungeon : request.from));
  Load next = load_;
  RK_RETURN_IF_ERROR(border_.CheckRoomForRequests(++next.requests));
  Keep(std::move(request), next);
  return absl::OkStatus();
}

void OutTray::Add(Output output) {
  if (output.kind != Output::kDisplay && !IsUtf8(output.text)) output.text = MendUtf8(output.text);
  Keep(std::move(output), load_);
}

bool OutTray::Tells(ObjectId object) const {
  return std::ranges::any_of(drafts_, [&](const Draft& draft) {
    const auto* output = std::get_if<Output>(&draft);
    return output != nullptr &&
           (output->kind == Output::kTell || output->kind == Output::kDisplay) &&
           output->object == object;
  });
}

std::vector<const Output*> OutTray::PrintsSince(size_t size) const {
  std::vector<const Output*> prints;
  for (size_t i = size; i < drafts_.size(); ++i) {
    const auto* output = std::get_if<Output>(&drafts_[i]);
    if (output != nullptr && output->kind == Output::kPrint) prints.push_back(output);
  }
  return prints;
}

void OutTray::Keep(Draft draft, Load next) {
  funnel_.OnUndo([&] {
    return [this, before = load_] {
      load_ = before;
      drafts_.pop_back();
    };
  });
  load_ = next;
  drafts_.push_back(std::move(draft));
}

void OutTray::SettleAll() {
  for (Draft& draft : std::exchange(drafts_, {})) {
    if (auto* mail = std::get_if<Mail>(&draft)) border_.Post(std::move(*mail));
    if (auto* request = std::get_if<PrivateDungeonRequest>(&draft)) border_.Submit(*request);
    if (auto* output = std::get_if<Output>(&draft)) border_.Show(*output);
    if (auto* event = std::get_if<TraceEvent>(&draft)) border_.Record(std::move(*event));
  }
  load_ = {};
}

}  // namespace realmkeep
