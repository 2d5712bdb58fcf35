#include "realm/link/office.h"

#include <absl/strings/escaping.h>

#include <algorithm>

#include "base/phrasebook.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "realm/control/life_cycle.h"
#include "realm/link/identity.h"
#include "realm/link/link.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::links {
namespace {

using proto::LinkAnswer;
using proto::LinkPetition;

// For heartbeats, deadlines, and what waits for a person.
constexpr Milliseconds kTick{500};

class Office final : public Links {
 public:
  Office(const LinksHost& host, OfficeOptions options) : desk_{host} {
    desk_.boot = options.boot;
    desk_.follow_catalog = [this] { FollowCatalog(); };
    desk_.wake_at = [this](Time time) { WakeAt(time); };
    desk_.announce = [announce = std::move(options.announce)](const LinkAnswer& news) {
      announce(Serialized(news));
    };
  }

  // This is called in the middle of a consignment, where nothing may be committed.
  void OnParked(const proto::Blueprint& blueprint) override {
    if (!blueprint.has_crossing()) return;
    const proto::Crossing& crossing = blueprint.crossing();
    const ObjectId root = IdOf(blueprint.objects(0));
    if (crossing.has_offer()) return LinkTo(crossing.key()).LoadEscrow(root, crossing);
    if (crossing.is_landing()) return wharf_.OnParked(blueprint);
    leaving_.push_back(root);
    desk_.Wake();
  }

  absl::Status Load(const SavedRealm& saved) override {
    using Record = proto::Record;
    RK_ASSIGN_OR_RETURN(secret_, SavedSecret(saved));
    RK_RETURN_IF_ERROR(saved.VisitRecords(Record::IDENTITY, [this](const Record& record) {
      is_restored_ |= record.key() == RecordOfRestore().key();
      return absl::OkStatus();
    }));
    for (const Record::Kind kind :
         {Record::LINK, Record::VERDICT, Record::ABROAD, Record::VISITOR}) {
      RK_RETURN_IF_ERROR(saved.VisitRecords(kind, [this](const Record& record) {
        return LinkTo(absl::HexStringToBytes(record.key().substr(0, 2 * kKeyBytes))).Load(record);
      }));
    }
    for (auto& [key, link] : links_) RK_RETURN_IF_ERROR(link.FinishLoading());
    if (is_restored_ || !links_.empty()) desk_.Wake();
    return absl::OkStatus();
  }

  std::optional<absl::Status> Hear(const proto::Petition& petition,
                                   const OnResult& on_result) override {
    if (petition.has_link()) {
      LinkPetition request;
      if (!request.ParseFromString(petition.link())) return Invalid("that petition does not parse");
      FollowCatalog();
      if (!links_.empty()) desk_.Wake();
      return Hear(request, on_result);
    }
    const bool is_guests = petition.entry().has_home();
    const bool moves_something =
        petition.has_entry() || petition.has_unpark() || petition.has_edit();
    if ((links_.empty() && leaving_.empty() && !is_guests) ||
        !(moves_something || petition.has_read_parked())) {
      return std::nullopt;
    }
    FollowCatalog();
    const ObjectId object = IdOf(petition.object());
    if (Link* const host = HostOf(object)) return HearOfAbsentee(*host, petition, on_result);
    if (is_guests && desk_.directory().EntryOf(object) == DungeonId::kNone) {
      const Link& home = LinkTo(petition.entry().home());
      LinkAnswer answer = home.DirectionsWith("");
      answer.mutable_directions()->set_is_destroyed(home.roll().visitors().contains(object));
      desk_.Answer(on_result, answer);
      return absl::OkStatus();
    }
    const ObjectId root = desk_.parked.RootOf(object);
    if (!root) return std::nullopt;
    const Link* const keeper = Find([&](const Link& link) { return link.HasInEscrow(root); });
    // As a rule its verdict is near, so even one who only looks had better wait for that.
    const Time lately = desk_.now() - std::chrono::seconds(1);
    if (std::ranges::count(leaving_, root) > 0 ||
        (keeper != nullptr && keeper->InEscrowSince(root) > lately))
      return Missed();
    if (!moves_something) return std::nullopt;
    if (keeper != nullptr && petition.has_entry() && !keeper->is_open())
      return keeper->Unreachable("link.player.in_escrow");
    if (keeper != nullptr)
      return Unavailable("{} is in escrow, on its way to {}", object.ToString(), keeper->name());
    return wharf_.IsWanted(root) ? std::optional(Missed()) : std::nullopt;
  }

  bool IsAbroad(ObjectId object) const override {
    return std::ranges::any_of(links_, [&](const auto& entry) {
      return entry.second.roll().FindAbroad(object) != nullptr;
    });
  }

 private:
  Link& LinkTo(const std::string& key) {
    return links_.try_emplace(key, desk_, wharf_, links_, key).first->second;
  }

