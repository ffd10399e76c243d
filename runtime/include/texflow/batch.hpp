#pragma once

#include <concepts>
#include <initializer_list>
#include <memory>
#include <span>
#include <texflow/parameter.hpp>
#include <texflow/view.hpp>
#include <vector>

namespace texflow {

namespace execution {
class BatchState;
}

/// The views of a run: a braced list, a vector, a span or a single image. It copies the views, not their pixels, and
/// allocates nothing for up to eight.
class TEXFLOW_API Views {
 public:
  Views(std::span<const View> views);
  Views(std::initializer_list<View> views) : Views(std::span<const View>(views.begin(), views.size())) {}
  Views(const std::vector<View>& views) : Views(std::span<const View>(views)) {}
  template <std::convertible_to<View> One>
  Views(One&& one) : Views(std::initializer_list<View>{std::forward<One>(one)}) {}

  /// It lasts as long as this object.
  [[nodiscard]] std::span<const View> span() const;

 private:
  View few_[8];
  std::size_t few_count_ = 0;
  std::vector<View> many_;
};

/// Images of one size and format at even steps in linear memory. Like a view, it owns nothing.
class TEXFLOW_API Tensor {
 public:
  /// `first` is the first image, and `stride` the bytes from one to the next; 0 means packed.
  static Tensor nhwc(const View& first, int count, std::size_t stride = 0);
  /// The same with a plane for each channel. Unless `first` is planar already, its rows and planes are packed.
  static Tensor nchw(const View& first, int count, std::size_t stride = 0);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] View operator[](int index) const;

 private:
  Tensor(const View& first, int count, std::size_t stride);

  View first_;
  int count_;
  std::size_t stride_;
};

/// Items to run together, each with its own views, sizes and parameter values. It belongs to no pipeline, and keeps
/// no pixels alive. One thread at a time may change it. `clear` keeps its memory, so reuse it.
class TEXFLOW_API Batch {
 public:
  /// Items that were just added. It lasts until the batch is cleared or moved.
  class TEXFLOW_API Items {
   public:
    /// For these items, in place of the runner's values. Throws as `Runner::set` does.
    Items& set(const Parameter& parameter, double value) { return set(parameter, std::span<const double>(&value, 1)); }
    Items& set(const Parameter& parameter, std::initializer_list<double> values) {
      return set(parameter, std::span(values.begin(), values.size()));
    }
    Items& set(const Parameter& parameter, std::span<const double> values);

   private:
    friend class Batch;
    Items(execution::BatchState* state, int first, int count) : state_(state), first_(first), count_(count) {}
    execution::BatchState* state_;
    int first_;
    int count_;
  };

  Batch();
  Batch(Batch&&) noexcept;
  Batch& operator=(Batch&&) noexcept;
  ~Batch();

  /// One item. All must have as many inputs, and as many outputs.
  Items add(const Views& inputs, const Views& outputs) { return add_item(inputs.span(), outputs.span()); }
  template <std::convertible_to<View> Input, std::convertible_to<View> Output>
  Items add(Input&& input, Output&& output) {
    const View both[]{std::forward<Input>(input), std::forward<Output>(output)};
    return add_item({both, 1}, {both + 1, 1});
  }
  /// An item for each image of the tensors, which must have as many.
  Items add(const Tensor& inputs, const Tensor& outputs);
  /// An item for each image of the tensor, all from one input, as the boxes of a frame are.
  Items add(const View& input, const Tensor& outputs);

  /// The item of this index.
  Items operator[](int index);
  /// Gives a parameter for all items, which must have been added: `rows` is f32x1, with a row for each item and a
  /// column for each value. Host memory is read now. Device memory is read on the runner's stream when the batch runs,
  /// with no wait, and its values are not checked against the parameter's range. docs/batches.md lists the options that
  /// take it.
  void set(const Parameter& parameter, const View& rows);

  [[nodiscard]] int size() const;
  [[nodiscard]] bool empty() const { return size() == 0; }
  /// Removes the items and their parameter values.
  void clear();

 private:
  friend struct Internals;
  Items add_item(std::span<const View> inputs, std::span<const View> outputs);
  std::unique_ptr<execution::BatchState> state_;
};

}  // namespace texflow
