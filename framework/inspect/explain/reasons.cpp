// Shapley values against a usual row (Štrumbelj and Kononenko 2014). Rounds of random exchanges
// narrow a row's inputs down to the few that move its score most. Those, and the rest as one, are
// then put in one by one in random orders, and each is credited with the change that it made.
#include <hgl/sampling.hpp>

#include "data/encoder/encoder.hpp"
#include "inspect/explain/explain.hpp"
#include "support/system/timing.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_named_reasons = 7;
constexpr std::size_t exchanges_a_round = 16;
/// Each is also run backwards.
constexpr std::size_t reason_orders = 3;
/// A smaller part of all that moves a score joins the rest.
constexpr double min_reason_share = 0.02;

/// The questions that one row puts to the model, round by round.
class RowInquiry {
 public:
  RowInquiry(Index row, Index usual, const Mixer& mixer, arma::uvec labels, const Context& context)
      : row_(row),
        usual_(usual),
        labels_(std::move(labels)),
        all_(mixer.differences(row, usual)),
        named_(all_),
        effects_(labels_.n_elem, all_.size(), arma::fill::zeros),
        random_(context.random("reasons")) {}

  bool is_done() const { return is_done_; }

  void ask(std::vector<Hybrid>& hybrids) {
    first_ = hybrids.size();
    is_narrowing() ? ask_exchanges(hybrids) : ask_orders(hybrids);
  }

  void hear(const arma::mat& scores) { is_narrowing() ? narrow(scores) : credit_orders(scores); }

  /// What the steps leave of `total`, as when rows sway each other's scores, goes to the rest.
  void conclude(const arma::vec& total, const std::vector<Input>& inputs,
                std::vector<Reason>& reasons) const {
    for (std::size_t at = 0; at < labels_.n_elem; ++at) {
      const auto label = static_cast<Index>(labels_[at]);
      const arma::rowvec sizes = arma::abs(effects_.row(at));
      double rest = total[label];
      std::size_t pooled = all_.size();
      for (const arma::uword part : arma::uvec(arma::stable_sort_index(sizes, "descend"))) {
        if (part < named_.size() && sizes[part] > min_reason_share * arma::accu(sizes)) {
          const Input& input = inputs[named_[part]];
          reasons.push_back({row_, label, input.name, effects_(at, part)});
          rest -= effects_(at, part);
          --pooled;
        }
      }
      if (pooled > 0 || all_.empty() || std::abs(rest) > 1e-9) {
        reasons.push_back({row_, label, "(all others)", rest});
      }
    }
  }

 private:
  bool is_narrowing() const { return named_.size() > max_named_reasons; }

  void ask_exchanges(std::vector<Hybrid>& hybrids) {
    sides_.set_size(exchanges_a_round, named_.size());
    sides_.imbue([&] { return random_() % 2 == 0 ? 1.0 : -1.0; });
    for (std::size_t exchange = 0; exchange < exchanges_a_round; ++exchange) {
      hybrids.insert(hybrids.end(), 2, {row_, usual_});
      for (std::size_t at = 0; at < named_.size(); ++at) {
        hybrids[hybrids.size() - (sides_(exchange, at) > 0 ? 1 : 2)].taken.push_back(named_[at]);
      }
    }
  }

  /// Keeps the stronger half. Each round corrects the effects that the ones before it have found.
  void narrow(const arma::mat& scores) {
    const arma::uvec firsts = first_ + 2 * arma::regspace<arma::uvec>(0, exchanges_a_round - 1);
    const arma::mat unexplained =
        scores(labels_, firsts) - scores(labels_, firsts + 1) - effects_ * sides_.t();
    const arma::mat gram =
        sides_ * sides_.t() + 1e-3 * arma::eye(exchanges_a_round, exchanges_a_round);
    effects_ += arma::solve(gram, unexplained.t()).t() * sides_;
    arma::uvec kept = arma::stable_sort_index(arma::sum(arma::square(effects_), 0), "descend");
    kept.resize(std::max(max_named_reasons, named_.size() / 2));
    std::vector<Index> named;
    std::ranges::transform(kept, std::back_inserter(named), [&](auto at) { return named_[at]; });
    named_ = std::move(named);
    effects_ = effects_.cols(kept);
  }

