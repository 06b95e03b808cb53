// Fuzz targets for cells that hold lists, dates and text, and for a table of every column type.
#include <algorithm>
#include <fstream>

#include "data/cells/cells.hpp"
#include "data/encoder/encoder.hpp"
#include "data/splits.hpp"
#include "support/text/yaml.hpp"
#include "target.hpp"

namespace hgl {
namespace {

void fuzz_list(const std::string& input) {
  const std::vector cells{input};
  for (const std::string& separator : {usual_separator(cells), likely_separator(cells)}) {
    for (const std::string& item : split_list(input, separator).value_or(cells)) {
      must_hold(!item.empty());
    }
  }
}

void fuzz_date(const std::string& input) {
  const std::optional<double> day = read_date(input, DateOrder::unknown);
  const std::optional<double> day_first = read_date(input, DateOrder::day_first);
  const std::optional<double> month_first = read_date(input, DateOrder::month_first);
  must_hold(!day || day == day_first || day == month_first);
}

void fuzz_words(const std::string& input) {
  Dictionary vocabulary;
  const auto words = split_words(std::vector{input, input}, vocabulary, Context(0, 1));
  must_hold(words.at(0) == words.at(1));
}

/// The input is the table's rows. Read again for a model, they must give the same features.
void fuzz_typed_table(const std::string& input) {
  static const TemporaryFolder folder;
  const Path file = folder.path() / "t.csv";
  std::filesystem::remove(file);
  std::ofstream(file, std::ios::binary) << "sep=,\nn,f,c,l,t,d,g,h,y\n" << input;
  Value description = parse_yaml(
      "{labels: y, unknown: [9], mismatch: allow, group: g, split: {folds: 2}, hyperedges: {h: "
      "{column: h}}, types: "
      "{n: number, f: flag, c: category, l: list, t: text, d: date, h: list}}",
      "fuzz");
  description.set("data", file.string());
  const Context context(0, 1);
  const Dataset fitted = load_dataset(description, {}, context);
  Encoder stored(fit_encoder(fitted));
  stored.label_names = fitted.task.label_names;
  const Dataset again = load_new_rows(stored, description, {}, context);
  arma::mat first = fitted.task.views.at(0).features.to_dense();
  arma::mat second = again.task.views.at(0).features.to_dense();
  for (const auto& [dimension, row] : fitted.sources[0].imputed) {
    first(dimension, row) = second(dimension, row) = 0;
  }
  must_hold(std::ranges::equal(first, second));
  const Split split = choose_split(fitted, 0, 0);
  must_hold(without_groups_of(split.test, split.train, fitted.task.groups) == split.test);
}

}  // namespace

std::map<std::string, FuzzTarget> table_targets() {
  return {
      {"list",
       {fuzz_list, {"a;b", "['a', \"b\\u00f6\"]", "c(\"a\")", "[np.int64(3)]", "[1. nan]"}}},
      {"date", {fuzz_date, {"2025-01-31T10:30:05.5+01:00", "1/2/25 3:04 pm", "Fri, Jan 3rd 2025"}}},
      {"words", {fuzz_words, {"Don’t re-use 3.5 mg", "头痛 Übelkeit"}}},
      {"typed_table",
       {fuzz_typed_table,
        {"<5,yes,07,a;b,dry cough,2025-01-31,p,x|y,moss;fern\n1.5,no,3A,,fever,31/01/2025,q,y,9\n"
         ",,,?,,,,,['moss']\n",
         "1,1,a,\"['a']\",b,2025-02,p,x,\"[1, 0]\"\n2,0,b,[],c,20250101,q,x,\"[0, 1]\"\n"}}},
  };
}

}  // namespace hgl
