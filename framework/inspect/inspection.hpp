// What `hgl inspect` finds, and the files that it writes.
#pragma once

#include "inspect/term_summary.hpp"
#include "support/system/files.hpp"

namespace hgl {

struct Inspection {
  DataSummary data;
  /// Both are set if there is a spec with terms.
  std::optional<GraphModel> model = {};
  std::optional<TermSummary> terms = {};
};

Inspection inspect(const Dataset& dataset, const Split& split, const std::optional<Spec>& spec,
                   const Context& context);

struct ExportOptions {
  /// Of the spectral embedding.
  std::size_t dimensions = 2;
  /// A Laplacian whose hyperedges would expand to more entries is written as S and B of S − B Bᵀ.
  double most_expanded_entries = 1e7;
};

/// Writes the summary, the hypergraphs, the Laplacians and the embedding; if one of them cannot be
/// written, none replaces an older file. Returns their names.
std::vector<std::string> write_inspection(const Inspection& inspection, const Dataset& dataset,
                                          const Path& folder, const ExportOptions& options,
                                          const Context& context);

}  // namespace hgl
