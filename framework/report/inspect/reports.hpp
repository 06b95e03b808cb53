// Bounds and inspections as text for a terminal, as JSON, and as files for other programs.
#pragma once

#include "inspect/bound.hpp"
#include "support/system/outputs.hpp"

namespace hgl {

std::string bound_text(const Bound& bound);
std::string bound_json(const Bound& bound, const Context& context);

std::string inspection_text(const Inspection& inspection);
std::string inspection_json(const Inspection& inspection);

struct ExportOptions {
  /// Of the spectral embedding.
  std::size_t dimensions = 2;
  /// A Laplacian whose hyperedges would expand to more entries is written as S and B of S − B Bᵀ.
  double max_expanded_entries = 1e7;
};

/// Writes the summary, the hypergraphs, the Laplacians and the embedding to the claimed folder.
/// Returns their names.
std::vector<std::string> write_inspection(const Inspection& inspection, const Dataset& dataset,
                                          Outputs& outputs, const ExportOptions& options,
                                          const Context& context);

}  // namespace hgl
