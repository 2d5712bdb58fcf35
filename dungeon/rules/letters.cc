#include "dungeon/rules/letters.h"

#include "base/limits.h"
#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/events.h"

namespace realmkeep {
namespace {

proto::Letter AnswerQuestion(GameObject target, ObjectId asker, const proto::Letter& question) {
  proto::Letter reply;
  reply.set_sender_high(target.id().high);
  reply.set_sender_low(target.id().low);
  reply.set_topic(question.topic());
  reply.set_question(question.body());
  reply.set_waits(true);

  // What a handler did for an answer that cannot be sent must not stand.
  Savepoint savepoint(target.dungeon());
  const bool is_answered = static_cast<bool>(
      target.Send(Asked{asker, question.topic(), question.body(), reply.mutable_body()}));
  const absl::Status fits = CheckSize(Mail{.body = reply.body()});
  if (fits.ok()) {
    savepoint.Keep();
  } else {
    DungeonCore::Of(target.dungeon())
        .Complain(fmt::format("an answer to \"{}\" was undone: {}", Printable(question.topic()),
                              MessageOf(fits)));
  }
  reply.set_kind(is_answered && fits.ok() ? proto::Letter::ANSWER : proto::Letter::NO_ANSWER);
  if (reply.kind() == proto::Letter::NO_ANSWER) reply.clear_body();
  return reply;
}

}  // namespace

std::optional<proto::Letter> OpenLetter(GameObject target, const proto::Letter& letter) {
  const ObjectId other{letter.sender_high(), letter.sender_low()};
  const std::string &topic = letter.topic(), &body = letter.body();
  switch (letter.kind()) {
    case proto::Letter::PLAIN:
      letter.returned() ? target.Send(Undeliverable{other, topic, body})
                        : target.Send(Letter{other, topic, body});
      break;
    case proto::Letter::QUESTION:
      if (!letter.returned()) return AnswerQuestion(target, other, letter);
      target.Send(Unanswered{other, topic, body});
      break;
    case proto::Letter::ANSWER:
      letter.returned() ? target.Send(Undeliverable{other, topic, body})
                        : target.Send(Answered{other, topic, letter.question(), body});
      break;
    case proto::Letter::NO_ANSWER:
      if (!letter.returned()) target.Send(Unanswered{other, topic, letter.question(), true});
  }
  return std::nullopt;
}

}  // namespace realmkeep
