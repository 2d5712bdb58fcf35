#include "realm/cluster/inquiries.h"

#include <utility>
#include <vector>

namespace realmkeep::cluster {

void Inquiries::Ask(proto::NodeMessage::Question question, bool speaks_of_saved_state,
                    OnAnswer on_answer, std::function<void()> done) {
  constexpr std::chrono::seconds kPatience{1};
  const uint64_t id = ++asked_;
  Inquiry& inquiry = open_[id] = {{}, std::move(on_answer), std::move(done)};
  question.set_id(id);
  proto::NodeMessage message;
  *message.mutable_question() = std::move(question);
  for (const uint32_t node : mesh_.Peers()) {
    inquiry.awaited.insert(node);
    speaks_of_saved_state ? mesh_.SendWhenDurable(node, message) : mesh_.Send(node, message);
  }
  if (!speaks_of_saved_state) {
    for (const uint32_t node : mesh_.SilentFor(kPatience)) inquiry.awaited.erase(node);
    loop_.After(kPatience, [this, id] { Conclude(id); });
  }
  if (inquiry.awaited.empty()) Conclude(id);
}

void Inquiries::OnFenced(uint32_t node) {
  std::vector<uint64_t> over;
  for (auto& [id, inquiry] : open_) {
    if (inquiry.awaited.erase(node) > 0 && inquiry.awaited.empty()) over.push_back(id);
  }
  for (const uint64_t id : over) Conclude(id);
}

void Inquiries::Take(uint32_t node, proto::NodeMessage::Answer& answer) {
  const auto found = open_.find(answer.id());
  if (found == open_.end()) return;
  found->second.on_answer(node, answer);
  found->second.awaited.erase(node);
  if (found->second.awaited.empty()) Conclude(answer.id());
}

void Inquiries::Conclude(uint64_t id) {
  if (const auto inquiry = open_.extract(id)) inquiry.mapped().done();
}

}  // namespace realmkeep::cluster
