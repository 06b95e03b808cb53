#include "estimator/model_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace hgl {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(arma::uword) == 8 &&
                  sizeof(Fingerprint) == 16,
              "the model format is written as it lies in memory");

constexpr std::string_view model_magic = "HGLMODEL";
constexpr std::uint64_t model_version = 3;
constexpr std::size_t max_model_depth = 64;

enum class Tag : std::uint64_t { number, dense, sparse, texts, nested };

template <class Type>
void append(std::string& out, const Type* values, std::size_t count) {
  if (count > 0) {
    out.append(reinterpret_cast<const char*>(values), count * sizeof(Type));
  }
}

template <class... Types>
void append_each(std::string& out, Types... values) {
  (append(out, &values, 1), ...);
}

void append_text(std::string& out, const std::string& text) {
  append_each(out, std::uint64_t{text.size()});
  out += text;
}

void append_features(std::string& out, const Features& features) {
  if (!features.is_sparse()) {
    const arma::mat& x = features.dense();
    append_each(out, Tag::dense, x.n_rows, x.n_cols);
    append(out, x.memptr(), x.n_elem);
    return;
  }
  const arma::sp_mat& x = features.sparse();
  append_each(out, Tag::sparse, x.n_rows, x.n_cols, x.n_nonzero);
  append(out, x.col_ptrs, x.n_cols + 1);
  append(out, x.row_indices, x.n_nonzero);
  append(out, x.values, x.n_nonzero);
}

void append_state(std::string& out, const State& state) {
  append_each(out, std::uint64_t{state.items().size()});
  for (const auto& [name, item] : state.items()) {
    append_text(out, name);
    if (const auto* number = std::get_if<double>(&item)) {
      append_each(out, Tag::number, *number);
    } else if (const auto* features = std::get_if<Features>(&item)) {
      append_features(out, *features);
    } else if (const auto* texts = std::get_if<std::vector<std::string>>(&item)) {
      append_each(out, Tag::texts, std::uint64_t{texts->size()});
      for (const std::string& text : *texts) {
        append_text(out, text);
      }
    } else {
      append_each(out, Tag::nested);
      append_state(out, state.nested(name));
    }
  }
}

/// Never trusts a count further than the bytes that are left.
class ModelReader {
 public:
  ModelReader(std::string_view bytes, std::string source)
      : left_(bytes), source_(std::move(source)) {}

  void require(bool holds) const {
    if (!holds) {
      throw InputError({source_}, "the model file is damaged or cut short; save it again");
    }
  }
  bool at_end() const { return left_.empty(); }

  template <class Type>
  Type one() {
    Type value{};
    copy_to(&value, 1);
    return value;
  }

  State state(std::size_t depth) {
    require(depth < max_model_depth);
    State read;
    for (std::size_t items = count(); items > 0; --items) {
      const std::string name = text();
      switch (one<Tag>()) {
        case Tag::number:
          read.put(name, one<double>());
          break;
        case Tag::dense:
          read.put(name, dense());
          break;
        case Tag::sparse:
          read.put(name, sparse());
          break;
        case Tag::texts:
          read.put(name, texts());
          break;
        case Tag::nested:
          read.put(name, state(depth + 1));
          break;
        default:
          require(false);
      }
    }
    return read;
  }

 private:
  template <class Type>
  void copy_to(Type* values, std::size_t size) {
    require(size <= left_.size() / sizeof(Type));
    if (size > 0) {
      std::memcpy(values, left_.data(), size * sizeof(Type));
    }
    left_.remove_prefix(size * sizeof(Type));
  }

  std::size_t count(std::size_t min_bytes_each = 8) {
    const auto size = one<std::uint64_t>();
    require(size <= left_.size() / min_bytes_each);
    return size;
  }

  std::size_t extent() {
    const auto size = one<std::uint64_t>();
    require(size <= std::numeric_limits<Index>::max());
    return size;
  }

  std::string text() {
    std::string read(count(1), '\0');
    copy_to(read.data(), read.size());
    return read;
  }

  std::vector<std::string> texts() {
    std::vector<std::string> read(count());
    std::ranges::generate(read, [&] { return text(); });
    return read;
  }

  arma::mat dense() {
    const std::size_t rows = extent();
    const std::size_t columns = extent();
    require(rows * columns <= left_.size() / sizeof(double));
    arma::mat read(rows, columns, arma::fill::none);
    copy_to(read.memptr(), read.n_elem);
    return read;
  }

  Features sparse() {
    const std::size_t rows = extent();
    arma::uvec starts(count() + 1);
    arma::uvec indices(count());
    arma::vec values(indices.n_elem);
    copy_to(starts.memptr(), starts.n_elem);
    copy_to(indices.memptr(), indices.n_elem);
    copy_to(values.memptr(), values.n_elem);
    require(starts.front() == 0 && starts.back() == indices.n_elem &&
            std::ranges::is_sorted(starts));
    for (std::size_t column = 0; column + 1 < starts.n_elem; ++column) {
      for (arma::uword at = starts[column]; at < starts[column + 1]; ++at) {
        require(indices[at] < rows && (at == starts[column] || indices[at - 1] < indices[at]));
      }
    }
    return Features(arma::sp_mat(indices, starts, values, rows, starts.n_elem - 1));
  }

  std::string_view left_;
  std::string source_;
};

}  // namespace

std::string seal_model(std::string payload) {
  std::string header(model_magic);
  append_each(header, model_version);
  payload.insert(0, header);
  append_each(payload, Fingerprint().add(payload));
  return payload;
}

std::string encode_model(const State& model) {
  std::string payload;
  append_state(payload, model);
  return seal_model(std::move(payload));
}

State decode_model(std::string_view bytes, const std::string& source) {
  if (!bytes.starts_with(model_magic)) {
    throw InputError({source}, "this is no hgl model; `hgl run --save` writes one");
  }
  ModelReader header(bytes.substr(model_magic.size()), source);
  const auto version = header.one<std::uint64_t>();
  if (version > model_version) {
    throw InputError({source},
                     fmt::format("this model has format version {}, and this release reads up to "
                                 "{}; it needs a newer hgl",
                                 version, model_version));
  }
  const std::size_t header_size = model_magic.size() + sizeof model_version;
  header.require(bytes.size() >= header_size + sizeof(Fingerprint));
  const std::string_view sealed = bytes.substr(0, bytes.size() - sizeof(Fingerprint));
  header.require(ModelReader(bytes.substr(sealed.size()), source).one<Fingerprint>() ==
                 Fingerprint().add(sealed));

  ModelReader reader(sealed.substr(header_size), source);
  State model = reader.state(0);
  reader.require(reader.at_end());
  return migrated(std::move(model), version);
}

}  // namespace hgl
