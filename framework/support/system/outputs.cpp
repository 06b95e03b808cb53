#include "support/system/outputs.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "support/text/text.hpp"

namespace hgl {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest_name = ".hgl-files";

/// How a file of hgl's is named and begins, as shell patterns.
struct Signature {
  const char* name;
  const char* start;
};

constexpr std::array single_signatures{
    Signature{"*", "HGLMODEL*"}, Signature{"study.json", R"({"blocks":*)"},
    Signature{"*", R"(<svg xmlns=* role="img" fill="#222" font-size="13" font-family=*)"}};

/// Releases up to 1.1 left no manifest, and a copy may lack it. A folder holds a command's run if
/// it has the first file.
const std::multimap<std::string, Signature>& unlisted_signatures() {
  static const std::multimap<std::string, Signature> signatures{
      {"run", {"report.json", "{\n  \"data\": {\n    \"name\": *\"labelled\": *"}},
      {"run", {"scores.csv", "id,*"}},
      {"run", {"predictions.csv", "id,*"}},
      {"run", {"probabilities.csv", "id,*"}},
      {"run", {"top.csv", "id,rank,label,score\n*"}},
      {"run", {"held_out.csv", "id,fold,*"}},
      {"run", {"neighbours.csv", "id,neighbour,view,share,labels\n*"}},
      {"run", {"report.html", "<!DOCTYPE html>\n*<title>*: predicting *"}},
      {"run", {"reasons.csv", "id,label,reason,contribution\n*"}},
      {"run", {"spec.yaml", "hgl: 1\nseed: *"}},
      {"cluster", {"clusters.json", "{\n  \"rows\": *\"proposed\": *"}},
      {"cluster", {"clusters.csv", "id,cluster\n*"}},
      {"embed", {"embedding.csv", "id,x1[,\n]*.[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]*"}},
      {"suggest", {"suggestions.csv", "id,gain\n*"}},
      {"bound", {"bound.json", "{\n  \"trace\": {*"}},
      {"inspect", {"inspect.json", "{\n  \"data\": {\n*    \"name\": *"}},
      {"inspect", {"data.hif.json", "{\"network-type\": *"}},
      {"inspect", {"terms.hif.json", "{\"network-type\": *"}},
      {"inspect", {"laplacian-*.mtx", "%%MatrixMarket matrix coordinate real *"}},
      {"inspect", {"embedding.csv", "id,component*"}},
      {"study", {"results.csv", "dataset,method,*"}},
      {"study", {"tests.csv", "dataset,*metric,method_a,method_b,*"}},
      {"study",
       {"report.html", "<!DOCTYPE html>\n<html lang=\"en\">*<nav>\n<a href=\"#part1\">*"}}};
  return signatures;
}

bool has_signature(const Path& file, const Signature& signature) {
  std::error_code ignored;
  if (fnmatch(signature.name, file.filename().c_str(), 0) != 0 ||
      !fs::is_regular_file(file, ignored)) {
    return false;
  }
  std::array<char, 16384> start{};
  std::ifstream(file, std::ios::binary).read(start.data(), start.size() - 1);
  return fnmatch(signature.start, start.data(), 0) == 0;
}

std::vector<std::string> lines_if_any(const Path& file) {
  std::error_code ignored;
  return split_text(fs::is_regular_file(file, ignored) ? read_file(file, SIZE_MAX) : "", '\n');
}

/// The files that a release with no manifest wrote for this command.
std::vector<std::string> unlisted_files(const Path& folder, const std::string& command) {
  const auto [first, last] = unlisted_signatures().equal_range(command);
  std::vector<std::string> names;
  if (first == last || !has_signature(folder / first->second.name, first->second)) {
    return names;
  }
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    if (std::any_of(first, last, [&](const auto& of) { return has_signature(file, of.second); })) {
      names.push_back(file.path().filename());
    }
  }
  if (command == "study") {
    for (const Path subfolder : {"tables", "figures"}) {
      names.push_back(subfolder / ".written");
      for (const std::string& name : lines_if_any(folder / subfolder / ".written")) {
        names.push_back(subfolder / name);
      }
    }
  }
  return names;
}

/// Empty for anything but an ordinary file inside the folder.
std::string checksum_of(const Path& folder, const std::string& name) {
  std::error_code ignored;
  if (Path(name).is_absolute() || std::ranges::count(Path(name), Path("..")) > 0 ||
      !fs::is_regular_file(folder / name, ignored)) {
    return "";
  }
  Checksum checksum;
  std::ifstream stream(folder / name, std::ios::binary);
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    checksum.add({block.data(), static_cast<std::size_t>(stream.gcount())});
  }
  return checksum.text();
}

/// Processes that share a folder, such as a study's shards, take turns at its manifest.
class ManifestLock {
 public:
  explicit ManifestLock(const Path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  ManifestLock(const ManifestLock&) = delete;
  ManifestLock& operator=(const ManifestLock&) = delete;
  ~ManifestLock() { close(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace

void visit_values(const Value& value, const std::function<void(const Value&)>& visit) {
  visit(value);
  if (value.is_list()) {
    for (const Value& item : value.items()) {
      visit_values(item, visit);
    }
  } else if (value.is_map()) {
    for (const Value::Entry& entry : value.entries()) {
      visit_values(entry.second, visit);
    }
  }
}

void Outputs::protect(const Value& description, const Path& data_dir) {
  const Value* name = description.is_map() ? description.find("name") : nullptr;
  const Path subfolder = name != nullptr && name->is_scalar() ? name->text() : "";
  visit_values(description, [&](const Value& value) {
    const Path source = value.location().file;
    if (std::ranges::count(inputs_, source) == 0) {
      protect(source);
    }
    for (const Path& place : {source.parent_path(), data_dir, data_dir / subfolder}) {
      if (std::error_code ignored; value.is_scalar() && fs::exists(place / value.text(), ignored)) {
        protect(place / value.text());
      }
    }
  });
}

bool Outputs::is_input(const Path& file) const {
  return std::ranges::any_of(inputs_, [&](const Path& input) {
    std::error_code ignored;
    return fs::equivalent(input, file, ignored);
  });
}

void Outputs::check_target(const Path& target, bool is_own) const {
  std::error_code ignored;
  if (!fs::is_regular_file(target, ignored) || fs::is_empty(target, ignored)) {
    return;
  }
  if (is_input(target)) {
    throw InputError({target.string()},
                     "this run reads the file, so it will not write over it; send the output "
                     "somewhere else");
  }
  if (!is_own) {
    throw InputError({target.string()},
                     "this command did not write the file, or it has changed since, so hgl will "
                     "not write over it; move it away, or send the output somewhere else");
  }
}

Outputs::Manifest Outputs::checked_manifest(const std::vector<std::string>& names) const {
  Manifest manifest;
  for (const std::string& line : lines_if_any(folder_ / manifest_name)) {
    if (const std::vector<std::string> fields = split_text(line, '\t'); fields.size() == 3) {
      manifest[fields[0]].emplace_back(fields[1], fields[2]);
    }
  }
  if (!manifest.contains(command_)) {
    for (const std::string& name : unlisted_files(folder_, command_)) {
      manifest[command_].emplace_back(name, checksum_of(folder_, name));
    }
  }
  const std::set<std::string> wanted(names.begin(), names.end());
  std::set<std::string> own;
  for (auto& [command, entries] : manifest) {
    const bool is_same_command = command == command_;
    std::erase_if(entries, [&](const Entry& entry) {
      if (!is_same_command && !wanted.contains(entry.first)) {
        return false;
      }
      if (entry.second.empty() || entry.second != checksum_of(folder_, entry.first)) {
        return true;
      }
      own.insert(entry.first);
      return false;
    });
  }
  for (const std::string& name : names) {
    check_target(folder_ / name, own.contains(name));
  }
  return manifest;
}

void Outputs::claim(const Path& folder, std::string command,
                    const std::vector<std::string>& names) {
  folder_ = folder;
  command_ = std::move(command);
  prepare_folder(folder_);
  const ManifestLock lock(folder_);
  checked_manifest(names);
}

OutputFile& Outputs::add(const std::string& name) {
  return files_.try_emplace(name, folder_ / name).first->second;
}

OutputFile& Outputs::add_single(const Path& target) {
  prepare_folder(target.parent_path());
  check_target(target, std::ranges::any_of(single_signatures, [&](const Signature& signature) {
                 return has_signature(target, signature);
               }));
  return singles_.emplace_back(target);
}

void Outputs::commit() {
  std::vector<Entry> written;
  for (auto& [name, file] : files_) {
    file.close();
    written.emplace_back(name, file.checksum());
  }
  for (const auto& [name, text] : texts_) {
    written.emplace_back(name, Checksum().add(text).text());
  }
  // First, so that a model is not lost to a clash in the folder.
  std::ranges::for_each(singles_, &OutputFile::commit);
  if (command_.empty()) {
    return;
  }
  std::vector<std::string> names;
  std::ranges::transform(written, std::back_inserter(names), &Entry::first);
  const ManifestLock lock(folder_);
  Manifest manifest = checked_manifest(names);
  const std::vector<Entry> earlier = manifest[command_];
  // The earlier entries stay, so whenever the process ends, all its files are known as its own.
  std::ranges::copy(written, std::back_inserter(manifest[command_]));
  std::string lines;
  for (const auto& [command, entries] : manifest) {
    for (const auto& [name, checksum] : std::set(entries.begin(), entries.end())) {
      lines += fmt::format("{}\t{}\t{}\n", command, name, checksum);
    }
  }
  write_file(folder_ / manifest_name, lines);
  for (auto& [name, file] : files_) {
    file.commit();
  }
  for (const auto& [name, text] : texts_) {
    fs::create_directories((folder_ / name).parent_path());
    write_file(folder_ / name, text);
  }
  for (const auto& [name, checksum] : earlier) {
    if (!files_.contains(name) && !texts_.contains(name) && !is_input(folder_ / name)) {
      fs::remove(folder_ / name);
    }
  }
}

}  // namespace hgl
