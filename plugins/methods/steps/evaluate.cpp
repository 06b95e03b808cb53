#include "evaluate.hpp"

namespace hgl::steps {
namespace {

using arma::mat;

/// Sizes do not fit.
struct Misfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string size_text(const arma::SizeMat& size) {
  return std::to_string(size.n_cols) + " × " + std::to_string(size.n_rows);
}

/// The size that both can be filled out to.
arma::SizeMat common_size(const arma::SizeMat& a, const arma::SizeMat& b) {
  const auto common = [&](arma::uword first, arma::uword second) {
    if (first != second && first != 1 && second != 1) {
      throw Misfit("a table of " + size_text(a) + " meets one of " + size_text(b));
    }
    return first == 1 ? second : first;
  };
  return arma::size(common(a.n_rows, b.n_rows), common(a.n_cols, b.n_cols));
}

mat filled_out(const mat& x, const arma::SizeMat& size) {
  if (common_size(arma::size(x), size) != size) {
    throw Misfit("a table of " + size_text(arma::size(x)) + " stands for one of " +
                 size_text(size));
  }
  return arma::repmat(x, x.n_rows == size.n_rows ? 1 : size.n_rows,
                      x.n_cols == size.n_cols ? 1 : size.n_cols);
}

mat with_columns(const mat& x, std::size_t count) {
  return filled_out(x, arma::size(x.n_rows, count));
}

using Unary = mat (*)(const mat&);
/// The first argument lends its memory to the result, as fresh pages cost more than the arithmetic.
using Binary = mat (*)(mat, const mat&);
using OfGraph = mat (*)(const Graph&, const mat&, const Context&);

template <auto Operation>
mat each_cell(const mat& x) {
  mat result = x;
  return result.transform([](double value) { return Operation(value); });
}

template <auto Operation>
mat each_pair(mat a, const mat& b) {
  if (const arma::SizeMat size = common_size(arma::size(a), arma::size(b)); size != arma::size(a)) {
    a = filled_out(a, size);
  }
  const std::size_t step = b.n_rows == 1 ? 0 : 1;
  for (std::size_t column = 0; column < a.n_cols; ++column) {
    const double* right = b.colptr(b.n_cols == 1 ? 0 : column);
    double* left = a.colptr(column);
    for (std::size_t at = 0; at < a.n_rows; ++at) {
      left[at] = Operation(left[at], right[at * step]);
    }
  }
  return a;
}

/// The usual exponents spare the slow general case.
double power(double base, double exponent) {
  if (exponent == 0.5) {
    return std::sqrt(base);
  }
  return exponent == 1 || exponent == 2 ? base * (exponent == 2 ? base : 1)
                                        : std::pow(base, exponent);
}

/// A row of zeros favours nothing, and stays one.
mat one_hot(const mat& x) {
  mat chosen(arma::size(x), arma::fill::zeros);
  for (std::size_t row = 0; row < x.n_cols; ++row) {
    const double* best = std::max_element(x.begin_col(row), x.end_col(row));
    if (std::any_of(x.begin_col(row), x.end_col(row), [](double value) { return value != 0; })) {
      chosen.at(best - x.begin_col(row), row) = 1;
    }
  }
  return chosen;
}

mat softmax(const mat& x) {
  const mat powers = arma::exp(x.each_row() - arma::max(x, 0));
  return powers.each_row() / arma::sum(powers, 0);
}

mat stack(mat a, const mat& b) {
  a = with_columns(a, std::max(a.n_cols, b.n_cols));
  return arma::join_cols(a, with_columns(b, a.n_cols));
}

// The manual speaks of tables, whose rows are the columns here.
const std::map<std::string, Unary>& unary_functions() {
  static const std::map<std::string, Unary> functions{
      {"abs", each_cell<[](double x) { return std::abs(x); }>},
      {"sqrt", each_cell<[](double x) { return std::sqrt(x); }>},
      {"exp", each_cell<[](double x) { return std::exp(x); }>},
      {"log", each_cell<[](double x) { return std::log(x); }>},
      {"tanh", each_cell<[](double x) { return std::tanh(x); }>},
      {"sign", each_cell<[](double x) { return x == 0 ? 0 : std::copysign(1.0, x); }>},
      {"one_hot", one_hot},
      {"softmax", softmax},
      {"row_sum", [](const mat& x) -> mat { return arma::sum(x, 0); }},
      {"row_mean", [](const mat& x) -> mat { return arma::mean(x, 0); }},
      {"row_max", [](const mat& x) -> mat { return arma::max(x, 0); }},
      {"column_sum", [](const mat& x) -> mat { return arma::sum(x, 1); }},
      {"column_mean", [](const mat& x) -> mat { return arma::mean(x, 1); }},
      {"column_max", [](const mat& x) -> mat { return arma::max(x, 1); }},
      {"sum", [](const mat& x) { return mat(1, 1, arma::fill::value(arma::accu(x))); }}};
  return functions;
}

const std::map<std::string, Binary>& binary_functions() {
  static const std::map<std::string, Binary> functions{
      {"+", each_pair<[](double a, double b) { return a + b; }>},
      {"-", each_pair<[](double a, double b) { return a - b; }>},
      {"*", each_pair<[](double a, double b) { return a * b; }>},
      // A row with no edges, or no scores, divides by 0.
      {"/", each_pair<[](double a, double b) { return b == 0 ? 0 : a / b; }>},
      {"^", each_pair<power>},
      {"<", each_pair<[](double a, double b) { return std::isless(a, b) ? 1.0 : 0.0; }>},
      {">", each_pair<[](double a, double b) { return std::isgreater(a, b) ? 1.0 : 0.0; }>},
      {"<=", each_pair<[](double a, double b) { return std::islessequal(a, b) ? 1.0 : 0.0; }>},
      {">=", each_pair<[](double a, double b) { return std::isgreaterequal(a, b) ? 1.0 : 0.0; }>},
      {"min", each_pair<[](double a, double b) { return std::min(a, b); }>},
      {"max", each_pair<[](double a, double b) { return std::max(a, b); }>},
      {"stack", stack}};
  return functions;
}

/// With the number of their arguments, of which the first names a graph.
const std::map<std::string, std::pair<std::size_t, OfGraph>>& graph_functions() {
  static const std::map<std::string, std::pair<std::size_t, OfGraph>> functions{
      {"degrees",
       {1, [](const Graph& g, const mat&, const Context&) -> mat { return g.degrees(); }}},
      {"edge_weights",
       {1, [](const Graph& g, const mat&, const Context&) -> mat { return g.edge_weights(); }}},
      {"laplacian",
       {2, [](const Graph& g, const mat& x,
              const Context& c) { return g.laplacian(with_columns(x, g.rows()), c); }}},
      {"neighbour_sum",
       {2, [](const Graph& g, const mat& x,
              const Context& c) { return g.neighbour_sum(with_columns(x, g.rows()), c); }}},
      {"smoothness",
       {2,
        [](const Graph& g, const mat& x, const Context& c) -> mat {
          return g.smoothness(with_columns(x, g.rows()), c);
        }}},
      {"member_mean",
       {2, [](const Graph& g, const mat& x,
              const Context& c) { return g.member_mean(with_columns(x, g.rows()), c); }}},
      {"edge_sum", {2, [](const Graph& g, const mat& x, const Context& c) {
                      return g.edge_sum(with_columns(x, g.edge_weights().n_elem), c);
                    }}}};
  return functions;
}

std::string listed(const std::set<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "" : ", ") + name;
  }
  return text.empty() ? "none" : text;
}