  // Null if there is none.
  Link* Find(absl::FunctionRef<bool(const Link&)> is_wanted) {
    for (auto& [key, link] : links_) {
      if (is_wanted(link)) return &link;
    }
    return nullptr;
  }
  Link* HostOf(ObjectId native) {
    return Find([&](const Link& link) { return link.roll().FindAbroad(native) != nullptr; });
  }

  void FollowCatalog() {
    std::shared_ptr<const Catalog> latest = desk_.parts.realm.catalog();
    if (latest == desk_.catalog) return;
    desk_.catalog = std::move(latest);
    std::map<std::string, std::shared_ptr<const Terms>> by_key;
    for (const auto& [name, terms] : desk_.catalog->logic().links) {
      by_key[terms->key()] = terms;
      LinkTo(terms->key());
    }
    for (auto& [key, link] : links_) link.SetTerms(by_key[key]);
    if (!std::exchange(is_restored_, false)) return;
    for (auto& [key, link] : links_) link.OnRestored();
    desk_.Erase(proto::Record::IDENTITY, RecordOfRestore().key());
  }

  void WakeAt(Time time) {
    if (!wakings_.empty() && *wakings_.begin() <= time) return;
    wakings_.insert(time);
    desk_.agenda.After(time - desk_.now(), [this, time] {
      wakings_.erase(time);
      if (desk_.life_cycle.CheckOpen().ok()) Work();
    });
  }

  void Work() {
    FollowCatalog();
    std::erase_if(leaving_, [this](ObjectId root) { return SendOff(root); });
    for (auto& [key, link] : links_) link.Work();
    wharf_.Work();
    if (!leaving_.empty() || Find([](const Link& link) { return link.is_listed(); }) != nullptr)
      WakeAt(desk_.now() + kTick);
  }

  // False if it cannot be read just now.
  bool SendOff(ObjectId root) {
    if (desk_.parked.RootOf(root) != root) return true;
    absl::StatusOr<Parked> parked = desk_.parked.Read(root);
    if (!parked.ok()) return false;
    const std::string name = parked->blueprint.crossing().realm();
    if (Link* const link =
            Find([&](const Link& it) { return it.is_listed() && it.name() == name; })) {
      link->Export(*std::move(parked));
    } else {
      wharf_.TurnBack(*std::move(parked),
                      desk_.catalog->phrases().Refusal("link.unknown", {{"realm", name}}));
    }
    return true;
  }

  absl::Status HearOfAbsentee(Link& host, const proto::Petition& petition,
                              const OnResult& on_result) {
    const ObjectId object = IdOf(petition.object());
    if (petition.has_entry()) return host.AskForPass(object, on_result);
    // So an account that is being deleted gets its character back, to destroy it.
    if (IsCharacter(object) && petition.edit().verb().has_remove())
      host.Summon(object).IgnoreError();
    return NotFound("{} is abroad, in {}", object.ToString(), host.name());
  }

  absl::Status Hear(const LinkPetition& request, const OnResult& on_result) {
    LinkAnswer answer;
    switch (request.kind_case()) {
      case LinkPetition::kIdentify:
        if (secret_.empty() && request.identify().size() == kKeyBytes)
          desk_.parked.Write(RecordOfSecret(secret_ = request.identify()));
        answer.set_secret(secret_);
        desk_.Answer(on_result, answer);
        return absl::OkStatus();
      case LinkPetition::kChange: {
        RK_ASSIGN_OR_RETURN(*answer.mutable_links()->add_links(), Change(request.change()));
        desk_.Answer(on_result, answer);
        return absl::OkStatus();
      }
      case LinkPetition::kCollect: {
        RK_ASSIGN_OR_RETURN(Link* const link, LinkOn(request.collect()));
        link->Collect(on_result);
        return absl::OkStatus();
      }
      default:
        RK_RETURN_IF_ERROR(AnswerAtOnce(request, answer));
        on_result(Desk::ResultOf(answer));
        return absl::OkStatus();
    }
  }

  absl::Status AnswerAtOnce(const LinkPetition& request, LinkAnswer& answer) {
    switch (request.kind_case()) {
      case LinkPetition::kListCalls:
        if (!secret_.empty()) ListCalls(answer);
        return absl::OkStatus();
      case LinkPetition::kConnected:
        return Connect(request.connected());
      case LinkPetition::kHeard: {
        RK_ASSIGN_OR_RETURN(Link* const link, LinkOn(request.heard().line()));
        link->Hear(request.heard());
        return absl::OkStatus();
      }
      case LinkPetition::kEnded:
        if (links_.contains(request.ended().key()))
          LinkTo(request.ended().key()).OnEnded(request.ended());
        return absl::OkStatus();
      case LinkPetition::kRedeem:
        for (auto& [key, link] : links_) {
          if (auto guest = link.Redeem(request.redeem()))
            *answer.mutable_guest() = *std::move(guest);
        }
        return answer.has_guest() ? absl::OkStatus()
                                  : desk_.catalog->phrases().Refusal("link.player.bad_pass");
      case LinkPetition::kSendHome:
        return SendHome(IdOf(request.send_home()));
      case LinkPetition::kList:
        List(*answer.mutable_links());
        return absl::OkStatus();
      default:
        return Refused("the registrar runs on a node of an older release, which cannot do this");
    }
  }

