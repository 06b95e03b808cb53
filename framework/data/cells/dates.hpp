// Dates as people write them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "data/column_type.hpp"

namespace hgl {

/// Days since 1 January 1970, from 2025-01-31, 20250131, 31/1/25, 31.01.2025, Jan 31, 2025 or
/// 2025-01, with or without a time of day. With no order, 01/02/2025 is nothing, as it is unclear.
std::optional<double> read_date(std::string_view text, DateOrder order);

/// The order that the first date such as 31/01/2025 shows, if there is one.
DateOrder date_order_of(std::span<const std::string> texts);

}  // namespace hgl
