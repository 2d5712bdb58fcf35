#include "realm/cluster/news_router.h"

#include <utility>

#include "proto/fields.h"

namespace realmkeep::cluster {
namespace {

using Item = proto::NodeMessage::News::Item;

void Add(const News& news, proto::NodeMessage& message) {
  Item& item = *message.mutable_news()->add_items();
  item.set_kind(news.kind);
  SetId(news.character, *item.mutable_character());
  item.set_scene(news.scene);
  item.set_number(news.number);
  item.set_bytes(news.bytes);
  if (news.voice) {
    item.set_voice_channel(news.voice.channel);
    item.set_word_bytes(news.voice.word_bytes);
    SetId(news.voice.speaker, *item.mutable_speaker());
  }
  if (!news.told.empty()) item.set_told(news.told);
  if (news.is_asked_for) item.set_is_asked_for(true);
  if (!news.channel.empty()) item.set_channel(news.channel);
}

News NewsIn(Item& item) {
  return {.kind = static_cast<News::Kind>(item.kind()),
          .character = IdOf(item.character()),
          .scene = item.scene(),
          .number = item.number(),
          .bytes = std::move(*item.mutable_bytes()),
          .voice = {static_cast<uint8_t>(item.voice_channel()), item.word_bytes(),
                    IdOf(item.speaker())},
          .told = item.told(),
          .is_asked_for = item.is_asked_for(),
          .channel = item.channel()};
}

}  // namespace

uint32_t NewsRouter::GatewayOf(const News& news) const {
  if (news.gateway == News::kThisNode) return self_;
  if (news.gateway != News::kItsPlayers) return news.gateway;
  const auto found = gateways_.find(news.character);
  return found != gateways_.end() ? found->second : self_;
}

void NewsRouter::Route(std::vector<News> news) {
  std::vector<News> local;
  std::map<uint32_t, proto::NodeMessage> remote;
  for (News& item : news) {
    const uint32_t gateway = GatewayOf(item);
    if (gateway == News::kAllNodes) {
      for (const uint32_t node : mesh_.Peers()) Add(item, remote[node]);
    } else if (gateway != self_) {
      Add(item, remote[gateway]);
      lobby_.Release(item);
      continue;
    }
    local.push_back(std::move(item));
  }
  for (const auto& [node, message] : remote) mesh_.Send(node, message);
  if (!local.empty()) lobby_.Deliver(std::move(local));
}

void NewsRouter::Take(proto::NodeMessage::News& news) {
  std::vector<News> local;
  for (Item& item : *news.mutable_items()) {
    News each = NewsIn(item);
    if (!each.is_text() || lobby_.ReserveText(each.bytes.size())) local.push_back(std::move(each));
  }
  lobby_.Deliver(std::move(local));
}

void NewsRouter::SetGateway(ObjectId character, uint32_t node) {
  if (node != 0) return void(gateways_[character] = node);
  gateways_.erase(character);
  errands_.erase(character);
}

void NewsRouter::OnErrand(const proto::PlayerInput& errand, uint32_t node) {
  errands_[IdOf(errand.character())] = {node, errand.errand()};
}

void NewsRouter::OnFenced(uint32_t node) {
  std::vector<News> losses;
  std::erase_if(errands_, [&](const auto& entry) {
    const auto& [character, errand] = entry;
    if (errand.node == node)
      losses.push_back({.kind = News::kLost, .character = character, .number = errand.number});
    return errand.node == node;
  });
  lobby_.Deliver(std::move(losses));
}

}  // namespace realmkeep::cluster
