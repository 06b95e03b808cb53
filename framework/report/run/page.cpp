#include "report/run/page.hpp"

#include <fmt/format.h>

#include "report/parts/table.hpp"
#include "support/text/text.hpp"

namespace hgl {
namespace {

constexpr std::size_t max_confused_classes = 12;
constexpr std::size_t max_page_lines = 15;

std::string brief_figure(double value) {
  return std::isnan(value)
             ? "–"
             : fmt::format(fmt::runtime(std::abs(value) < 10 ? "{:.2f}" : "{:.4g}"), value);
}

std::string in_words(std::vector<std::string> parts) {
  const std::string last = parts.empty() ? "nothing" : parts.back();
  parts.resize(std::max<std::size_t>(parts.size(), 1) - 1);
  return parts.empty() ? last : list_names(parts) + " and " + last;
}

class RunPage {
 public:
  RunPage(const Report& report, const Appraisal& appraisal)
      : report_(report),
        task_(report.dataset.task),
        outcome_(report.outcome),
        appraisal_(appraisal) {}

  std::string write() {
    const std::string title = report_.dataset.name + ": predicting " + target();
    page_.add(element("h1", title));
    page_.add(boxed("plain", element("p", what()) + element("p", how_checked()) + how_well()));
    RunFigures made = run_figures(appraisal_, report_);
    std::vector<Importance> columns = report_.columns;
    std::erase_if(columns, [](const Importance& one) { return one.loss_added <= one.chance; });
    if (!columns.empty()) {
      made.figures.push_back(
          importance_figure(std::span(columns).first(std::min(columns.size(), max_page_lines))));
    }
    const std::string trouble = made.figures.empty() ? "" : draw_figures(made.figures, false);
    if (!appraisal_.metrics.empty()) {
      page_.add_heading("How well it does");
      page_.add(boxed("tables", to_html(metrics_table()) + counts_html()));
      std::string plots;
      for (std::size_t at = 0; at < made.captions.size(); ++at) {
        plots += figure_html(made.figures[at], made.captions[at]);
      }
      page_.add(trouble.empty() ? boxed("figures", plots) : alert_box(trouble));
    }
    add_what_mattered(columns, columns.empty() ? nullptr : &made.figures.back());
    page_.add_heading("How the data was read");
    page_.add(choices_html(report_));
    page_.add(element("p", fmt::format("Made by hgl {} with seed {}. spec.yaml repeats the run.",
                                       version(), report_.context.seed())));
    return page_.finish(title);
  }

 private:
  std::string target() const {
    for (const ColumnRun& run : report_.dataset.columns) {
      if (task_.multiclass && (run.role == "class" || run.role == "label") &&
          run.names.size() == 1) {
        return run.names.front();
      }
    }
    return task_.multiclass ? "the class"
           : task_.label_names.size() <= 3
               ? in_words(task_.label_names)
               : counted(task_.label_names.size(), task_.continuous ? "value" : "label");
  }

  std::string what() const {
    std::map<std::string, std::size_t> columns;
    for (const Input& input : inputs_of(report_.dataset, false)) {
      columns[input.kind == Input::Kind::edges ? "" : task_.views[input.view].name] +=
          input.kind == Input::Kind::presence ? 0 : 1;
    }
    std::vector<std::string> sources;
    const std::size_t views = columns.size() - columns.count("");
    std::size_t total = 0;
    for (const auto& [view, count] : columns) {
      total += view.empty() ? 0 : count;
    }
    if (total > 0) {
      sources.push_back(counted(total, "column") +
                        (views > 1 ? fmt::format(" in {} views", views) : ""));
    }
    if (columns.contains("")) {
      sources.push_back(counted(columns[""], "set") + " of links between rows");
    }
    std::string text =
        fmt::format("The method {} learned to predict {}{} from {}. It learned from {} of the {}.",
                    outcome_.spec.at("method").at("type").text(), target(),
                    task_.multiclass ? " (" + list_names(task_.label_names, 6) + ")" : "",
                    in_words(sources), report_.labelled, counted(task_.instances(), "row"));
    return outcome_.rule.empty() ? text : text + " Its rule: " + outcome_.rule + ".";
  }

