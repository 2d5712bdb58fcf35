#include "dungeon/kit/member_list.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/limits.h"

namespace realmkeep::kit {

namespace {

using Members = std::vector<MemberList::Member>;
using SavedMembers = google::protobuf::RepeatedPtrField<proto::Party::Member>;

Members ReadMembers(const SavedMembers& saved) {
  Members members;
  for (const proto::Party::Member& member : saved) {
    if (members.size() < limits::kMaxPartyMembers) members.push_back({member.id(), member.name()});
  }
  return members;
}

void Write(const Members& members, SavedMembers& saved) {
  saved.Clear();
  for (const auto& [id, name] : members) {
    proto::Party::Member& member = *saved.Add();
    member.set_id(id);
    member.set_name(name);
  }
}

Members::const_iterator Find(const Members& members, const std::string& id) {
  return std::ranges::find(members, id, &MemberList::Member::id);
}

}  // namespace

MemberList::MemberList(std::string party, Member founder)
    : party_(std::move(party)), members_{std::move(founder)} {}

MemberList::MemberList(const proto::Party& state)
    : party_(state.id()),
      members_(ReadMembers(state.members())),
      absent_(ReadMembers(state.absent())),
      term_(state.term()),
      revision_(state.revision()) {}

void MemberList::WriteTo(proto::Party& state) const {
  state.set_id(party_);
  state.set_leader(leader());
  Write(members_, *state.mutable_members());
  Write(absent_, *state.mutable_absent());
  state.set_term(term_);
  state.set_revision(revision_);
}

bool MemberList::IsMember(const std::string& id) const {
  return Find(members_, id) != members_.end();
}

bool MemberList::IsAbsent(const std::string& id) const {
  return Find(absent_, id) != absent_.end();
}

bool MemberList::IsFull() const { return members_.size() >= limits::kMaxPartyMembers; }

std::string MemberList::After(const std::string& id) const {
  const auto member = Find(members_, id);
  return members_.end() - member > 1 ? member[1].id : "";
}

std::strong_ordering MemberList::CompareAge(const MemberList& other) const {
  return std::tuple(term_, revision_, leader()) <=>
         std::tuple(other.term_, other.revision_, other.leader());
}

void MemberList::Admit(Member member) {
  Drop(member.id);
  members_.push_back(std::move(member));
}

void MemberList::Drop(const std::string& id) {
  const auto matches = [&](const Member& member) { return member.id == id; };
  std::erase_if(members_, matches);
  std::erase_if(absent_, matches);
  ++revision_;
}

void MemberList::MarkAbsent(const std::string& id) {
  const auto member = Find(members_, id);
  if (member == members_.end()) return;
  if (absent_.size() >= limits::kMaxPartyMembers) absent_.erase(absent_.begin());
  absent_.push_back(*member);
  members_.erase(member);
  ++revision_;
}

void MemberList::TakeOver(Member heir) {
  while (!members_.empty() && leader() != heir.id) MarkAbsent(leader());
  if (members_.empty()) Admit(std::move(heir));
  ++term_;
}

}  // namespace realmkeep::kit
