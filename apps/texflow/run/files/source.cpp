#include "apps/texflow/run/files/source.hpp"

#include <algorithm>

#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

// Filters compute in floats of 32 bits, but samples of more precision need not be rounded just to be moved.
bool can_stay_exact(const RunOptions& options, const io::Contents& header) {
  const auto is_wide = [](const io::Frame& frame) {
    const bool is_integer = frame.stored.kind != io::StoredSamples::Kind::floating;
    return frame.stored.bits > (is_integer ? 16 : 32) && frame.colour == io::ColourSpace{};
  };
  const auto only_moves = [](const OutputOptions& output) {
    const auto adds_nothing = [](const Script::Step& step) { return step.only_moves && !step.has_border; };
    return output.format.value_or(io::FileFormat::tiff) == io::FileFormat::tiff &&
           std::ranges::all_of(output.script.steps(), adds_nothing);
  };
  return std::ranges::all_of(header.frames, is_wide) && std::ranges::all_of(options.outputs, only_moves);
}

}  // namespace

SourceFile::SourceFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  const auto status = fs::status(path_, error);
  if (error) {
    std::error_code ignored;
    if (io::has_image_extension(path_) || !fs::is_symlink(path_, ignored)) fail(ErrorKind::file, "{}", error.message());
    reason_to_skip_ = "a broken link";
    return;
  }
  if (!fs::is_regular_file(status) || io::has_raw_extension(path_)) {
    reason_to_skip_ = fs::is_regular_file(status) ? "camera RAW" : "not a regular file";
    return;
  }
  stamp_ = stamp_of(path_).value_or(Stamp{});
  Bytes start;
  try {
    start = read_bytes(path_, io::signature_bytes);
  } catch (const Error&) {
    if (io::has_image_extension(path_)) throw;
  }
  // macOS keeps the attributes of photo.jpg in ._photo.jpg on other systems' disks.
  const bool apple_double = as_text(start).starts_with(std::string_view("\0\x05\x16\x07", 4));
  if (const auto format = io::detect_format(start)) {
    format_ = *format;
  } else if (io::has_image_extension(path_) && !apple_double) {
    fail(ErrorKind::file, "{}", start.empty() ? "the file is empty" : "its content is no image that texflow knows");
  } else {
    reason_to_skip_ = "not an image";
  }
}

bool SourceFile::is_mapped(const RunOptions& options) const {
  const bool has_rows =
      format_ == io::FileFormat::tiff || format_ == io::FileFormat::png || format_ == io::FileFormat::jpeg;
  return has_rows && stamp_.bytes > std::min<std::uint64_t>(16 << 20, options.max_memory / 4);
}

bool SourceFile::was_disturbed() const {
  return mapped_ ? mapped_->has_failed() || stamp_of(path_) != stamp_ : disturbed_;
}

void SourceFile::drop_bytes() {
  disturbed_ = was_disturbed();
  bytes_ = Bytes();
  mapped_.reset();
  decoding_.mapped = nullptr;
}

void SourceFile::load(const RunOptions& options) {
  if (std::exchange(loaded_, true)) return;
  if (is_mapped(options)) {
    mapped_ = std::make_unique<MappedInput>(path_);
  } else {
    check_fits_memory(options, stamp_.bytes, "the file");
    bytes_ = read_bytes(path_);
  }
  if (format_ == io::FileFormat::tiff && io::is_camera_raw(bytes())) {
    reason_to_skip_ = "camera RAW";
    return;
  }
  try {
    decoding_ = {.max_pixels = options.max_pixels,
                 .first_frame = options.first_frame,
                 .exact = options.mask,
                 .mapped = mapped_ ? &mapped_->file() : nullptr};
    header_ = io::probe(bytes(), decoding_);
    if (!decoding_.exact && can_stay_exact(options, header_)) {
      decoding_.exact = true;
      header_ = io::probe(bytes(), decoding_);
    }
  } catch (const Error&) {
    // These signatures are so short that other files have them by chance.
    const bool weak =
        format_ == io::FileFormat::pnm || format_ == io::FileFormat::bmp || format_ == io::FileFormat::tga;
    if (!weak || io::has_image_extension(path_)) throw;
    reason_to_skip_ = "not an image";
  }
}

}  // namespace texflow::command