  /// From the row to the usual one. The part after the named inputs is all the others.
  void ask_orders(std::vector<Hybrid>& hybrids) {
    std::vector<Index> others = all_;
    std::erase_if(others, [&](Index input) { return std::ranges::count(named_, input) > 0; });
    for (std::size_t order = 0; order < 2 * reason_orders; ++order) {
      orders_.push_back(order % 2 == 0
                            ? shuffled(first_numbers(named_.size() + 1), random_)
                            : std::vector(orders_.back().rbegin(), orders_.back().rend()));
      Hybrid hybrid{row_, usual_};
      hybrids.push_back(hybrid);
      for (const Index part : orders_.back()) {
        std::ranges::copy(part < named_.size() ? std::vector{named_[part]} : others,
                          std::back_inserter(hybrid.taken));
        hybrids.push_back(hybrid);
      }
    }
  }

  void credit_orders(const arma::mat& scores) {
    effects_.zeros(labels_.n_elem, named_.size() + 1);
    std::size_t at = first_;
    for (const std::vector<Index>& order : orders_) {
      for (const Index part : order) {
        const arma::vec change = scores.col(at) - scores.col(at + 1);
        effects_.col(part) += change(labels_) / static_cast<double>(orders_.size());
        ++at;
      }
      ++at;
    }
    is_done_ = true;
  }

  Index row_;
  Index usual_;
  arma::uvec labels_;
  std::vector<Index> all_;
  std::vector<Index> named_;
  /// labels × named inputs.
  arma::mat effects_;
  std::mt19937_64 random_;
  /// The place of its first hybrid in the batch.
  std::size_t first_ = 0;
  arma::mat sides_;
  std::vector<std::vector<Index>> orders_;
  bool is_done_ = false;
};

arma::uvec labels_to_explain(const Prediction& prediction, Index row, bool are_values) {
  const arma::mat& scores = prediction.scores.values;
  if (are_values) {
    return arma::regspace<arma::uvec>(0, scores.n_rows - 1);
  }
  const arma::uvec chosen = arma::find(prediction.predictions.col(row));
  return chosen.empty() ? arma::uvec{scores.col(row).index_max()} : chosen;
}

}  // namespace

Reasons explain_rows(const Model& model, const Dataset& dataset, const Task& shown,
                     const Prediction& prediction, const Context& context) {
  const StageTimer timer(context, "explain");
  const std::vector<Input> inputs = inputs_of(dataset, !shown.labelled().empty());
  Mixer mixer(shown, inputs);
  std::vector<arma::vec> means;
  for (const ViewEncoder& view : Encoder(model.attachment()).views) {
    // Where most cells are 0, so are the usual row's.
    means.emplace_back(view.means * (view.sparse ? 0 : 1));
  }
  const Index usual = mixer.add_row(means);
  const Context quiet = context.fork(context.seed());
  const auto score = [&](const std::vector<Hybrid>& hybrids) {
    return model.predict(mixer.mix(hybrids), quiet).scores.values;
  };
  Reasons found{score({{usual, usual}})};
  const std::size_t together = mixer.batch() / (2 * exchanges_a_round);
  for (Index first = 0; first < shown.instances(); first += together) {
    context.progress("explaining", first, shown.instances());
    std::vector<RowInquiry> rows;
    for (Index row = first; row < std::min(first + together, shown.instances()); ++row) {
      rows.emplace_back(row, usual, mixer, labels_to_explain(prediction, row, shown.continuous),
                        context);
    }
    while (!std::ranges::all_of(rows, &RowInquiry::is_done)) {
      std::vector<RowInquiry*> asking;
      std::vector<Hybrid> hybrids;
      for (RowInquiry& row : rows) {
        if (!row.is_done()) {
          asking.emplace_back(&row)->ask(hybrids);
        }
      }
      const arma::mat scores = score(hybrids);
      std::ranges::for_each(asking, [&](RowInquiry* row) { row->hear(scores); });
    }
    for (std::size_t at = 0; at < rows.size(); ++at) {
      rows[at].conclude(prediction.scores.values.col(first + at) - found.usual, inputs,
                        found.reasons);
    }
  }
  return found;
}

}  // namespace hgl