  void ListCalls(LinkAnswer& answer) {
    if (own_key_.empty()) own_key_ = PublicKeyOf(secret_);
    for (auto& [key, link] : links_) {
      if (key == own_key_) continue;
      if (auto call = link.TakeCall(own_key_ < key)) *answer.add_calls() = *std::move(call);
    }
  }

  absl::Status Connect(const LinkPetition::Connection& connection) {
    const auto found = links_.find(connection.key());
    if (found == links_.end() || !found->second.is_listed())
      return Refused("its realm.toml has no link with the key {}", Hex(connection.key()));
    return found->second.OnConnected(connection);
  }

  absl::StatusOr<Link*> LinkOn(uint64_t line) {
    if (Link* const link = Find([&](const Link& it) { return it.HasLine(line); })) return link;
    const Link* const last = Find([&](const Link& it) { return it.last_line() == line; });
    return Refused("{}", last != nullptr ? last->why_down() : "a newer connection has come");
  }

  absl::Status SendHome(ObjectId character) {
    if (Link* const host = HostOf(character)) return host->Summon(character);
    Link* const home =
        Find([&](const Link& link) { return link.roll().visitors().contains(character); });
    if (home == nullptr) return Refused("that character is neither a guest here nor abroad");
    home->SendHome(character, /*takes_all=*/true);
    return absl::OkStatus();
  }

  void List(proto::admin::LinksReply& reply) {
    for (const auto& [key, link] : links_) {
      if (!link.is_listed() && link.is_idle()) continue;
      proto::admin::LinkReply& entry = *reply.add_links() = link.Describe();
      if (entry.state() != "down") continue;
      if (secret_.empty()) {
        entry.set_reason("this realm has no key; `realmctl identity` makes one");
      } else if (key == PublicKeyOf(secret_)) {
        entry.set_reason("its key is this realm's own, and must be the other realm's");
      }
    }
    std::ranges::sort(*reply.mutable_links(), {}, &proto::admin::LinkReply::name);
  }

  // A name may have passed to another key. Writing off is then meant for the one that had it.
  absl::StatusOr<proto::admin::LinkReply> Change(const proto::admin::LinkRequest& request) {
    Link* link =
        Find([&](const Link& it) { return it.is_listed() && it.name() == request.name(); });
    Link* const former = Find([&](const Link& it) {
      return !it.is_listed() && !it.is_idle() && it.name() == request.name();
    });
    if (former != nullptr && (link == nullptr || request.change() == request.WRITE_OFF))
      link = former;
    if (link == nullptr) {
      std::vector<std::string_view> names;
      for (const auto& [name, terms] : desk_.catalog->logic().links) names.push_back(name);
      return NotFound("there is no link \"{}\"{}", Printable(request.name()),
                      DidYouMean(request.name(), names));
    }
    RK_RETURN_IF_ERROR(link->Obey(request.change()));
    return link->Describe();
  }

  Desk desk_;
  Wharf wharf_{desk_};
  Link::All links_;
  std::string secret_;
  std::string own_key_;
  // Until the links have been told.
  bool is_restored_ = false;
  // The roots of travellers that a portal has sent, and that no link has looked at yet.
  std::vector<ObjectId> leaving_;
  std::set<Time> wakings_;
};

}  // namespace

std::unique_ptr<Links> MakeOffice(const LinksHost& host, OfficeOptions options) {
  return std::make_unique<Office>(host, std::move(options));
}

void Petition(const RealmState& realm, const LinkPetition& petition,
              std::function<void(absl::StatusOr<LinkAnswer>)> then) {
  proto::Input input;
  input.mutable_petition()->set_link(Serialized(petition));
  const auto on_result = [then = std::move(then)](const Reply::Result& result) {
    if (!result.ok()) return then(result.status());
    LinkAnswer answer;
    RK_CHECK(answer.ParseFromString(result->link()));
    then(std::move(answer));
  };
  // Each caller has a bounded number under way.
  realm.registrar->PostReserved(MakeTask(Share(std::move(input)), {.on_applied = on_result}));
}

uint32_t LeastBootAt(Duration since_1970) {
  using std::chrono::minutes;
  const auto since =
      since_1970 - std::chrono::sys_days(std::chrono::year(2026) / 1 / 1).time_since_epoch();
  return static_cast<uint32_t>(
      std::max<int64_t>(std::chrono::duration_cast<minutes>(since).count(), 0));
}

}  // namespace realmkeep::links
