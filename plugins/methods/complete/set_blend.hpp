// Stacks methods that complete sets. Known hyperedges are hidden fold by fold, each is shown
// without one of its members, and a conditional logit learns to find that one from the methods'
// scores. With no hyperedges to hide, the weights stay at `start`.
#pragma once

#include "choices.hpp"
#include "incidence.hpp"

namespace hgl::methods {

class SetBlend : public SetMethod {
 public:
  static Declaration declare() {
    return {
        "set_blend",
        "Completes sets by several methods, weighted on hidden hyperedges.",
        {Parameter::component_map("members", Kind::method,
                                  "Each may score the rows that earlier ones have found.")
             .required(),
         Parameter::weights("start", "By member, its weight before any is learned; else 0."),
         Parameter::integer("folds", 10, "Each hides this part of the hyperedges.").at_least(2),
         Parameter::integer("examples", 4000, "About how many hidden members it learns from.")
             .at_least(1),
         Parameter::integer("candidates", 1000, "The most rows that a member may add to a set's.")
             .at_least(1)}};
  }

  explicit SetBlend(const Settings& settings)
      : folds_(settings.integer("folds")),
        examples_(settings.integer("examples")),
        candidates_(settings.integer("candidates")) {
    for (const auto& [name, description] : settings["members"].entries()) {
      names_.push_back(name);
      members_.push_back(settings.create<Method>(description));
    }
    if (names_.empty()) {
      settings.reject("members", "it needs at least one");
    }
    start_.zeros(floors.size() * names_.size());
    for (std::size_t at = 0; at < names_.size(); ++at) {
      const Value* given = settings.has("start") ? settings["start"].find(names_[at]) : nullptr;
      start_.subvec(at * floors.size(), arma::size(floors.size(), 1))
          .fill((given != nullptr ? given->number() : !settings.has("start")) / floors.size());
    }
  }

  Traits traits() const override {
    Traits own = SetMethod::traits();
    own.needs_features = false;
    return own;
  }

  std::unique_ptr<const Completer> completer(const Task& task,
                                             const Context& context) const override {
    const std::vector<Choice> choices = hidden_choices(task, context);
    if (choices.empty()) {
      context.note("there are no hyperedges to learn from, so each set spreads from its members");
    }
    return std::make_unique<Ready>(*this, ready_members(task, context),
                                   fit_choices(choices, start_, precision, context));
  }

 private:
  using Members = std::vector<std::unique_ptr<const Completer>>;

  /// A score counts as log(its share of the set's best + floor): each floor bends the scale its
  /// way.
  static constexpr std::array<float, 3> floors{1, 0.1F, 0.002F};
  static constexpr double precision = 10;
  static constexpr std::size_t candidates_to_learn_from = 40;

  struct Pool {
    std::vector<Index> rows;
    arma::fmat evidence;
  };

  static Pool gather(const Members& members, const Set& set, std::size_t each,
                     const Context& context) {
    Pool pool;
    std::vector<Candidates> found;
    std::unordered_map<Index, Index> places;
    for (const auto& member : members) {
      Candidates& own = found.emplace_back(member->near(set, pool.rows, context));
      std::erase_if(own, [&](const Candidate& one) {
        return one.score <= 0 || std::ranges::binary_search(set, one.instance);
      });
      for (const Candidate& one : strongest(own, each)) {
        if (places.emplace(one.instance, pool.rows.size()).second) {
          pool.rows.push_back(one.instance);
        }
      }
    }
    pool.evidence.zeros(floors.size() * members.size(), pool.rows.size());
    for (std::size_t member = 0; member < found.size(); ++member) {
      const double best =
          found[member].empty() ? 1 : std::ranges::max(found[member], {}, &Candidate::score).score;
      for (const auto& [row, score] : found[member]) {
        const auto place = places.find(row);
        for (std::size_t at = 0; place != places.end() && at < floors.size(); ++at) {
          pool.evidence.at(member * floors.size() + at, place->second) =
              std::log1p(static_cast<float>(score / best) / floors[at]);
        }
      }
    }
    return pool;
  }

  Members ready_members(const Task& task, const Context& context) const {
    Members ready;
    for (const auto& member : members_) {
      ready.push_back(member->completer(task, context));
    }
    return ready;
  }

  std::vector<Choice> hidden_choices(const Task& task, const Context& context) const {
    const std::size_t known = hideable_hyperedges(task);
    const Hiding hiding{folds_, std::clamp<std::size_t>(examples_ / (known + 1), 1, 8), examples_,
                        false};
    const Context quiet = context.fork(context.seed());
    std::vector<Choice> choices;
    for (std::size_t fold = 0; fold < std::min(folds_, known) && choices.size() < examples_;
         ++fold) {
      context.progress("learning from hidden hyperedges", fold, folds_);
      const HiddenMembers hidden = hide_members(task, fold, hiding, context.seed());
      const Members members = ready_members(hidden.task, quiet);
      const std::size_t first = choices.size();
      choices.resize(first + hidden.sets.size());
      context.parallel_for(hidden.sets.size(), [&](std::size_t at) {
        Pool pool = gather(members, hidden.sets[at], candidates_to_learn_from, quiet);
        if (const auto place = std::ranges::find(pool.rows, hidden.missing[at]);
            place != pool.rows.end()) {
          choices[first + at] = {std::move(pool.evidence),
                                 static_cast<Index>(place - pool.rows.begin())};
        }
      });
    }
    std::erase_if(choices, [](const Choice& choice) { return choice.evidence.empty(); });
    return choices;
  }

  class Ready : public Completer {
   public:
    Ready(const SetBlend& blend, Members members, arma::vec weights)
        : blend_(blend), members_(std::move(members)), weights_(std::move(weights)) {}

    Candidates near(const Set& set, std::span<const Index> /*pool*/,
                    const Context& context) const override {
      const Pool pool = gather(members_, set, blend_.candidates_, context);
      Candidates found;
      if (!pool.rows.empty()) {
        for (const float chance : choice_probabilities(pool.evidence, weights_)) {
          found.push_back({pool.rows[found.size()], chance});
        }
      }
      return found;
    }

    /// How much a member's best row gains over one that it has not found, in log odds.
    Value results() const override {
      Value weights = Value::map();
      for (std::size_t member = 0; member < members_.size(); ++member) {
        double gain = 0;
        for (std::size_t at = 0; at < floors.size(); ++at) {
          gain += weights_[member * floors.size() + at] * std::log1p(1 / floors[at]);
        }
        weights.set(blend_.names_[member], gain);
      }
      return Value::map({{"weights", weights}});
    }

   private:
    const SetBlend& blend_;
    Members members_;
    arma::vec weights_;
  };

  std::vector<std::string> names_;
  std::vector<std::shared_ptr<const Method>> members_;
  arma::vec start_;
  std::size_t folds_;
  std::size_t examples_;
  std::size_t candidates_;
};

}  // namespace hgl::methods
