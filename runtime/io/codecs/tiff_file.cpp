#include "runtime/io/codecs/tiff_file.hpp"

#include <algorithm>
#include <cstdio>

namespace texflow::io {
namespace {

TiffFile& tiff_file_of(void* handle) { return *static_cast<TiffFile*>(handle); }

std::string tiff_message(const char* format, va_list arguments) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  return text.data();
}

/// These decoders go on after damage, with no more than a message.
bool is_from_lenient_decoder(const char* module) {
  const std::string_view name = module != nullptr ? module : "";
  return name == "JPEGLib" || name.starts_with("Fax") || name == "PackBitsDecode";
}

}  // namespace

TiffFile::TiffFile(ByteSpan file, bool lists_blocks) : input_(file) { open(lists_blocks ? "r" : "rD"); }
TiffFile::TiffFile(Bytes& output, std::endian order) : output_(&output) {
  open(order == std::endian::big ? "wb" : "wl");
}

void TiffFile::open(const char* mode) {
  const auto on_error = [](TIFF*, void* handle, const char* module, const char* format, va_list arguments) {
    TiffFile& file = tiff_file_of(handle);
    if (!file.lost_data_) file.message_ = tiff_message(format, arguments);
    file.lost_data_ |= is_from_lenient_decoder(module);
    return 1;
  };
  const auto on_warning = [](TIFF*, void* handle, const char* module, const char* format, va_list arguments) {
    TiffFile& file = tiff_file_of(handle);
    const std::string message = tiff_message(format, arguments);
    if (!file.lost_data_ && (is_from_lenient_decoder(module) || message.starts_with("IO error"))) {
      file.message_ = message;
      file.lost_data_ = true;
    }
    return 1;
  };
  const auto read = [](thandle_t handle, void* data, tmsize_t count) -> tmsize_t {
    TiffFile& file = tiff_file_of(handle);
    if (file.position_ >= file.content().size()) return 0;
    const ByteSpan rest = file.content().subspan(file.position_);
    count = std::min(count, static_cast<tmsize_t>(rest.size()));
    std::copy_n(rest.data(), count, static_cast<std::uint8_t*>(data));
    file.position_ += count;
    return count;
  };
  const auto write = [](thandle_t handle, void* data, tmsize_t count) -> tmsize_t {
    TiffFile& file = tiff_file_of(handle);
    try {
      file.output_->resize(std::max<std::size_t>(file.output_->size(), file.position_ + count));
    } catch (const std::bad_alloc&) {
      return -1;
    }
    std::copy_n(static_cast<const std::uint8_t*>(data), count, file.output_->data() + file.position_);
    file.position_ += count;
    return count;
  };
  const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
    TiffFile& file = tiff_file_of(handle);
    return file.position_ = offset + (whence == SEEK_CUR   ? file.position_
                                      : whence == SEEK_END ? file.content().size()
                                                           : 0);
  };
  const auto size = [](thandle_t handle) -> toff_t { return tiff_file_of(handle).content().size(); };
  const auto map = [](thandle_t handle, void** base, toff_t* length) {
    *base = const_cast<std::uint8_t*>(tiff_file_of(handle).input_.data());
    *length = tiff_file_of(handle).input_.size();
    return 1;
  };
  const auto close = [](thandle_t) { return 0; };

  const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> options(TIFFOpenOptionsAlloc());
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  tiff_.reset(TIFFClientOpenExt("image", mode, this, read, write, seek, close, size, map, nullptr, options.get()));
  check(tiff_ != nullptr);
}

void TiffFile::check(bool succeeded) const {
  if (succeeded && !lost_data_) return;
  if (output_ != nullptr) fail(ErrorKind::file, "cannot encode TIFF: {}", message_);
  fail_damaged(FileFormat::tiff, message_.empty() ? "its layout makes no sense" : message_);
}

std::vector<SamplePlace> sample_places(Image image, std::span<const Image> bands, int bands_before_alpha, int bytes) {
  std::vector<SamplePlace> places;
  const std::size_t pixel = pixel_bytes(image.format());
  for (std::size_t at = 0; at < pixel; at += bytes) places.push_back({image.data() + at, pixel});
  const std::ptrdiff_t alpha = std::ssize(places) - 1;
  for (Image band : bands) places.push_back({band.data(), static_cast<std::size_t>(bytes)});
  const auto first = places.begin() + alpha;
  std::rotate(first, first + 1, first + 1 + bands_before_alpha);
  return places;
}

}  // namespace texflow::io
