// How a link begins each connection: it reads the other's ledger from where it left off. A verdict
// there that is neither in its own ledger nor in escrow shows that this realm was restored.

#include <algorithm>

#include "base/log.h"
#include "base/phrasebook.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/objects/character.h"
#include "dungeon/schema/patch.h"
#include "proto/fields.h"
#include "proto/properties.pb.h"
#include "realm/link/link.h"
#include "realm/link/packing.h"

namespace realmkeep::links {

// After a restore, what seems to be here may be in any linked realm. So nothing moves over one link
// until all have been read.
bool Link::agrees() const { return session_->is_read_through && FirstUnchecked() == nullptr; }

const Link* Link::FirstUnchecked() const {
  for (const auto& [key, link] : all_) {
    if (link.record_.is_unchecked() && link.is_listed()) return &link;
  }
  return nullptr;
}

void Link::Ask() {
  Frame frame;
  frame.mutable_ask()->set_after(record_.known());
  Say(frame);
}

absl::Status Link::OnAsk(const proto::link::Ask& ask) {
  if (std::exchange(session_->is_writing_page, true) || session_->theirs.agrees())
    return Invalid("it asks for a page out of turn");
  desk_.commit();
  desk_.agenda.WhenDurable([this, line = session_->line, after = ask.after(), end = ledger_.end()] {
    if (!HasLine(line)) return;
    absl::StatusOr<proto::link::Page> page = ledger_.PageAfter(after, end);
    if (!page.ok())
      return HangUp(fmt::format("cannot read the ledger: {}", MessageOf(page.status())));
    session_->is_writing_page = false;
    Frame frame;
    *frame.mutable_page() = *std::move(page);
    frame.mutable_page()->set_horizon_ms(record_.horizon_ms());
    Say(frame);
    desk_.Wake();
  });
  return absl::OkStatus();
}

absl::Status Link::OnPage(const proto::link::Page& page) {
  if (session_->page || session_->is_read_through) return Invalid("a page has come unasked");
  if (page.entries().empty() && page.remaining() > 0) return Invalid("a page is empty");
  if (page.remaining() > limits::kMaxLedgerEntries + limits::kMaxEscrow)
    return Invalid("its ledger is past the limit of {} verdicts", limits::kMaxLedgerEntries);
  for (const proto::link::Page::Entry& entry : page.entries()) {
    if (entry.verdict().ticket().size() != kTicketBytes)
      return Invalid("a ticket must have {} bytes", kTicketBytes);
    if (entry.verdict().is_accepted())
      RK_RETURN_IF_ERROR(Within("its ledger", ParseManifest(entry.manifest()).status()));
  }
  session_->page = page;
  session_->next_entry = 0;
  return absl::OkStatus();
}

void Link::ReadLedger() {
  Session& session = *session_;
  if (!session.page) return;
  const auto is_done = [&](const absl::StatusOr<bool>& step) {
    session.hindrance = step.status();
    return step.value_or(false);
  };
  while (true) {
    if (record_.has_replaying() && !is_done(Replay())) return;
    if (session.next_entry == session.page->entries_size()) break;
    const proto::link::Page::Entry& entry = session.page->entries(session.next_entry);
    if (!is_done(Learn(entry))) return;
    ++session.next_entry;
    record_.set_known(entry.verdict().ticket());
    Save();
  }
  if (std::exchange(session.page, std::nullopt)->remaining() > 0) return Ask();
  session.is_read_through = true;
  if (record_.is_unchecked() || record_.consent() > 0) {
    record_.clear_is_unchecked();
    record_.clear_consent();
    Save();
    desk_.Wake();
  }
}

uint64_t Link::CountUnread() const {
  const std::optional<proto::link::Page>& page = session_->page;
  return page ? page->entries_size() - session_->next_entry + page->remaining() : 0;
}

absl::StatusOr<bool> Link::Learn(const proto::link::Page::Entry& entry) {
  const Ruling& ruling = entry.verdict();
  if (ledger_.Find(ruling.ticket()) != nullptr) return true;
  if (std::ranges::count(escrow_, ruling.ticket(), &Escrow::ticket) > 0) {
    RK_RETURN_IF_ERROR(Settle(ruling));
    return true;
  }
  // It was known once, and has been pruned.
  if (record_.horizon_ms() > 0 && ruling.decided_ms() <= record_.horizon_ms()) return true;

  if (record_.consent() == 0) {
    if (!std::exchange(session_->needs_consent, true)) {
      Log(Severity::kWarning,
          "link {0}: shut, as this realm has forgotten verdicts; `realmctl links` says more",
          name());
    }
    return false;
  }
  record_.set_consent(record_.consent() - 1);
  ledger_.Add(ruling, /*is_inward=*/!entry.is_inward(), entry.manifest());
  // So it is seen through, even if the other realm forgets it meanwhile.
  if (ruling.is_accepted()) *record_.mutable_replaying() = entry;
  return true;
}

// Each step can be repeated.
absl::StatusOr<bool> Link::Replay() {
  const bool was_sent = record_.replaying().is_inward();
  RK_ASSIGN_OR_RETURN(const Manifest manifest, ParseManifest(record_.replaying().manifest()));
  for (int& next = session_->next_thing; next < manifest.things_size(); ++next) {
    RK_ASSIGN_OR_RETURN(const bool is_out, TakeOutOfPlay(manifest, next, was_sent));
    if (!is_out) return false;
  }
  absl::StatusOr<proto::Blueprint> traveller =
      was_sent || manifest.is_obituary()
          ? proto::Blueprint()
          : Unpack(*desk_.catalog, *terms_, roll_, manifest, desk_.since_1970());
  RK_RETURN_IF_ERROR(Within("a traveller cannot come again", traveller.status()));
  session_->next_thing = 0;
  record_.clear_replaying();
  if (was_sent && !manifest.is_obituary()) record_.set_sent(record_.sent() + 1);
  Save();
  if (!was_sent) Admit(manifest, *std::move(traveller));
  return true;
}

absl::StatusOr<bool> Link::TakeOutOfPlay(const Manifest& manifest, int index, bool was_sent) {
  const auto local_id_of = [&](const Manifest::Thing& thing) {
    return was_sent ? LocalIdOfSent(thing, key_) : LocalIdOfOffered(thing, key_);
  };
  const ObjectId id = local_id_of(manifest.things(index));
  const bool is_native = manifest.things(index).is_homebound() != was_sent;
  if (roll_.FindAbroad(id) != nullptr) return true;
  if (const Link* const host = OtherHostOf(id)) {
    roll_.OnNativeLeft(*host->roll_.FindAbroad(id));
    return true;
  }
  if (is_native && id.minted() && id >= ObjectId::Mint(id.birthplace(), desk_.boot, 0)) {
    return Refused("{} is an id that this realm may yet give out; restart it in a few minutes",
                   id.ToString());
  }

  RK_ASSIGN_OR_RETURN(const Wharf::Found found, wharf_.Fetch(id));
  if (found == Wharf::Found::kNotYet) return false;
  if (found == Wharf::Found::kGone) {
    if (is_native) desk_.parts.directory->Point(id, kParked);
    is_native ? roll_.OnNativeLeft(EntryOfForgotten(id, manifest, index))
              : roll_.OnVisitorLeft(BareEntry(id));
    if (is_native && IsCharacter(id) && IsAccountName(manifest.account()) &&
        !desk_.directory().AccountOf(id)) {
      desk_.commit();
      proto::LinkAnswer news;
      news.mutable_guest()->set_name(manifest.account());
      SetId(id, *news.mutable_guest()->mutable_character());
      desk_.announce(news);
    }
    return true;
  }

  const ObjectId root = desk_.parked.RootOf(id);
  for (auto& [key, link] : all_) {
    const auto held = std::ranges::find(link.escrow_, root, &Escrow::root);
    if (held == link.escrow_.end()) continue;
    // A verdict on it would have come before any later crossing, or be in the ledger that was read.
    const bool has_no_verdict =
        &link == this || (link.session_ && link.session_->is_read_through && !held->is_offered);
    if (!has_no_verdict) return Refused("{} is in escrow for {}", id.ToString(), link.name());
    RK_RETURN_IF_ERROR(link.Withdraw(root, phrases().Refusal("link.restored")));
  }
  std::set<ObjectId> ids;
  for (const Manifest::Thing& thing : manifest.things()) ids.insert(local_id_of(thing));
  RK_ASSIGN_OR_RETURN(const std::vector<proto::Blueprint> trees,
                      wharf_.TakeOut(root, [&](const proto::Object& object) {
                        return ids.contains(IdOf(object));
                      }));
  std::vector<ObjectId> visitors;
  for (const proto::Blueprint& tree : trees) {
    std::vector<proto::RollEntry> entries;
    for (const proto::Object& object : tree.objects())
      entries.push_back(LeftBehind(*desk_.catalog, *terms_, object));
    std::ranges::copy(NoteLeft(tree, entries), std::back_inserter(visitors));
  }
  CommitWithout(visitors);
  return true;
}

// For a native that was made after the backup.
proto::RollEntry Link::EntryOfForgotten(ObjectId id, const Manifest& manifest, int index) const {
  const Catalog& catalog = *desk_.catalog;
  proto::RollEntry entry = BareEntry(id);
  entry.set_catalog_revision(catalog.revision());
  if (const auto prototype = catalog.Find(manifest.things(index).prototype()); prototype.ok())
    entry.mutable_kept()->set_prototype((*prototype)->number);
  for (const Manifest::Property& property : manifest.things(index).properties()) {
    if (const PropertyType* const type = catalog.types().Find(property.name()))
      entry.add_patched(type->number);
  }
  const PropertyType* const name = catalog.types().FindByState(proto::Name::default_instance());
  if (IsCharacter(id) && name != nullptr && IsAccountName(manifest.account())) {
    proto::Name called;
    called.set_text(manifest.account());
    Patch::Of(*name, called, FieldBit(proto::Name::kTextFieldNumber))
        .ToProto(*entry.mutable_kept()->add_patches());
  }
  return entry;
}

}  // namespace realmkeep::links
