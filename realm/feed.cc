#include "realm/feed.h"

#include "task/owning_queue.h"

namespace realmkeep {
namespace {

size_t BytesOf(const Feed::Record& record) {
  const size_t fixed = sizeof(record) + record.dungeon.size();
  if (const auto* notice = std::get_if<Notice>(&record.what)) {
    return fixed + notice->kind.size() + notice->json.size();
  }
  return fixed + std::get<Happening>(record.what).traced.size() * sizeof(ObjectId);
}

}  // namespace

Feed::Feed(size_t most_records)
    : most_records_(most_records), queue_(std::make_unique<OwningQueue<Record>>()) {}

Feed::~Feed() = default;

void Feed::Push(Record record) {
  ++pushed_;
  ++records_;
  bytes_ += BytesOf(record);
  queue_->Push(std::make_unique<Record>(std::move(record)));
  while ((records_ > most_records_ || bytes_ > limits::kMaxFeedBytes) && Pop() != nullptr) {
    ++dropped_;
  }
}

std::unique_ptr<Feed::Record> Feed::Pop() {
  std::unique_ptr<Record> record = queue_->Pop();
  if (record != nullptr) {
    --records_;
    bytes_ -= BytesOf(*record);
  }
  return record;
}

}  // namespace realmkeep
