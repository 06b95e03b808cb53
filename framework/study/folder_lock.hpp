// Tells the processes that work in one study's folder of each other.
#pragma once

#include "support/system/files.hpp"

namespace hgl {

/// The kernel drops these locks when their process ends, however it ends. On a file system that has
/// no locks, each process finds itself alone.
class FolderLock {
 public:
  /// Waits until no other process is starting in the folder.
  explicit FolderLock(const Path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  bool others_at_work() const;
  /// Counts this process as at work from now on, and lets the next one start.
  void start_work() const;

 private:
  int descriptor_;
};

}  // namespace hgl
