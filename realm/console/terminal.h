#pragma once

// Results go to standard output, and all else to standard error.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace realmkeep::console {

// Writes to standard output as it is, so text from the world must have been through Printable. If
// the write fails the program ends here: quietly with 0 if the reader has left, and else with 1.
void Print(std::string_view text);

// Writes one line to standard error, made printable.
void Note(std::string_view line);
void NoteLines(std::string_view lines);

// Lines of any bytes, made printable, each after `indent` and with a line break at its end.
std::string Indented(std::string_view lines, std::string_view indent);

// "1 object", "2 objects".
std::string Counted(uint64_t count, std::string_view noun);

// The path as one would type it in a shell.
std::string ShellWord(const std::filesystem::path& path);

// Whether the descriptor is a terminal that understands escape sequences.
bool IsTerminal(int descriptor);

// How many columns of a terminal printable text takes.
size_t WidthOf(std::string_view text);

}  // namespace realmkeep::console
