#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <texflow/pipeline.hpp>

namespace texflow {

namespace graph {
struct Description;
}

/// An image in a graph: an input or a filter's result. It keeps its graph alive.
class TEXFLOW_API Node {
 public:
  [[nodiscard]] Format format() const;
  /// Makes the filters that read this image do so from one storage, overriding `CompileOptions::storage`.
  Node store_in(Storage storage) const;  // NOLINT(modernize-use-nodiscard): it also acts in place

 private:
  friend struct Internals;
  Node(std::shared_ptr<graph::Description> graph, int index) : graph_(std::move(graph)), index_(index) {}
  std::shared_ptr<graph::Description> graph_;
  int index_;
};

/// Makes an image from one or more others. Immutable and cheap to copy. Options are checked when a filter is made,
/// formats when it is applied, and sizes when the pipeline runs.
class TEXFLOW_API Filter {
 public:
  using Builder = std::function<Node(const std::vector<Node>& inputs)>;

  /// The filter that changes nothing.
  Filter();
  /// A filter made of others.
  Filter(std::string name, int input_count, Builder builder);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int input_count() const { return input_count_; }

  Node operator()(const std::vector<Node>& inputs) const;
  Node operator()(const Node& input) const { return (*this)(std::vector{input}); }
  Node operator()(const Node& first, const Node& second) const { return (*this)(std::vector{first, second}); }

  /// This filter applied `count` times to its first image, whose size and format it must keep.
  [[nodiscard]] Filter times(int count) const;
  /// This filter, reading its images from one storage.
  [[nodiscard]] Filter reading(Storage storage) const;

 private:
  std::string name_;
  int input_count_;
  std::shared_ptr<const Builder> builder_;
};

inline Node operator|(const Node& input, const Filter& filter) { return filter(input); }
TEXFLOW_API Filter operator|(const Filter& first, const Filter& second);

/// Applies `step` `count` times, each time to the images that it last returned, which keep their sizes and formats.
/// Other nodes that it uses are constant side inputs.
TEXFLOW_API std::vector<Node> repeat(int count, std::vector<Node> carried,
                                     const std::function<std::vector<Node>(const std::vector<Node>&)>& step);

/// Filters joined into a graph with any number of inputs and outputs. Build it on one thread.
class TEXFLOW_API Graph {
 public:
  Graph();

  /// Inputs and outputs are given to a run in the order in which they were declared.
  Node input(Format format);
  void output(const Node& node);

  Parameter parameter(std::string name, double initial, Range range = {});
  Parameter parameter(std::string name, std::vector<double> initial, Range range = {});

  /// Kernels are built when a size or a kind of view first needs them. Later changes to the graph do not reach the
  /// pipeline.
  [[nodiscard]] Pipeline compile(const Device& device = Device::best(), const CompileOptions& options = {}) const;

 private:
  std::shared_ptr<graph::Description> description_;
};

/// The pipeline of one filter with one input.
TEXFLOW_API Pipeline compile(const Filter& filter, Format input, const Device& device = Device::best(),
                             const CompileOptions& options = {});

/// Filters one image and waits for the result.
TEXFLOW_API Image apply(const View& source, const Filter& filter, const Device& device = Device::best());

}  // namespace texflow
