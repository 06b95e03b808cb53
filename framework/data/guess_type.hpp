// The type of a column for which none is declared.
#pragma once

#include "data/column_type.hpp"
#include "data/table.hpp"

namespace hgl {

struct GuessedType {
  ColumnType::Kind kind = ColumnType::Kind::number;
  /// Why it makes no features unless its type is declared, as in "it holds dates"; else empty.
  std::string_view left_out = {};
};

/// A column that is mostly numbers is one of numbers, so that the rest is reported as a slip.
GuessedType guess_type(const Table& table, Index column);

/// Says why a column is left out, or what else it might be, naming the setting.
void explain_guess(const Column& column, const GuessedType& guess, const Context& context);

/// The type under which these distinct cells would be lists of short items, if they look so.
std::optional<ColumnType> as_list(const std::vector<std::string>& cells);

/// Whether the texts are sentences more than names.
bool looks_like_prose(const std::vector<std::string>& texts);

}  // namespace hgl
