#include "study/folder_lock.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace hgl {
namespace {

/// The two bytes of the lock file.
enum LockByte { starting_byte, working_byte };

/// Returns the type of lock that the call left in its request.
int lock_byte(int descriptor, int command, short type, LockByte byte) {
  struct flock request = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  return fcntl(descriptor, command, &request) == 0 ? request.l_type : F_UNLCK;
}

}  // namespace

FolderLock::FolderLock(const Path& folder)
    : descriptor_(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  lock_byte(descriptor_, F_OFD_SETLKW, F_WRLCK, starting_byte);
}

FolderLock::~FolderLock() { close(descriptor_); }

bool FolderLock::others_at_work() const {
  return lock_byte(descriptor_, F_OFD_GETLK, F_WRLCK, working_byte) != F_UNLCK;
}

void FolderLock::start_work() const {
  lock_byte(descriptor_, F_OFD_SETLK, F_RDLCK, working_byte);
  lock_byte(descriptor_, F_OFD_SETLK, F_UNLCK, starting_byte);
}

}  // namespace hgl
