#include "study/cluster.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <hgl/registry.hpp>

#include "core/files.hpp"
#include "core/text.hpp"
#include "study/mpi_module.h"

namespace hgl {
namespace {

bool launched_with_others() {
  // Open MPI's launcher sets the first, and MPICH's the second.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name)) {
      return parse_integer(size).value_or(1) > 1;
    }
  }
  return false;
}

}  // namespace

std::optional<Cluster> Cluster::join() {
  if (!launched_with_others()) {
    return std::nullopt;
  }
  const Path file = installed_plugin_dir().parent_path() / "mpi.so";
  if (!std::filesystem::exists(file)) {
    throw InputError(
        "this hgl was built without MPI; install Open MPI and build it again, or give each process "
        "its own --shard I/N");
  }
  // Open MPI's own components look for its symbols among the global ones.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  Cluster cluster;
  cluster.mpi_ =
      library == nullptr ? nullptr : static_cast<const HglMpi*>(dlsym(library, "hgl_mpi"));
  if (cluster.mpi_ == nullptr) {
    throw std::runtime_error(fmt::format("cannot load MPI: {}", dlerror()));
  }
  if (cluster.mpi_->start(&cluster.rank_, &cluster.size_) == 0) {
    throw std::runtime_error("this MPI cannot be used with threads; use --shard I/N instead");
  }
  return cluster;
}

void Cluster::send(int to, int tag, const std::string& bytes) const {
  mpi_->send(to, tag, bytes.data(), static_cast<int>(bytes.size()));
}

std::optional<Cluster::Message> Cluster::poll(int tag) const {
  Message message;
  const int count = mpi_->peek(tag, &message.from);
  if (count < 0) {
    return std::nullopt;
  }
  message.bytes.resize(static_cast<std::size_t>(count));
  mpi_->receive(message.from, tag, message.bytes.data(), count);
  return message;
}

void Cluster::leave() const { mpi_->finish(); }

}  // namespace hgl
