// Image files in memory, through a pipeline, into a tensor.
#pragma once

#include <future>
#include <texflow/io/codecs.hpp>
#include <texflow/pipeline.hpp>

namespace texflow::io {

/// How a `TensorLoader` reads.
struct TensorLoaderOptions {
  /// A file with more gets an error, before its pixels are allocated.
  std::uint64_t max_pixels = 1'000'000'000;
  bool srgb = true;                     ///< As in `LoadOptions`.
  Colour background = {255, 255, 255};  ///< Under transparent pixels, if the pipeline takes no alpha.
  /// Uses a CUDA device's JPEG engines, if it has any. Their pixels differ from `load`'s by a few levels.
  bool nvjpeg = true;
  int threads = 0;  ///< That decode, and check files for nvJPEG. 0 means one for each usable core.
  /// The most device memory that a call holds for decoded pixels. More files run in several waves, and a file that
  /// alone needs more is uploaded by the pipeline.
  std::size_t arena_bytes = std::size_t{256} << 20;
};

/// A parameter's values for one file.
struct Setting {
  Parameter parameter;
  std::vector<double> values;
};

/// What became of the files of one call.
struct Loaded {
  /// One for each file: why it could not be decoded, or why the pipeline refused its size or its values. Every sample
  /// of such a file's image in the tensor is 0.
  std::vector<std::optional<Error>> errors;
  int by_nvjpeg = 0;  ///< How many nvJPEG decoded.
};

/// Decodes files and runs a pipeline on them as a batch. Copies refer to the same one, and any thread may use it. Up to
/// four calls run at once, each with memory that later calls reuse; further ones wait.
class TEXFLOW_API TensorLoader {
 public:
  /// Gives a file's values from its index and its upright size; other parameters have their initial values. It is
  /// called once for each file that was decoded, in order, and by one loader on one thread at a time.
  using Draw = std::function<std::vector<Setting>(int index, Size size)>;

  /// The pipeline must have one input and one output. Starting nvJPEG takes about 0.3 s; if that fails on a CUDA
  /// device, a warning says why and the cores do its work.
  explicit TensorLoader(const Pipeline& pipeline, const TensorLoaderOptions& options = {});

  /// Whether baseline JPEGs go to nvJPEG.
  [[nodiscard]] bool uses_nvjpeg() const;

  /// Fills the tensor, which has an image for each file, and returns when it is written. The pipeline gets what
  /// `texflow::load` gives, in its input format: white stays white, and colour becomes grey by BT.601's weights.
  /// It uses streams of its own, so work that uses the tensor must be done first.
  /// A bad file never throws. A wrong tensor, another graph's parameter and a failed device do.
  [[nodiscard]] Loaded load(std::span<const ByteSpan> files, const Tensor& tensor, const Draw& draw = {}) const;
  /// `load` on another thread. Two or three calls in flight keep nvJPEG and the cores busy. The files' bytes and the
  /// tensor's memory must last until the future is ready, which its destructor waits for.
  [[nodiscard]] std::future<Loaded> start(std::vector<ByteSpan> files, const Tensor& tensor, Draw draw = {}) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace texflow::io
