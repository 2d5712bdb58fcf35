#include "tools/realm-load/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <utility>
#include <vector>

#include "base/status.h"

namespace realmkeep::load {

absl::StatusOr<std::unique_ptr<Child>> Child::StartDaemon(const std::filesystem::path& world,
                                                          const std::string& threading,
                                                          const std::filesystem::path& log) {
  std::vector<std::string> command{"realmd", world};
  if (!threading.empty()) command.push_back("--threading=" + threading);
  return Start(std::move(command), log);
}

absl::StatusOr<std::unique_ptr<Child>> Child::Start(std::vector<std::string> command,
                                                    const std::filesystem::path& log) {
  command[0] = std::filesystem::read_symlink("/proc/self/exe").replace_filename(command[0]);
  if (access(command[0].c_str(), X_OK) != 0) return NotFound("{} is not there to run", command[0]);
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return Unavailable("cannot make a pipe");

  const pid_t pid = fork();
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDOUT_FILENO);
    dup2(open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR), STDERR_FILENO);
    execv(arguments[0], arguments.data());
    _exit(127);
  }
  close(ends[1]);
  std::unique_ptr<Child> child(new Child(pid, ends[0], log));
  if (pid < 0) return Unavailable("cannot start {}", command[0]);
  return child;
}

Child::~Child() {
  if (pid_ > 0) End(SIGKILL);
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

double Child::BusySeconds() const {
  clockid_t clock{};
  timespec busy{};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &busy);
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
  kill(pid_, signal);
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return status;
}

}  // namespace realmkeep::load
