// Drawing rows, and hiding or spoiling parts of them, so that a smaller share is part of a larger.
#pragma once

#include "study/protocol.hpp"

namespace hgl {

/// Samples take the rows with the lowest hash of their number, or of their group's. That depends
/// neither on which other rows are there, nor on the standard library's distributions.
struct RowDraw {
  Fingerprint key;
  std::span<const Index> groups;

  Index unit(Index row) const { return groups.empty() ? row : groups[row]; }
  std::uint64_t hash(Index row) const { return Fingerprint(key).add(unit(row)).word(); }
  template <class Purpose>
  RowDraw about(const Purpose& purpose) const {
    return {Fingerprint(key).add(purpose), groups};
  }
};

std::size_t share_of(double share, std::size_t count);
/// The rows of `first` are taken before the others.
std::vector<Index> sample_rows(std::vector<Index> rows, std::size_t count, const RowDraw& random,
                               const std::vector<Index>& first = {});

/// These change the trial's training rows; see Protocol::parameters().
void mask_labels(Trial& trial, double share, const RowDraw& random);
void mask_cells(Trial& trial, double share, const RowDraw& random);
void mask_whole_labels(Trial& trial, double share, const RowDraw& random);
void spoil_labels(Trial& trial, double share, const RowDraw& random);

void mask_views(std::vector<View>& views, const std::vector<Index>& rows, double share,
                const RowDraw& random);
void spoil_edges(Task& task, double share, const Fingerprint& key);

}  // namespace hgl
