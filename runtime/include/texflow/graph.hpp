#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <texflow/pipeline.hpp>

namespace texflow {

namespace graph {
struct Description;
}

/// An image in a graph: an input or a filter's result. Copies name the same one. It keeps its graph alive, and is
/// used on the thread that builds that graph.
class TEXFLOW_API Node {
 public:
  [[nodiscard]] Format format() const;
  /// Makes the filters that read this image do so from one storage, overriding `CompileOptions::storage`.
  /// It changes the graph, and returns this same node.
  Node store_in(Storage storage) const;  // NOLINT(modernize-use-nodiscard): it also acts in place

 private:
  friend struct Internals;
  Node(std::shared_ptr<graph::Description> graph, int index) : graph_(std::move(graph)), index_(index) {}
  std::shared_ptr<graph::Description> graph_;
  int index_;
};

/// Makes an image from one or more others. It is immutable and cheap to copy, owns a copy of its options, and may be
/// shared by threads and graphs. Hold it by value: a `Gaussian` copied into a `Filter` loses nothing.
/// Options are checked, and files read, when a filter is made; formats when it is applied; sizes when a pipeline runs.
///
/// A filter whose defaults are of use has a default constructor. Options with one name have one meaning:
/// - `border` is what lies beyond the image's edge.
/// - `border_value` is for `Border::constant`: one value for all channels, or a list, where missing ones are 0.
/// - Values of pixels, such as `border_value` and `delta`, are in the pixels' own units.
/// - Results are rounded to nearest and saturated. Unless a filter says otherwise, they have its input's size and
///   format.
class TEXFLOW_API Filter {
 public:
  /// Applies other filters to the inputs. It is called whenever the filter is applied, on that thread.
  using Builder = std::function<Node(const std::vector<Node>& inputs)>;

  /// The filter that changes nothing.
  Filter();
  /// A filter made of others. It keeps the builder, which should therefore capture by value.
  Filter(std::string name, int input_count, Builder builder);

  /// For messages. The names of texflow's own filters may change.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int input_count() const { return input_count_; }

  /// Adds the filter to the graph of its inputs, of which it takes `input_count()`.
  Node operator()(const std::vector<Node>& inputs) const;
  Node operator()(const Node& input) const { return (*this)(std::vector{input}); }
  Node operator()(const Node& first, const Node& second) const { return (*this)(std::vector{first, second}); }

  /// This filter applied `count` times to its first image, whose size and format it must keep.
  [[nodiscard]] Filter times(int count) const;
  /// This filter, reading its images from one storage, as if `store_in` were called on each.
  [[nodiscard]] Filter reading(Storage storage) const;

 private:
  friend TEXFLOW_API Filter operator|(const Filter& first, const Filter& second);
  Filter(const Filter& first, int inner_depth, Builder builder);

  std::string name_;
  int input_count_;
  int depth_ = 1;  // Of the builders that call each other.
  std::shared_ptr<const Builder> builder_;
};

inline Node operator|(const Node& input, const Filter& filter) { return filter(input); }
/// One filter after another. It takes the inputs of `first`; `second` must take one image.
TEXFLOW_API Filter operator|(const Filter& first, const Filter& second);

/// Applies `step` `count` times, each time to the images that it last returned, which keep their sizes and formats.
/// Other nodes that it uses are constant side inputs. `step` itself is called at most once, before this returns.
TEXFLOW_API std::vector<Node> repeat(int count, std::vector<Node> carried,
                                     const std::function<std::vector<Node>(const std::vector<Node>&)>& step);

/// Filters joined into a graph with any number of inputs and outputs. Copies refer to the same graph.
/// One thread at a time may use it and its nodes.
class TEXFLOW_API Graph {
 public:
  Graph();

  /// Inputs and outputs are given to a run in the order in which they were declared.
  Node input(Format format);
  void output(const Node& node);

  /// Declares numbers that can stand for an option, and that `Runner::set` changes. The range holds for each.
  Parameter parameter(std::string name, double initial, Range range = {});
  Parameter parameter(std::string name, std::vector<double> initial, Range range = {});

  /// Kernels are built when a run first needs them. Later changes to the graph do not reach the
  /// pipeline.
  [[nodiscard]] Pipeline compile(const Device& device = Device::best(), const CompileOptions& options = {}) const;

 private:
  std::shared_ptr<graph::Description> description_;
};

/// The pipeline of one filter with one input.
TEXFLOW_API Pipeline compile(const Filter& filter, Format input, const Device& device = Device::best(),
                             const CompileOptions& options = {});

/// Filters one image and waits for the result, which is in host memory. For many images, a pipeline is faster.
/// Any thread may call it. Write its namespace, or `std::apply` may be taken for it.
TEXFLOW_API Image apply(const View& source, const Filter& filter, const Device& device = Device::best());

}  // namespace texflow
