// Fingerprints of all that can change a run's result, so that a stored run is reused only if it
// would come out the same.
#pragma once

#include <hgl/spec.hpp>
#include <map>

#include "data/dataset.hpp"
#include "study/protocol.hpp"

namespace hgl {

class ContentKeys {
 public:
  /// `code` is StudyOptions::code.
  explicit ContentKeys(const Registry& registry, std::map<std::string, std::string> code = {})
      : registry_(registry), code_(std::move(code)) {}

  /// Made from the resolved spec and tuning as wholes, so that a new setting needs no line here.
  Fingerprint of(const Spec& spec) const;
  Fingerprint of(const Dataset& dataset) const;
  Fingerprint of(const Protocol& protocol) const;

  /// The content of the files and programs that a description names, and the code of those of its
  /// components that are not installed with hgl. Fingerprint() if there is none.
  Fingerprint outside(const Value& value) const;

 private:
  const Registry& registry_;
  std::map<std::string, std::string> code_;
};

/// Whether any value in the tree is this text.
bool mentions(const Value& value, const std::string& text);

}  // namespace hgl
