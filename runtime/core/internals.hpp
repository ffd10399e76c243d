#pragma once

#include <texflow/graph.hpp>

#include "runtime/core/view_layout.hpp"

namespace texflow {

/// The one door through which the runtime reaches the private parts of the public classes.
struct Internals {
  static Device device(std::shared_ptr<backend::Context> context) { return Device(std::move(context)); }
  static backend::Context& context(const Device& device) { return *device.context_; }

  static Stream stream(Api api, void* handle, std::shared_ptr<backend::Queue> owned) {
    Stream stream(static_cast<CUstream_st*>(handle));
    stream.api_ = api;
    stream.owned_ = std::move(owned);
    return stream;
  }

  static Node node(std::shared_ptr<graph::Description> graph, int index) { return {std::move(graph), index}; }
  static const std::shared_ptr<graph::Description>& graph(const Node& node) { return node.graph_; }
  static int index(const Node& node) { return node.index_; }

  static Pipeline pipeline(std::shared_ptr<execution::PipelineState> state) { return Pipeline(std::move(state)); }
  static execution::PipelineState& state(const Pipeline& pipeline) { return *pipeline.state_; }
  static Runner runner(std::unique_ptr<execution::RunnerState>&& state);
  static execution::RunnerState& state(const Runner& runner) { return *runner.state_; }

  static const execution::BatchState& state(const Batch& batch) { return *batch.state_; }

  static std::uint64_t identity(const Parameter& parameter) { return parameter.id_; }
  static std::uint64_t identity(const View& view) { return view.identity_; }

  static View without_margin(View view) {
    view.margin_ = {};
    return view;
  }

  /// The view and its margin, as one image.
  static View outer(View view) {
    const Margin margin = std::exchange(view.margin_, {});
    view.size_ = {view.size_.width + margin.left + margin.right, view.size_.height + margin.top + margin.bottom};
    if (is_tiled(view.memory_)) {
      view.origin_ = {view.origin_.x - margin.left, view.origin_.y - margin.top};
    } else {
      // May wrap: a pointer's margin lies before it.
      view.offset_ -= view.pitch_ * margin.top + pixel_step(view) * margin.left;
    }
    return view;
  }

  /// The same view, this many bytes further on in linear memory.
  static View advanced(View view, std::size_t bytes) {
    view.offset_ += bytes;
    return view;
  }

  static View with_height(View view, int height) {
    view.size_.height = height;
    return view;
  }

  /// One channel of a planar view.
  static View plane(View view, int channel) {
    view.offset_ += std::exchange(view.plane_pitch_, 0) * channel;
    view.format_ = make_format(depth_of(view.format_), 1);
    return view;
  }
};

}  // namespace texflow
