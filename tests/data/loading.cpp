#include "data/loading.hpp"

#include "support/text/text.hpp"
#include "support/text/yaml.hpp"

namespace hgl::test {
namespace {

std::string as_lines(const Names& messages) {
  std::string text;
  for (const std::string& message : messages) {
    text += message + "\n";
  }
  return text;
}

}  // namespace

Dataset Files::load(const std::string& keys, const LoadOptions& options) {
  context_ = Context();
  return load_dataset(parse_yaml("{" + keys + "}", (path() / "set.yaml").string()), options,
                      context_);
}

Dataset Files::table(const std::string& name, const std::string& content, const std::string& keys) {
  write(name, content);
  return load("data: " + name + (keys.empty() ? "" : ", ") + keys);
}

std::string Files::notes() const { return as_lines(context_.notes()); }
std::string Files::warnings() const { return as_lines(context_.warnings()); }

std::string shown(const arma::mat& columns) {
  std::string text;
  for (std::size_t at = 0; at < columns.n_elem; ++at) {
    text += at == 0 ? "" : (at % columns.n_rows == 0 ? "; " : " ");
    text += format_number(columns[at]);
  }
  return text;
}

std::string shown(const View& view) { return shown(view.features.to_dense()); }

std::string shown(const EdgeSet& edges) {
  std::string text;
  for (const Edge& edge : edges.edges()) {
    text += std::to_string(edge.a) + "-" + std::to_string(edge.b) + ":" +
            format_number(edge.weight) + " ";
  }
  for (std::size_t hyperedge = 0; hyperedge < edges.hyperedge_count(); ++hyperedge) {
    std::string members;
    for (const Index member : edges.members(hyperedge)) {
      members += std::to_string(member) + " ";
    }
    text += "{" + std::string(trim(members)) + "}:" + format_number(edges.weight(hyperedge)) + " ";
  }
  return std::string(trim(text));
}

std::string gzipped(const std::string& bytes) {
  const Scratch folder;
  folder.write("plain", bytes);
  REQUIRE(shell("gzip plain", folder.path()).status == 0);
  return folder.read("plain.gz");
}

std::string npy_bytes(const std::string& type, const std::string& shape, const std::string& numbers,
                      bool fortran_order) {
  const std::string header = "{'descr': '" + type +
                             "', 'fortran_order': " + (fortran_order ? "True" : "False") +
                             ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\1") + '\0' + static_cast<char>(header.size()) + '\0' + header +
         numbers;
}

}  // namespace hgl::test
