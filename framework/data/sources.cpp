// Opens each file with the reader for its format, and turns matrices so that rows are instances.
#include "data/sources.hpp"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <variant>

#include "core/archive.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/formats/readers.hpp"
#include "data/formats/text_file.hpp"

namespace hgl {
namespace {

/// A file's content; a matrix becomes a table once its orientation is settled.
struct Opened {
  TablePart part;
  std::string name;
  std::variant<Table, Matrix> content;

  bool orientation_is_open() const {
    return !part.transpose && format_extension(part.file) == ".mat";
  }
};

Matrix read_npy_file(const Path& file) {
  if (lowercase(file.extension().string()) == ".gz") {
    std::string bytes = unpack(read_file(file, limits::file_bytes), file.string());
    const std::size_t size = bytes.size();
    std::istringstream stream(std::move(bytes));
    return parse_npy(stream, size, file.string());
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream || !std::filesystem::is_regular_file(file)) {
    throw InputError({file.string()}, "it cannot be opened as a file; check its permissions");
  }
  return parse_npy(stream, std::filesystem::file_size(file), file.string());
}

std::variant<Table, Matrix> read_text_table(const Path& file, bool may_be_class_lines,
                                            const CsvOptions& csv, const Context& context) {
  const std::string source = file.string();
  const std::string extension = format_extension(file);
  std::string text = read_text(file);
  if (extension == ".mtx" || lowercase(text.substr(0, 14)) == "%%matrixmarket") {
    return parse_matrix_market(text, source);
  }
  std::string_view first;
  Lines(text, source).next_content(first, '%');
  if (extension == ".arff" || lowercase(first.substr(0, 9)) == "@relation") {
    return parse_arff(text, source);
  }
  const bool is_csv = extension == ".csv" || extension == ".tsv";
  if (extension == ".svm" || extension == ".libsvm" || (!is_csv && looks_like_libsvm(text))) {
    return parse_libsvm(text, source);
  }
  if (may_be_class_lines && !(is_csv && text.find_first_of(",;\t") != std::string::npos)) {
    return parse_class_lines(text, source);
  }
  return parse_csv(std::move(text), source, context, csv);
}

class Opener {
 public:
  Opener(const DataPlan& plan, const Context& context) : plan_(plan), context_(context) {}

  /// The place of the part's file among those opened.
  std::size_t open(const TablePart& part, bool may_be_class_lines = false) {
    for (std::size_t at = 0; at < opened_.size(); ++at) {
      const TablePart& other = opened_[at].part;
      if (other.file == part.file && other.variable == part.variable &&
          other.transpose == part.transpose) {
        return at;
      }
    }
    context_.check_cancelled();
    Opened& file = opened_.emplace_back(Opened{part, part.file.string(), Matrix()});
    const std::string extension = format_extension(part.file);
    if (part.given) {
      file.content = *part.given;
    } else if (extension == ".mat") {
      MatlabFile& matlab = matlab_files_.try_emplace(part.file, part.file).first->second;
      file.content = matlab.matrix(part.variable, part.where);
      file.name += part.variable.empty() ? "" : " (" + printable(part.variable) + ")";
    } else if (extension == ".npy") {
      file.content = read_npy_file(part.file);
    } else {
      file.content = read_text_table(part.file, may_be_class_lines, {plan_.keeps_text}, context_);
    }
    return opened_.size() - 1;
  }

  /// `main_tables` says how many of the first files make up the main table.
  std::vector<std::shared_ptr<const Table>> tables(std::size_t main_tables) {
    matlab_files_.clear();
    const std::set<std::size_t> counts = possible_row_counts(main_tables);
    std::vector<std::shared_ptr<const Table>> result;
    for (Opened& file : opened_) {
      if (const Matrix* matrix = std::get_if<Matrix>(&file.content)) {
        const bool transpose = file.orientation_is_open() ? needs_transposing(file, counts)
                                                          : file.part.transpose.value_or(false);
        file.content = numbered_table(
            matrix->row_major == transpose ? turned(matrix->stored, file.name) : matrix->stored,
            file.name);
      }
      result.push_back(std::make_shared<const Table>(std::get<Table>(std::move(file.content))));
      if (result.back()->rows() == 0) {
        throw InputError({file.name}, "it holds no rows of data");
      }
    }
    return result;
  }