  std::string how_checked() const {
    using Source = Appraisal::Source;
    if (appraisal_.source == Source::none) {
      return "It was not checked, as no test row has a known answer. Run it again with --validate "
             "5.";
    }
    const std::size_t judged = appraisal_.truth.n_cols;
    const std::string rows =
        (judged < appraisal_.available ? fmt::format("a sample of {} of the ", judged) : "") +
        std::to_string(appraisal_.available);
    const std::string groups =
        task_.groups.empty() ? ""
                             : " Rows of one group, such as a patient's visits, were never parted.";
    if (appraisal_.source == Source::test_rows) {
      return fmt::format("It was checked on {} test rows, whose answers it never saw.{}", rows,
                         groups);
    }
    if (appraisal_.source == Source::validation) {
      return fmt::format(
          "It was checked by {}-fold cross-validation on {} rows: each was predicted by a model "
          "that never saw its answer.{}",
          std::ranges::max(outcome_.validation->folds) + 1, rows, groups);
    }
    return fmt::format(
        "It was checked on {} rows that it learned from, each with its own answer hidden.{} Those "
        "scores also chose its settings, so they can flatter it a little; --validate 5 is the "
        "stricter check.",
        rows, groups);
  }

  const AppraisedMetric* metric(const std::string& name) const {
    const auto found = std::ranges::find_if(appraisal_.metrics,
                                            [&](const auto& one) { return one.info.name == name; });
    return found == appraisal_.metrics.end() ? nullptr : &*found;
  }

  std::string how_well() const {
    if (appraisal_.metrics.empty()) {
      return "";
    }
    static const std::map<std::string, std::string> meanings{
        {"auc", "the chance that it ranks a positive row above a negative one"},
        {"macro_auc", "the chance that it ranks a row with a label above one without"},
        {"accuracy", "the share of rows that it gets right"},
        {"r2", "the share of the variation that it explains"}};
    const AppraisedMetric& main = appraisal_.metrics.front();
    std::string text = fmt::format(
        "Its {}{} is {}", main.info.title,
        meanings.contains(main.info.name) ? ", " + meanings.at(main.info.name) + "," : "",
        brief_figure(main.value));
    if (!std::isnan(main.low)) {
      text +=
          fmt::format(" (95% interval {} to {})", brief_figure(main.low), brief_figure(main.high));
    }
    const auto verdict = [&](double other) {
      return main.low > other    ? "better than"
             : main.high < other ? "worse than"
                                 : "not clearly different from";
    };
    text += fmt::format(". That is {} always guessing the usual answer ({})", verdict(main.usual),
                        brief_figure(main.usual));
    if (!std::isnan(main.linear)) {
      text += fmt::format(", and {} a linear model ({})", verdict(main.linear),
                          brief_figure(main.linear));
    }
    text += ".";
    if (const AppraisedMetric* found = metric("sensitivity"), *cleared = metric("specificity");
        found != nullptr && cleared != nullptr) {
      text += fmt::format(
          " It finds {:.0f}% of the {} rows, and wrongly flags {:.0f}% of the others.",
          100 * found->value, in_quotes(task_.label_names[outcome_.positive.value_or(0)]),
          100 - 100 * cleared->value);
    } else if (const AppraisedMetric* error = metric("mae");
               error != nullptr && task_.label_names.size() == 1) {
      text += fmt::format(" On average it is off by {:.3g}.", error->value);
    }
    return element("p", text);
  }

  ResultTable metrics_table() const {
    ResultTable table{"Figures",
                      {"", "this model", "95% interval", "linear model", "usual answer"}};
    for (const AppraisedMetric& one : appraisal_.metrics) {
      table.rows.push_back(
          {{one.info.title + (one.info.higher_is_better ? "" : " ↓")},
           {brief_figure(one.value)},
           {std::isnan(one.low) ? "–" : brief_figure(one.low) + "–" + brief_figure(one.high)},
           {brief_figure(one.linear)},
           {brief_figure(one.usual)}});
    }
    table.legend = fmt::format(
        "Higher is better, and lower where there is a ↓. The intervals allow for chance in the "
        "rows that were checked. The linear model is ridge regression on the same columns{}.",
        appraisal_.linear_rows > 0
            ? fmt::format(", from a sample of {} rows", appraisal_.linear_rows)
            : "");
    return table;
  }

