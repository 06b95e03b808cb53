// What a column's name says of its cells. It only ever adds to the evidence of the cells.
#pragma once

#include <cstdint>
#include <string>

namespace hgl {

enum class NameHint : std::uint8_t {
  none,
  individual,  ///< `patient`, `subject#`, `SubjectNo`, `mrn`
  id,          ///< `id`, `site_id`, `sample number`
  serial,      ///< `no`, `index`, `pmid`: an id if it hardly repeats
  code,        ///< `zip`, `ward`, `dx_code`
  date,        ///< `dob`, `visit_date`
};

NameHint hint_in_name(const std::string& name);

}  // namespace hgl
