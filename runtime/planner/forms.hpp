// Picks among the `cheaper_forms` of a graph's stages.
#pragma once

#include "runtime/graph/description.hpp"
#include "runtime/kernel/parameters.hpp"
#include "runtime/planner/request.hpp"

namespace texflow::planner {

class Forms {
 public:
  /// `graph` must outlive it.
  Forms(const graph::Description& graph, bool reproducible);

  [[nodiscard]] bool empty() const { return stages_.empty(); }
  /// Sets `Request::forms` for an item with these values.
  void choose(const kernel::ParameterValues& parameters, Request& request) const;
  /// The request with each form of its stages, the most general last.
  [[nodiscard]] std::vector<Request> all_of(const Request& request) const;

 private:
  std::vector<const kernel::Stage*> stages_;
};

}  // namespace texflow::planner
