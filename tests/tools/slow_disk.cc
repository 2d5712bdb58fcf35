// Preloaded into a daemon, this delays each sync by two seconds while the file `slow` exists.
// It also lists the folders that are synced, by inode, in the file `synced`.

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>

namespace {

int Sync(long call, int descriptor) {
  if (access("slow", F_OK) == 0) sleep(2);
  if (struct stat file{}; fstat(descriptor, &file) == 0 && S_ISDIR(file.st_mode)) {
    std::ofstream("synced", std::ios::app) << file.st_ino << '\n';
  }
  return static_cast<int>(syscall(call, descriptor));
}

}  // namespace

extern "C" int fsync(int descriptor) { return Sync(SYS_fsync, descriptor); }
extern "C" int fdatasync(int descriptor) { return Sync(SYS_fdatasync, descriptor); }
