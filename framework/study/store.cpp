#include "study/store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <hgl/fingerprint.hpp>
#include <nlohmann/json.hpp>

#include "support/system/outputs.hpp"
#include "support/text/checks.hpp"
#include "support/text/yaml.hpp"

namespace hgl {

// With defaults, as format 1 lacks the later fields.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunRecord, metrics, tuned, warnings, train_rows,
                                                test_rows, seconds, error, release,
                                                counts_shared_work, inapplicable, train_key,
                                                test_key, sampled, parts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StudyFormat, percent, digits, spread, width,
                                                column_width, page_width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyLayout::Data, name, yaml, fingerprint, rows, labels, views,
                                   repeats, folds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MetricInfo, name, title, higher_is_better)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyLayout::Contender, name, yaml)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyLayout::Entry, dataset, method, point, applies, runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StudyLayout::Block, title, keys, points, together,
                                                tunes_once, entries, reference, reference_setting,
                                                test, metrics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StudyLayout, title, file, yaml, seed, metrics,
                                                datasets, methods, blocks, keeps_scores, format,
                                                measured, names, style)

namespace {

constexpr std::size_t max_stored_bytes = std::size_t{1} << 30;

std::string one_line(const nlohmann::json& content) {
  return content.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string record_checksum(const std::string& key, const nlohmann::json& content) {
  return Fingerprint(key).add(one_line(content)).hex();
}

std::string truth_file(const std::string& key) { return "scores/" + key + "-truth.csv"; }

bool is_consistent(const StudyLayout::Block& block, const StudyLayout& layout) {
  const auto is_key = [](const std::string& key) {
    return key.find_first_not_of("0123456789abcdef") == std::string::npos;
  };
  const auto entry_fits = [&](const StudyLayout::Entry& entry) {
    if (entry.dataset >= layout.datasets.size() || entry.method >= layout.methods.size() ||
        entry.point >= block.points.size() || entry.applies.size() != block.keys.size()) {
      return false;
    }
    const StudyLayout::Data& data = layout.datasets[entry.dataset];
    return !entry.runs.empty() && entry.runs.size() == data.repeats * data.folds &&
           std::all_of(entry.runs.begin(), entry.runs.end(), is_key);
  };
  const auto point_fits = [&](const std::vector<std::string>& point) {
    return point.size() == block.keys.size();
  };
  return !block.entries.empty() &&
         std::all_of(block.entries.begin(), block.entries.end(), entry_fits) &&
         std::all_of(block.points.begin(), block.points.end(), point_fits);
}

/// Releases up to 1.1 did not record a run's split, but the study's text shows which were fixed.
void mark_fixed_splits(StudyResults& results) {
  const StudyLayout& layout = results.layout;
  const auto is_fixed = [&](const StudyLayout::Data& data) {
    if (data.yaml.empty() || layout.yaml.find("score: masked") != std::string::npos) {
      return false;
    }
    const Value description = parse_yaml(data.yaml, StudyStore::layout_name);
    const Value* split = description.find("split");
    const Value* train = split != nullptr ? split->find("train") : nullptr;
    return split == nullptr || split->find("by") != nullptr ||
           (train != nullptr && one_or_many(*train).size() == 1);
  };
  std::vector<bool> fixed;
  std::ranges::transform(layout.datasets, std::back_inserter(fixed), is_fixed);
  for (const auto& [block, entry, draw, stored] : results.finished()) {
    if (fixed[entry.dataset] && stored.test_key.empty()) {
      RunRecord& record = results.records.at(entry.runs[draw]);
      record.sampled = static_cast<double>(record.train_rows) /
                       static_cast<double>(layout.datasets[entry.dataset].rows - record.test_rows);
      record.test_key = "fixed";
      record.train_key = record.sampled < 1 ? entry.runs[draw] : "fixed";
    }
  }
}

/// The two bytes of the lock file.
enum LockByte { starting_byte, working_byte };

/// Returns the type of lock that the call left in its request.
int lock_byte(int descriptor, int command, short type, LockByte byte) {
  struct flock request = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  return fcntl(descriptor, command, &request) == 0 ? request.l_type : F_UNLCK;
}

}  // namespace

std::string encode_record(const std::string& key, const RunRecord& record) {
  nlohmann::json content = record;
  content["format"] = study_format;
  content["checksum"] = record_checksum(key, content);
  return one_line(content);
}

std::optional<RunRecord> decode_record(const std::string& key, const std::string& text,
                                       int format) {
  try {
    nlohmann::json content = nlohmann::json::parse(text);
    const std::string checksum = content.value("checksum", "");
    content.erase("checksum");
    if (content.at("format") != format ||
        (format > 1 && checksum != record_checksum(key, content))) {
      return std::nullopt;
    }
    return content.get<RunRecord>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

std::string scores_file(const std::string& key) { return "scores/" + key + ".csv"; }

void StudyStore::save_layout(const StudyLayout& layout) const {
  Outputs outputs;
  outputs.add_single(folder_ / layout_name).write(one_line(layout));
  if (layout.keeps_scores) {
    prepare_folder(folder_ / "scores");
  }
  prepare_folder(folder_ / "runs");
  outputs.commit();
}

std::optional<StudyLayout> StudyStore::find_layout() const {
  const Path file = folder_ / layout_name;
  if (!std::filesystem::is_regular_file(file)) {
    return std::nullopt;
  }
  try {
    const nlohmann::json content = nlohmann::json::parse(read_file(file, max_stored_bytes));
    if (const int format = content.at("format").get<int>(); format > study_format) {
      throw InputError({file.string()},
                       fmt::format("this study is stored in format {}, but this release reads up "
                                   "to {}; update hgl, or choose another --out",
                                   format, study_format));
    }
    auto layout = content.get<StudyLayout>();
    const auto fits = [&](const StudyLayout::Block& block) { return is_consistent(block, layout); };
    if (layout.metrics.empty() || layout.blocks.empty() ||
        !std::ranges::all_of(layout.blocks, fits)) {
      return std::nullopt;
    }
    return layout;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

void StudyStore::save(const std::string& key, const RunResult& result) const {
  if (!result.scores.empty()) {
    write_file(folder_ / scores_file(key), result.scores);
    write_file(folder_ / truth_file(key), result.truth);
  }
  write_file(run_file(key), encode_record(key, result.record));
}

std::optional<RunRecord> StudyStore::load(const std::string& key, int format) const {
  if (!has_run(key)) {
    return std::nullopt;
  }
  return decode_record(key, read_file(run_file(key), max_stored_bytes), format);
}

bool StudyStore::has_run(const std::string& key) const {
  return std::filesystem::is_regular_file(run_file(key));
}

bool StudyStore::has_scores(const std::string& key) const {
  return std::filesystem::is_regular_file(folder_ / scores_file(key)) &&
         std::filesystem::is_regular_file(folder_ / truth_file(key));
}

StudyResults StudyStore::collect(StudyLayout layout) const {
  StudyResults results{std::move(layout), {}};
  for (const std::string& key : run_keys(results.layout)) {
    if (std::optional<RunRecord> record = load(key, results.layout.format)) {
      results.failed += record->error.empty() ? 0 : 1;
      results.records.emplace(key, std::move(*record));
    } else {
      ++results.missing;
    }
  }
  mark_fixed_splits(results);
  return results;
}

FolderLock::FolderLock(const Path& folder)
    : descriptor_(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  lock_byte(descriptor_, F_OFD_SETLKW, F_WRLCK, starting_byte);
}

FolderLock::~FolderLock() { close(descriptor_); }

bool FolderLock::others_at_work() const {
  return lock_byte(descriptor_, F_OFD_GETLK, F_WRLCK, working_byte) != F_UNLCK;
}

void FolderLock::start_work() const {
  lock_byte(descriptor_, F_OFD_SETLK, F_RDLCK, working_byte);
  lock_byte(descriptor_, F_OFD_SETLK, F_UNLCK, starting_byte);
}

}  // namespace hgl
