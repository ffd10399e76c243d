#include "apps/texflow/batch/batch.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>

#include "apps/texflow/batch/interruption.hpp"
#include "apps/texflow/batch/manifest.hpp"
#include "apps/texflow/common/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::command {
namespace {

// Tunes for the size and format that hold the most pixels in a sample of the inputs.
void tune_for_inputs(const BatchOptions& options, const Device& device, const std::vector<Input>& inputs) {
  std::map<std::tuple<int, int, Format>, std::uint64_t> pixels;
  for (std::size_t i = 0; i < inputs.size(); i += divide_up<std::size_t>(inputs.size(), 32)) {
    try {
      SourceFile source(inputs[i].path);
      if (source.reason_to_skip().empty()) source.load(options);
      if (!source.reason_to_skip().empty()) continue;
      const io::Header& header = source.header();
      io::check_pixel_count(header.size, options.max_pixels);
      pixels[{header.size.width, header.size.height, header.format}] += pixel_count(header.size);
    } catch (const Error&) {
      continue;  // It fails in its turn.
    }
  }
  if (pixels.empty()) return;
  const auto [width, height, format] =
      std::ranges::max_element(pixels, {}, [](const auto& kind) { return kind.second; })->first;
  for (const OutputOptions& output : options.outputs) {
    try {
      tune_on(device, options.device, filter_for_files(options, output), {width, height}, format);
    } catch (const Error& error) {
      warn("not tuned: {}", error.what());
    }
  }
}

// By default glibc returns each large block to the system, and the next image pays to fault it in again.
void keep_freed_memory([[maybe_unused]] const BatchOptions& options) {
#ifdef __GLIBC__
  const auto bytes =
      static_cast<int>(std::clamp<std::uint64_t>(options.max_memory / options.jobs / 8, 128 << 10, 32 << 20));
  mallopt(M_MMAP_THRESHOLD, bytes);
  mallopt(M_TRIM_THRESHOLD, 2 * bytes);
#endif
}

void work_through(const std::vector<const Input*>& inputs, Workshop& shop, GpuCodecs codecs) {
  std::optional<GpuRoute> gpu;
  if (codecs.decoder) gpu.emplace(shop, std::move(codecs));
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    // The threads that drive the device need a core only briefly, but at once. On Linux this affects one thread.
    if (gpu) std::ignore = nice(8);
    Worker worker(shop);
    for (std::size_t i = next++; i < inputs.size(); i = next++) {
      if (interrupted()) {
        shop.report.add(*inputs[i], {Status::interrupted});
      } else if (auto job = worker.admit(*inputs[i]); job && gpu && gpu->takes(*job)) {
        gpu->submit(std::move(job));
      } else if (job) {
        worker.finish(*job);
      }
    }
  };
  // A dry run lists the inputs in order.
  std::vector<std::jthread> threads(shop.options.dry_run ? 1 : std::min<std::size_t>(shop.options.jobs, inputs.size()));
  for (auto& thread : threads) thread = std::jthread(work);
}

}  // namespace

ExitStatus run_batch(BatchOptions options, const std::function<decltype(open_nvjpeg)>& open_codecs) {
  const auto start = std::chrono::steady_clock::now();
  settle(options);
  check_manifest_path(options.manifest);
  keep_freed_memory(options);
  Inputs inputs = find_inputs(options);
  // CUDA shares 8 queues among all streams, and work then waits behind another stream's batch. More take longer to
  // open.
  if (inputs.all.size() >= 100) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
  const Device device = options.device.open();
  if (options.device.tune && !options.dry_run) tune_for_inputs(options, device, inputs.all);
  std::vector<Recipe> recipes;
  recipes.reserve(options.outputs.size());
  for (const OutputOptions& output : options.outputs) recipes.emplace_back(options, output, device);
  Destinations destinations(options, inputs);

  std::vector<const Input*> ours;
  bool others_have_images = false;
  for (const Input& input : inputs.all) {
    if (input.belongs_to(options.shard)) {
      ours.push_back(&input);
    } else if (!others_have_images) {
      others_have_images = io::has_image_extension(input.path);
    }
  }
  GpuCodecs codecs = open_codecs(options, device, ours);
  Report report(options, device, ours.size(), start);
  std::erase_if(ours, [&](const Input* input) {
    if (!input->problem.empty()) report.add(*input, {Status::failed, input->problem});
    return !input->problem.empty();
  });

  catch_interruptions();
  Workshop shop{options, device, recipes, destinations, report};
  work_through(ours, shop, std::move(codecs));
  const ExitStatus status = report.finish(others_have_images);
  pass_on_interruption();
  return status;
}

}  // namespace texflow::command
