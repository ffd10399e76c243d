#include "runtime/core/report.hpp"
#include "runtime/io/codecs/jpeg.hpp"
#include "runtime/io/gpu/nvjpeg.hpp"
#include "runtime/io/gpu_jpeg.hpp"

namespace texflow::io {
namespace {

class NvjpegDecoder final : public GpuJpegDecoder {
 public:
  explicit NvjpegDecoder(int ordinal)
      : context_(ordinal), handle_(context_.create_handle(NVJPEG_BACKEND_HARDWARE)), hardware_(handle_ != nullptr) {
    if (!hardware_) handle_ = context_.create_handle(NVJPEG_BACKEND_GPU_HYBRID);
  }

  [[nodiscard]] bool hardware() const override { return hardware_; }

  bool supports(ByteSpan file) override {
    const NvjpegContext::Current current(context_);
    return (!hardware_ || engines_take(file)) && is_whole_baseline_jpeg(file);
  }

  void decode(std::span<GpuDecodeJob> jobs, const Stream& stream) override {
    CUstream queue = nvjpeg_stream(stream);
    const NvjpegContext::Current current(context_);
    std::vector<GpuDecodeJob*> grey;  // A batch has one output format.
    std::vector<GpuDecodeJob*> colour;
    for (GpuDecodeJob& job : jobs) {
      job.error = mismatch(job);
      if (job.error.empty()) (job.pixels.format() == Format::u8x1 ? grey : colour).push_back(&job);
    }
    // The engines are not in the stream, and must not write pixels that earlier work still reads.
    sleep_until_done(queue);
    decode_or_split(grey, NVJPEG_OUTPUT_Y, queue);
    decode_or_split(colour, NVJPEG_OUTPUT_RGBI, queue);
  }

 private:
  struct BatchState {
    NvjpegObject<nvjpegJpegState_t> state;
    std::size_t count = 0;
    nvjpegOutputFormat_t output = NVJPEG_OUTPUT_RGBI;
  };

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

  /// Why the file cannot go into the view, beyond whose end nvJPEG would write.
  [[nodiscard]] std::string mismatch(const GpuDecodeJob& job) const {
    try {
      nvjpeg_image(job.pixels);
      require(job.pixels.writable(), "nvJPEG cannot decode into a read-only view");
      int components = 0;
      nvjpegChromaSubsampling_t subsampling{};
      std::array<int, NVJPEG_MAX_COMPONENT> widths{};
      std::array<int, NVJPEG_MAX_COMPONENT> heights{};
      check_nvjpeg(api_.nvjpegGetImageInfo(handle_.get(), job.file.data(), job.file.size(), &components, &subsampling,
                                           widths.data(), heights.data()),
                   "read the header");
      const Size size{widths[0], heights[0]};
      require(size == job.pixels.size() && components == channels_of(job.pixels.format()),
              "the JPEG is {} with {} channels, but the view is {} {}", to_string(size), components,
              to_string(job.pixels.size()), to_string(job.pixels.format()));
      return {};
    } catch (const Error& error) {
      return error.what();
    }
  }

  /// nvJPEG fails a batch as a whole, so the culprits are found by halving it.
  void decode_or_split(std::span<GpuDecodeJob* const> jobs, nvjpegOutputFormat_t output, CUstream stream) {
    if (jobs.empty()) return;
    try {
      decode_batch(jobs, output, stream);
      return;
    } catch (const Error& error) {
      if (jobs.size() == 1) {
        jobs[0]->error = error.what();
        return;
      }
    }
    decode_or_split(jobs.first(jobs.size() / 2), output, stream);
    decode_or_split(jobs.subspan(jobs.size() / 2), output, stream);
  }

  void decode_batch(std::span<GpuDecodeJob* const> jobs, nvjpegOutputFormat_t output, CUstream stream) {
    BatchState batch = batches_.take();
    if (!batch.state) {
      nvjpegJpegState_t made = nullptr;
      check_nvjpeg(api_.nvjpegJpegStateCreate(handle_.get(), &made), "make a decoder");
      batch.state = context_.adopt(made, api_.nvjpegJpegStateDestroy);
    }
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
    for (const GpuDecodeJob* job : jobs) {
      files.push_back(job->file.data());
      sizes.push_back(job->file.size());
      images.push_back(nvjpeg_image(job->pixels));
    }
    const nvjpegStatus_t status =
        api_.nvjpegDecodeBatched(handle_.get(), batch.state.get(), files.data(), sizes.data(), images.data(), stream);
    sleep_until_done(stream);  // Even a failed batch may have work queued.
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

std::unique_ptr<GpuJpegDecoder> GpuJpegDecoder::open(int ordinal) { return std::make_unique<NvjpegDecoder>(ordinal); }

}  // namespace texflow::io
