#include "apps/bench/nvjpeg/bare.hpp"

#include <texflow/devices.hpp>

#include "runtime/io/gpu/nvjpeg.hpp"

namespace texflow::bench::nvjpeg {

std::vector<Decode> bare_decoders(const Device& device, int threads, int count) {
  struct Library {
    explicit Library(const Device& gpu) : context(gpu), handle(context.create_handle(NVJPEG_BACKEND_HARDWARE)) {
      if (!handle) handle = context.create_handle(NVJPEG_BACKEND_GPU_HYBRID);
    }
    io::NvjpegContext context;
    io::NvjpegObject<nvjpegHandle_t> handle;
    std::vector<io::NvjpegObject<nvjpegJpegState_t>> states;
  };
  const auto library = std::make_shared<Library>(device);
  const io::NvjpegApi& api = io::nvjpeg_api();
  const io::NvjpegContext::Current making(library->context);
  std::vector<Decode> decoders;
  while (std::ssize(decoders) < threads) {
    nvjpegJpegState_t state = nullptr;
    io::check_nvjpeg(api.nvjpegJpegStateCreate(library->handle.get(), &state), "make a decoder");
    library->states.push_back(library->context.adopt(state, api.nvjpegJpegStateDestroy));
    io::check_nvjpeg(api.nvjpegDecodeBatchedInitialize(library->handle.get(), state, count, 1, NVJPEG_OUTPUT_RGBI),
                     "prepare a batch");
    decoders.emplace_back([&api, library, state, device, stream = independent_stream(device)](
                              std::span<const ByteSpan> files, std::span<const View> pixels) {
      std::vector<const unsigned char*> starts;
      std::vector<std::size_t> sizes;
      std::vector<nvjpegImage_t> images(files.size());
      for (std::size_t i = 0; i < files.size(); ++i) {
        starts.push_back(files[i].data());
        sizes.push_back(files[i].size());
        images[i].channel[0] = static_cast<unsigned char*>(pixels[i].handle()) + pixels[i].offset();
        images[i].pitch[0] = pixels[i].pitch();
      }
      const io::NvjpegContext::Current current(library->context);
      io::check_nvjpeg(api.nvjpegDecodeBatched(library->handle.get(), state, starts.data(), sizes.data(), images.data(),
                                               static_cast<CUstream>(stream.handle())),
                       "decode");
      device.wait(stream);
    });
  }
  return decoders;
}

}  // namespace texflow::bench::nvjpeg
