// The parts that the paper's instantiations share.
#pragma once

#include <hgl/plugin.hpp>

namespace paper {

/// `own`, then the parameters of the instance graph and the view coupling.
inline std::vector<hgl::Parameter> with_graph_parameters(std::vector<hgl::Parameter> own) {
  using hgl::Parameter;
  own.insert(
      own.end(),
      {
          Parameter::number("beta", 1, "Weight of the agreement between views.").at_least(0),
          Parameter::integer("k", 10, "Neighbours that each row picks in each view.").at_least(1),
          Parameter::number("sigma", "auto",
                            "Width of the instance kernel; auto is the mean distance of the picks.")
              .above(0)
              .or_auto(),
          Parameter::number("sigma_scale", 1, "Multiplies sigma.").above(0),
          Parameter::choice("search", {"auto", "exact", "approximate"},
                            "How neighbours are found."),
      });
  return own;
}

/// The parameters of Eqs. 19 and 20.
inline std::vector<hgl::Parameter> hypergraph_parameters() {
  using hgl::Parameter;
  return with_graph_parameters({
      Parameter::number("mu", 1, "Weight of the nearest-neighbour edges.").at_least(0),
      Parameter::number("omega", 1, "Weight of the label hyperedges.").at_least(0),
      Parameter::choice("laplacian", {"normalized", "unnormalized"},
                        "The Laplacian of the instance terms."),
      hgl::expansion_parameter(),
  });
}

inline hgl::Normalization laplacian(const hgl::Settings& settings) {
  return settings.text("laplacian") == "normalized" ? hgl::Normalization::normalized
                                                    : hgl::Normalization::unnormalized;
}

inline hgl::Value knn(const hgl::Settings& settings, double weight = 1) {
  return hgl::Value::map({{"type", "knn"},
                          {"weight", weight},
                          {"k", settings["k"]},
                          {"sigma", settings["sigma"]},
                          {"sigma_scale", settings["sigma_scale"]},
                          {"search", settings["search"]}});
}

inline hgl::Value label_hyperedges(const hgl::Settings& settings, double weight = 1) {
  return hgl::Value::map(
      {{"type", "label_hyperedges"}, {"weight", weight}, {"expansion", settings["expansion"]}});
}

/// Eq. 4 sums over ordered pairs of views, hence the 2.
inline hgl::Term view_term(const hgl::Settings& settings) {
  return {
      "views", 2 * settings.number("beta"), hgl::Normalization::unnormalized, {"view_coupling"}};
}

/// An instantiation whose terms are settled by its parameters.
class FixedTerms : public hgl::Instantiation {
 public:
  explicit FixedTerms(std::vector<hgl::Term> terms) : terms_(std::move(terms)) {}
  std::vector<hgl::Term> terms() const final { return terms_; }

 private:
  std::vector<hgl::Term> terms_;
};

}  // namespace paper
