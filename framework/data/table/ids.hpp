// Finding rows by their ids, also where another program has changed how those are written.
#pragma once

#include "data/table/table.hpp"

namespace hgl {

/// `501` for `501.0`, and `100000` for `1e+05`. None for an id that no program has made a float.
std::optional<std::string> digits_of_float(std::string_view id);

/// An id is found as it was typed. Failing that, `7`, `007`, `7.0` and `7e+00` are one id, and so
/// are `AB-1` and `ab.1`, or `12` and `X12`, as R writes them in a header, if only one row fits.
class IdIndex {
 public:
  explicit IdIndex(const std::vector<std::string>& ids);

  /// no_index if there is none.
  Index find(const std::string& name) const;
  /// `P-01` for `P-01-02A`: the longest id that the name goes on from, after a separator. Else the
  /// name itself.
  std::string without_suffix(const std::string& name) const;
  std::vector<Index> rows_of(const std::vector<std::string>& names) const;
  /// How many of the names are found.
  std::size_t count(const std::vector<std::string>& names) const;
  bool repeats() const { return exact_.size() < ids_.size(); }

 private:
  const std::vector<std::string>& ids_;
  std::unordered_map<std::string_view, Index> exact_;
  /// Made when first needed. A key that several ids share has no_index.
  mutable std::unordered_map<std::string, Index> loose_;
};

/// A column as ids: as they were typed, even where that looks like a gap, as NA does.
std::vector<std::string> typed_ids(const Table& table, Index column);

/// The columns that could name the rows: nearly every row has a word or a whole number of its own.
std::vector<Index> key_columns(const Table& table);

/// The ids of `other`, if they run across the header of `table` and not down one of its columns.
std::optional<std::vector<std::string>> ids_across(const Table& table, const Table& other);

}  // namespace hgl
