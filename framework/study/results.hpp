// A study's results as plain data, which is all that its report is made from.
#pragma once

#include <cstdint>
#include <hgl/metrics.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace hgl {

/// Every release reads all earlier formats. Within a format, fields are only ever added.
inline constexpr int study_format = 2;

/// What one run left behind.
struct RunRecord {
  std::map<std::string, double> metrics;
  /// Each tuned key's value, as YAML.
  std::map<std::string, std::string> tuned;
  std::vector<std::string> warnings;
  /// How much was shown and how much judged: rows, or cells if masked cells are judged.
  std::size_t train_rows = 0;
  std::size_t test_rows = 0;
  double seconds = 0;
  /// Empty unless the run failed.
  std::string error;
  std::string release;
  /// Whether `seconds` includes work that the run took over from others. Not so in release 1.0.
  bool counts_shared_work = false;
  /// Why the method or the setting cannot apply to the data set, if so. That is no failure.
  std::string inapplicable = {};
  /// Fingerprints of the rows that were shown, and of what was judged. Runs that agree in both are
  /// one sample. A run with none is a sample of its own.
  std::string train_key = {};
  std::string test_key = {};
  /// The share of the split's training rows that was shown.
  double sampled = 1;
  /// For a test over the judged rows: each metric's pseudo_values().
  std::map<std::string, std::vector<double>> parts = {};
};

/// How tables and figures are set.
struct StudyFormat {
  bool percent = false;
  /// After the point; below 0 for the usual number.
  int digits = -1;
  /// `interval`, `deviation` or `none`.
  std::string spread = "interval";
  /// `auto`, `column` or `page`, and the widths of those in points.
  std::string width = "auto";
  double column_width = 225;
  double page_width = 460;
};

/// What to call keys, values, metrics, methods and data sets.
using StudyNames = std::map<std::string, std::string>;

/// Which runs a study has, and what each of them stands for.
struct StudyLayout {
  struct Data {
    std::string name;
    std::string yaml;
    std::string fingerprint;
    std::size_t rows = 0;
    std::size_t labels = 0;
    std::vector<std::string> views;
    std::size_t repeats = 1;
    /// 1 unless each repeat is a cross-validation.
    std::size_t folds = 1;
  };

  struct Contender {
    std::string name;
    std::string yaml;
  };

  /// One method on one data set at one point of a block.
  struct Entry {
    std::size_t dataset = 0;
    std::size_t method = 0;
    std::size_t point = 0;
    /// Whether the method has each key of the block.
    std::vector<bool> applies;
    /// The key of each repeat's run, fold by fold.
    std::vector<std::string> runs;
  };

  struct Block {
    std::string title;
    std::vector<std::string> keys;
    /// Each holds one value a key, as typed.
    std::vector<std::vector<std::string>> points;
    bool together = false;
    /// Whether methods keep the values that tuning chose with nothing varied.
    bool tunes_once = false;
    std::vector<Entry> entries;
    /// The name of the method that the others are tested against. If empty, all pairs are tested.
    std::string reference = {};
    /// The values, by key, of the setting that the others are tested against.
    std::map<std::string, std::string> reference_setting = {};
    /// What the study says under `test`.
    std::string test = "auto";
    /// If not empty, they replace the study's.
    std::vector<std::string> metrics = {};
    /// Set for a report: what its keys are called.
    StudyNames names = {};
  };

  std::string title;
  /// The study file's name and content.
  std::string file;
  std::string yaml;
  std::uint64_t seed = 0;
  /// The metrics that get figures and tables.
  std::vector<std::string> metrics;
  std::vector<Data> datasets;
  std::vector<Contender> methods;
  std::vector<Block> blocks;
  bool keeps_scores = false;
  int format = study_format;
  /// All that its runs measure, with their seconds last.
  std::vector<MetricInfo> measured = {};
  StudyNames names = {};
  StudyFormat style = {};

  const std::vector<std::string>& metrics_of(const Block& block) const {
    return block.metrics.empty() ? metrics : block.metrics;
  }
};

/// The keys of the layout's runs, each once.
inline std::set<std::string> run_keys(const StudyLayout& layout) {
  std::set<std::string> keys;
  for (const StudyLayout::Block& block : layout.blocks) {
    for (const StudyLayout::Entry& entry : block.entries) {
      keys.insert(entry.runs.begin(), entry.runs.end());
    }
  }
  return keys;
}

/// One repeat of an entry, and what it left behind.
struct FinishedRun {
  const StudyLayout::Block& block;
  const StudyLayout::Entry& entry;
  std::size_t draw;
  const RunRecord& record;
};

struct StudyResults {
  StudyLayout layout;
  /// By key. A run that is still to be done is absent.
  std::map<std::string, RunRecord> records;
  std::size_t failed = 0;
  std::size_t missing = 0;

  /// Null if the run is still to be done.
  const RunRecord* find(const std::string& key) const {
    const auto found = records.find(key);
    return found == records.end() ? nullptr : &found->second;
  }

  /// In the order of the layout. A run that serves several entries comes once for each.
  std::vector<FinishedRun> finished() const {
    std::vector<FinishedRun> runs;
    for (const StudyLayout::Block& block : layout.blocks) {
      for (const StudyLayout::Entry& entry : block.entries) {
        for (std::size_t draw = 0; draw < entry.runs.size(); ++draw) {
          if (const RunRecord* record = find(entry.runs[draw])) {
            runs.push_back({block, entry, draw, *record});
          }
        }
      }
    }
    return runs;
  }
};

}  // namespace hgl
