#include "study/mpi.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <hgl/spec.hpp>

#include "study/mpi_module.h"
#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

std::optional<std::size_t> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  const std::int64_t number = text == nullptr ? -1 : parse_integer(text).value_or(-1);
  return number < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(number));
}

}  // namespace

std::optional<Launch> Launch::detect() {
  struct Launcher {
    const char* size;
    const char* rank;
  };
  // Open MPI, MVAPICH, MPICH and Intel MPI, then srun, inside which any of the others may run.
  // SLURM_NTASKS would not do: a batch script has it too, and is one process.
  static const std::array launchers = {Launcher{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                       Launcher{"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"},
                                       Launcher{"PMI_SIZE", "PMI_RANK"},
                                       Launcher{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};
  for (const Launcher& launcher : launchers) {
    const std::optional<std::size_t> size = number_in(launcher.size);
    if (!size) {
      continue;
    }
    if (*size <= 1) {
      return std::nullopt;
    }
    const std::optional<std::size_t> rank = number_in(launcher.rank);
    return Launch{launcher.size, rank && *rank < *size ? rank : std::nullopt, *size,
                  &launcher == &launchers.front()};
  }
  for (const char* rank : {"PMIX_RANK", "PMI_RANK", "PALS_RANKID", "ALPS_APP_PE", "SLURM_PROCID"}) {
    if (number_in(rank).value_or(0) > 0) {
      return Launch{rank};
    }
  }
  return std::nullopt;
}

std::optional<MpiWorld> MpiWorld::start(const Launch& launch) {
  const Path file = installed_plugin_dir().parent_path() / "mpi.so";
  if (!launch.by_open_mpi || !std::filesystem::exists(file)) {
    return std::nullopt;
  }
  // Open MPI's own components look for its symbols among the global ones.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  MpiWorld world;
  world.mpi_ = library == nullptr ? nullptr : static_cast<const HglMpi*>(dlsym(library, "hgl_mpi"));
  if (world.mpi_ == nullptr) {
    throw std::runtime_error(fmt::format("cannot load MPI: {}", dlerror()));
  }
  if (world.mpi_->start(&world.rank_, &world.size_) == 0) {
    throw std::runtime_error("this MPI cannot be used with threads; use --shard I/N instead");
  }
  if (static_cast<std::size_t>(world.size_) != launch.size) {
    // The launcher is that of another installation, so each process found itself alone.
    world.finish();
    return std::nullopt;
  }
  return world;
}

void MpiWorld::send(int to, int tag, const std::string& bytes) const {
  mpi_->send(to, tag, bytes.data(), static_cast<int>(bytes.size()));
}

std::optional<MpiWorld::Message> MpiWorld::poll(int tag) const {
  Message message;
  const int count = mpi_->peek(tag, &message.from);
  if (count < 0) {
    return std::nullopt;
  }
  message.bytes.resize(static_cast<std::size_t>(count));
  mpi_->receive(message.from, tag, message.bytes.data(), count);
  return message;
}

void MpiWorld::finish() const { mpi_->finish(); }

}  // namespace hgl
