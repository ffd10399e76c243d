// The work on one input, from its name to its written outputs.
#pragma once

#include <texflow/devices.hpp>

#include "apps/texflow/batch/budget.hpp"
#include "apps/texflow/batch/destinations.hpp"
#include "apps/texflow/batch/recipe.hpp"
#include "apps/texflow/batch/report.hpp"
#include "apps/texflow/batch/slab.hpp"
#include "runtime/io/gpu_jpeg.hpp"

namespace texflow::command {

/// What the threads of a batch share. A thread borrows for a file before it borrows for pixels, and waits for nothing
/// while it has pixels, so they cannot block each other for good.
struct Workshop {
  const BatchOptions& options;
  const Device& device;
  const std::vector<Recipe>& recipes;
  Destinations& destinations;
  Report& report;
  Budget files{options.max_memory / 4};
  Budget pixels{std::min(options.max_memory - files.total(), device.info().memory_bytes / 2)};
};

/// An input that has been read and has outputs to be made.
struct Job {
  const Input& input;
  Budget::Loan loan;  ///< For the source's bytes.
  SourceFile source;
  /// Each with its place in `outcome.outputs` as `pair`.
  std::vector<Target> targets;
  Outcome outcome;
};

/// One for each thread: it owns that thread's runners and buffers.
class Worker {
 public:
  explicit Worker(Workshop& shop) : shop_(shop) {}

  /// Null if nothing is left to do for the input, which has then been reported.
  std::unique_ptr<Job> admit(const Input& input);

  /// Decodes on the CPU, makes the outputs and reports.
  void finish(Job& job);
  /// The same for pixels that nvJPEG decoded, as they were stored. `encoder` may be null.
  void finish(Job& job, const View& stored, io::GpuJpegEncoder* encoder);

 private:
  // An upright image. It is either in `host`, or only on the device.
  struct Picture {
    View view;
    Image host;
    io::Metadata metadata;
    io::Palette palette;
  };

  void plan(Job& job);
  [[nodiscard]] Size size_to_decode(const io::Header& header) const;
  [[nodiscard]] std::uint64_t image_bytes(const Job& job, Size source) const;
  [[nodiscard]] std::uint64_t bytes_needed(const Job& job, Size source) const;
  template <class Load>
  void make_outputs(Job& job, std::uint64_t bytes, io::GpuJpegEncoder* encoder, Load load);
  io::Encoded make_file(const Target& target, Picture picture, Job& job, io::GpuJpegEncoder* encoder);
  [[nodiscard]] bool gpu_encodes(const Target& target, Size size, Format format) const;
  View turned(const View& stored, int orientation);
  Runner& runner_for(const Pipeline& pipeline);
  Image pinned_image(Image& memory, Size size, Format format);
  Image staged(const Image& source);
  void release_memory();

  Workshop& shop_;
  std::optional<Stream> stream_;
  Image pinned_source_;
  Image pinned_result_;
  GrowingSlab upright_;  // Outlasts `release_memory`, since the job's other outputs read it.
  GrowingSlab device_result_;
  std::map<std::pair<int, Format>, Pipeline> turns_;
  std::map<const Pipeline*, Runner> runners_;
};

}  // namespace texflow::command
