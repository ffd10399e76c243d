#include <texflow/io/gpu_jpeg.hpp>

#include "runtime/io/containers/jpeg_segments.hpp"
#include "runtime/io/gpu/nvjpeg.hpp"
#include "runtime/io/meaning/fitting.hpp"

namespace texflow::io {
namespace {

nvjpegChromaSubsampling_t nvjpeg_subsampling(Format format, const EncodeOptions& options) {
  if (format == Format::u8x1) return NVJPEG_CSS_GRAY;
  const Subsampling chosen = chosen_subsampling(options);
  return chosen == Subsampling::s444 ? NVJPEG_CSS_444 : chosen == Subsampling::s422 ? NVJPEG_CSS_422 : NVJPEG_CSS_420;
}

class NvjpegEncoder final : public GpuJpegEncoder {
 public:
  explicit NvjpegEncoder(const Device& device)
      : context_(device), handle_(context_.create_handle(NVJPEG_BACKEND_DEFAULT)) {}

  Encoded encode(const View& pixels, const Contents& contents, const EncodeOptions& options,
                 const Stream& stream) override {
    EncodeOptions as_jpeg = options;
    as_jpeg.format = FileFormat::jpeg;
    Contents fitted = contents;
    if (fitted.frames.empty()) fitted.frames.push_back({.size = pixels.size()});
    Frame& frame = fitted.frames.front();
    frame.image = {};
    adopt_pixels(fitted, 0, pixels.size(), pixels.format());
    if (!supports(frame)) {
      fail(ErrorKind::unsupported,
           "nvJPEG writes up to 2^28 pixels of u8x1 or u8x3, and no HDR, labels or bands; this is {} {}",
           to_string(frame.size), to_string(frame.format));
    }
    Encoded encoded{.losses = all_losses(fitted)};
    fit_header(fitted, as_jpeg, encoded.losses);
    fit_label(frame, FileFormat::jpeg);
    encoded.bytes = with_jpeg_metadata(compress(pixels, as_jpeg, stream), frame, encoded.losses);
    return encoded;
  }

 private:
  struct Worker {
    NvjpegObject<nvjpegEncoderState_t> state;
    NvjpegObject<nvjpegEncoderParams_t> settings;
  };

  Worker take_worker(CUstream stream) {
    Worker worker = workers_.take();
    if (worker.state) return worker;
    nvjpegEncoderState_t state = nullptr;
    check_nvjpeg(api_.nvjpegEncoderStateCreate(handle_.get(), &state, stream), "make an encoder");
    worker.state = context_.adopt(state, api_.nvjpegEncoderStateDestroy);
    nvjpegEncoderParams_t settings = nullptr;
    check_nvjpeg(api_.nvjpegEncoderParamsCreate(handle_.get(), &settings, stream), "make an encoder");
    worker.settings = context_.adopt(settings, api_.nvjpegEncoderParamsDestroy);
    return worker;
  }

  Bytes compress(const View& pixels, const EncodeOptions& options, const Stream& given) {
    const NvjpegContext::Current current(context_);
    CUstream stream = context_.stream_of(given);
    const nvjpegImage_t image = context_.image_of(pixels);
    const auto [width, height] = pixels.size();
    const nvjpegChromaSubsampling_t subsampling = nvjpeg_subsampling(pixels.format(), options);
    Worker worker = take_worker(stream);
    nvjpegEncoderState_t state = worker.state.get();
    nvjpegEncoderParams_t settings = worker.settings.get();

    check_nvjpeg(api_.nvjpegEncoderParamsSetQuality(settings, options.quality, stream), "set the quality");
    check_nvjpeg(api_.nvjpegEncoderParamsSetSamplingFactors(settings, subsampling, stream), "set the subsampling");
    check_nvjpeg(
        subsampling == NVJPEG_CSS_GRAY
            ? api_.nvjpegEncodeYUV(handle_.get(), state, settings, &image, subsampling, width, height, stream)
            : api_.nvjpegEncodeImage(handle_.get(), state, settings, &image, NVJPEG_INPUT_RGBI, width, height, stream),
        "encode");
    context_.sleep_until_done(stream);

    std::size_t length = 0;
    check_nvjpeg(api_.nvjpegEncodeRetrieveBitstream(handle_.get(), state, nullptr, &length, stream), "size the file");
    context_.sleep_until_done(stream);
    Bytes bytes(length);
    check_nvjpeg(api_.nvjpegEncodeRetrieveBitstream(handle_.get(), state, bytes.data(), &length, stream),
                 "fetch the file");
    context_.sleep_until_done(stream);
    bytes.resize(length);
    workers_.give_back(std::move(worker));
    return bytes;
  }

  const NvjpegApi& api_ = nvjpeg_api();
  NvjpegContext context_;
  NvjpegObject<nvjpegHandle_t> handle_;
  NvjpegPool<Worker> workers_;
};

}  // namespace

std::unique_ptr<GpuJpegEncoder> GpuJpegEncoder::open(const Device& device) {
  return std::make_unique<NvjpegEncoder>(device);
}

}  // namespace texflow::io
