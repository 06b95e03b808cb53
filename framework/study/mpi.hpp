// The processes that a launcher started, and messages between them.
#pragma once

#include <optional>
#include <string>

struct HglMpi;

namespace hgl {

/// What the environment says of a launcher that started this process with others.
struct Launch {
  /// The environment variable that gave it away.
  std::string variable;
  /// Empty if the launcher does not say both which of how many processes this is.
  std::optional<std::size_t> rank = {};
  std::size_t size = 0;
  bool by_open_mpi = false;

  static std::optional<Launch> detect();
};

/// The ranks of an MPI job. One thread at a time may use it.
class MpiWorld {
 public:
  struct Message {
    int from = 0;
    std::string bytes;
  };

  /// Empty unless hgl was built with the MPI whose launcher this is.
  static std::optional<MpiWorld> start(const Launch& launch);

  int rank() const { return rank_; }
  int size() const { return size_; }

  void send(int to, int tag, const std::string& bytes) const;
  /// Never waits, as MPI would do so by spinning on a core that has runs to do.
  std::optional<Message> poll(int tag) const;

  /// Called after success only: a rank that ends without it makes mpirun stop the others.
  void finish() const;

 private:
  const HglMpi* mpi_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace hgl
