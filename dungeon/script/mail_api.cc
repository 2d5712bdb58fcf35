// Letters, questions, parcels and channels, for scripts.

#include "dungeon/events.h"
#include "dungeon/kit/channels.h"
#include "dungeon/script/api.h"
#include "dungeon/script/engine.h"
#include "dungeon/script/events.h"
#include "dungeon/script/values.h"
#include "dungeon/script/verb.h"

namespace realmkeep::script {
namespace {

using Write = absl::Status (GameObject::*)(ObjectId, std::string_view, std::string_view) const;

// A letter that silently did not go would break a trade in half, so a refusal is an error.
int WriteWith(Engine& engine, Write write) {
  const GameObject self = engine.stack().ObjectAt(1);
  const ObjectId to = engine.stack().IdAt(2);
  const std::string_view topic = CheckText(engine.lua(), 3);
  if (IsKitTopic(topic)) Fail(engine.lua(), "topics that start with \"kit.\" are the kit's own");
  const absl::Status sent = (self.*write)(to, topic, EncodeBody(engine.lua(), 4, engine.stack()));
  if (!sent.ok()) Fail(engine.lua(), "the letter cannot be sent: {}", MessageOf(sent));
  return 0;
}

int SendLetter(Engine& engine) { return WriteWith(engine, &GameObject::SendLetter); }
int LeaveLetter(Engine& engine) { return WriteWith(engine, &GameObject::LeaveLetter); }
int AskQuestion(Engine& engine) { return WriteWith(engine, &GameObject::Ask); }

int DeliverItem(Engine& engine) {
  const GameObject item = engine.stack().ObjectAt(1);
  const ObjectId addressee = engine.stack().IdAt(2);
  const ObjectId sender = lua_isnoneornil(engine.lua(), 3) ? ObjectId() : engine.stack().IdAt(3);
  return engine.stack().Return(item.Deliver(addressee, sender));
}

constexpr Function kMailMethods[] = {
    {"ask", AskQuestion, 200},
    {"deliver", DeliverItem, 200},
    {"leave_letter", LeaveLetter, 200},
    {"send", SendLetter, 200},
    Verb<&kit::JoinChannel>("join_channel"),
    Verb<&kit::LeaveChannel>("leave_channel"),
    Verb<&kit::SayOn>("say_on"),
};

int PushMail(Engine& engine, std::string_view topic, std::string_view body) {
  engine.stack().Push(topic);
  PushBody(engine.lua(), body, engine.stack());
  return 2;
}

std::optional<ObjectId> UnlessNil(ObjectId id) { return id ? std::optional(id) : std::nullopt; }

// Any result but nil is the answer.
EventKind QuestionEvent() {
  EventKind kind = On<Asked>("question", EventKind::kOwn, EventKind::kIgnored,
                             [](Engine& engine, const Asked& question) {
                               const int told = PushMail(engine, question.topic, question.body);
                               return told + engine.stack().Return(question.asker);
                             });
  kind.judge = [](Engine& engine, const void* event) {
    if (lua_isnil(engine.lua(), -1)) return false;
    static_cast<const Asked*>(event)->Answer(
        EncodeBody(engine.lua(), lua_gettop(engine.lua()), engine.stack()));
    return true;
  };
  return kind;
}

}  // namespace

std::span<const Function> MailMethods() { return kMailMethods; }

std::vector<EventKind> MailEvents() {
  using enum EventKind::Reach;
  using enum EventKind::Answer;
  return {
      On<Letter>("message", kOwn, kIgnored,
                 [](Engine& engine, const Letter& letter) {
                   if (IsKitTopic(letter.topic)) return Hook::kUnheard;
                   const int told = PushMail(engine, letter.topic, letter.body);
                   return told + engine.stack().Return(letter.sender);
                 }),
      On<Undeliverable>("undeliverable", kOwn, kIgnored,
                        [](Engine& engine, const Undeliverable& letter) {
                          if (IsKitTopic(letter.topic)) return Hook::kUnheard;
                          const int told = PushMail(engine, letter.topic, letter.body);
                          return told + engine.stack().Return(letter.target);
                        }),
      On<Broadcast>("broadcast", kEverywhere, kIgnored,
                    [](Engine& engine, const Broadcast& news) {
                      return PushMail(engine, news.topic, news.body);
                    }),
      QuestionEvent(),
      On<Answered>("answer", kOwn, kIgnored,
                   [](Engine& engine, const Answered& reply) {
                     const int told = PushMail(engine, reply.topic, reply.answer);
                     PushBody(engine.lua(), reply.question, engine.stack());
                     return told + 1 + engine.stack().Return(reply.answerer);
                   }),
      On<Unanswered>("unanswered", kOwn, kIgnored,
                     [](Engine& engine, const Unanswered& silence) {
                       const int told = PushMail(engine, silence.topic, silence.question);
                       return told + engine.stack().Return(silence.target, silence.was_reached);
                     }),
      On<ParcelDelivered>("delivered", kOwn, kIgnored,
                          [](Engine& engine, const ParcelDelivered& parcel) {
                            return engine.stack().Return(parcel.item, UnlessNil(parcel.sender));
                          }),
      Telling<ParcelReturned, &ParcelReturned::item, &ParcelReturned::addressee>("returned", kOwn),
  };
}

}  // namespace realmkeep::script
