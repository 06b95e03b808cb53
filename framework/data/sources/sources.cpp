// Opens each file once, turns it so that rows are instances, and puts test rows below training
// rows.
#include "data/sources/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "data/formats/text_file.hpp"
#include "data/sources/part_reader.hpp"
#include "data/table/columns.hpp"
#include "data/table/ids.hpp"
#include "support/system/memory.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

/// A file's content; a matrix becomes a table once its orientation is settled.
struct Piece {
  TablePart part;
  std::shared_ptr<const Table> table = {};
  Matrix matrix = {};
  /// Whether its columns of zeros may be dropped, as none is chosen by its name or place.
  bool may_omit = false;

  bool orientation_is_open() const {
    return !table && !part.transpose && format_extension(part.file) == ".mat";
  }
  /// `turn` counts only if the orientation is open.
  bool is_turned(bool turn) const {
    return orientation_is_open() ? turn : part.transpose.value_or(false);
  }
  std::size_t rows(bool turn) const {
    return table ? table->rows() : (is_turned(turn) ? matrix.columns() : matrix.rows());
  }
  std::size_t columns(bool turn) const {
    return table ? table->columns.size() : (is_turned(turn) ? matrix.rows() : matrix.columns());
  }
};

/// One piece, or the training rows and the test rows.
struct Opened {
  std::vector<Piece> pieces;

  std::size_t rows(bool turn) const {
    return pieces[0].rows(turn) + (pieces.size() == 2 ? pieces[1].rows(turn) : 0);
  }
  /// The ways in which it may lie: two pieces must have the same columns.
  std::vector<bool> turns() const {
    if (std::ranges::none_of(pieces, &Piece::orientation_is_open)) {
      return {false};
    }
    const auto agree = [&](bool turn) {
      return pieces.front().columns(turn) == pieces.back().columns(turn);
    };
    return agree(false) && agree(true) ? std::vector{false, true} : std::vector{agree(true)};
  }
};

bool is_symmetric(const Piece& piece) {
  const Features& cells = piece.matrix.stored;
  return cells.is_sparse() ? cells.sparse().is_symmetric() : cells.dense().is_symmetric();
}

Features turned(const Features& stored, const std::string& name) {
  check_shape(stored.dimensions(), stored.instances(), {name});
  require_memory(stored.bytes(), "transposing " + name);
  return stored.is_sparse() ? Features(arma::sp_mat(stored.sparse().t()))
                            : Features(arma::mat(stored.dense().t()));
}

std::shared_ptr<const Table> table_of(Piece& piece, bool turn) {
  const std::string name = name_of(piece.part);
  if (!piece.table) {
    const bool is_turned = piece.is_turned(turn);
    const Matrix matrix = std::exchange(piece.matrix, {});
    piece.table = std::make_shared<const Table>(
        numbered_table(matrix.row_major == is_turned ? turned(matrix.stored, name) : matrix.stored,
                       name, piece.may_omit));
  }
  if (piece.table->rows() == 0) {
    throw InputError({name}, "it holds no rows of data");
  }
  return piece.table;
}

/// The numbers of rows that fit every MATLAB matrix, whose rows may be either of its sides.
std::set<std::size_t> possible_row_counts(const std::vector<Opened>& files) {
  std::set<std::size_t> counts;
  for (const Opened& file : files) {
    const std::vector<bool> turns = file.turns();
    if (turns.size() == 1) {
      return {file.rows(turns.front())};
    }
    const std::size_t as_is = file.rows(false);
    const std::size_t if_turned = file.rows(true);
    if (&file == &files.front()) {
      counts = {as_is, if_turned};
    }
    std::erase_if(counts, [&](std::size_t count) {
      return (count != as_is && count != if_turned) ||
             (count == file.pieces.size() && as_is != if_turned);
    });
  }
  // `train` and `test` that fit both ways lie as they are.
  if (counts.size() == 2 && files.front().pieces.size() == 2) {
    return {files.front().rows(false)};
  }
  return counts;
}

