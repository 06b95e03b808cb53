// A label graph from a file, such as an ontology. Each line holds two label names and, optionally,
// a weight, parted by commas, semicolons or tabs. A header `source,target,weight` and lines that
// start with # are skipped.
//
//     W(i, j) = the sum of the weights of the lines that name i and j
//
//     edges: [{type: label_graph, file: related_treatments.csv}]
#include <hgl/exchange.hpp>
#include <hgl/plugin.hpp>

namespace hgl::edges {
namespace {

class LabelGraph : public EdgeSource {
 public:
  static Declaration declare() {
    return {
        "label_graph",
        "Joins labels as a file says.",
        {Parameter::file("file", "Lines of two label names and an optional weight.").required()},
        {.names_labels = true}};
  }

  explicit LabelGraph(const Settings& settings) {
    read_records(settings.text("file"), [&](auto cells, const Location& where) {
      add_link({cells.begin(), cells.end()}, where);
    });
  }

  Axis axis() const override { return Axis::labels; }
  bool uses_labels() const override { return false; }

  EdgeSet build(const Task& task, std::size_t /*view*/, const Context& /*context*/) const override {
    EdgeSet edges;
    for (const Link& link : links_) {
      edges.add_edge(static_cast<Index>(task.label_index(link.source, link.where)),
                     static_cast<Index>(task.label_index(link.target, link.where)), link.weight);
    }
    return edges;
  }

 private:
  struct Link {
    std::string source;
    std::string target;
    double weight = 1;
    Location where;
  };

  void add_link(const std::vector<std::string>& cells, const Location& where) {
    if (cells.size() < 2 || cells.size() > 3) {
      throw InputError(where, "expected two label names and an optional weight, as in a,b,0.5");
    }
    if (links_.empty() && cells[0] == "source" && cells[1] == "target") {
      return;
    }
    const bool weighted = cells.size() == 3 && !cells[2].empty();
    const double weight = weighted ? Value(cells[2]).locate(where).number() : 1;
    if (weight < 0) {
      throw InputError(where, "a weight must be 0 or more, not " + cells[2]);
    }
    links_.push_back({cells[0], cells[1], weight, where});
  }

  std::vector<Link> links_;
};

}  // namespace
}  // namespace hgl::edges

HGL_PLUGIN("label_graph", hgl::edges::LabelGraph)
