// The keys of a data set file. They are declared as a component's parameters are, which checks
// them and gives them a schema.
#include "data/plan/file_plan.hpp"
#include "data/table/limits.hpp"

namespace hgl {
namespace {

using Keys = std::vector<Parameter>;

Keys operator+(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

/// If it is left out, the data decides.
Parameter open_choice(std::string name, std::vector<std::string> choices, std::string help) {
  Parameter choice = Parameter::choice(std::move(name), std::move(choices), std::move(help));
  choice.fallback = {};
  return choice;
}

/// A map of these keys, or a short form that the planner reads.
Parameter entry_of(std::string name, Keys fields, std::string help) {
  Parameter entry = Parameter::any(std::move(name), std::move(help));
  entry.fields = std::move(fields);
  return entry;
}

Keys text_keys() {
  return {Parameter::flag("header", {}, "Whether the first line names the columns."),
          Parameter::text("encoding", {}, "The character set, such as cp1251."),
          open_choice("decimal", {"point", "comma"}, "The decimal mark in numbers such as 1,234.")};
}

Parameter absent_key() {
  return open_choice("absent", {"refuse", "drop"},
                     "What becomes of an id or a node that is no row.");
}

Keys joined_keys() {
  return file_keys() + Keys{Parameter::any("id", "The column that holds the ids, or none."),
                            absent_key(),
                            Parameter::any("attribute", "Of the nodes of a HIF file."),
                            Parameter::any("attributes", "Of the nodes of a HIF file.")};
}

Keys edge_keys(std::vector<std::string> formats) {
  return file_keys() +
         Keys{
             open_choice("format", std::move(formats), "The file's shape, if it does not show it."),
             open_choice("nodes", {"from_0", "from_1", "ids"}, "How the file names rows."),
             absent_key(),
             Parameter::flag("directed", {},
                             "Whether the edges have a direction, if the file does not say."),
             Parameter::texts("columns",
                              "The two columns of a pair, and perhaps that of its weight.")};
}

Keys split_keys() {
  return {Parameter::texts("train", "Files of the numbers of the training rows."),
          Parameter::number("test_fraction", {}, "The share of labelled rows to test.")
              .above(0)
              .at_most(1),
          Parameter::integer("per_class", {}, "The training rows of each class.")
              .at_least(1)
              .at_most(limits::rows),
          Parameter::integer("folds", {}, "The number of folds.").at_least(2).at_most(limits::rows),
          Parameter::any("by", "A column of dates or numbers."),
          Parameter::text("from", {}, "Its first value among the test rows.")};
}

}  // namespace

std::vector<Parameter> file_keys() {
  return Keys{Parameter::texts("file",
                               "A file, or that of the training rows and that of the test rows."),
              Parameter::texts("variable", "Of a .mat or .npz file; it may be two as well."),
              Parameter::text("sheet", {}, "Of a workbook: its name, or its number from 1."),
              Parameter::integer("skip", {}, "The lines above the table.").at_most(limits::rows),
              Parameter::flag("transpose", {}, "Whether each column is an instance.")} +
         text_keys();
}

std::vector<Parameter> label_keys(bool is_class) {
  return joined_keys() +
         Keys{Parameter::any(is_class ? "column" : "columns", "By name, pattern or place."),
              Parameter::text("names", {}, "A file with the name of each numbered label."),
              Parameter::integer("first", {}, "So many columns from the start."),
              Parameter::integer("last", {}, "So many columns from the end.")};
}

std::vector<Parameter> dataset_parameters() {
  const Keys view =
      joined_keys() + Keys{Parameter::any("columns", "By name, pattern or place."),
                           open_choice("kind", {"features", "similarity"},
                                       "A similarity is a square matrix, which is used as it is.")};
  const Keys hyperedges =
      edge_keys({"lines", "lists", "pairs", "matrix", "gmt", "hmetis", "hif"}) +
      Keys{Parameter::flag("member_weights", {}, "Whether members keep their own weights.")};
  const Keys graph = edge_keys({"pairs", "lists", "matrix", "hif"});
  return Keys{
             Parameter::any("hgl", "The format version."),
             Parameter::text("name", {}, "The name in reports."),
             entry_of("data", file_keys(), "The main table."),
             entry_of("train", file_keys(), "The table of training rows."),
             entry_of("test", file_keys(), "The table of test rows."),
             Parameter::any("id", "The column that names the rows, or none."),
             entry_of("labels", label_keys(false), "The columns or the file of the labels."),
             entry_of("class", label_keys(true), "The column or the file of the class."),
             entry_of("values", label_keys(false),
                      "The columns or the file of numbers to predict."),
             open_choice("task", {"multilabel", "multiclass"},
                         "Whether a row may have several labels."),
             open_choice("blank", {"unknown", "negative"}, "What an empty label cell means."),
             Parameter::any("unknown", "The label or class values that mean unknown."),
             Parameter::any("missing",
                            "More marks for a gap: a list, or one for each pattern of columns."),
             Parameter::any("types", "The type of each column or pattern."),
             Parameter::any("group", "The column whose rows stay together, or none."),
             Parameter::section_map(
                 "views",
                 view + Keys{Parameter::any("transform", "A transform, or a list of them.")},
                 "The views, by name."),
             Parameter::section("split", split_keys(), "Which rows train."),
             Parameter::section_map(
                 "hyperedges",
                 hyperedges +
                     Keys{Parameter::any(
                         "column", "In place of a file: a hyperedge for each of its values.")},
                 "Sets of hyperedges, by name."),
             Parameter::section_map("graphs", graph, "Graphs, by name."),
             Parameter::section_map("label_views", view, "Views of the labels, by name."),
             Parameter::section_map("label_hyperedges", hyperedges,
                                    "Sets of hyperedges of labels, by name."),
             Parameter::section_map("label_graphs", graph, "Graphs of labels, by name."),
             open_choice("mismatch", {"stop", "allow"},
                         "Whether a model scores data unlike its own."),
         } +
         text_keys();
}

}  // namespace hgl
