#include "realm/players/record_writer.h"

#include <set>
#include <utility>

#include "realm/control/cluster.h"
#include "realm/store/records.h"

namespace realmkeep::players {
namespace {

// A callback for any thread, which has `work` called on that port's.
std::function<void()> OnThreadOf(std::shared_ptr<Port> port, std::function<void()> work) {
  return [port = std::move(port), work = std::move(work)] {
    port->PostReserved(MakeTask<Actor>([work](Actor&) { work(); }));
  };
}

}  // namespace

void RecordWriter::Write(std::optional<std::string> before, proto::Record after) {
  if (realm_.cluster == nullptr) return node_.journal.Append({.records = {std::move(after)}});
  const auto [record, is_first] = unsaved_.try_emplace(KeyOf(after));
  if (is_first) {
    record->second.saved = after;
    before ? record->second.saved.set_value(*before) : record->second.saved.clear_value();
  }
  RecordChange& change = next_.changes.emplace_back();
  if (before) change.set_before(*std::move(before));
  *change.mutable_after() = std::move(after);
  record->second.changes.push_back(change);
  SendNext();
}

void RecordWriter::WhenSaved(std::function<void()> callback) {
  if (realm_.cluster == nullptr)
    return node_.journal.WhenDurable(OnThreadOf(home_, std::move(callback)));
  if (!sent_) return OnThreadOf(home_, std::move(callback))();
  (next_.changes.empty() ? *sent_ : next_).callbacks.push_back(std::move(callback));
}

void RecordWriter::SendNext() {
  if (sent_ || next_.changes.empty()) return;
  sent_ = std::exchange(next_, {});
  Send();
}

// The answer waits until the saved records have come back, so that none is missing afterwards.
void RecordWriter::Send() {
  proto::Input input;
  input.mutable_petition()->mutable_changes()->mutable_changes()->Add(sent_->changes.begin(),
                                                                      sent_->changes.end());
  const auto on_result = [this, home = home_,
                          cluster = realm_.cluster](const Reply::Result& result) {
    cluster->WhenCurrent(
        OnThreadOf(home, [this, outcome = result.status()] { OnAnswer(outcome); }));
  };
  realm_.registrar->PostReserved(MakeTask(Share(std::move(input)), {.on_applied = on_result}));
}

void RecordWriter::OnAnswer(const absl::Status& outcome) {
  if (!outcome.ok()) return Send();
  const Batch batch = *std::exchange(sent_, std::nullopt);
  std::set<RecordKey> keys;
  for (const RecordChange& change : batch.changes) {
    std::vector<RecordChange>& changes = unsaved_.at(KeyOf(change.after())).changes;
    changes.erase(changes.begin());
    keys.insert(KeyOf(change.after()));
  }
  SendNext();
  for (const RecordKey& key : keys) {
    const Unsaved record = unsaved_.at(key);
    if (record.changes.empty()) unsaved_.erase(key);
    Show(record);
  }
  for (const auto& callback : batch.callbacks) callback();
}

void RecordWriter::OnSaved(const proto::Record& record) {
  const auto found = unsaved_.find(KeyOf(record));
  if (found == unsaved_.end()) return on_record_(record);
  found->second.saved = record;
  Show(found->second);
}

void RecordWriter::Show(const Unsaved& record) {
  proto::Record shown = record.saved;
  for (const RecordChange& change : record.changes) shown = Merge(shown, change);
  on_record_(shown);
}

}  // namespace realmkeep::players