  std::string counts_html() const {
    const arma::mat& truth = appraisal_.truth;
    const arma::uchar_mat& chosen = appraisal_.prediction.predictions;
    if (task_.continuous) {
      return "";
    }
    const auto count = [&](std::size_t actual, double sign, std::size_t predicted, int given) {
      return TableCell{
          std::to_string(arma::accu(truth.row(actual) == sign && chosen.row(predicted) == given))};
    };
    ResultTable table{"Counts", {"label", "found", "missed", "false alarms", "rightly left"}};
    if (task_.multiclass && truth.n_rows <= max_confused_classes) {
      table = {"Counts: true class down, predicted across", {""}};
      std::ranges::copy(task_.label_names, std::back_inserter(table.header));
      for (std::size_t actual = 0; actual < truth.n_rows; ++actual) {
        table.rows.push_back({{task_.label_names[actual]}});
        for (std::size_t predicted = 0; predicted < truth.n_rows; ++predicted) {
          table.rows.back().push_back(count(actual, 1, predicted, 1));
          table.rows.back().back().best = predicted == actual;
        }
      }
      return to_html(table);
    }
    const arma::uvec order = arma::stable_sort_index(arma::sum(truth > 0, 1), "descend");
    for (const arma::uword label :
         order.head(std::min<std::size_t>(order.n_elem, max_page_lines)).eval()) {
      table.rows.push_back({{task_.label_names[label]},
                            count(label, 1, label, 1),
                            count(label, 1, label, 0),
                            count(label, -1, label, 1),
                            count(label, -1, label, 0)});
    }
    table.legend = order.n_elem > max_page_lines ? "These are the commonest labels." : "";
    return to_html(table);
  }

  void add_what_mattered(const std::vector<Importance>& above_chance, const Figure* figure) {
    page_.add_heading("What mattered");
    if (report_.columns.empty()) {
      page_.add(element("p", "Run it again with --importance to measure each column."));
    } else {
      page_.add(element(
          "p", fmt::format("{} of the {} mattered more than chance would make them, which happens "
                           "to one in twenty that tell nothing. What predicts need not be a cause. "
                           "columns.csv lists them all.",
                           above_chance.size(), counted(report_.columns.size(), "column"))));
    }
    if (figure != nullptr) {
      page_.add(boxed("figures", figure_html(*figure,
                                             "How much worse the predictions get when a column is "
                                             "another row's. The orange mark is chance.")));
    }
    ResultTable views{"Views and links", {"", "share of the weight", "loss added without it"}};
    const Value* by_source = outcome_.results.find("importance");
    for (const auto& [name, row] : by_source != nullptr && by_source->is_map()
                                       ? by_source->entries()
                                       : std::vector<Value::Entry>()) {
      if (row.find("weight") != nullptr && row.find("loss_added") != nullptr &&
          views.rows.size() < max_page_lines) {
        views.rows.push_back({{name},
                              {brief_figure(row.at("weight").number())},
                              {fmt::format("{:.3f}", row.at("loss_added").number())}});
      }
    }
    views.legend = "A loss near 0 means that the others can stand in for it.";
    page_.add(views.rows.size() > 1 ? to_html(views) : "");
  }

  const Report& report_;
  const Task& task_;
  const Outcome& outcome_;
  const Appraisal& appraisal_;
  HtmlPage page_;
};

}  // namespace

std::string report_html(const Report& report, const Split& split, const Registry& registry) {
  const StageTimer timer(report.context, "report");
  return RunPage(report, appraise(report.outcome, report.dataset, split, registry, report.context))
      .write();
}

}  // namespace hgl
