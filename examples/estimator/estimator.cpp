// Fits, cross-validates, saves, loads and predicts, on Armadillo matrices.
//
//     estimator SPEC FEATURES.csv LABELS.csv NEW.csv SCORES.csv
//
// The files hold numbers alone, one row an instance. A label is 1, -1, or 0 if it is unknown.
#include <fstream>
#include <hgl/session.hpp>
#include <iostream>
#include <sstream>

arma::mat read_columns(const std::string& file) {
  arma::mat rows;
  if (!rows.load(file, arma::csv_ascii)) {
    throw hgl::InputError("cannot read " + file);
  }
  return rows.t();  // hgl holds one instance a column.
}

int main(int count, char** arguments) try {
  if (count != 6) {
    throw hgl::InputError("usage: estimator SPEC FEATURES.csv LABELS.csv NEW.csv SCORES.csv");
  }
  const hgl::Session session;
  const hgl::Spec spec = session.spec(arguments[1]);
  const hgl::Task task{{{"all", hgl::Features(read_columns(arguments[2]))}},
                       read_columns(arguments[3])};

  std::cout << "Cross-validated F1: " << session.cross_validate(spec, task).metrics.values.at("f1")
            << '\n';
  std::ofstream("model.hgl", std::ios::binary) << session.fit(spec, task).bytes();

  std::stringstream saved;
  saved << std::ifstream("model.hgl", std::ios::binary).rdbuf();
  const hgl::Model model = session.load(saved.str());
  const hgl::Task fresh{{{"all", hgl::Features(read_columns(arguments[4]))}}, {}};
  const arma::mat scores = session.predict(model, fresh).scores.values.t();
  return scores.save(arguments[5], arma::csv_ascii) ? 0 : 1;
} catch (const hgl::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
