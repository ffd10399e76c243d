#include <algorithm>
#include <atomic>
#include <cmath>

#include "runtime/core/checks.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/graph/description.hpp"

namespace texflow {
namespace graph {
namespace {

void check_stage_count(std::size_t count) {
  if (count > limits::stages) {
    fail(ErrorKind::limit, "the graph is beyond the limit of {} stages, with every repeat counted", limits::stages);
  }
}

Description& common_graph(const std::vector<Node>& nodes, std::string_view user) {
  for (const Node& node : nodes) {
    require(Internals::graph(node) == Internals::graph(nodes.front()), "{}: its images belong to different graphs",
            user);
  }
  return *Internals::graph(nodes.front());
}

}  // namespace

int Description::add(Vertex vertex) {
  if (vertex.stage) check_stage_count(all_stages + 1);
  // A repeat adds two vertices that are no stages, and one inside another does so in every turn.
  if (vertices.size() >= 4 * std::size_t{limits::stages}) {
    fail(ErrorKind::limit, "the graph's repeats lie too deep inside one another for so many turns");
  }
  all_stages += vertex.stage ? 1 : 0;
  vertices.push_back(std::move(vertex));
  return static_cast<int>(vertices.size()) - 1;
}

Node add_stage(kernel::StagePtr stage, const std::vector<Node>& inputs) {
  Description& graph = common_graph(inputs, stage->name());
  if (graph.distinct_stages == limits::distinct_stages) {
    fail(ErrorKind::limit, "{}: the graph is beyond the limit of {} stages, not counting those of times and repeat",
         stage->name(), limits::distinct_stages);
  }
  Vertex vertex;
  std::vector<Format> formats;
  for (const Node& input : inputs) {
    vertex.inputs.push_back(Internals::index(input));
    formats.push_back(input.format());
  }
  vertex.format = stage->output_format(formats);
  formats.push_back(vertex.format);
  for (const Format format : formats) {
    require(depth_of(format) != Depth::s32 || stage->takes_s32(),
            "{}: it computes in floats, which cannot hold every {} sample; use f32 and convert", stage->name(),
            to_string(format));
  }
  vertex.stage = std::move(stage);
  ++graph.distinct_stages;
  return Internals::node(Internals::graph(inputs.front()), graph.add(std::move(vertex)));
}

Filter stage_filter(kernel::StagePtr stage, int input_count) {
  std::string name = stage->name();
  return {std::move(name), input_count,
          [added = std::move(stage)](const std::vector<Node>& inputs) { return add_stage(added, inputs); }};
}

}  // namespace graph

Format Node::format() const { return graph_->vertices[index_].format; }

Node Node::store_in(Storage storage) const {
  graph_->vertices[index_].storage = storage;
  return *this;
}

// The step is built once and its vertices are copied, so that every turn shares the same stages, and so the kernels.
std::vector<Node> repeat(int count, std::vector<Node> carried,
                         const std::function<std::vector<Node>(const std::vector<Node>&)>& step) {
  require(count >= 0, "repeat: the count must not be negative, but is {}", count);
  require(!carried.empty(), "repeat: it needs at least one image to carry");
  if (count == 0) return carried;
  const auto shared = Internals::graph(carried.front());
  graph::Description& graph = graph::common_graph(carried, "repeat");

  // Each carried image gets a vertex of its own, since one node may be carried twice.
  const int first = static_cast<int>(graph.vertices.size());
  for (Node& node : carried)
    node = Internals::node(shared, graph.add({.inputs = {Internals::index(node)}, .format = node.format()}));
  const std::vector<Node> results = step(carried);
  require(results.size() == carried.size(), "repeat: the step takes {} images but returns {}", carried.size(),
          results.size());
  std::vector<int> latest;
  for (std::size_t i = 0; i < carried.size(); ++i) {
    graph::common_graph({carried[i], results[i]}, "repeat");
    require(results[i].format() == carried[i].format(),
            "repeat: a repeated step must keep the format, but turns {} into {}", to_string(carried[i].format()),
            to_string(results[i].format()));
    latest.push_back(graph.add(
        {.inputs = {Internals::index(results[i]), Internals::index(carried[i])}, .format = results[i].format()}));
  }

  const int end = static_cast<int>(graph.vertices.size() - carried.size());
  const int body = first + static_cast<int>(carried.size());
  const auto stages = std::count_if(graph.vertices.begin() + body, graph.vertices.begin() + end,
                                    [](const graph::Vertex& vertex) { return vertex.stage != nullptr; });
  graph::check_stage_count(std::max<std::size_t>(stages, 1) * count);
  std::vector<int> copy_of(end - first);
  const auto renamed = [&](int vertex) { return vertex < first ? vertex : copy_of[vertex - first]; };
  for (int turn = 1; turn < count; ++turn) {
    std::copy(latest.begin(), latest.end(), copy_of.begin());
    for (int vertex = body; vertex < end; ++vertex) {
      graph::Vertex copy = graph.vertices[vertex];
      std::transform(copy.inputs.begin(), copy.inputs.end(), copy.inputs.begin(), renamed);
      // What does not depend on a carried image is computed once.
      copy_of[vertex - first] = copy.inputs == graph.vertices[vertex].inputs ? vertex : graph.add(std::move(copy));
    }
    for (std::size_t i = 0; i < carried.size(); ++i) {
      if (const auto storage = graph.vertices[first + i].storage) graph.vertices[copy_of[i]].storage = storage;
      latest[i] = renamed(Internals::index(results[i]));
    }
  }
  for (std::size_t i = 0; i < carried.size(); ++i) carried[i] = Internals::node(shared, latest[i]);
  return carried;
}

Graph::Graph() : description_(std::make_shared<graph::Description>()) {}

Node Graph::input(Format format) {
  check_format(format, "graph");
  description_->inputs.push_back(description_->add({.format = format}));
  return Internals::node(description_, description_->inputs.back());
}

void Graph::output(const Node& node) {
  require(Internals::graph(node) == description_, "graph: the output belongs to another graph");
  description_->outputs.push_back(Internals::index(node));
}

Parameter Graph::parameter(std::string name, double initial, Range range) {
  return parameter(std::move(name), std::vector{initial}, range);
}

Parameter Graph::parameter(std::string name, std::vector<double> initial, Range range) {
  static std::atomic<std::uint64_t> last_id = 0;
  require(!initial.empty(), "parameter {}: it needs at least one value", name);
  Parameter parameter;
  parameter.name_ = std::move(name);
  parameter.initial_ = std::move(initial);
  parameter.range_ = range;
  parameter.id_ = ++last_id;
  graph::check_values(parameter, parameter.initial());
  return description_->parameters.emplace_back(std::move(parameter));
}

void graph::check_values(const Parameter& parameter, std::span<const double> values) {
  require(values.size() == parameter.initial().size(), "parameter {}: it has {} values, not {}", parameter.name(),
          parameter.initial().size(), values.size());
  for (const double value : values) {
    require(std::isfinite(value) && value >= parameter.range().min && value <= parameter.range().max,
            "parameter {}: {} is not a finite number in its range of {} to {}", parameter.name(), value,
            parameter.range().min, parameter.range().max);
  }
}

}  // namespace texflow
