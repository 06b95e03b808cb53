// The steps of a study that its callers need not know.
#pragma once

#include "study/store.hpp"
#include "study/study.hpp"

namespace hgl {

/// Fingerprints of all that can change a run's result, so that a stored run is reused only if it
/// would come out the same.
struct ContentKeys {
  const Registry& registry;
  /// StudyOptions::code.
  const std::map<std::string, std::string>& code;

  /// Made from the resolved spec and tuning as wholes, so that a new setting needs no line here.
  Fingerprint of(const Spec& spec) const;
  Fingerprint of(const Dataset& dataset) const;
  Fingerprint of(const Protocol& protocol) const;

  /// The content of the files and programs that a description names, and the code of those of its
  /// components that are not installed with hgl. Fingerprint() if there is none.
  Fingerprint outside(const Value& value) const;
};

/// A failure goes into the record, and only Cancelled is thrown. `tuner` is the record of the run
/// that this one is tuned by, if there is one.
RunResult perform_run(const Schedule& schedule, const PlannedRun& run, const RunRecord& tuner,
                      const Context& shared);

}  // namespace hgl
