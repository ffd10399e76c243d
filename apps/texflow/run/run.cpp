#include "apps/texflow/run/run.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/run/outcomes/manifest.hpp"
#include "apps/texflow/run/scheduling/admission.hpp"
#include "apps/texflow/run/scheduling/head_start.hpp"
#include "apps/texflow/run/scheduling/interruption.hpp"
#include "apps/texflow/run/scheduling/leftovers.hpp"
#include "apps/texflow/run/scheduling/streaming.hpp"

namespace texflow::command {
namespace {

// The size and format that hold the most pixels in a sample of the inputs.
std::optional<std::pair<Size, Format>> commonest_kind(const RunOptions& options, const std::vector<Input>& inputs) {
  std::map<std::tuple<int, int, Format>, std::uint64_t> pixels;
  for (std::size_t i = 0; i < inputs.size(); i += parts_covering<std::size_t>(inputs.size(), 32)) {
    try {
      SourceFile source(inputs[i].path);
      if (source.reason_to_skip().empty()) source.load(options);
      for (const io::Frame& frame : source.header().frames) {
        io::check_pixel_count(frame.size, options.max_pixels);
        pixels[{frame.size.width, frame.size.height, frame.format}] += area_of(frame.size);
      }
    } catch (const Error&) {
      continue;  // It fails in its turn.
    }
  }
  if (pixels.empty()) return std::nullopt;
  const auto [width, height, format] =
      std::ranges::max_element(pixels, {}, [](const auto& kind) { return kind.second; })->first;
  return std::pair(Size{width, height}, format);
}

void tune_for_inputs(const RunOptions& options, const std::vector<Device>& devices, const std::vector<Input>& inputs) {
  const auto kind = commonest_kind(options, inputs);
  if (!kind) return;
  for (const Device& device : devices) {
    for (const OutputOptions& output : options.outputs) {
      const Filter filter = output.script.filter(usual_treatment(options, output));
      const auto failure = failure_of([&] { tune_on(device, options.device, filter, kind->first, kind->second); });
      if (failure) warn("not tuned: {}", *failure);
    }
  }
}

// By default glibc returns each large block to the system, and the next image pays to fault it in again.
void keep_freed_memory([[maybe_unused]] const RunOptions& options) {
#ifdef __GLIBC__
  const auto bytes =
      static_cast<int>(std::clamp<std::uint64_t>(options.max_memory / options.jobs / 8, 128 << 10, 32 << 20));
  mallopt(M_MMAP_THRESHOLD, bytes);
  mallopt(M_TRIM_THRESHOLD, 2 * bytes);
#endif
}

// The inputs that are left, which the threads of every device take in turn.
class Backlog {
 public:
  Backlog(const std::vector<const Input*>& inputs, int threads) : inputs_(inputs), threads_(threads) {}

  /// Null at the end.
  const Input* next() {
    const std::size_t place = taken_++;
    return place < inputs_.size() ? inputs_[place] : nullptr;
  }

  /// How many files a thread may hold at once, without leaving the others idle at the end.
  [[nodiscard]] std::size_t fair_share() const {
    constexpr std::size_t most = 16;
    const std::size_t left = inputs_.size() - std::min<std::size_t>(taken_, inputs_.size());
    return std::clamp<std::size_t>(left / threads_ / 2, 1, most);
  }

