// Dates as people write them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "data/column_type.hpp"

namespace hgl {

/// Days since 1 January 1970, from 2025-01-31, 20250131, 31/1/25, 31.01.2025, Jan 31, 2025 or
/// 2025-01, with or without a time of day. With no order, 01/02/2025 is nothing, as it is unclear.
/// A year of two digits is not after `latest_year`, which by default is this one.
std::optional<double> read_date(std::string_view text, DateOrder order, int latest_year = 0);

/// In days since 1 January 1970.
double today();

/// Whether the text is a date, even if too little of one to be read.
bool spells_date(const std::string& text);

/// The order that the first date such as 31/01/2025 shows, if there is one.
DateOrder date_order_of(std::span<const std::string> texts);

}  // namespace hgl
