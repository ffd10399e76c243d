#include "runtime/planner/forms.hpp"

#include <algorithm>

namespace texflow::planner {

Forms::Forms(const graph::Description& graph, bool reproducible) {
  if (reproducible) return;  // Forms differ in how far a NaN spreads.
  for (const graph::Vertex& vertex : graph.vertices) {
    if (vertex.stage && !vertex.stage->cheaper_forms().empty()) stages_.push_back(vertex.stage.get());
  }
}

void Forms::choose(const kernel::ParameterValues& parameters, Request& request) const {
  request.forms.clear();
  if (!request.on_device.empty()) return;
  for (const kernel::Stage* stage : stages_) {
    request.forms.push_back(stage->cheapest_form(kernel::OptionReader(parameters)));
  }
}

std::vector<Request> Forms::all_of(const Request& request) const {
  std::vector<Request> requests;
  for (std::size_t form = 0; !request.forms.empty(); ++form) {
    Request other = request;
    std::ranges::transform(stages_, other.forms.begin(), [form](const kernel::Stage* stage) {
      return std::min(form, stage->cheaper_forms().size());
    });
    if (std::ranges::max(other.forms) < form) break;
    requests.push_back(std::move(other));
  }
  if (std::ranges::count(requests, request.forms, &Request::forms) == 0) {
    requests.insert(requests.begin(), request);
  }
  return requests;
}

}  // namespace texflow::planner