bool needs_turning(const Opened& file, const std::set<std::size_t>& counts) {
  const std::vector<bool> turns = file.turns();
  if (turns.size() == 1) {
    return turns.front();
  }
  if (counts.contains(file.rows(false)) && counts.contains(file.rows(true))) {
    const Piece& piece = file.pieces.front();
    if (file.pieces.size() == 2 ? piece.part.test_file.empty() : is_symmetric(piece)) {
      return false;
    }
    throw InputError(piece.part.where,
                     fmt::format("{} is {} × {}, which fits both ways; beside its 'file', set "
                                 "'transpose: false' if a row is an instance, or 'transpose: "
                                 "true' if a column is",
                                 name_of(piece.part), piece.rows(false), piece.columns(false)));
  }
  return counts.contains(file.rows(true));
}

bool is_same_content(const TablePart& a, const TablePart& b) {
  return a.file == b.file && a.variable == b.variable && a.transpose == b.transpose &&
         a.sheet.str() == b.sheet.str() && a.skip == b.skip;
}

class Opener {
 public:
  Opener(const DataPlan& plan, const Context& context)
      : plan_(plan), context_(context), reader_(context, &plan) {}

  /// The place among those opened of one part, or of a training part and a test part.
  std::size_t open(std::vector<TablePart> parts, PartReader::Role role = {}) {
    if (const TablePart& first = parts.front(); !first.test_file.empty()) {
      TablePart test = first;
      test.file = first.test_file;
      test.variable = first.test_variable;
      parts.push_back(std::move(test));
    }
    if (parts.size() == 2 && is_same_content(parts[0], parts[1])) {
      throw InputError(parts[1].where,
                       "'train' and 'test' are the same file; use 'data' and a 'split'");
    }
    for (std::size_t at = 0; at < files_.size(); ++at) {
      const std::vector<Piece>& pieces = files_[at].pieces;
      // `train` alone stands for the whole main table.
      const bool is_main = pieces.front().part.test_file.empty() && parts.size() == 1;
      if (is_same_content(pieces.front().part, parts.front()) &&
          (is_main || is_same_content(pieces.back().part, parts.back()))) {
        return at;
      }
    }
    Opened& file = files_.emplace_back();
    for (const TablePart& part : parts) {
      file.pieces.push_back(read(part, role));
    }
    return files_.size() - 1;
  }

  std::vector<Opened> take_files() { return std::move(files_); }

 private:
  bool may_omit_columns(const TablePart& part) const {
    const bool is_main = std::ranges::count(plan_.tables, part.file, &TablePart::file) > 0;
    const auto takes_from = [&](const TablePart& other) {
      return other.file.empty() ? is_main
                                : name_of(other) == name_of(part) || other.test_file == part.file;
    };
    return !(plan_.labels && takes_from(*plan_.labels)) &&
           std::ranges::none_of(plan_.views, [&](const ViewPlan& view) {
             return takes_from(view.part) && !view.part.columns.is_null();
           });
  }

  Piece read(const TablePart& part, PartReader::Role role) {
    Piece piece{.part = part, .table = part.given, .may_omit = may_omit_columns(part)};
    if (!part.given) {
      std::variant<Matrix, Table> content = reader_.matrix_or_table(part, role, piece.may_omit);
      if (Table* table = std::get_if<Table>(&content)) {
        piece.table = std::make_shared<const Table>(std::move(*table));
      } else {
        piece.matrix = std::get<Matrix>(std::move(content));
      }
    }
    if (piece.table && piece.table->rows() > 0 && part.transpose.value_or(false)) {
      piece.table = std::make_shared<const Table>(turned_table(*piece.table, {}, context_));
    }
    return piece;
  }

  const DataPlan& plan_;
  const Context& context_;
  PartReader reader_;
  std::vector<Opened> files_;
};

/// The files, and for the labels and then each view its place among them.
std::vector<Opened> open_files(const DataPlan& plan, const Context& context,
                               std::vector<std::size_t>& places) {
  using Role = PartReader::Role;
  Opener opener(plan, context);
  if (!plan.tables.empty()) {
    opener.open(plan.tables);
  }
  places.assign(1, 0);
  for (const ViewPlan& view : plan.views) {
    places.push_back(view.part.file.empty() ? 0 : opener.open({view.part}));
  }
  if (plan.labels && !plan.labels->file.empty()) {
    const Role lines = plan.has_class ? Role::class_lines : Role::label_lines;
    places[0] = opener.open(
        {*plan.labels}, plan.labels->columns.is_null() && !plan.has_values ? lines : Role::columns);
  }
  return opener.take_files();
}

