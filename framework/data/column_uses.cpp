#include "data/column_uses.hpp"

#include "data/columns.hpp"
#include "data/guess_type.hpp"

namespace hgl {

void ColumnUses::add(const Source& source, Index column, std::string_view type,
                     const std::string& role) {
  Use& use = uses_.try_emplace(&source, source.table->columns.size()).first->second[column];
  use.type = type;
  use.role += (use.role.empty() ? "" : ", ") + role;
}

bool ColumnUses::is_used(const Source& source, Index column) const {
  const auto found = uses_.find(&source);
  return found != uses_.end() && !found->second[column].role.empty();
}

std::vector<ColumnRun> ColumnUses::runs(const Sources& sources, const DeclaredTypes& types) const {
  std::vector<ColumnRun> runs;
  for (const Source& source : sources.all) {
    const Table& table = *source.table;
    std::optional<TypeGuesser> guesser;
    for (const Index column : visible_columns(table)) {
      const std::string& name = table.columns[column].name;
      const ColumnType* declared = types.find(name);
      Use use;
      if (is_used(source, column)) {
        use = uses_.at(&source)[column];
      } else if (declared != nullptr) {
        use.type = declared->name();
      } else {
        const GuessedType guess = (guesser ? *guesser : guesser.emplace(table)).guess(column);
        use.type = guess.left_out.empty() ? guess.type.name() : guess.left_out;
      }
      ColumnRun run{table.source, std::string(use.type), use.role, declared != nullptr};
      if (runs.empty() || runs.back().table != run.table || runs.back().type != run.type ||
          runs.back().role != run.role || runs.back().declared != run.declared) {
        runs.push_back(std::move(run));
      }
      runs.back().names.push_back(name);
    }
  }
  return runs;
}

}  // namespace hgl
