#include "dungeon/command/handling.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "dungeon/command/narration.h"
#include "dungeon/command/numerals.h"
#include "dungeon/command/resolver.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/cues.h"
#include "dungeon/kit/gifts.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/queries.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/carrying.h"

namespace realmkeep::command {
namespace {

using kit::Lot;
using kit::Lots;

// What the client pointed at: as many as the words say, or else all.
absl::StatusOr<Lots> PointedLot(GameObject me, GameObject thing, std::string_view words) {
  RK_RETURN_IF_ERROR(kit::CheckReach(me, thing));
  const std::optional<Numeral> amount = ReadNumeral(SplitIntoWords(words), kit::PhrasesOf(me));
  if (!amount) return Lots{kit::WholeOf(thing)};
  RK_RETURN_IF_ERROR(CheckAmount(thing, amount->value, kit::CountOf(thing)));
  return Lots{{thing, amount->value}};
}

bool NamesNothing(GameObject me, std::string_view words) {
  return words.empty() || PlaceInList(words, kit::PhrasesOf(me), "command.words_for_all") != 0;
}

absl::StatusOr<Lots> LotsMeant(GameObject me, const Command& command, std::string_view words,
                               Wanted wanted) {
  if (!command.objects.empty()) return PointedLot(me, command.objects.front(), words);
  wanted.several = true;
  absl::StatusOr<Lots> lots = Resolver(me, std::move(wanted)).Resolve(words);
  if (absl::IsNotFound(lots.status()) && NamesNothing(me, words))
    return NothingTo(me, command.words.verb);
  return lots;
}

Wanted ToPartWith(GameObject me) {
  return {.among = WithinReach(me, me),
          .if_absent = "command.thing.not_carried",
          .is_of_kind = Has<Portable>,
          .in_doubt = Wanted::kAskUnlessAlike,
          .holder = me};
}

// Goes on past a refusal, since a pack that has no room for one thing may have it for the next.
absl::Status ForEachLot(GameObject me, const Lots& lots,
                        absl::FunctionRef<absl::Status(const Lot&)> deed) {
  absl::Status refusal;
  bool any = false;
  for (const Lot& lot : lots) {
    const absl::Status done = deed(lot);
    any |= done.ok();
    refusal.Update(done);
  }
  if (!any) return refusal;
  if (!refusal.ok()) kit::TellSentence(me, MessageOf(refusal));
  return absl::OkStatus();
}

// `done` is the key of what the player is told of each.
absl::Status MoveEach(GameObject me, const Lots& lots, std::string_view done,
                      absl::Status (*move)(GameObject, GameObject)) {
  return ForEachLot(me, lots, [&](const Lot& lot) {
    const std::string line = kit::PhrasesOf(me).Text(done, {{"thing", kit::Describe(lot)}});
    return Narrate(me, kit::Sentence(line), [&] {
      return kit::MoveLot(lot, [&](GameObject part) { return move(me, part); });
    });
  });
}

// A name may have a preposition in it, so this takes the first way to part the text in which
// `read` finds all that is named. Failing that, the refusal is that of the last.
template <class Result>
absl::StatusOr<Result> FirstThatNames(
    const std::vector<Parting>& partings,
    absl::FunctionRef<absl::StatusOr<Result>(const Parting&)> read) {
  absl::StatusOr<Result> result;
  for (const Parting& parting : partings) {
    result = read(parting);
    if (!absl::IsNotFound(result.status())) break;
  }
  return result;
}

absl::StatusOr<Lots> LotsToTake(GameObject me, const Command& command, const Parting& words) {
  if (words.after.empty()) {
    return LotsMeant(me, command, words.before,
                     {.among = WithinReach(me), .is_of_kind = Has<Portable>});
  }
  RK_ASSIGN_OR_RETURN(
      const GameObject holder,
      Resolver(me, {.among = AtHand(me),
                    .is_of_kind = Has<Container>,
                    .is_ready = [](GameObject it) { return !IsCharacter(it.id()); }})
          .ResolveOne(words.after));
  if (kit::IsLocked(holder)) return kit::Refusal(holder, "kit.lock.locked");
  absl::StatusOr<Lots> lots =
      LotsMeant(me, command, words.before,
                {.among = WithinReach(me, holder), .is_of_kind = Has<Portable>, .holder = holder});
  if (!absl::IsNotFound(lots.status()) || NamesNothing(me, words.before)) return lots;
  return kit::PhrasesOf(me).Refusal("command.thing.not_inside",
                                    {{"words", words.before}, {"holder", kit::The(holder)}},
                                    absl::StatusCode::kNotFound);
}

struct Handover {
  Lots lots;
  GameObject holder;
};

// For "THING in OTHER" and the like, of which the client may have pointed at the first or both.
absl::StatusOr<Handover> ReadHandover(GameObject me, const Command& command, Wanted holder_wanted,
                                      std::string_view if_incomplete) {
  const std::vector<Parting> partings = command.objects.size() < 2
                                            ? PartingsOf(command.words.text, {"in", "into", "to"})
                                            : std::vector<Parting>{{command.words.text, ""}};
  if (partings.empty()) return kit::PhrasesOf(me).Refusal(if_incomplete);
  const Resolver holders(me, std::move(holder_wanted));
  return FirstThatNames<Handover>(partings, [&](const Parting& words) -> absl::StatusOr<Handover> {
    const absl::StatusOr<GameObject> holder =
        command.objects.size() < 2 ? holders.ResolveOne(words.after) : command.objects[1];
    Wanted wanted = ToPartWith(me);
    wanted.is_ready = [into = holder.value_or(GameObject())](GameObject it) {
      return it != into && it.parent() != into && !it.Holds(into);
    };
    RK_ASSIGN_OR_RETURN(Lots lots, LotsMeant(me, command, words.before, std::move(wanted)));
    RK_RETURN_IF_ERROR(holder.status());
    return Handover{std::move(lots), *holder};
  });
}

absl::Status CarryOut(GameObject me, const Handover& handover, std::string_view done) {
  const Phrasebook& phrases = kit::PhrasesOf(me);
  const GameObject holder = handover.holder;
  RK_RETURN_IF_ERROR(kit::CheckReach(me, holder));
  const auto needs_consent = [&](const Lot& lot) { return kit::NeedsConsent(me, lot, holder); };
  if (std::ranges::any_of(handover.lots, needs_consent)) {
    return kit::OfferGift(me, handover.lots, holder);
  }
  return ForEachLot(me, handover.lots, [&](const Lot& lot) {
    // Those before it may have filled the stack that it would have joined.
    if (needs_consent(lot)) return kit::OfferGift(me, {&lot, 1}, holder);
    const std::string thing = kit::Describe(lot);
    const std::string line = phrases.Text(done, {{"thing", thing}, {"holder", kit::The(holder)}});
    return Narrate(me, kit::Sentence(line), [&] {
      if (holder != me && IsCharacter(holder.id())) {
        kit::TellSentence(holder, phrases.Text("command.done.given",
                                               {{"giver", kit::The(me)}, {"thing", thing}}));
      }
      return kit::MoveLot(lot, [&](GameObject part) { return kit::Put(me, part, holder); });
    });
  });
}

using GiftOffer = proto::GiftOffers::Offer;

void ShowOffers(GameObject me, const std::vector<GiftOffer>& offers) {
  constexpr std::pair<std::string_view, std::string_view> kAnswers[] = {
      {"command.gift.accept", "gift accept "}, {"command.gift.decline", "gift decline "}};
  const Phrasebook& phrases = kit::PhrasesOf(me);
  proto::Display display;
  proto::Display::Menu& menu = *display.mutable_menu();
  menu.mutable_shown()->set_title(phrases.Text("command.gift.title"));
  for (const GiftOffer& offer : offers) {
    for (const auto& [label, line] : kAnswers) {
      menu.mutable_shown()->add_choices()->set_label(
          phrases.Text(label, {{"thing", offer.goods()}, {"giver", offer.giver_name()}}));
      menu.add_actions()->set_command(std::string(line) + offer.giver());
    }
  }
  kit::Display(me.dungeon(), me.id(), display);
}

}  // namespace

absl::Status Take(GameObject me, const Command& command) {
  std::vector<Parting> partings = PartingsOf(command.words.text, {"from"});
  partings.insert(partings.begin(), {command.words.text, ""});
  RK_ASSIGN_OR_RETURN(const Lots lots, FirstThatNames<Lots>(partings, [&](const Parting& words) {
                        return LotsToTake(me, command, words);
                      }));
  return MoveEach(me, lots, "command.done.take", kit::PickUp);
}

absl::Status Drop(GameObject me, const Command& command) {
  RK_ASSIGN_OR_RETURN(const Lots lots, LotsMeant(me, command, command.words.text, ToPartWith(me)));
  return MoveEach(me, lots, "command.done.drop", kit::Drop);
}

absl::Status Put(GameObject me, const Command& command) {
  Objects among = WithinReach(me, me);
  std::ranges::copy(WithinReach(me), std::back_inserter(among));
  Wanted container{
      .among = std::move(among),
      .is_of_kind = [](GameObject it) { return Has<Container>(it) && !IsCharacter(it.id()); },
      .is_preferred = [me](GameObject it) { return me.Holds(it); },
      .in_doubt = Wanted::kAskIfNamesDiffer};
  RK_ASSIGN_OR_RETURN(const Handover handover,
                      ReadHandover(me, command, std::move(container), "command.incomplete.put"));
  if (command.objects.size() < 2 && IsCharacter(handover.holder.id())) {
    return kit::Refusal(handover.holder, "command.thing.is_player");
  }
  return CarryOut(me, handover, "command.done.put");
}

absl::Status Give(GameObject me, const Command& command) {
  // What is further off takes nothing, but its name is no short form of a neighbour's.
  Objects among = AtHand(me);
  std::ranges::copy_if(InView(me, command.sight), std::back_inserter(among), [&](GameObject it) {
    return !kit::IsNear(me.position(), it.position(), 1);
  });
  Wanted taker{.among = std::move(among),
               .is_of_kind =
                   [me](GameObject it) {
                     return Has<Container>(it) && !Has<Portable>(it) && kit::CanReach(me, it);
                   },
               .in_doubt = Wanted::kAskUnlessAlike};
  RK_ASSIGN_OR_RETURN(const Handover handover,
                      ReadHandover(me, command, std::move(taker), "command.incomplete.give"));
  return CarryOut(me, handover, "command.done.give");
}

absl::Status Split(GameObject me, const Command& command) {
  const Phrasebook& phrases = kit::PhrasesOf(me);
  const std::string& words = command.words.text;
  const std::vector<Reading> readings = ReadingsOf(words, phrases);
  if (!readings.back().amount && !ReadNumeral(SplitIntoWords(words), phrases)) {
    return phrases.Refusal("command.incomplete.split");
  }
  Wanted wanted = ToPartWith(me);
  wanted.is_of_kind = Has<kit::Stack>;
  wanted.is_ready = [least = readings.back().amount.value_or(1)](GameObject it) {
    return kit::CountOf(it) > least;
  };
  RK_ASSIGN_OR_RETURN(const Lots lots, LotsMeant(me, command, words, std::move(wanted)));
  const Lot& lot = lots.front();
  RK_RETURN_IF_ERROR(kit::CheckCanAct(me));
  if (!me.Holds(lot.thing)) return kit::Refusal(lot.thing, "kit.carry.not_carried");
  const std::string line = phrases.Text("command.done.split", {{"thing", kit::Describe(lot)}});
  return Narrate(me, kit::Sentence(line),
                 [&] { return kit::Split(lot.thing, lot.count).status(); });
}

absl::Status Gift(GameObject me, const Command& command) {
  const Phrasebook& phrases = kit::PhrasesOf(me);
  const auto [answer, name] = Words::Of(command.words.text);
  if (!answer.empty() && answer != "accept" && answer != "decline") {
    return phrases.Refusal("command.incomplete.gift");
  }
  std::vector<GiftOffer> offers;
  if (const auto waiting = me.Get<kit::GiftOffers>()) {
    for (const GiftOffer& offer : waiting->offers()) {
      if (name.empty() || name == offer.giver() ||
          Normalized(name) == Normalized(offer.giver_name()))
        offers.push_back(offer);
    }
  }
  if (offers.empty()) return phrases.Refusal("kit.gift.none");
  if (answer.empty()) {
    ShowOffers(me, offers);
    return absl::OkStatus();
  }
  if (offers.size() > 1) {
    return phrases.Refusal("command.gift.whose", {{"answer", answer},
                                                  {"first", offers[0].giver_name()},
                                                  {"second", offers[1].giver_name()}});
  }
  return (answer == "accept" ? kit::AcceptGift : kit::DeclineGift)(me, offers.front().giver());
}

}  // namespace realmkeep::command
