// A record of what each column was used for, and as what type.
#pragma once

#include <map>

#include "data/sources.hpp"

namespace hgl {

class ColumnUses {
 public:
  /// `type` must outlive the record, as ColumnType::name() does.
  void add(const Source& source, Index column, std::string_view type, const std::string& role);
  bool is_used(const Source& source, Index column) const;
  /// Every visible column of every table.
  std::vector<ColumnRun> runs(const Sources& sources, const DeclaredTypes& types) const;

 private:
  struct Use {
    std::string_view type;
    std::string role;
  };
  std::map<const Source*, std::vector<Use>> uses_;
};

}  // namespace hgl
