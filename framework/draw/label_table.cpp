// The legend, which is also the table of feature means.
#include <fmt/format.h>

#include "draw/steps.hpp"
#include "support/text/text.hpp"

namespace hgl::drawing {
namespace {

constexpr double body_size = 13;
constexpr double heading_size = 12;
constexpr double heading_line = 14;
constexpr double line_height = 21;
constexpr double swatch_width = 46;
constexpr double count_width = 60;

/// Gives the largest mean of a column three digits, and the others as many decimals.
std::string format_mean(double mean, const FeatureMeans& column) {
  if (std::isnan(mean)) {
    return "–";
  }
  double largest = std::abs(column.overall);
  for (const double other : column.by_label) {
    largest = std::fmax(largest, std::abs(other));
  }
  if (largest >= 1e7 || (largest > 0 && largest < 1e-4)) {
    return fmt::format("{:.2e}", mean);
  }
  const int digits = largest > 0 ? static_cast<int>(std::floor(std::log10(largest))) : 0;
  const std::string text = fmt::format("{:.{}f}", std::abs(mean), std::max(0, 2 - digits));
  return (mean < 0 && text.find_first_of("123456789") != std::string::npos ? "−" : "") + text;
}

class MeansTable {
 public:
  MeansTable(Element parent, const Drawing& drawing, const Dataset& dataset, double top)
      : svg_(parent),
        numbers_(parent.add("g", {{"text-anchor", "end"}})),
        drawing_(drawing),
        dataset_(dataset),
        y_(top) {
    for (const Label& label : drawing.labels) {
      name_width_ = std::max(name_width_, text_width(name_of(label), body_size) + 1);
    }
    name_width_ = std::min(name_width_, 200.0);
    const auto columns = static_cast<double>(drawing.features.size());
    const double fixed = swatch_width + name_width_ + count_width;
    column_width_ =
        std::min(125.0, (page_width - 2 * page_margin - fixed) / std::max(columns, 1.0));
    left_ = (page_width - fixed - columns * column_width_) / 2;
  }

  double append() {
    rule(left_, page_width - left_, 1.2);
    view_headings();
    feature_headings();
    rule(left_, page_width - left_, 0.6);
    for (std::size_t label = 0; label < drawing_.labels.size(); ++label) {
      label_row(label);
    }
    y_ += 8;
    rule(left_, page_width - left_, 0.6);
    start_row("all rows", dataset_.rows());
    for (std::size_t column = 0; column < drawing_.features.size(); ++column) {
      const FeatureMeans& means = drawing_.features[column];
      numbers_.add_text({right_of(column + 1), y_}, format_mean(means.overall, means));
    }
    y_ += 8;
    rule(left_, page_width - left_, 1.2);
    return y_;
  }

 private:
  std::string name_of(const Label& label) const {
    return printable(dataset_.task.label_names[label.index]);
  }

  /// Column 0 counts the rows.
  double right_of(std::size_t column) const {
    return left_ + swatch_width + name_width_ + count_width +
           static_cast<double>(column) * column_width_ - 4;
  }

  void rule(double from, double to, double thickness) {
    svg_.add("path", {{"d", fmt::format("M{}H{:.1f}", coordinates({from, y_}), to)},
                      {"stroke", "#222"},
                      {"stroke-width", thickness}});
  }

  void view_headings() {
    const std::vector<FeatureMeans>& features = drawing_.features;
    if (dataset_.task.views.size() < 2 || features.empty()) {
      return;
    }
    y_ += line_height + 2;
    for (std::size_t first = 0, end = 0; first < features.size(); first = end) {
      while (end < features.size() && features[end].view == features[first].view) {
        ++end;
      }
      const double from = right_of(first) + 14;
      const double to = right_of(end);
      const std::string name = printable(dataset_.task.views[features[first].view].name);
      svg_.add_text({(from + to) / 2, y_ - 6}, cut_to_width(name, body_size, to - from),
                    {{"text-anchor", "middle"}, {"font-style", "italic"}});
      rule(from, to, 0.5);
    }
  }

  void feature_headings() {
    std::vector<std::vector<std::string>> headings{{"rows"}};
    std::size_t lines = 1;
    for (const FeatureMeans& means : drawing_.features) {
      const std::string& name = dataset_.sources[means.view].feature_names[means.dimension];
      headings.push_back(wrap_to_width(printable(name), heading_size, column_width_ - 6, 4));
      lines = std::max(lines, headings.back().size());
    }
    y_ += 4 + heading_line * static_cast<double>(lines);
    const Attributes size{{"font-size", heading_size}};
    svg_.add_text({left_ + swatch_width, y_}, dataset_.task.multiclass ? "class" : "label", size);
    for (std::size_t column = 0; column < headings.size(); ++column) {
      double y = y_ - heading_line * static_cast<double>(headings[column].size());
      for (const std::string& line : headings[column]) {
        y += heading_line;
        numbers_.add_text({right_of(column), y}, line, size);
      }
    }
    y_ += 8;
  }

  void start_row(const std::string& name, std::size_t rows) {
    y_ += line_height - 1;
    svg_.add_text({left_ + swatch_width, y_}, cut_to_width(name, body_size, name_width_));
    numbers_.add_text({right_of(0), y_}, std::to_string(rows));
  }

  void label_row(std::size_t label) {
    start_row(name_of(drawing_.labels[label]), drawing_.labels[label].positives);
    svg_.add("rect", {{"x", left_ + 3}, {"y", y_ - 11.5}, {"width", 34}, {"height", 14}, {"rx", 7}})
        .set(outline_attributes(label));
    svg_.add("circle",
             {{"cx", left_ + 20}, {"cy", y_ - 4.5}, {"r", 3.5}, {"fill", style_of(label).colour}});
    for (std::size_t column = 0; column < drawing_.features.size(); ++column) {
      const FeatureMeans& means = drawing_.features[column];
      const double mean = means.by_label[label];
      const bool highest = std::none_of(means.by_label.begin(), means.by_label.end(),
                                        [&](double other) { return other > mean; });
      numbers_.add_text({right_of(column + 1), y_}, format_mean(mean, means),
                        {{"font-weight", highest && !std::isnan(mean) ? "bold" : "normal"}});
    }
  }

  Element svg_;
  /// For what is aligned right.
  Element numbers_;
  const Drawing& drawing_;
  const Dataset& dataset_;
  double y_;
  double name_width_ = 70;
  double column_width_ = 0;
  double left_ = 0;
};

}  // namespace

double add_table(Element parent, const Drawing& drawing, const Dataset& dataset, double top) {
  return MeansTable(parent, drawing, dataset, top).append();
}

}  // namespace hgl::drawing
