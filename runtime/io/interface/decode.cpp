#include "runtime/io/interface/decode.hpp"

#include <utility>

#include "runtime/core/numbers.hpp"
#include "runtime/io/containers/fields.hpp"
#include "runtime/io/containers/jpeg_segments.hpp"
#include "runtime/io/meaning/colour.hpp"
#include "runtime/io/meaning/exact.hpp"
#include "runtime/io/meaning/pixels.hpp"
#include "runtime/io/meaning/settle.hpp"

namespace texflow::io {
namespace {

/// What a profile must be for.
int stored_colours(const Reader& reader, std::size_t index) {
  const Frame& frame = reader.contents.frames[index];
  return reader.has_inks(index) ? 4 : !frame.palette.empty() ? 3 : colour_samples(frame);
}

/// With settled frames, as they are stored.
std::unique_ptr<Reader> open_reader(ByteSpan file, const DecodeOptions& options) {
  require(options.mapped == nullptr ||
              (options.mapped->bytes().data() == file.data() && options.mapped->bytes().size() == file.size()),
          "the bytes are not those of the mapped file");
  if (file.empty()) fail(ErrorKind::file, "the file is empty");
  const std::optional<FileFormat> format = detect_format(file);
  if (!format) fail(ErrorKind::file, "the content is not an image in any format that texflow reads");
  if (is_camera_raw(file)) fail(ErrorKind::unsupported, "camera RAW is not read; develop it first");
  std::unique_ptr<Reader> reader = available_codec(*format).open(file, options);
  Contents& contents = reader->contents;
  for (std::size_t i = 0; i < contents.frames.size(); ++i)
    settle(contents.frames[i], stored_colours(*reader, i), contents);
  if (contents.frames_in_file > std::ssize(contents.frames)) {
    lose(contents.losses, Loss::Kind::content,
         fmt::format("all but the first of its {} {}", contents.frames_in_file,
                     contents.sequence == Sequence::pages ? "pages" : "frames"));
  }
  if (contents.frames.size() == 1) contents.sequence = Sequence::still;
  return reader;
}

/// An animation states these once.
void share_with_later_frames(Contents& contents) {
  constexpr std::size_t most_bytes = std::size_t{1} << 28;
  const Frame& first = contents.frames.front();
  if (first.colour.icc.size() * contents.frames.size() > most_bytes) {
    fail(ErrorKind::limit, "a profile for each of its frames is beyond the limit of {} bytes", most_bytes);
  }
  for (Frame& frame : std::span(contents.frames).subspan(1)) {
    frame.colour = first.colour;
    frame.orientation = first.orientation;
  }
}

Size shrunk(Size size, int shrink) { return {divide_up(size.width, shrink), divide_up(size.height, shrink)}; }

}  // namespace

std::unique_ptr<Reader> open_upright(ByteSpan file, const DecodeOptions& options) {
  std::unique_ptr<Reader> reader = open_reader(file, options);
  Contents& contents = reader->contents;
  if (contents.sequence == Sequence::animation) share_with_later_frames(contents);
  for (std::size_t i = 0; i < contents.frames.size(); ++i) {
    Frame& frame = contents.frames[i];
    turn_upright(frame, contents);
    if (!reader->has_inks(i)) continue;
    reader->ink_profiles[i] = std::move(frame.colour.icc);
    declare_srgb(frame);
    lose(contents.losses, Loss::Kind::content, "its CMYK inks, which become RGB");
  }
  return reader;
}

Size decoded_size(const Frame& frame) { return shrunk(frame.size, frame.shrink); }

int shrink_for(const Reader& reader, const Frame& frame, const DecodeOptions& options) {
  const Size size = frame.size;
  const Size at_least = options.at_least;
  if (!reader.shrinks() || options.exact || at_least == Size{}) return 1;
  int shrink = 8;
  while (shrink > 1 && (shrunk(size, shrink).width < at_least.width || shrunk(size, shrink).height < at_least.height))
    shrink /= 2;
  return shrink;
}

void read_frame(Reader& reader, std::size_t index, const DecodeOptions& options) {
  Frame& frame = reader.contents.frames[index];
  frame.shrink = shrink_for(reader, frame, options);
  const Size size = decoded_size(frame);
  const Size stored = oriented(size, frame.orientation);
  Image upright = options.allocate ? options.allocate(size, frame.format) : Image(size, frame.format);
  require(!upright.empty() && upright.size() == size && upright.format() == frame.format,
          "allocate was asked for {} {}, and gave another image", to_string(size), to_string(frame.format));

  const bool turns = frame.orientation != 1;
  frame.image = turns ? Image(stored, frame.format) : upright;
  for (int i = 0; i < frame.band_count; ++i) frame.bands.emplace_back(stored, band_format(frame));
  reader.read(index, frame);
  if (turns) {
    orient(std::exchange(frame.image, upright), frame.orientation, upright);
    for (Image& band : frame.bands)
      orient(std::exchange(band, Image(size, band_format(frame))), frame.orientation, band);
  }
  if (options.srgb) convert_to_srgb_in_place(frame);
}

Contents contents_of(const Image& image) {
  return {.frames = {Frame{.image = image, .size = image.size(), .format = image.format()}}};
}

Contents probe(ByteSpan file, const DecodeOptions& options) { return std::move(open_upright(file, options)->contents); }

Contents decode(ByteSpan file, const DecodeOptions& options) {
  const std::unique_ptr<Reader> reader = open_upright(file, options);
  for (std::size_t i = 0; i < reader->contents.frames.size(); ++i) read_frame(*reader, i, options);
  return std::move(reader->contents);
}

Encoded strip_jpeg(ByteSpan file, Strip what) {
  require(detect_format(file) == FileFormat::jpeg, "the content is not a JPEG");
  const DecodeOptions options{.max_pixels = std::numeric_limits<std::uint64_t>::max(), .first_frame = true};
  Contents contents = std::move(open_reader(file, options)->contents);
#if TEXFLOW_HAS_JPEG
  if (!is_whole_baseline_jpeg(file)) decode(file, {.at_least = {1, 1}, .first_frame = true});
#endif
  strip(contents, what);
  Frame& frame = contents.frames.front();
  if (frame.orientation != 1)
    frame.metadata.exif.image[tag::orientation] = number_field(field_type::u16, {1.0 * frame.orientation});
  Encoded encoded{.losses = all_losses(contents)};
  encoded.bytes = with_jpeg_metadata(file, frame, encoded.losses);
  return encoded;
}

}  // namespace texflow::io