 private:
  static std::size_t rows_of(const Opened& file) {
    if (const Matrix* matrix = std::get_if<Matrix>(&file.content)) {
      return file.part.transpose.value_or(false) ? matrix->columns() : matrix->rows();
    }
    return std::get<Table>(file.content).rows();
  }

  /// The numbers of rows that fit every MATLAB matrix, whose rows may be either of its sides.
  std::set<std::size_t> possible_row_counts(std::size_t main_tables) const {
    if (main_tables == 2) {
      return {rows_of(opened_[0]) + rows_of(opened_[1])};
    }
    std::set<std::size_t> counts;
    for (const Opened& file : opened_) {
      if (!file.orientation_is_open()) {
        return {rows_of(file)};
      }
      const auto& matrix = std::get<Matrix>(file.content);
      if (&file == &opened_.front()) {
        counts = {matrix.rows(), matrix.columns()};
      }
      std::erase_if(counts, [&](std::size_t count) {
        return (count != matrix.rows() && count != matrix.columns()) ||
               (count == 1 && matrix.rows() != matrix.columns());
      });
    }
    return counts;
  }

  static bool needs_transposing(const Opened& file, const std::set<std::size_t>& counts) {
    const auto& matrix = std::get<Matrix>(file.content);
    if (counts.contains(matrix.rows()) && counts.contains(matrix.columns())) {
      throw InputError(file.part.where,
                       fmt::format("{} is {} × {}, which fits both ways; beside its 'file', set "
                                   "'transpose: false' if a row is an instance, or 'transpose: "
                                   "true' if a column is",
                                   file.name, matrix.rows(), matrix.columns()));
    }
    return counts.contains(matrix.columns());
  }

  static Features turned(const Features& stored, const std::string& name) {
    check_shape(stored.dimensions(), stored.instances(), {name});
    require_memory(stored.bytes(), "transposing " + name);
    return stored.is_sparse() ? Features(arma::sp_mat(stored.sparse().t()))
                              : Features(arma::mat(stored.dense().t()));
  }

  const DataPlan& plan_;
  const Context& context_;
  std::deque<Opened> opened_;
  std::map<Path, MatlabFile> matlab_files_;
};

}  // namespace

Sources open_sources(const DataPlan& plan, const Context& context) {
  if (plan.tables.size() == 2 && plan.tables[0].file == plan.tables[1].file) {
    throw InputError(plan.where, "'train' and 'test' are the same file; use 'data' and a 'split'");
  }
  Opener opener(plan, context);
  for (const TablePart& table : plan.tables) {
    opener.open(table);
  }
  const auto place = [&](const TablePart& part, bool may_be_class_lines) {
    return part.file.empty() ? 0 : opener.open(part, may_be_class_lines);
  };
  std::vector<std::size_t> view_places;
  view_places.reserve(plan.views.size());
  for (const ViewPlan& view : plan.views) {
    view_places.push_back(place(view.part, false));
  }
  const std::size_t label_place =
      plan.labels ? place(*plan.labels, plan.has_class && plan.labels->columns.is_null()) : 0;

  std::vector<std::shared_ptr<const Table>> tables = opener.tables(plan.tables.size());
  Sources sources;
  if (plan.tables.size() == 2) {
    sources.train_rows = tables[0]->rows();
    tables[0] = std::make_shared<const Table>(stack_tables(tables[0], tables[1]));
  }
  std::map<std::size_t, Source*> by_place;
  const auto source_at = [&](std::size_t at) {
    Source*& source = by_place[at];
    if (source == nullptr) {
      source = &sources.all.emplace_back(
          Source{tables[at], std::vector<bool>(tables[at]->columns.size())});
    }
    return source;
  };
  sources.main = plan.tables.empty() ? nullptr : source_at(0);
  sources.labels = plan.labels ? source_at(label_place) : sources.main;
  for (const std::size_t at : view_places) {
    sources.views.push_back(source_at(at));
  }
  return sources;
}

}  // namespace hgl
