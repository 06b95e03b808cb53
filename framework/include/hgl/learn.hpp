// Running a spec on matrices in one call. session.hpp offers more, such as models.
#pragma once

#include <armadillo>
#include <hgl/operator.hpp>
#include <hgl/task.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hgl {

struct LearnOptions {
  /// Replaces the spec's own seed.
  std::optional<std::uint64_t> seed = {};
  /// With 0, every core that the process may use.
  std::size_t threads = 0;
  /// Folders of plugins to use beside the installed ones.
  std::vector<std::string> plugin_dirs = {};
  /// Lets the spec name libraries by path, and programs to run.
  bool allow_code = false;
};

struct Learned {
  /// labels × instances.
  arma::mat scores;
  /// 0 or 1; known cells are kept.
  arma::uchar_mat predictions;
  /// Instances that no label could reach.
  std::vector<Index> unreached;
  std::optional<Convergence> convergence;
  std::vector<std::string> warnings;
  /// YAML with every default and tuned value filled in.
  std::string spec;
};

/// Runs a spec, given as YAML text such as "{hgl: 1, extends: auto}". Throws InputError.
HGL_API Learned learn(const std::string& spec, const Task& task, const LearnOptions& options = {});

}  // namespace hgl
