#pragma once

// A party's roster as a plain value: the fields of proto::Party that all members share. No part of
// the API.

#include <compare>
#include <string>
#include <vector>

#include "proto/kit.pb.h"

namespace realmkeep::kit {

class MemberList {
 public:
  struct Member {
    bool operator==(const Member&) const = default;

    std::string id;
    std::string name;
  };

  // That of no party.
  MemberList() = default;
  // That of a new one.
  MemberList(std::string party, Member founder);
  explicit MemberList(const proto::Party& state);

  // Leaves the other fields as they are.
  void WriteTo(proto::Party& state) const;

  // Empty for no party.
  const std::string& party() const { return party_; }
  // Empty if there are no members.
  std::string leader() const { return members_.empty() ? "" : members_.front().id; }
  const std::vector<Member>& members() const { return members_; }
  const std::vector<Member>& absent() const { return absent_; }

  bool IsMember(const std::string& id) const;
  bool IsAbsent(const std::string& id) const;
  bool IsFull() const;

  // Who follows `id` in the order of succession; empty if nobody does.
  std::string After(const std::string& id) const;

  // Of two rosters of one party, the greater stands. Two members who each took over have different
  // leaders, so one of them always yields.
  std::strong_ordering CompareAge(const MemberList& other) const;

  // Each of these makes the roster newer.
  void Admit(Member member);
  void Drop(const std::string& id);
  void MarkAbsent(const std::string& id);
  // All who were ahead of `heir` become absent.
  void TakeOver(Member heir);

  bool operator==(const MemberList&) const = default;

 private:
  std::string party_;
  std::vector<Member> members_;
  std::vector<Member> absent_;
  uint64_t term_ = 0;
  uint64_t revision_ = 0;
};

}  // namespace realmkeep::kit
