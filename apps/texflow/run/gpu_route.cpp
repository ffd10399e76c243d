#include "apps/texflow/run/gpu_route.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <texflow/devices.hpp>

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/run/filtering/slab.hpp"
#include "apps/texflow/run/scheduling/interruption.hpp"
#include "apps/texflow/run/scheduling/leftovers.hpp"

namespace texflow::command {
namespace {

// One gathers a batch while the other's is decoded. To decode two at once is no faster, and starts more slowly.
constexpr int decoding_threads = 2;
constexpr int slab_count = decoding_threads + 2;  // Two are being emptied while the rest are filled.
constexpr std::size_t largest_batch = 64;
constexpr std::size_t most_waiting = 512;  // About as many as the cores check while nvJPEG starts.
constexpr std::uint64_t largest_slab = std::uint64_t{1} << 30;
constexpr std::chrono::milliseconds longest_gathering{30};

// Below these, a core decodes the file in about the time that handing it to the device takes.
constexpr std::uint64_t fewest_pixels = 500'000;
constexpr std::uint64_t fewest_bytes = 64 << 10;
// What one core decodes while nvJPEG starts and stops.
constexpr std::uint64_t start_up_bytes = 10 << 20;
// Without JPEG engines, nvJPEG is about as fast as this many cores.
constexpr int cores_without_engines = 4;

const io::Frame& frame_of(const Job& job) { return job.source.header().frames.front(); }
std::uint64_t stored_bytes(const Job& job) { return slab_bytes(io::stored_size(frame_of(job)), frame_of(job).format); }

// A large file stays open while it waits, and the usual limit of 1,024 is less than two devices' queues hold.
void allow_most_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

GpuCodecs opened_codecs(const RunOptions& options, const Device& device) {
  const bool asked = options.decoder == JpegCodec::nvjpeg;
  GpuCodecs codecs;
  try {
    std::future<std::unique_ptr<io::GpuJpegEncoder>> encoder;
    if (options.encoder != JpegCodec::cpu) encoder = std::async(std::launch::async, io::GpuJpegEncoder::open, device);
    codecs.decoder = io::GpuJpegDecoder::open(device);
    if (!asked && !codecs.decoder->hardware() && options.jobs > cores_without_engines) return {};
    if (encoder.valid()) codecs.encoder = encoder.get();
  } catch (const Error& error) {
    if (codecs.decoder ? options.encoder == JpegCodec::nvjpeg : asked) throw;
    warn("JPEGs are {} on the CPU: {}", codecs.decoder ? "encoded" : "decoded", error.what());
  }
  return codecs;
}

}  // namespace

bool wants_nvjpeg(const RunOptions& options, const std::vector<const Input*>& inputs) {
  if (options.decoder != JpegCodec::automatic) return options.decoder == JpegCodec::nvjpeg;
  std::uint64_t total = 0;
  for (const Input* input : inputs) {
    if (io::format_named(fs::path(input->path).extension().native()) != io::FileFormat::jpeg) continue;
    const std::uint64_t bytes = stamp_of(input->path).value_or(Stamp{}).bytes;
    if (bytes >= fewest_bytes) total += bytes;
    if (total >= start_up_bytes * options.jobs) return true;
  }
  return false;
}

std::shared_future<GpuCodecs> open_nvjpeg(const RunOptions& options, const Device& device,
                                          const std::vector<const Input*>& inputs) {
  const bool asked = options.decoder == JpegCodec::nvjpeg;
  const bool on_cuda = device.info().api == Api::cuda;
  require(!asked || on_cuda, "nvjpeg needs a CUDA device, and {} is not one", device.info().id);
  if (!on_cuda || options.dry_run || !wants_nvjpeg(options, inputs)) return {};
  auto codecs = std::async(std::launch::async, opened_codecs, std::cref(options), device).share();
  if (asked) codecs.get();  // Its failure stops the run.
  return codecs;
}

GpuRoute::GpuRoute(Workshop& shop, std::shared_future<GpuCodecs> codecs)
    : shop_(shop),
      codecs_(std::move(codecs)),
      slab_bytes_(std::min(largest_slab, shop.device.info().memory_bytes / 4 / slab_count)),
      slabs_(slab_count),
      waiting_(most_waiting) {
  allow_most_open_files();
  for (Slab& slab : slabs_) free_slabs_.push(&slab);
  try {
    for (int i = 0; i < decoding_threads; ++i) decoders_.emplace_back([this] { decode_batches(); });
    for (int i = 0; i < shop.threads; ++i) finishers_.emplace_back([this] { finish_jobs(); });
  } catch (...) {
    stop();
    throw;
  }
}

GpuRoute::~GpuRoute() { stop(); }

void GpuRoute::stop() {
  waiting_.close();
  decoders_.clear();
  decoded_.close();
  finishers_.clear();
}

bool GpuRoute::takes(const Job& job) const {
  const io::Contents& header = job.source.header();
  if (header.file_format != io::FileFormat::jpeg || header.frames.size() > 1) return false;
  // Until nvJPEG is under way, the cores only check files for it. Their calls to the driver would make it start three
  // times as slowly, which costs more than they could decode meanwhile.
  const bool is_behind = is_under_way_ && waiting_.is_full();
  if (shop_.options.decoder != JpegCodec::nvjpeg && (is_behind || area_of(frame_of(job).size) < fewest_pixels))
    return false;
  const bool has_started = codecs_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  if ((has_started && decoder() == nullptr) || stored_bytes(job) > slab_bytes_) return false;
  return shop_.tally.timed(Phase::checking, [&] { return io::GpuJpegDecoder::is_whole(job.source.bytes()); });
}

// Waits for it to start. Null if it did not.
io::GpuJpegDecoder* GpuRoute::decoder() const try {
  return codecs_.get().decoder.get();
} catch (const std::exception&) {
  return nullptr;
}

bool GpuRoute::decoder_takes(const Job& job) const try {
  return decoder() != nullptr && decoder()->takes(job.source.bytes());
} catch (const std::exception&) {
  return false;  // The CPU's decoder says what is wrong with it.
}

// One thread gathers at a time, or each would get half a batch.
Jobs GpuRoute::gather() {
  const std::lock_guard lock(gathering_);
  if (!left_over_) left_over_ = waiting_.pop();
  const auto deadline = std::chrono::steady_clock::now() + longest_gathering;
  Jobs jobs;
  for (std::uint64_t bytes = 0; left_over_ && jobs.size() < largest_batch; left_over_ = waiting_.pop(deadline)) {
    bytes += stored_bytes(**left_over_);
    if (bytes > slab_bytes_) break;
    jobs.push_back(std::move(*left_over_));
  }
  return jobs;
}

void GpuRoute::decode_batches() {
  std::optional<Stream> stream;
  codecs_.wait();
  while (const auto taken = free_slabs_.pop()) {
    const std::shared_ptr<Slab> slab(*taken, [this](Slab* emptied) { free_slabs_.push(emptied); });
    Jobs jobs = gather();
    if (jobs.empty()) return;
    // Refused files hold the slab too, or any number of them could pile up, open, before the finishing threads.
    const auto refused =
        std::stable_partition(jobs.begin(), jobs.end(), [&](const auto& job) { return decoder_takes(*job); });
    for (auto job = refused; job != jobs.end(); ++job) decoded_.push({std::move(*job), std::nullopt, slab});
    jobs.erase(refused, jobs.end());
    const auto results = interrupted() || jobs.empty() ? std::vector<io::GpuDecodeJob>() : decode(jobs, *slab, stream);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      DecodedJob decoded{std::move(jobs[i])};
      if (!results.empty() && !results[i].error) {
        decoded.pixels = results[i].pixels;
        decoded.job->drop_bytes();
      }
      decoded.slab = slab;
      decoded_.push(std::move(decoded));
    }
  }
}

