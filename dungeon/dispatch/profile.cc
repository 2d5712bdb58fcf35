#include "dungeon/dispatch/profile.h"

namespace realmkeep {
namespace {

template <class T>
T& EntryFor(Profile::ByName<T>& entries, std::string_view name) {
  const auto found = entries.find(name);
  return found != entries.end() ? found->second : entries[std::string(name)];
}

}  // namespace

Profile::Call::Call(Profile& profile, std::string_view handler)
    : profile_(profile), outer_handler_(profile.handler_), outer_line_(profile.line_) {
  profile_.Pause();
  profile_.handler_ = &EntryFor(profile_.handlers_, handler);
  ++profile_.handler_->runs;
  profile_.line_ = nullptr;
  profile_.Resume();
}

Profile::Call::~Call() {
  profile_.Pause();
  profile_.handler_ = outer_handler_;
  profile_.line_ = outer_line_;
  profile_.Resume();
}

void Profile::OnLine(std::string_view file, int number) {
  Pause();
  line_ = &EntryFor(lines_, file)[number];
  ++line_->runs;
  Resume();
}

void Profile::Pause() {
  const auto elapsed = std::chrono::steady_clock::now() - since_;
  if (handler_ != nullptr) handler_->time += elapsed;
  if (line_ != nullptr) line_->time += elapsed;
}

}  // namespace realmkeep
