// A pipeline for one device and one set of formats, with its runners.
#pragma once

#include <texflow/filter_catalog.hpp>
#include <thread>

#include "apps/python/native/images.hpp"
#include "runtime/kernel/parameters.hpp"

namespace texflow::python {

/// The GPU that a call's arrays lie on, and their framework's current stream there.
struct Place {
  int gpu = Array::host;
  CUstream_st* stream = nullptr;
  const Array* first = nullptr;

  /// Throws if the array cannot be used together with the earlier ones, which must still exist.
  void include(const Array& array);
  /// For `device_named`.
  [[nodiscard]] std::string device() const { return gpu == Array::host ? "" : fmt::format("cuda:{}", gpu); }
};

/// A call's values of one parameter. With neither, it has its initial ones.
struct Setting {
  std::vector<double> values{};
  std::optional<Array> on_device{};
  std::optional<int> rows{};  ///< If each item has its own.

  /// It takes None, a tuple of numbers, or an array with a row for each item or with one dimension.
  static Setting of(nb::handle given);
  [[nodiscard]] std::span<const double> for_item(const Parameter& parameter, int item) const;
};

/// The GIL guards it.
class Program {
 public:
  struct Output {
    PixelType type;
    FilterResult result = FilterResult::image;
  };

  struct Lane {
    CUstream_st* stream;
    bool on_host;  ///< Then the runner has a stream of its own.
    std::thread::id thread;
    std::uint64_t capture;
    std::optional<Runner> runner{};
    Batch batch{};
  };

  Program(Pipeline pipeline, std::vector<Output> outputs);

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] const std::vector<Parameter>& parameters() const;
  [[nodiscard]] const std::vector<Output>& outputs() const { return outputs_; }

  /// Takes the sizes of an item's input views, and leaves those of its output views. It checks the item's values.
  void find_sizes(std::vector<Size>& sizes, std::span<const Setting> settings, int item);

  /// A lane is out of the program while it is used, so threads get one each.
  std::shared_ptr<Lane> take_lane(const Place& place);
  void give_back(std::shared_ptr<Lane> lane);

 private:
  Pipeline pipeline_;
  std::vector<Output> outputs_;
  kernel::ParameterValues values_;
  std::vector<std::shared_ptr<Lane>> idle_;  ///< The last used last.
};

}  // namespace texflow::python
