#pragma once

// How a command tells its player what it has done.

#include <absl/functional/function_ref.h>

#include <string>
#include <string_view>

#include "dungeon/kit/common.h"

namespace realmkeep::command {

// The sentence with that key, about the whole of a {thing}.
inline std::string Told(std::string_view key, GameObject thing) {
  return kit::Sentence(kit::PhrasesOf(thing).Text(key, {{"thing", kit::TheWhole(thing)}}));
}

// The line is told first, since what the deed sets off should follow it; a refusal takes it back.
inline absl::Status Narrate(GameObject me, const std::string& line,
                            absl::FunctionRef<absl::Status()> deed) {
  Savepoint unless_refused(me.dungeon());
  me.Tell(line);
  absl::Status done = deed();
  if (done.ok()) unless_refused.Keep();
  return done;
}

}  // namespace realmkeep::command
