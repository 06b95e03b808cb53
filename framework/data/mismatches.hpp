// Where new rows are unlike all that a model was fitted on.
#pragma once

#include "data/stored_columns.hpp"

namespace hgl {

class Mismatches {
 public:
  /// `are_allowed` is `mismatch: allow`.
  Mismatches(bool are_allowed, std::size_t fitted_rows, const Context& context)
      : are_allowed_(are_allowed), fitted_rows_(fitted_rows), context_(context) {}

  /// Stops the work or, if mismatches are allowed, warns.
  void report(const std::string& cause, const std::string& remedy) const;

  /// Keeps the cells that are far out of range or hold nothing known, and reports a whole such
  /// column. `texts` are its levels.
  void check_column(const StoredView& view, const TypedColumn& column, const Source& source,
                    const Encoding& encoding, const std::vector<std::string>& texts);

  /// In the order of the rows. Warns if there are any.
  std::vector<OddCell> take_cells();

 private:
  bool are_allowed_;
  std::size_t fitted_rows_;
  const Context& context_;
  std::vector<OddCell> cells_;
  std::vector<std::uint8_t> cells_in_row_;
};

}  // namespace hgl