 private:
  const std::vector<const Input*>& inputs_;
  std::size_t threads_;
  std::atomic<std::size_t> taken_ = 0;
};

// `gpu` may be null.
void work_through(Backlog& backlog, HeadStart& head_start, Workshop& shop, GpuRoute* gpu) {
  // The threads that drive the device need a core only briefly, but at once. On Linux this affects one thread.
  if (gpu != nullptr) std::ignore = nice(8);
  const auto owner = std::make_shared<Worker>(shop);
  leave_until_exit(shop.device, owner);
  Worker& worker = *owner;
  while (const Input* input = backlog.next()) {
    std::optional<HeadStart::Decoded> early = head_start.take(*input);
    if (interrupted()) {
      shop.tally.add(*input, {Status::interrupted});
      continue;
    }
    std::unique_ptr<Job> job = admit(shop, *input, [&] { worker.finish_held(); });
    if (!job) continue;
    if (early && early->stamp == job->source.stamp()) job->decoded = std::move(early->contents);
    if (std::ranges::any_of(job->targets, [](const Target& target) { return target.strips.has_value(); })) {
      worker.finish_held();
      stream_outputs(shop, *job);
    }
    if (job->targets.empty()) {
      shop.tally.add(*input, job->outcome);
    } else if (gpu != nullptr && !job->decoded && gpu->takes(*job)) {
      gpu->submit(std::move(job));
    } else {
      worker.take(std::move(job), backlog.fair_share());
    }
  }
  worker.finish_held();
}

void work_in_all(const std::vector<const Input*>& inputs, HeadStart& head_start, std::deque<Workshop>& shops,
                 std::vector<std::shared_future<GpuCodecs>> codecs) {
  const RunOptions& options = shops.front().options;
  std::deque<std::optional<GpuRoute>> routes(shops.size());
  for (std::size_t i = 0; i < shops.size(); ++i) {
    shops[i].has_nvjpeg = codecs[i].valid();
    if (codecs[i].valid()) routes[i].emplace(shops[i], std::move(codecs[i]));
  }
  Backlog backlog(inputs, options.jobs);
  // A dry run lists the inputs in order.
  std::vector<std::jthread> threads(options.dry_run ? 1 : std::min<std::size_t>(options.jobs, inputs.size()));
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    std::optional<GpuRoute>& route = routes[thread % shops.size()];
    threads[thread] = std::jthread(work_through, std::ref(backlog), std::ref(head_start),
                                   std::ref(shops[thread % shops.size()]), route ? &*route : nullptr);
  }
}

}  // namespace

ExitStatus run_files(RunOptions options, const std::function<decltype(open_nvjpeg)>& open_codecs) {
  const auto start = std::chrono::steady_clock::now();
  settle(options);
  check_manifest_path(options.manifest);
  keep_freed_memory(options);
  Inputs inputs = find_inputs(options);
  drop_earlier_outputs(options, inputs);
  std::vector<const Input*> ours;
  bool others_have_images = false;
  for (const Input& input : inputs.all) {
    if (input.belongs_to(options.shard)) {
      ours.push_back(&input);
    } else if (!others_have_images) {
      others_have_images = io::has_image_extension(input.path);
    }
  }

  const bool for_nvjpeg = wants_nvjpeg(options, ours);
  // Each of CUDA's eight queues to the device takes a hundredth of a second to open and close.
  constexpr std::size_t few_inputs = 256;
  if (!for_nvjpeg && ours.size() <= few_inputs) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", 0);
  HeadStart head_start(options, for_nvjpeg ? std::vector<const Input*>() : ours);
  const std::vector<Device> devices = options.device.open_all();
  const int count = static_cast<int>(devices.size());
  options.jobs = std::max(options.jobs, count);
  if (options.device.tune && !options.dry_run) tune_for_inputs(options, devices, inputs.all);
  std::vector<std::deque<Recipe>> recipes(count);
  for (int i = 0; i < count; ++i) {
    for (const OutputOptions& output : options.outputs) recipes[i].emplace_back(options, output, devices[i]);
  }
  Destinations destinations(options, inputs);

  std::vector<std::shared_future<GpuCodecs>> codecs;
  codecs.reserve(count);
  for (const Device& device : devices) codecs.push_back(open_codecs(options, device, ours));
  Tally tally(options, devices, ours.size(), start);
  std::erase_if(ours, [&](const Input* input) {
    if (!input->problem.empty()) tally.add(*input, {Status::failed, input->problem});
    return !input->problem.empty();
  });

  catch_interruptions();
  std::deque<Workshop> shops;
  for (int i = 0; i < count; ++i) {
    shops.emplace_back(options, devices[i], recipes[i], destinations, tally, parts_covering(options.jobs - i, count),
                       options.max_memory / count);
  }
  head_start.stop();
  work_in_all(ours, head_start, shops, std::move(codecs));
  const ExitStatus status = tally.finish(others_have_images);
  pass_on_interruption();
  return status;
}

}  // namespace texflow::command
