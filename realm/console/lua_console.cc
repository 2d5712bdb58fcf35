#include "realm/console/lua_console.h"

#include <absl/strings/ascii.h>

#include "base/status.h"
#include "realm/console/evaluation.h"
#include "realm/console/line_editor.h"
#include "realm/console/table.h"
#include "realm/console/terminal.h"

namespace realmkeep::console {
namespace {

// The expression that a final `.` or `:` takes a member of, as in `realm.find(id)`. Empty for none.
std::string_view SubjectIn(std::string_view before) {
  if (before.ends_with("..") || !(before.ends_with('.') || before.ends_with(':'))) return "";
  before.remove_suffix(1);
  size_t start = before.size();
  for (int depth = 0; start > 0; --start) {
    const char c = before[start - 1];
    depth += (c == ')' || c == ']' ? 1 : 0) - (c == '(' || c == '[' ? 1 : 0);
    const bool is_of_path =
        absl::ascii_isalnum(c) || std::string_view("_.:([").find(c) != std::string_view::npos;
    if (depth < 0 || (depth == 0 && (!is_of_path || before.substr(0, start).ends_with(".."))))
      break;
  }
  return before.substr(start);
}

class LuaConsole {
 public:
  explicit LuaConsole(const Interlocutor& interlocutor) : interlocutor_(interlocutor) {}

  absl::Status Run() {
    if (editor_.is_interactive()) Note("Type Lua, or .help. Tab completes, and Ctrl-D ends.");
    while (const std::optional<std::string> line =
               editor_.Read(chunk_.empty() ? interlocutor_.prompt() + "> " : "... ")) {
      if (chunk_.empty() && line->starts_with(".quit")) break;
      const bool is_command = chunk_.empty() && line->size() > 1 && line->front() == '.' &&
                              absl::ascii_isalpha((*line)[1]);
      const absl::Status status = is_command ? Obey(*line) : Evaluate(*line);
      if (absl::IsUnavailable(status)) return status;
      if (!status.ok()) Note(MessageOf(status));
      failures_ += status.ok() ? 0 : 1;
    }
    if (editor_.is_interactive()) {
      Print("\n");
      return absl::OkStatus();
    }
    if (!chunk_.empty()) return Invalid("the input has ended in the middle of a chunk");
    return failures_ == 0 ? absl::OkStatus() : Invalid("{} failed", Counted(failures_, "chunk"));
  }

 private:
  proto::admin::EvalRequest RequestFor(std::string_view code) const {
    proto::admin::EvalRequest request;
    request.set_code(std::string(code));
    request.set_variables(variables_);
    return request;
  }

  // At a terminal, an empty line gives up on a chunk that is not complete.
  absl::Status Evaluate(const std::string& line) {
    const std::string chunk = std::exchange(chunk_, "") + line;
    RK_ASSIGN_OR_RETURN(const proto::admin::EvalReply reply,
                        interlocutor_.evaluate(RequestFor(chunk)));
    if (reply.is_incomplete() && !(line.empty() && editor_.is_interactive())) {
      chunk_ = chunk + '\n';
      return absl::OkStatus();
    }
    Show(reply);
    if (reply.has_failure()) {
      ++failures_;
    } else {
      variables_ = reply.variables();
    }
    return absl::OkStatus();
  }

  absl::Status Obey(const std::string& line) const {
    const size_t space = std::min(line.find(' '), line.size());
    const std::string name = line.substr(1, space - 1);
    Table help("<<");
    for (const Interlocutor::Command& command : interlocutor_.commands) {
      if (command.name == name)
        return command.run(std::string(absl::StripAsciiWhitespace(line.substr(space))));
      help.Add({'.' + command.name, command.help});
    }
    if (name != "help") return Invalid("there is no .{}; try .help", name);
    help.Add({".quit", "end the console"});
    Print("All else is Lua. After `NAME = VALUE`, later lines can use that name.\n" +
          help.ToString());
    return absl::OkStatus();
  }

  std::vector<std::string> Complete(std::string_view before) const {
    if (before == ".") {
      std::vector<std::string> names{"help", "quit"};
      for (const Interlocutor::Command& command : interlocutor_.commands)
        names.push_back(command.name);
      return names;
    }
    proto::admin::EvalRequest request = RequestFor(SubjectIn(before));
    request.set_lists_members(true);
    const absl::StatusOr<proto::admin::EvalReply> reply =
        interlocutor_.evaluate(std::move(request));
    if (!reply.ok()) return {};
    return {reply->members().begin(), reply->members().end()};
  }

  const Interlocutor& interlocutor_;
  LineEditor editor_{[this](std::string_view before) { return Complete(before); }};
  // The lines so far of one that is not complete.
  std::string chunk_;
  std::string variables_;
  uint64_t failures_ = 0;
};

}  // namespace

absl::Status RunConsole(const Interlocutor& interlocutor) { return LuaConsole(interlocutor).Run(); }

}  // namespace realmkeep::console
