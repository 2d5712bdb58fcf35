#include "realm/console/line_editor.h"

#include <editline/readline.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>

#include "realm/console/terminal.h"

namespace realmkeep::console {
namespace {

// The library's callbacks take no argument of ours.
struct Completion {
  LineEditor::Completer completer;
  std::vector<std::string> matches;
} completion;

char* NextMatch(const char* /*word*/, int /*state*/) {
  if (completion.matches.empty()) return nullptr;
  char* const match = strdup(completion.matches.back().c_str());
  completion.matches.pop_back();
  return match;
}

char** Complete(const char* word, int start, int /*end*/) {
  rl_attempted_completion_over = 1;
  rl_completion_append_character = '\0';
  completion.matches = completion.completer({rl_line_buffer, static_cast<size_t>(start)});
  std::erase_if(completion.matches,
                [&](const std::string& name) { return !name.starts_with(word); });
  return rl_completion_matches(word, NextMatch);
}

volatile std::sig_atomic_t was_interrupted = 0;

// Null at the end of input, and at Ctrl-C.
char* ReadInterruptibly(const std::string& prompt) {
  struct sigaction note{}, before{};
  note.sa_handler = [](int /*signal*/) { was_interrupted = 1; };
  was_interrupted = 0;
  sigaction(SIGINT, &note, &before);
  char* const line = readline(prompt.c_str());
  sigaction(SIGINT, &before, nullptr);
  return line;
}

}  // namespace

LineEditor::LineEditor(Completer completer)
    : is_interactive_(isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1) {
  constexpr int kMostLinesKept = 1000;
  static char word_breaks[] = " \t.:,;=()[]{}+-*/%^#<>~&|\"'";
  if (!is_interactive_) return;
  completion.completer = std::move(completer);
  rl_basic_word_break_characters = rl_completer_word_break_characters = word_breaks;
  rl_attempted_completion_function = Complete;
  using_history();
  stifle_history(kMostLinesKept);
  if (const char* const home = std::getenv("HOME")) {
    history_file_ = std::string(home) + "/.realmkeep_history";
    read_history(history_file_.c_str());
  }
}

LineEditor::~LineEditor() { completion = {}; }

std::optional<std::string> LineEditor::Read(const std::string& prompt) {
  if (!is_interactive_) {
    std::string line;
    return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
  }
  const std::unique_ptr<char, decltype(&std::free)> line(ReadInterruptibly(prompt), std::free);
  if (line == nullptr && was_interrupted != 0) {
    Print("\n");
    return "";
  }
  if (line == nullptr) return std::nullopt;
  if (*line != '\0') {
    add_history(line.get());
    if (!history_file_.empty()) write_history(history_file_.c_str());
  }
  return line.get();
}

}  // namespace realmkeep::console
