#include "study/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

namespace hgl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRecord, metrics, tuned, warnings, train_rows, test_rows,
                                   seconds, error, release)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyLayout::Data, name, yaml, fingerprint, rows, labels, views,
                                   repeats, folds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyLayout::Contender, name, yaml)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyLayout::Entry, dataset, method, point, applies, runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyLayout::Block, title, keys, points, together, tunes_once,
                                   entries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyLayout, title, file, yaml, seed, metrics, datasets, methods,
                                   blocks)

namespace {

constexpr std::size_t most_stored_bytes = std::size_t{1} << 30;

std::string with_format(nlohmann::json content) {
  content["format"] = study_format;
  return content.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

template <class Stored>
std::optional<Stored> decode_stored(const std::string& text, const std::string& source) {
  try {
    const nlohmann::json content = nlohmann::json::parse(text);
    const int format = content.at("format").get<int>();
    if (format > study_format) {
      throw InputError({source}, fmt::format("this study is stored in format {}, but this release "
                                             "reads up to {}; update hgl, or choose another --out",
                                             format, study_format));
    }
    return content.get<Stored>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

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
  return std::all_of(block.entries.begin(), block.entries.end(), entry_fits) &&
         std::all_of(block.points.begin(), block.points.end(), point_fits);
}

}  // namespace

std::string encode_record(const RunRecord& record) { return with_format(record); }

std::optional<RunRecord> decode_record(const std::string& text, const std::string& source) {
  return decode_stored<RunRecord>(text, source);
}

void StudyStore::begin(const StudyLayout& layout) const {
  const Path file = folder_ / layout_name;
  if (std::filesystem::is_regular_file(file)) {
    decode_stored<StudyLayout>(read_file(file, most_stored_bytes), file.string());
  }
  prepare_folder(folder_);
  prepare_folder(folder_ / "runs");
  write_file(file, with_format(layout));
}

StudyLayout StudyStore::load_layout() const {
  const Path file = folder_ / layout_name;
  const auto layout = decode_stored<StudyLayout>(read_file(file, most_stored_bytes), file.string());
  const auto fits = [&](const StudyLayout::Block& block) { return is_consistent(block, *layout); };
  if (!layout || layout->metrics.empty() ||
      !std::all_of(layout->blocks.begin(), layout->blocks.end(), fits)) {
    throw InputError({file.string()},
                     "this is damaged, or no stored study; run the study's YAML file with this "
                     "folder as --out, which keeps the finished runs");
  }
  return *layout;
}

void StudyStore::save(const std::string& key, const RunRecord& record) const {
  write_file(folder_ / "runs" / (key + ".json"), encode_record(record));
}

std::optional<RunRecord> StudyStore::load(const std::string& key) const {
  const Path file = folder_ / "runs" / (key + ".json");
  if (!std::filesystem::is_regular_file(file)) {
    return std::nullopt;
  }
  return decode_record(read_file(file, most_stored_bytes), file.string());
}

StudyResults StudyStore::collect(StudyLayout layout) const {
  StudyResults results{std::move(layout), {}};
  std::set<std::string> keys;
  for (const StudyLayout::Block& block : results.layout.blocks) {
    for (const StudyLayout::Entry& entry : block.entries) {
      keys.insert(entry.runs.begin(), entry.runs.end());
    }
  }
  for (const std::string& key : keys) {
    if (std::optional<RunRecord> record = load(key)) {
      results.failed += record->error.empty() ? 0 : 1;
      results.records.emplace(key, std::move(*record));
    } else {
      ++results.missing;
    }
  }
  return results;
}

}  // namespace hgl
