// Steps of work, in which each call to the backend fails in turn.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <texflow/graph.hpp>
#include <texflow/io/tensors.hpp>

#include "tests/runtime/failing_device.hpp"
#include "tests/runtime/surroundings.hpp"
#include "tests/support/catch.hpp"

namespace texflow::test {

/// What an application keeps through an error.
struct Survivors {
  Pipeline pipeline;
  std::optional<Runner> runner{};
  std::optional<io::TensorLoader> loader{};
};

class FaultedJob {
 public:
  using Step = std::function<void(Survivors&)>;

  FaultedJob(const Device& real, Graph graph, const CompileOptions& options, std::vector<Step> steps)
      : real_(real),
        device_(failing_device(real, fault_)),
        graph_(std::move(graph)),
        options_(options),
        steps_(std::move(steps)) {
    options_.use_records = false;
    options_.fuse = false;
  }

  /// Fails a call, then works again with whatever survived. Gives the call, or nothing if the work makes too few.
  std::string survive(const std::string& call, int calls_before, bool lasts = false) {
    INFO(real_.info().id << ' ' << to_string(*options_.storage) << ", call " << calls_before << (lasts ? " on" : ""));
    const std::uint64_t held = real_.counters().bytes_held;
    const CapturedWarnings warnings;
    std::string error;
    {
      Survivors kept{graph_.compile(device_, options_)};
      fault_->struck.clear();
      std::tie(fault_->call, fault_->calls_before, fault_->lasts) = std::tie(call, calls_before, lasts);
      std::size_t step = 0;
      const auto go_on = [&] {
        for (; step < steps_.size(); ++step) steps_[step](kept);
      };
      error = error_of(go_on);
      CHECK(fault_->using_host_pixels.empty());
      fault_->lasts = false;
      // What is half done may pass for the work of the step that failed, or for that of the step before it.
      if (lasts && step > 0 && step < steps_.size()) --step;
      go_on();
    }
    fault_->calls_before = -1;
    CHECK(fault_->live_objects == 0);
    CHECK(real_.counters().bytes_held == held);
    check_told(error, warnings.messages);
    return fault_->struck;
  }

  /// Gives the kinds of call that failed.
  std::set<std::string> survive_each(bool lasts, const std::function<void()>& after_each = {}) {
    std::set<std::string> struck;
    for (int calls_before = 0;; ++calls_before) {
      const std::string call = survive("", calls_before, lasts);
      INFO("after a fault in call " << calls_before << ", " << call);
      if (after_each) after_each();
      if (call.empty()) return struck;
      struck.insert(call);
    }
  }

  bool retries_allocations = false;  ///< A step may then get past a fault without a word.

 private:
  /// Destructors can only warn. Work that gets past a fault may then meet a later one.
  void check_told(const std::string& error, const std::vector<std::string>& warnings) const {
    const std::string cause = "a planned fault in " + fault_->struck;
    const std::string warning = warnings.empty() ? "" : warnings.front();
    const bool is_retried = options_.tune || (retries_allocations && fault_->struck.starts_with("allocate"));
    if (fault_->struck.empty()) {
      CHECK(error == "no error");
    } else if (error != "no error") {
      CHECK_HAS(error, is_retried || warning.find(cause) != std::string::npos ? " fault in " : cause);
    } else if (!is_retried) {
      CHECK_HAS(warning, cause);
    }
  }

  std::shared_ptr<PlannedFault> fault_ = std::make_shared<PlannedFault>();
  Device real_;
  Device device_;
  Graph graph_;
  CompileOptions options_;
  std::vector<Step> steps_;
};

inline void check_all_struck(const std::set<std::string>& struck, std::initializer_list<const char*> calls) {
  for (const char* call : calls) {
    INFO(call);
    CHECK(struck.contains(call));
  }
}

}  // namespace texflow::test
