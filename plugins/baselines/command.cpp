// Runs a program of your own as a method, so that it gets the same splits, masks, tuning and
// metrics as any other. Its last argument is a folder of tables with a line a row and no header:
//
//     features.csv   the joined views (features.mtx with `format: mtx`)
//     labels.csv     1, -1, or 0 where the label is unknown or hidden
//     views.csv      how many columns each view has, on one line
//     seed.txt       a seed for its random choices
//
// Two more list the edges that come with the data. Rows, hyperedges and sets count from 0:
//
//     edges.csv        row, other row, weight, 1 if it is directed or else 0, set
//     hyperedges.csv   row, hyperedge, the member's weight, the hyperedge's weight, role, set
//
// It writes scores.csv there, shaped like labels.csv, with 0 as the boundary between no and yes.
//
//     method: {type: command, run: [python3, centroids.py], timeout: 600}
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <fstream>
#include <hgl/exchange.hpp>
#include <hgl/plugin.hpp>

namespace hgl::command {
namespace {

using Path = std::filesystem::path;

template <class Number>
void append(std::string& text, Number number, char after) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  text += after;
}

void write_text(const Path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream file(path, std::ios::binary);
  write(file);
  file.close();
  if (!file) {
    throw std::runtime_error("cannot write " + path.string() +
                             "; set TMPDIR to a folder with room");
  }
}

void write_table(const Path& path, const Features& table) {
  write_text(path, [&](std::ostream& file) {
    std::vector<double> cells(table.dimensions());
    for (std::size_t row = 0; row < table.instances(); ++row) {
      std::fill(cells.begin(), cells.end(), 0.0);
      table.for_each(row, [&](arma::uword column, double value) { cells[column] = value; });
      std::string line;
      for (std::size_t column = 0; column < cells.size(); ++column) {
        append(line, cells[column], column + 1 < cells.size() ? ',' : '\n');
      }
      file << line;
    }
  });
}

void write_sparse_table(const Path& path, const Features& table) {
  const auto for_each = [&](const MatrixEntries::Visit& visit) {
    for (std::size_t row = 0; row < table.instances(); ++row) {
      table.for_each(row, [&](arma::uword column, double value) { visit(row, column, value); });
    }
  };
  write_text(path, [&](std::ostream& file) {
    write_matrix_market({table.instances(), table.dimensions(), for_each},
                        [&](std::string_view text) { file << text; });
  });
}

std::string line_of(std::initializer_list<double> cells) {
  std::string line;
  for (const double cell : cells) {
    // As a double, row 100000 would be written 1e+05.
    if (cell == std::trunc(cell) && std::abs(cell) < 0x1p53) {
      append(line, static_cast<std::int64_t>(cell), ',');
    } else {
      append(line, cell, ',');
    }
  }
  line.back() = '\n';
  return line;
}

void write_edges(const NamedEdgeSets& sets, std::ostream& file) {
  double number = 0;
  for (const auto& [name, set] : sets) {
    for (std::size_t at = 0; at < set->edges().size(); ++at) {
      const auto [a, b, weight] = set->edges()[at];
      file << line_of({static_cast<double>(a), static_cast<double>(b), weight,
                       set->is_arc(at) ? 1.0 : 0.0, number});
    }
    ++number;
  }
}

void write_hyperedges(const NamedEdgeSets& sets, std::ostream& file) {
  double number = 0;
  double hyperedge = 0;
  for (const auto& [name, set] : sets) {
    for (std::size_t e = 0; e < set->hyperedge_count(); ++e, ++hyperedge) {
      for (const auto& [node, weight, role] : set->members_of(e)) {
        const double sign = role == Role::both ? 0 : role == Role::head ? 1 : -1;
        file << line_of(
            {static_cast<double>(node), hyperedge, weight, set->weight(e), sign, number});
      }
    }
    ++number;
  }
}

arma::mat read_scores(const Path& path, const Task& task, const Location& where) {
  if (!std::filesystem::exists(path)) {
    throw InputError(where,
                     "the program wrote no scores.csv in the folder that is its last argument");
  }
  arma::mat scores(arma::size(task.labels));
  std::size_t rows = 0;
  read_records(path, [&](std::span<const std::string_view> cells, const Location& line) {
    const auto refuse = [&](const std::string& cause) {
      throw InputError(
          where, "line " + std::to_string(line.line) + " of the program's scores.csv " + cause);
    };
    std::vector<double> row;
    for (const std::string_view cell : cells) {
      try {
        row.push_back(Value(std::string(cell)).number());
      } catch (const InputError& error) {
        refuse(std::string("must hold only scores, with no header: ") + error.what());
      }
    }
    if (row.size() != scores.n_rows) {
      refuse("needs a score for each of the " + std::to_string(scores.n_rows) +
             " labels, but has " + std::to_string(row.size()));
    }
    if (rows < scores.n_cols) {
      std::copy(row.begin(), row.end(), scores.colptr(rows));
    }
    ++rows;
  });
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
                 .above(0)},
            {.uses_edges = true}};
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
    Fit fit;
    in_temporary_folder([&](const Path& folder) {
      export_task(task, folder, context);
      run(folder, context);
      fit.scores.values = read_scores(folder / "scores.csv", task, where_);
    });
    return fit;
  }

  std::optional<std::string> cannot_predict() const override {
    return "the program that `command` runs keeps its model to itself";
  }

 private:
  void run(const Path& folder, const Context& context) const {
    std::vector<std::string> arguments = arguments_;
    arguments.push_back(folder);
    const auto start = std::chrono::steady_clock::now();
    const ProgramEnd end = run_program(arguments, [&] {
      context.check_cancelled();
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() <=
             seconds_;
    });
    std::string name = "'" + arguments.front() + "'";
    std::ranges::replace_if(
        name, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    const std::string output = end.output.empty() ? "" : ". Its output ends:\n" + end.output;
    switch (end.cause) {
      case ProgramEnd::Cause::not_started:
        throw InputError(where_, "cannot run " + name + ": " + end.output +
                                     ". `run` is a list: the program, then each argument");
      case ProgramEnd::Cause::stopped:
        throw InputError(where_, name + " was stopped at its `timeout`" + output);
      case ProgramEnd::Cause::signalled:
        throw InputError(where_,
                         name + " was ended by signal " + std::to_string(end.code) + output);
      case ProgramEnd::Cause::exited:
        if (end.code != 0) {
          throw InputError(where_,
                           name + " failed with status " + std::to_string(end.code) + output);
        }
    }
  }

  void export_task(const Task& task, const Path& folder, const Context& context) const {
    const Features features = join_views(task.views, view_means(task.views));
    if (writes_csv_) {
      write_table(folder / "features.csv", features);
    } else {
      write_sparse_table(folder / "features.mtx", features);
    }
    write_table(folder / "labels.csv", Features(task.labels));
    write_text(folder / "views.csv", [&](std::ostream& file) {
      for (const View& view : task.views) {
        file << std::to_string(view.features.dimensions())
             << (&view == &task.views.back() ? '\n' : ',');
      }
    });
    write_text(folder / "edges.csv", [&](std::ostream& file) { write_edges(task.graphs, file); });
    write_text(folder / "hyperedges.csv",
               [&](std::ostream& file) { write_hyperedges(task.hyperedges, file); });
    // Most libraries take seeds of 31 bits at most.
    write_text(folder / "seed.txt", [&](std::ostream& file) {
      file << std::to_string(context.random("command")() >> 33) << '\n';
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
