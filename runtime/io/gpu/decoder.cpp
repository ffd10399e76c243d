#include <atomic>
#include <future>
#include <texflow/devices.hpp>
#include <texflow/io/gpu_jpeg.hpp>

#include "runtime/core/errors.hpp"
#include "runtime/io/gpu/nvjpeg.hpp"

namespace texflow::io {
namespace {

class NvjpegDecoder final : public GpuJpegDecoder {
 public:
  explicit NvjpegDecoder(const Device& device)
      : context_(device), handle_(context_.create_handle(NVJPEG_BACKEND_HARDWARE)), hardware_(handle_ != nullptr) {
    if (!hardware_) handle_ = context_.create_handle(NVJPEG_BACKEND_GPU_HYBRID);
    // For the engines it takes as long as all the rest, and files should not be waiting for it.
    const NvjpegContext::Current current(context_);
    if (hardware_) batches_.give_back(new_batch_state());
  }

  [[nodiscard]] bool hardware() const override { return hardware_; }

  bool takes(ByteSpan file) override {
    const NvjpegContext::Current current(context_);
    return detect_format(file) == FileFormat::jpeg && (!hardware_ || engines_take(file));
  }

  void decode(std::span<GpuDecodeJob> jobs, const Stream& stream) override {
    const NvjpegContext::Current current(context_);
    CUstream queue = context_.stream_of(stream);
    scan(jobs);
    std::vector<Task> grey;  // A batch has one output format.
    std::vector<Task> colour;
    for (GpuDecodeJob& job : jobs) {
      try {
        if (!job.error) (job.pixels.format() == Format::u8x1 ? grey : colour).push_back(task_for(job));
      } catch (const Error& error) {
        job.error = error;
      }
    }
    // The engines are not in the stream (pytorch/vision#9606), and must not write pixels that earlier work still uses.
    context_.sleep_until_done(queue);
    decode_or_split(grey, NVJPEG_OUTPUT_Y, queue);
    decode_or_split(colour, NVJPEG_OUTPUT_RGBI, queue);
  }

 private:
  struct Task {
    GpuDecodeJob* job;
    nvjpegImage_t image;
  };
  struct BatchState {
    NvjpegObject<nvjpegJpegState_t> state;
    std::size_t count = 0;
    nvjpegOutputFormat_t output = NVJPEG_OUTPUT_RGBI;
  };

  BatchState new_batch_state() {
    nvjpegJpegState_t made = nullptr;
    check_nvjpeg(api_.nvjpegJpegStateCreate(handle_.get(), &made), "make a decoder");
    return {context_.adopt(made, api_.nvjpegJpegStateDestroy)};
  }

  bool engines_take(ByteSpan file) {
    NvjpegObject<nvjpegJpegStream_t> parser = parsers_.take();
    if (!parser) {
      nvjpegJpegStream_t made = nullptr;
      if (api_.nvjpegJpegStreamCreate(handle_.get(), &made) != NVJPEG_STATUS_SUCCESS) return false;
      parser = context_.adopt(made, api_.nvjpegJpegStreamDestroy);
    }
    int refused = 1;
    if (api_.nvjpegJpegStreamParseHeader(handle_.get(), file.data(), file.size(), parser.get()) !=
            NVJPEG_STATUS_SUCCESS ||
        api_.nvjpegDecodeBatchedSupported(handle_.get(), parser.get(), &refused) != NVJPEG_STATUS_SUCCESS) {
      return false;
    }
    parsers_.give_back(std::move(parser));
    return refused == 0;
  }

