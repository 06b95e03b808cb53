// Runs a program of your own as a method, so that it gets the same splits, masks, tuning and
// metrics as any other. Its last argument is a folder of tables with a line a row and no header:
//
//     features.csv   the joined views (features.mtx with `format: mtx`)
//     labels.csv     1, -1, or 0 where the label is unknown or hidden
//     views.csv      how many columns each view has, on one line
//     seed.txt       a seed for its random choices
//
// It writes scores.csv there, shaped like labels.csv, with 0 as the boundary between no and yes.
//
//     method: {type: command, run: [python3, centroids.py], timeout: 600}
#include <array>
#include <charconv>
#include <fstream>

#include "process.hpp"

namespace hgl::command {
namespace {

template <class Number>
void append(std::string& text, Number number, char after) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  text += after;
}

// Writes `head`, then whatever add(text, row) appends for each row.
void write_rows(const Path& path, const std::string& head, std::size_t rows,
                const std::function<void(std::string&, std::size_t)>& add) {
  std::ofstream file(path, std::ios::binary);
  file << head;
  std::string text;
  for (std::size_t row = 0; row < rows; ++row) {
    text.clear();
    add(text, row);
    file << text;
  }
  file.close();
  if (!file) {
    throw std::runtime_error("cannot write " + path.string() +
                             "; set TMPDIR to a folder with room");
  }
}

void write_table(const Path& path, const Features& table) {
  std::vector<double> cells(table.dimensions());
  write_rows(path, "", table.instances(), [&](std::string& text, std::size_t row) {
    std::fill(cells.begin(), cells.end(), 0.0);
    table.for_each(row, [&](arma::uword column, double value) { cells[column] = value; });
    for (std::size_t column = 0; column < cells.size(); ++column) {
      append(text, cells[column], column + 1 < cells.size() ? ',' : '\n');
    }
  });
}

void write_matrix_market(const Path& path, const Features& table) {
  std::size_t nonzeros = 0;
  for (std::size_t row = 0; row < table.instances(); ++row) {
    table.for_each(row, [&](arma::uword, double) { ++nonzeros; });
  }
  std::string head = "%%MatrixMarket matrix coordinate real general\n";
  append(head, table.instances(), ' ');
  append(head, table.dimensions(), ' ');
  append(head, nonzeros, '\n');
  write_rows(path, head, table.instances(), [&](std::string& text, std::size_t row) {
    table.for_each(row, [&](arma::uword column, double value) {
      append(text, row + 1, ' ');
      append(text, column + 1, ' ');
      append(text, value, '\n');
    });
  });
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

// `place` names the line in errors.
std::vector<double> parse_scores(std::string_view line, const std::string& place,
                                 const Location& where) {
  std::vector<double> scores;
  for (std::size_t begin = 0; begin <= line.size();) {
    const std::size_t end = std::min(line.find(',', begin), line.size());
    const std::string_view cell = without_blanks(line.substr(begin, end - begin));
    double score = 0;
    const auto parsed = std::from_chars(cell.data(), cell.data() + cell.size(), score);
    if (parsed.ec != std::errc() || parsed.ptr != cell.data() + cell.size() ||
        !std::isfinite(score)) {
      throw InputError(where, place + " holds '" + harmless(std::string(cell.substr(0, 40))) +
                                  "', which is not a finite number; write no header");
    }
    scores.push_back(score);
    begin = end + 1;
  }
  return scores;
}

arma::mat read_scores(const Path& path, const Task& task, const Location& where) {
  std::ifstream file(path);
  if (!file) {
    throw InputError(where,
                     "the program wrote no scores.csv in the folder that is its last argument");
  }
  arma::mat scores(arma::size(task.labels));
  std::size_t rows = 0;
  std::string line;
  for (std::size_t number = 1; std::getline(file, line); ++number) {
    if (without_blanks(line).empty()) {
      continue;
    }
    const std::string place = "line " + std::to_string(number) + " of the program's scores.csv";
    const std::vector<double> cells = parse_scores(line, place, where);
    if (cells.size() != scores.n_rows) {
      throw InputError(where, place + " needs a score for each of the " +
                                  std::to_string(scores.n_rows) + " labels, but has " +
                                  std::to_string(cells.size()));
    }
    if (rows < scores.n_cols) {
      std::copy(cells.begin(), cells.end(), scores.colptr(rows));
    }
    ++rows;
  }
  if (rows != scores.n_cols) {
    throw InputError(where, "the program's scores.csv needs a line for each of the " +
                                std::to_string(scores.n_cols) + " rows, labelled or not, but has " +
                                std::to_string(rows));
  }
  return scores;
}

class Command : public Method {
 public:
  static Declaration declare() {
    return {"command",
            "Runs your own program on the exported split and reads its scores back.",
            {Parameter::program("run", "The program and its arguments; the folder is added last.")
                 .required(),
             Parameter::choice("format", {"csv", "mtx"},
                               "How to write the features; Matrix Market suits sparse ones."),
             Parameter::number("timeout", Value(), "Seconds after which the program is stopped.")
                 .above(0)}};
  }

  explicit Command(const Settings& settings)
      : arguments_(settings.texts("run")),
        where_(settings["run"].location()),
        writes_csv_(settings.text("format") == "csv"),
        seconds_(settings.has("timeout") ? settings.number("timeout") : arma::datum::inf) {
    if (arguments_.empty()) {
      settings.reject("run", "it must name a program");
    }
  }

  Fit fit(const Task& task, bool /*keep_state*/, const Context& context) const override {
    const WorkFolder folder;
    export_task(task, folder.path(), context);
    std::vector<std::string> arguments = arguments_;
    arguments.push_back(folder.path());
    run_program(std::move(arguments), folder.path() / "output.txt", seconds_, where_, context);
    Fit fit;
    fit.scores.values = read_scores(folder.path() / "scores.csv", task, where_);
    return fit;
  }

  std::optional<std::string> cannot_predict() const override {
    return "the program that `command` runs keeps its model to itself";
  }

 private:
  void export_task(const Task& task, const Path& folder, const Context& context) const {
    const Features features = join_views(task.views, view_means(task.views));
    if (writes_csv_) {
      write_table(folder / "features.csv", features);
    } else {
      write_matrix_market(folder / "features.mtx", features);
    }
    write_table(folder / "labels.csv", Features(task.labels));
    write_rows(folder / "views.csv", "", task.views.size(), [&](std::string& text, std::size_t v) {
      append(text, task.views[v].features.dimensions(), v + 1 < task.views.size() ? ',' : '\n');
    });
    // Most libraries take seeds of 31 bits at most.
    write_rows(folder / "seed.txt", "", 1, [&](std::string& text, std::size_t) {
      append(text, context.random("command")() >> 33, '\n');
    });
  }

  std::vector<std::string> arguments_;
  Location where_;
  bool writes_csv_;
  double seconds_;
};

}  // namespace
}  // namespace hgl::command

HGL_PLUGIN("command", hgl::command::Command)
