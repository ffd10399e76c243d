#include "runtime/io/tensors/decoding.hpp"

#include <bit>
#include <texflow/devices.hpp>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/io/meaning/fitting.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

/// Null if the cores would be faster, or must do.
std::unique_ptr<GpuJpegDecoder> open_engines(const Device& device, Format format) {
  if (device.info().api != Api::cuda || (format != Format::u8x1 && format != Format::u8x3)) return nullptr;
  try {
    std::unique_ptr<GpuJpegDecoder> decoder = GpuJpegDecoder::open(device);
    if (!decoder->hardware()) return nullptr;
    decoder->decode({}, independent_stream(device));  // Throws for an adopted context that is not the primary one.
    return decoder;
  } catch (const Error& error) {
    warn("JPEGs are decoded on the cores: {}", error.what());
    return nullptr;
  }
}

/// As `f32`, with its alpha if it has one.
Image luma_of(const Image& colours) {
  const int channels = channels_of(colours.format());
  Image grey(colours.size(), make_format(Depth::f32, channels - 2));
  std::vector<float> row;
  for (int y = 0; y < colours.size().height; ++y) {
    read_unit_row(colours, y, row);
    auto* out = grey.row<float>(y);
    for (std::size_t at = 0; at < row.size(); at += channels) {
      *out++ = 0.299F * row[at] + 0.587F * row[at + 1] + 0.114F * row[at + 2];
      if (channels == 4) *out++ = row[at + 3];
    }
  }
  return grey;
}

Image in_format(const Frame& frame, Format format, Colour background, Losses& losses) {
  if (is_unsigned(format) && !is_unsigned(frame.format)) {
    Clipping clipping;
    clipping.add({.image = frame.image, .size = frame.size, .format = frame.format}, format);
    clipping.name(losses);
  }
  // As in `load`, a band takes the place of a missing alpha. Nothing is flattened by it.
  const bool takes_band = has_alpha(format) && !frame.has_alpha() && !frame.bands.empty();
  if (frame.bands.size() > (takes_band ? 1U : 0U)) lose(losses, Loss::Kind::content, "its further bands");
  Image image = takes_band ? with_last_channel(frame.image, frame.bands.front()) : frame.image;
  if (colour_channels(format) == 1 && !has_alpha(format) && has_alpha(image.format())) {
    image = adapt(image, Format::f32x3, background);  // The background may have a colour too.
  }
  if (colour_channels(image.format()) > colour_channels(format)) image = luma_of(image);
  return adapt(image, format, background);
}

}  // namespace

std::size_t PixelArena::pitch_of(Size size) const { return round_up<std::size_t>(row_bytes(size, format_), 16); }

std::size_t PixelArena::bytes_of(const FileItem& item) const {
  return item.error ? 0 : round_up<std::size_t>(pitch_of(item.size) * item.size.height, 256);
}

void PixelArena::reserve(std::size_t bytes) {
  constexpr std::size_t row = 4096;
  if (bytes <= (memory_ ? pixel_count(memory_->size()) : 0)) return;
  memory_.reset();
  const std::size_t rows = divide_up(std::min(std::bit_ceil(bytes), most_bytes_), row);
  memory_ = device_.allocate({static_cast<int>(row), static_cast<int>(rows)}, Format::u8x1);
}

std::span<FileItem> PixelArena::place(std::span<FileItem> items) {
  std::size_t count = 0;
  std::size_t bytes = 0;
  while (count < items.size() && bytes_of(items[count]) <= most_bytes_ - bytes) bytes += bytes_of(items[count++]);
  if (count == 0) return items.first(1);
  reserve(bytes);
  std::size_t offset = 0;
  for (FileItem& item : items.first(count)) {
    if (item.error) continue;
    void* memory = memory_->view().handle();
    const std::size_t pitch = pitch_of(item.size);
    item.pixels = memory_->view().memory() == Memory::cuda_pointer
                      ? View::cuda(static_cast<std::byte*>(memory) + offset, item.size, format_, pitch)
                      : View::opencl_buffer(static_cast<_cl_mem*>(memory), item.size, format_, pitch, offset);
    offset += bytes_of(item);
  }
  return items.first(count);
}

ItemDecoder::ItemDecoder(Device device, Format format, const TensorLoaderOptions& options)
    : device_(std::move(device)),
      format_(format),
      background_(options.background),
      options_{.max_pixels = options.max_pixels, .first_frame = true, .srgb = options.srgb},
      nvjpeg_(options.nvjpeg ? open_engines(device_, format) : nullptr),
      cores_(options.threads > 0 ? static_cast<std::size_t>(options.threads) : usable_cores()) {}

void ItemDecoder::measure(std::span<FileItem> items) {
  cores_.run(items.size(), [&](std::size_t index) {
    FileItem& item = items[index];
    keeping_error(item, [&] {
      const Contents contents = probe(item.file, options_);
      const Frame& frame = contents.frames.front();
      item.size = frame.size;
      item.losses = contents.losses;
      // nvJPEG neither turns pixels nor converts their colours.
      item.for_nvjpeg = nvjpeg_ && contents.file_format == FileFormat::jpeg && frame.orientation == 1 &&
                        channels_of(frame.format) <= channels_of(format_) && (!options_.srgb || is_srgb(frame.colour));
    });
  });
}

void ItemDecoder::decode_on_core(FileItem& item) const {
  keeping_error(item, [&] {
    const Contents contents = io::decode(item.file, options_);
    item.losses = contents.losses;
    item.image = in_format(contents.frames.front(), format_, background_, item.losses);
  });
}

void ItemDecoder::upload(FileItem& item, const Stream& stream) const {
  if (item.error) return;
  if (item.pixels) return device_.copy(item.image, *item.pixels, stream);
  item.pixels = item.image.view();
}

void ItemDecoder::send_to_device(std::span<FileItem> items, const Stream& stream, std::vector<FileItem*>& refused) {
  std::vector<GpuDecodeJob> jobs;
  std::vector<FileItem*> owners;
  for (FileItem& item : items) {
    if (item.for_nvjpeg && item.pixels) {
      jobs.push_back({.file = item.file, .pixels = *item.pixels, .supported = true});
      owners.push_back(&item);
    } else {
      upload(item, stream);
    }
  }
  if (!jobs.empty()) nvjpeg_->decode(jobs, stream);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (!jobs[job].error) continue;
    owners[job]->for_nvjpeg = false;
    refused.push_back(owners[job]);
  }
}

void ItemDecoder::decode(std::span<FileItem> items, const Stream& stream) {
  CorePool::Tasks tasks(cores_, items.size(), [&](std::size_t index) {
    FileItem& item = items[index];
    item.for_nvjpeg = item.for_nvjpeg && item.pixels && nvjpeg_->supports(item.file);
    if (!item.for_nvjpeg && !item.error) decode_on_core(item);
  });
  // The device takes what is ready while the cores go on, but nvJPEG is slow on few files.
  constexpr std::size_t fewest = 48;
  std::vector<FileItem*> refused;
  for (std::size_t sent = 0; sent < items.size();) {
    std::size_t ready = tasks.wait_for(std::min(sent + fewest, items.size()));
    if (items.size() - ready < fewest) ready = tasks.wait_for(items.size());
    send_to_device(items.subspan(sent, ready - sent), stream, refused);
    sent = ready;
  }
  if (!refused.empty()) cores_.run(refused.size(), [&](std::size_t index) { decode_on_core(*refused[index]); });
  for (FileItem* item : refused) upload(*item, stream);
  device_.wait(stream);
}

}  // namespace texflow::io
