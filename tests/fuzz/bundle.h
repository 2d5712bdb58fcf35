#pragma once

#include <string_view>

namespace realmkeep::fuzz {

// Unpacks a bundle into a scratch world directory and reads that. Aborts unless every diagnostic is
// printable, and a world without errors builds, saves and loads.
//
// A bundle is files in a row, each after a line `==> path <==`, as `tail -v -n +1` prints them.
// What comes before the first such line is the file `first_path`, so a plain file is a bundle too.
// `prototypes` is TOML that the world has besides.
void ReadBundle(std::string_view bundle, std::string_view first_path, std::string_view prototypes);

}  // namespace realmkeep::fuzz
