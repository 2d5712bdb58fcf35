#include "dungeon/kit/cues.h"

#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/queries.h"
#include "dungeon/objects/character.h"
#include "proto/id_bytes.h"
#include "proto/serialized.h"

namespace realmkeep::kit {
namespace {

// Whether those who see its cell know that it is there. A hidden trap is not, nor is a ring in a
// pocket.
bool IsInTheOpen(GameObject object) {
  return object && !object.parent() &&
         (StateOf<proto::Name>(object) || StateOf<proto::Graphic>(object) ||
          StateOf<proto::Sprite>(object) || StateOf<proto::Health>(object));
}

void CueDeed(protocol::Cue::Kind kind, GameObject actor, GameObject subject, int64_t amount = 0) {
  if (!subject || !DungeonCore::Of(subject.dungeon()).has_spectators) return;
  const bool is_private = !IsInTheOpen(subject);
  if (is_private && !IsCharacter(subject.id())) return;

  proto::Display display;
  proto::Display::Cue& cue = *display.mutable_cue();
  protocol::Cue& shown = *cue.mutable_shown();
  shown.set_kind(kind);
  shown.set_amount(amount);
  shown.set_subject(IdToBytes(subject.id()));
  SetCell(subject.position(), *shown.mutable_at());
  cue.set_subject(The(subject));
  cue.set_subject_name(NameOf(subject));
  if (actor != subject && IsInTheOpen(actor)) {
    shown.set_actor(IdToBytes(actor.id()));
    SetCell(actor.position(), *shown.mutable_from());
    cue.set_actor(The(actor));
  }
  if (kind == protocol::Cue::DEATH) *shown.mutable_picture() = PictureOf(subject);
  Display(subject.dungeon(), is_private ? subject.id() : ObjectId(), display);
}

}  // namespace

void Display(Dungeon& dungeon, ObjectId character, const proto::Display& display) {
  DungeonCore::Of(dungeon).out_tray.Add(
      Output{.kind = Output::kDisplay, .object = character, .text = Serialized(display)});
}

protocol::Picture PictureOf(GameObject object) {
  const auto sprite = StateOf<proto::Sprite>(object);
  const auto graphic = StateOf<proto::Graphic>(object);
  return PictureOf(sprite ? *sprite : proto::Sprite::default_instance(),
                   graphic ? *graphic : proto::Graphic::default_instance());
}

protocol::Picture PictureOf(const proto::Sprite& sprite, const proto::Graphic& graphic) {
  protocol::Picture picture;
  picture.set_image(Printable(sprite.image()));
  picture.set_x(sprite.x());
  picture.set_y(sprite.y());
  picture.set_width(sprite.width());
  picture.set_height(sprite.height());
  picture.set_glyph(Printable(graphic.glyph()));
  picture.set_color(Printable(graphic.color()));
  return picture;
}

void CueSwing(GameObject attacker, GameObject victim) {
  CueDeed(protocol::Cue::SWING, attacker, victim);
}

void CueMissile(GameObject attacker, GameObject victim) {
  CueDeed(protocol::Cue::MISSILE, attacker, victim);
}

void CueHurt(GameObject attacker, GameObject victim, int64_t amount) {
  if (amount > 0) CueDeed(protocol::Cue::HURT, attacker, victim, amount);
}

void CueDeath(GameObject attacker, GameObject victim) {
  CueDeed(protocol::Cue::DEATH, attacker, victim);
}

void SetCell(Position at, proto::Value::Cell& cell) {
  cell.set_x(at.x);
  cell.set_y(at.y);
  if (at.z != 0) cell.set_z(at.z);
}

}  // namespace realmkeep::kit
