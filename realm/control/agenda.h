#pragma once

#include <functional>
#include <map>
#include <utility>

#include "realm/control/registrar_parts.h"

namespace realmkeep {

// What the registrar has put off. All of it runs on the registrar's thread, in a later turn.
class Agenda {
 public:
  using Work = std::function<void()>;

  explicit Agenda(const RegistrarParts& parts) : parts_(parts) {}

  void After(Duration pause, Work work) {
    postponed_.emplace(parts_.clock.Now() + pause, std::move(work));
  }

  // A callback for any thread, which has `work` called with the same arguments on this one. It may
  // outlive the registrar, and then does nothing.
  auto Here(auto work) const {
    return [&realm = parts_.realm, has_left = parts_.has_left,
            work = std::move(work)](auto... arguments) {
      realm.ToRegistrar([has_left, work, ... arguments = std::move(arguments)] {
        if (!*has_left) work(arguments...);
      });
    };
  }

  // Once all that has its place by now is durable.
  void WhenDurable(Work work) { parts_.journal.WhenDurable(Here(std::move(work))); }

  Time next_due() const { return postponed_.empty() ? kNever : postponed_.begin()->first; }

  void RunOneIfDue() {
    if (next_due() <= parts_.clock.Now()) postponed_.extract(postponed_.begin()).mapped()();
  }

 private:
  const RegistrarParts& parts_;
  std::multimap<Time, Work> postponed_;
};

}  // namespace realmkeep
