// The processes that mpirun started, and messages between them.
#pragma once

#include <memory>
#include <optional>
#include <string>

struct HglMpi;

namespace hgl {

/// One thread at a time may use it.
class Cluster {
 public:
  struct Message {
    int from = 0;
    std::string bytes;
  };

  /// Empty unless this process is one of several MPI ranks.
  static std::optional<Cluster> join();

  int rank() const { return rank_; }
  int size() const { return size_; }

  void send(int to, int tag, const std::string& bytes) const;
  /// Never waits, as MPI would do so by spinning on a core that has runs to do.
  std::optional<Message> poll(int tag) const;

  /// Called after success only: a rank that ends without it makes mpirun stop the others.
  void leave() const;

 private:
  const HglMpi* mpi_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace hgl
