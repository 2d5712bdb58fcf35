// Preloaded into a daemon, this delays each sync by two seconds while the file `slow` exists.

#include <sys/syscall.h>
#include <unistd.h>

namespace {

int Sync(long call, int descriptor) {
  if (access("slow", F_OK) == 0) sleep(2);
  return static_cast<int>(syscall(call, descriptor));
}

}  // namespace

extern "C" int fsync(int descriptor) { return Sync(SYS_fsync, descriptor); }
extern "C" int fdatasync(int descriptor) { return Sync(SYS_fdatasync, descriptor); }