std::size_t arity_of(const std::string& function, const Location& where) {
  std::map<std::string, std::size_t> arities;
  for (const auto& entry : unary_functions()) {
    arities[entry.first] = 1;
  }
  for (const auto& entry : binary_functions()) {
    arities[entry.first] = 2;
  }
  for (const auto& [name, entry] : graph_functions()) {
    arities[name] = entry.first;
  }
  if (!arities.contains(function)) {
    std::set<std::string> names;
    std::for_each(arities.lower_bound("a"), arities.end(),
                  [&](const auto& entry) { names.insert(entry.first); });
    throw InputError(where, "there is no function '" + function + "'; there are " + listed(names));
  }
  return arities.at(function);
}

void check(const Formula& formula, const Names& known, std::set<std::string>& used,
           const Location& where) {
  if (formula.type == Formula::Type::name) {
    if (!known.values.contains(formula.name)) {
      throw InputError(where, "no earlier step is called '" + formula.name + "'; here there are " +
                                  listed(known.values));
    }
    used.insert(formula.name);
  }
  if (formula.type != Formula::Type::call) {
    return;
  }
  if (const std::size_t arity = arity_of(formula.name, where); arity != formula.arguments.size()) {
    throw InputError(where,
                     formula.name + (arity == 1 ? " takes one argument" : " takes two arguments"));
  }
  const bool of_graph = graph_functions().contains(formula.name);
  if (const Formula& first = formula.arguments[0];
      of_graph && (first.type != Formula::Type::name || !known.graphs.contains(first.name))) {
    throw InputError(where, formula.name + " takes the name of one of `terms` first; there are " +
                                listed(known.graphs));
  }
  for (const Formula& argument : std::span(formula.arguments).subspan(of_graph ? 1 : 0)) {
    check(argument, known, used, where);
  }
}