// Empty if the whole batch failed.
std::vector<io::GpuDecodeJob> GpuRoute::decode(const Jobs& jobs, Slab& slab, std::optional<Stream>& stream) {
  try {
    if (!stream) stream = independent_stream(shop_.device);
    if (!slab) slab = shop_.device.allocate(slab_size(slab_bytes_), Format::u8x1);
    std::vector<io::GpuDecodeJob> batch;
    std::size_t offset = 0;
    for (const auto& job : jobs) {
      const View pixels = view_in_slab(*slab, offset, io::stored_size(frame_of(*job)), frame_of(*job).format);
      batch.push_back({.file = job->source.bytes(), .pixels = pixels, .supported = true});
      offset += stored_bytes(*job);
    }
    const std::lock_guard lock(decoding_);
    const auto start = std::chrono::steady_clock::now();
    shop_.tally.timed(Phase::decoding, [&] { decoder()->decode(batch, *stream); });
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    print_detail(fmt::format("nvJPEG: {} files in {:.0f} ms", batch.size(), took.count()));
    return batch;
  } catch (const std::exception& error) {
    std::call_once(warned_, [&] { warn("some JPEGs are decoded on the CPU, since nvJPEG failed: {}", error.what()); });
    return {};
  }
}

void GpuRoute::finish_jobs() {
  const auto owner = std::make_shared<Worker>(shop_);
  leave_until_exit(shop_.device, owner);
  Worker& worker = *owner;
  while (auto decoded = decoded_.pop()) {
    if (interrupted()) {
      shop_.tally.add(decoded->job->input, {Status::interrupted});
    } else if (decoded->pixels) {
      worker.finish(*decoded->job, *decoded->pixels, codecs_.get().encoder.get());
      is_under_way_ = true;
    } else {
      worker.take(std::move(decoded->job));
    }
  }
}

}  // namespace texflow::command
