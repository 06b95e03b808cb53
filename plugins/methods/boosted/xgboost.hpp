// XGBoost's trees, grown on gradients that the caller gives. Each call uses one thread.
#pragma once

#include <xgboost/c_api.h>

#include <hgl/plugin.hpp>

namespace hgl::boosting {

inline void check(int status) {
  if (status != 0) {
    const std::string message = XGBGetLastError();
    throw InputError("XGBoost: " + message.substr(0, message.find('\n')));
  }
}

using Handle = std::unique_ptr<void, int (*)(void*)>;

/// Some rows of the views, side by side. XGBoost learns where to send an absent cell, so a missing
/// view is left absent. So are the zeros of a wide view, which would fill the memory.
inline Handle matrix_of(const std::vector<View>& views, std::span<const Index> rows) {
  constexpr std::size_t wide = 1000;
  constexpr double largest = 1e30;
  std::vector<std::size_t> starts{0};
  std::vector<unsigned> columns;
  std::vector<float> cells;
  std::size_t offset = 0;
  for (const Index row : rows) {
    offset = 0;
    for (const View& view : views) {
      const std::size_t width = view.features.dimensions();
      if (view.weight > 0 && view.has(row)) {
        const std::size_t first = cells.size();
        for (std::size_t column = 0; width <= wide && column < width; ++column) {
          columns.push_back(static_cast<unsigned>(offset + column));
          cells.push_back(0);
        }
        view.features.for_each(row, [&](std::size_t column, double value) {
          if (width > wide) {
            columns.push_back(static_cast<unsigned>(offset + column));
            cells.push_back(0);
          }
          (width > wide ? cells.back() : cells[first + column]) =
              static_cast<float>(std::clamp(value, -largest, largest));
        });
      }
      offset += width;
    }
    starts.push_back(cells.size());
  }
  DMatrixHandle matrix = nullptr;
  check(XGDMatrixCreateFromCSREx(starts.data(), columns.data(), cells.data(), starts.size(),
                                 cells.size(), offset, &matrix));
  return {matrix, XGDMatrixFree};
}

class Booster {
 public:
  using Options = std::vector<std::pair<std::string, std::string>>;

  /// With no trees yet. It keeps its margins for these rows up to date as it grows.
  Booster(const std::array<Handle, 2>& rows, std::size_t outputs, const Options& options)
      : Booster(outputs, {rows[0].get(), rows[1].get()}) {
    // The objective only sets the number of outputs.
    set("objective", outputs > 1 ? "multi:softprob" : "reg:squarederror");
    set("num_class", std::to_string(outputs > 1 ? outputs : 0));
    set("base_score", "0");
    set("tree_method", "hist");
    set("seed_per_iteration", "1");  // its generator belongs to the thread
    for (const auto& [name, value] : options) {
      set(name, value);
    }
  }

  Booster(const std::string& saved, std::size_t outputs) : Booster(outputs, {}) {
    check(XGBoosterLoadModelFromBuffer(handle_.get(), saved.data(), saved.size()));
    set("nthread", "1");
  }

  /// Adds a tree for each output. Both matrices are outputs × rows.
  void grow(const Handle& rows, arma::fmat& slopes, arma::fmat& curvatures) {
    check(XGBoosterBoostOneIter(handle_.get(), rows.get(), slopes.memptr(), curvatures.memptr(),
                                slopes.n_elem));
  }

  /// outputs × rows.
  arma::fmat margins(const Handle& rows) const {
    bst_ulong count = 0;
    const float* values = nullptr;
    check(XGBoosterPredict(handle_.get(), rows.get(), 1, 0, 0, &count, &values));
    return {values, outputs_, count / outputs_};
  }

  /// The trees of the first rounds, or with 0 of all, as JSON.
  std::string save(std::size_t rounds = 0) const {
    BoosterHandle part = nullptr;
    check(XGBoosterSlice(handle_.get(), 0, static_cast<int>(rounds), 1, &part));
    const Handle owner(part, XGBoosterFree);
    bst_ulong size = 0;
    const char* text = nullptr;
    check(XGBoosterSaveModelToBuffer(part, R"({"format": "json"})", &size, &text));
    return {text, size};
  }

 private:
  Booster(std::size_t outputs, const std::vector<DMatrixHandle>& rows) : outputs_(outputs) {
    BoosterHandle booster = nullptr;
    check(XGBoosterCreate(rows.data(), rows.size(), &booster));
    handle_.reset(booster);
    set("nthread", "1");
    set("verbosity", "0");
  }

  void set(const std::string& name, const std::string& value) {
    check(XGBoosterSetParam(handle_.get(), name.c_str(), value.c_str()));
  }

  Handle handle_{nullptr, XGBoosterFree};
  std::size_t outputs_;
};

}  // namespace hgl::boosting
