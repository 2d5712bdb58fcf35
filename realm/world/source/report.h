#pragma once

#include <fmt/core.h>

#include <forward_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "realm/world/source/location.h"

namespace realmkeep::source {

// Collects the mistakes of one piece of reading, on one thread. Readers note a mistake here and
// carry on with what is sound, so that one run finds them all.
class Report {
 public:
  struct Finding {
    Location where;
    std::string message;
    bool warning = false;
    // How often the same was said of the same file after this, and not listed.
    size_t unlisted = 0;
    // Lines that would mend it, to be copied as they are.
    std::string mend;
  };

  // While it lives, errors are warnings that end by saying what comes of them. That is for files
  // which a world can do without.
  class Lenience {
   public:
    Lenience(Report& report, std::string outcome)
        : report_(report), earlier_(std::exchange(report.outcome_, std::move(outcome))) {}
    Lenience(const Lenience&) = delete;
    Lenience& operator=(const Lenience&) = delete;
    ~Lenience() { report_.outcome_ = std::move(earlier_); }

   private:
    Report& report_;
    std::string earlier_;
  };

  Report() = default;
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  // Line 1, column 1 of a file. Locations made from it are valid for as long as this report.
  Location StartOf(std::string path);

  template <class... Args>
  void Error(Location where, fmt::format_string<Args...> format, Args&&... args) {
    Add({where, fmt::format(format, std::forward<Args>(args)...)});
  }

  template <class... Args>
  void Warn(Location where, fmt::format_string<Args...> format, Args&&... args) {
    Add({where, fmt::format(format, std::forward<Args>(args)...), /*warning=*/true});
  }

  void Advise(Location where, std::string message, std::string mend) {
    Add({where, std::move(message), /*warning=*/true, 0, std::move(mend)});
  }

  // Counts those that are not listed too.
  size_t errors() const { return errors_; }

  // If so, further errors are only counted, and are not worth any effort to word.
  bool full() const;

  std::span<const Finding> findings() const { return findings_; }

 private:
  struct Repeats {
    size_t listed = 0;
    // An index into `findings_`.
    size_t last = 0;
  };

  void Add(Finding finding);

  std::forward_list<std::string> paths_;
  std::vector<Finding> findings_;
  std::map<std::pair<const std::string*, std::string>, Repeats> repeats_;
  // Of the Lenience, if there is one.
  std::string outcome_;
  size_t errors_ = 0;
  size_t listed_errors_ = 0;
};

// What an author wrote, in double quotes and cut to a length that suits a message.
std::string Quoted(std::string_view text);

}  // namespace realmkeep::source