/// Turns each table whose header holds the ids of another. The main table is tried last.
void turn_to_ids(std::vector<Opened>& files, const Context& context) {
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    Piece& piece = file->pieces.front();
    for (const Opened& other : files) {
      const Table* keys = other.pieces.front().table.get();
      const bool is_open = piece.table && !piece.part.transpose && piece.part.id.is_null() &&
                           piece.table->rows() > 0;
      const auto ids = is_open && keys != nullptr && &other != &*file
                           ? ids_across(*piece.table, *keys)
                           : std::nullopt;
      if (!ids) {
        continue;
      }
      context.note(
          fmt::format("the header of {} holds the ids of {}, so each of its columns is a row; "
                      "'transpose: false' keeps it as it is",
                      piece.table->source, keys->source));
      const IdIndex index(*ids);
      const auto is_id = [&](const std::string& name) {
        return index.find(index.without_suffix(name)) != no_index;
      };
      for (Piece& one : file->pieces) {
        one.table =
            std::make_shared<const Table>(turned_table(*table_of(one, false), is_id, context));
      }
      break;
    }
  }
}

/// The columns that the plan names as labels, in a table that it takes them from.
std::vector<Index> stated_labels(const Table& table, const DataPlan& plan) {
  if (!plan.labels || (plan.labels->columns.is_null() && plan.labels->file.empty())) {
    return {};
  }
  const Value& choice = plan.labels->columns;
  return choice.is_null() ? visible_columns(table) : choose_columns(table, choice, true);
}

Source source_of(Opened& file, bool turn, bool has_labels, const DataPlan& plan,
                 std::optional<std::size_t>& train_rows, const Context& context) {
  std::shared_ptr<const Table> table = table_of(file.pieces.front(), turn);
  const std::vector<Index> labels = has_labels ? stated_labels(*table, plan) : std::vector<Index>();
  if (file.pieces.size() == 2) {
    if (train_rows.value_or(table->rows()) != table->rows()) {
      throw InputError({table->source},
                       fmt::format("it has {}, but the other files have {}",
                                   counted(table->rows(), "training row"), *train_rows));
    }
    train_rows = table->rows();
    table =
        std::make_shared<const Table>(stack_tables(table, table_of(file.pieces[1], turn), labels));
  }
  const auto is_kept = [&](Index at) {
    return at == table->id_column || table->columns[at].hidden ||
           std::ranges::binary_search(labels, at) || plan.keeps_text(table->columns[at].name);
  };
  if (std::optional<Table> changed = with_gaps(*table, plan.missing, is_kept, context)) {
    table = std::make_shared<const Table>(std::move(*changed));
  }
  Source source{table, std::vector<bool>(table->columns.size()), table->id_column};
  source.part = file.pieces.front().part;
  file.pieces.clear();
  return source;
}

}  // namespace

Sources open_sources(const DataPlan& plan, const Context& context) {
  std::vector<std::size_t> places;
  std::vector<Opened> files = open_files(plan, context, places);
  turn_to_ids(files, context);
  const std::set<std::size_t> counts = possible_row_counts(files);
  Sources sources;
  std::map<std::size_t, Source*> by_place;
  const auto source_at = [&](std::size_t at) {
    Source*& source = by_place[at];
    if (source == nullptr) {
      source = &sources.all.emplace_back(source_of(files[at], needs_turning(files[at], counts),
                                                   at == places.front(), plan, sources.train_rows,
                                                   context));
    }
    return source;
  };
  sources.main = plan.tables.empty() ? nullptr : source_at(0);
  sources.labels = plan.labels ? source_at(places.front()) : sources.main;
  for (std::size_t view = 1; view < places.size(); ++view) {
    sources.views.push_back(source_at(places[view]));
  }
  return sources;
}

}  // namespace hgl
