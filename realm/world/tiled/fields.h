#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "realm/world/source/element.h"
#include "realm/world/source/report.h"

namespace realmkeep::tiled {

// A view of one table of a Tiled document. A field that is absent has its default; so has one of
// the wrong type, which is reported.
class Fields {
 public:
  Fields(const source::Element& table, source::Report& report) : table_(&table), report_(&report) {}

  // The same, with `defaults` supplying the fields that this lacks, as a template does.
  Fields Over(const Fields& defaults) const;

  const source::Element& node() const { return *table_; }
  const source::Element* Find(std::string_view key) const;

  // That of the field if there is one, and else that of the table.
  source::Location Where(std::string_view key) const;

  std::string Text(std::string_view key) const;
  double Number(std::string_view key) const;
  bool Flag(std::string_view key, bool if_absent = false) const;
  int64_t Integer(std::string_view key, int64_t min, int64_t max) const;
  std::optional<Fields> Table(std::string_view key) const;

  // The tables in a list; or in a dictionary, as old files have them.
  std::vector<Fields> Tables(std::string_view key) const;

  // The "class", or the "type" that most versions call it; null if it is empty.
  const source::Element* Class() const;

 private:
  const source::Element* table_;
  const source::Element* defaults_ = nullptr;
  source::Report* report_;
};

// A finite number, with or without white space around it.
std::optional<double> ParseNumber(const std::string& text);

// Takes a whole number, or text that spells one.
std::optional<int64_t> ReadLooseInteger(const source::Element& node, int64_t min, int64_t max,
                                        source::Report& report);

}  // namespace realmkeep::tiled