  /// Gives its error to each job that is not supported. One core scans far more slowly than the engines decode.
  void scan(std::span<GpuDecodeJob> jobs) {
    std::vector<GpuDecodeJob*> unknown;
    for (GpuDecodeJob& job : jobs) {
      job.error.reset();
      if (!job.supported) unknown.push_back(&job);
    }
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t i = next++; i < unknown.size(); i = next++) {
        if (!supports(unknown[i]->file))
          unknown[i]->error.emplace(ErrorKind::unsupported, "nvJPEG takes only whole baseline JPEGs, grey or YCbCr");
      }
    };
    const std::size_t threads = std::min<std::size_t>(unknown.size() / 2, usable_cores());
    std::vector<std::future<void>> helpers;
    for (std::size_t i = 1; i < threads; ++i)
      helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
    work();
    for (std::future<void>& helper : helpers) helper.get();
  }

  /// Throws if the file cannot go into the view, beyond whose end nvJPEG would write.
  [[nodiscard]] Task task_for(GpuDecodeJob& job) const {
    const nvjpegImage_t image = context_.image_of(job.pixels);
    require(job.pixels.writable(), "nvJPEG cannot decode into a read-only view");
    int components = 0;
    nvjpegChromaSubsampling_t subsampling{};
    std::array<int, NVJPEG_MAX_COMPONENT> widths{};
    std::array<int, NVJPEG_MAX_COMPONENT> heights{};
    check_nvjpeg(api_.nvjpegGetImageInfo(handle_.get(), job.file.data(), job.file.size(), &components, &subsampling,
                                         widths.data(), heights.data()),
                 "read the header");
    const Size size{widths[0], heights[0]};
    require(size == job.pixels.size() && (components == 1 || components == channels_of(job.pixels.format())),
            "the JPEG is {} with {} channels, but the view is {} {}", to_string(size), components,
            to_string(job.pixels.size()), to_string(job.pixels.format()));
    return {&job, image};
  }

  /// nvJPEG fails a batch as a whole, so the culprits are found by halving it.
  void decode_or_split(std::span<const Task> tasks, nvjpegOutputFormat_t output, CUstream stream) {
    if (tasks.empty()) return;
    try {
      return decode_batch(tasks, output, stream);
    } catch (const Error& error) {
      context_.sleep_until_done(stream);  // Throws if it is the device that failed.
      if (tasks.size() == 1) {
        tasks[0].job->error = error;
        return;
      }
    }
    decode_or_split(tasks.first(tasks.size() / 2), output, stream);
    decode_or_split(tasks.subspan(tasks.size() / 2), output, stream);
  }

  void decode_batch(std::span<const Task> jobs, nvjpegOutputFormat_t output, CUstream stream) {
    BatchState batch = batches_.take();
    if (!batch.state) batch = new_batch_state();
    if (batch.count != jobs.size() || batch.output != output) {
      check_nvjpeg(api_.nvjpegDecodeBatchedInitialize(handle_.get(), batch.state.get(), static_cast<int>(jobs.size()),
                                                      1, output),
                   "prepare a batch");
      batch.count = jobs.size();
      batch.output = output;
    }

    std::vector<const unsigned char*> files;
    std::vector<std::size_t> sizes;
    std::vector<nvjpegImage_t> images;
    for (const auto& [job, image] : jobs) {
      files.push_back(job->file.data());
      sizes.push_back(job->file.size());
      images.push_back(image);
    }
    const nvjpegStatus_t status =
        api_.nvjpegDecodeBatched(handle_.get(), batch.state.get(), files.data(), sizes.data(), images.data(), stream);
    context_.sleep_until_done(stream);  // Even a failed batch may have work queued.
    check_nvjpeg(status, "decode");
    batches_.give_back(std::move(batch));
  }

  const NvjpegApi& api_ = nvjpeg_api();
  NvjpegContext context_;
  NvjpegObject<nvjpegHandle_t> handle_;
  bool hardware_;
  NvjpegPool<NvjpegObject<nvjpegJpegStream_t>> parsers_;
  NvjpegPool<BatchState> batches_;
};

}  // namespace

std::unique_ptr<GpuJpegDecoder> GpuJpegDecoder::open(const Device& device) {
  return std::make_unique<NvjpegDecoder>(device);
}

}  // namespace texflow::io
