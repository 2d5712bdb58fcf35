#include "tools/realm-load/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <grp.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <fstream>
#include <sstream>
#include <utility>
#include <vector>

#include "base/status.h"

namespace realmkeep::load {
namespace {

// Between fork and exec.
bool Confine(const Child::Options& options) {
  if (options.core) {
    cpu_set_t cores{};
    CPU_SET(*options.core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) return false;
  }
  return !options.user || (chdir("/") == 0 && setgroups(0, nullptr) == 0 &&
                           setgid(options.user->group) == 0 && setuid(options.user->id) == 0);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Child>> Child::StartDaemon(const std::filesystem::path& world,
                                                          const std::string& threading,
                                                          const std::filesystem::path& log) {
  std::vector<std::string> command{"realmd", world};
  if (!threading.empty()) command.push_back("--threading=" + threading);
  return Start(std::move(command), log);
}

absl::StatusOr<std::unique_ptr<Child>> Child::Start(std::vector<std::string> command,
                                                    const std::filesystem::path& log) {
  return Start(std::move(command), log, Options());
}

absl::StatusOr<std::unique_ptr<Child>> Child::Start(std::vector<std::string> command,
                                                    const std::filesystem::path& log,
                                                    const Options& options) {
  command[0] = std::filesystem::read_symlink("/proc/self/exe").parent_path() / command[0];
  if (access(command[0].c_str(), X_OK) != 0) return NotFound("{} is not there to run", command[0]);
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return Unavailable("cannot make a pipe");

  const pid_t pid = fork();
  if (pid == 0) {
    const int flags = O_WRONLY | O_CREAT | (options.keeps_log ? O_APPEND : O_TRUNC);
    dup2(open(log.c_str(), flags, S_IRUSR | S_IWUSR), STDERR_FILENO);
    dup2(options.is_server ? STDERR_FILENO : ends[1], STDOUT_FILENO);
    if (!Confine(options)) _exit(126);
    // A change of user would clear this.
    prctl(PR_SET_PDEATHSIG, options.last_signal);
    char path[] = "PATH=/usr/bin:/bin";
    char* const bare[] = {path, nullptr};
    execve(arguments[0], arguments.data(), options.is_bare ? bare : environ);
    _exit(127);
  }
  close(ends[1]);
  std::unique_ptr<Child> child(new Child(pid, ends[0], log, options.last_signal));
  if (pid < 0) return Unavailable("cannot start {}", command[0]);
  return child;
}

absl::StatusOr<std::string> Child::Run(std::vector<std::string> command,
                                       const std::filesystem::path& log, const Options& options) {
  const std::string program = command[0];
  RK_ASSIGN_OR_RETURN(const auto child, Start(std::move(command), log, options));
  std::string output;
  char piece[4096];
  for (ssize_t size = 0; (size = read(child->output_, piece, sizeof piece)) > 0;)
    output.append(piece, size);
  if (child->End(/*signal=*/0) != 0) return Unavailable("{} failed:\n{}", program, TailOf(log));
  return output;
}

Child::~Child() {
  End(last_signal_);
  close(output_);
}

bool Child::IsReady(Duration patience) {
  pollfd output{.fd = output_, .events = POLLIN};
  const timespec timeout{patience.count() / 1'000'000, patience.count() % 1'000'000 * 1000};
  return ppoll(&output, 1, &timeout, nullptr) > 0 && (output.revents & POLLIN) != 0;
}

std::string Child::ReadLine() const {
  std::string line;
  for (char next = 0; read(output_, &next, 1) == 1 && next != '\n';) line += next;
  return line;
}

bool Child::IsBusy(std::string_view thread) const {
  std::error_code error;
  for (const auto& task :
       std::filesystem::directory_iterator(fmt::format("/proc/{}/task", pid_), error)) {
    std::string id, name, state;
    std::ifstream(task.path() / "stat") >> id >> name >> state;
    if (name == fmt::format("({})", thread)) return state == "R" || state == "D";
  }
  return false;
}

std::string Child::LoggedAfter(std::string_view words) const {
  std::ifstream log(log_);
  for (std::string line; std::getline(log, line);) {
    if (const size_t at = line.find(words); at != line.npos) return line.substr(at + words.size());
  }
  return "";
}

double Child::BusySeconds() const { return BusySecondsOf(pid_); }

double BusySecondsOf(pid_t process) {
  clockid_t clock{};
  timespec busy{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &busy);
  return static_cast<double>(busy.tv_sec) + static_cast<double>(busy.tv_nsec) / 1e9;
}

double ResidentBytes(pid_t process) {
  size_t size = 0, pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> size >> pages;
  return static_cast<double>(pages * getpagesize());
}

absl::Status Child::Failure(std::string_view what) const {
  std::ostringstream log;
  log << std::ifstream(log_).rdbuf();
  return Refused("realmd {}; its log:\n{}", what, log.str());
}

int Child::End(int signal) {
  Signal(signal);
  if (pid_ > 0) waitpid(std::exchange(pid_, 0), &status_, 0);
  return status_;
}

void Child::Signal(int signal) const {
  if (pid_ > 0) kill(pid_, signal);
}

std::optional<int> Child::Ended() {
  if (pid_ > 0 && waitpid(pid_, &status_, WNOHANG) != pid_) return std::nullopt;
  pid_ = 0;
  return status_;
}

std::string TailOf(const std::filesystem::path& log) {
  constexpr size_t kLines = 25;
  std::deque<std::string> lines;
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    lines.push_back(line);
    if (lines.size() > kLines) lines.pop_front();
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace realmkeep::load
