#pragma once

#include <string>
#include <string_view>

namespace realmkeep::display {

// As Printable, but line feeds stay.
std::string PrintableLines(std::string_view text);

// A refusal or the like as a printable sentence; empty if it is.
std::string SentenceOf(std::string_view phrase);

}  // namespace realmkeep::display