/// A named value is not copied; any other is left in `room`.
const mat& value_of(const Formula& formula, const Scope& scope, mat& room) {
  if (formula.type == Formula::Type::name) {
    return scope.values.at(formula.name);
  }
  if (formula.type == Formula::Type::number) {
    return room = formula.number;
  }
  const std::vector<Formula>& arguments = formula.arguments;
  mat first;
  mat second;
  if (const auto function = graph_functions().find(formula.name);
      function != graph_functions().end()) {
    const mat& x = arguments.size() > 1 ? value_of(arguments[1], scope, first) : first;
    room = function->second.second(scope.graphs.at(arguments[0].name), x, scope.context);
  } else if (arguments.size() == 1) {
    room = unary_functions().at(formula.name)(value_of(arguments[0], scope, first));
  } else {
    if (const mat& left = value_of(arguments[0], scope, first); &left != &first) {
      first = left;
    }
    room = binary_functions().at(formula.name)(std::move(first),
                                               value_of(arguments[1], scope, second));
  }
  return room;
}

}  // namespace

Expression::Expression(const Value& text, const Names& known, std::set<std::string>& used)
    : where_(text.location()) {
  if (!text.text().starts_with('=')) {
    throw InputError(where_, "a formula starts with =, as in `= " + text.text() + "`");
  }
  formula_ = parse_formula(std::string_view(text.text()).substr(1), where_);
  check(formula_, known, used, where_);
}

mat Expression::evaluate(const Scope& scope) const try {
  mat room;
  if (const mat& value = value_of(formula_, scope, room); &value != &room) {
    room = value;
  }
  if (!room.is_finite()) {
    throw Misfit(
        "the result is not finite: it has grown without bound, or is the root or the logarithm of "
        "a number that has none");
  }
  return room;
} catch (const Misfit& misfit) {
  throw InputError(where_, std::string("in this formula, ") + misfit.what());
}

mat Expression::evaluate(const Scope& scope, const arma::SizeMat& size) const try {
  return filled_out(evaluate(scope), size);
} catch (const Misfit& misfit) {
  throw InputError(where_, std::string("in this formula, ") + misfit.what());
}

}  // namespace hgl::steps
