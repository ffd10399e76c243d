// Image files in memory, to and from arrays.
#include <nanobind/stl/filesystem.h>

#include <texflow/words.hpp>

#include "apps/python/native/host_pixels.hpp"
#include "apps/python/native/pipelines.hpp"
#include "runtime/io/interface/plain_images.hpp"

namespace texflow::python {
namespace {

ByteSpan span_of(const Bytes& file) { return {file.data(), file.size()}; }

/// Each of an exact frame's samples of 32 or 64 bits is a pixel of 16-bit channels.
nb::tuple samples_of(const io::Frame& frame, const Image& image) {
  nb::tuple plain = handed_over(image);
  if (!frame.exact || frame.stored.bits <= 16) return plain;
  constexpr std::array kinds{"uint", "int", "float"};
  const std::string dtype =
      kinds.at(static_cast<std::size_t>(frame.stored.kind)) + std::to_string(16 * channels_of(image.format()));
  return nb::make_tuple(plain[0], dtype, nb::make_tuple(image.size().height, image.size().width, 1));
}

/// The first frame's image, and then its further bands.
nb::list decode_file(const Bytes& file, bool srgb, std::uint64_t max_pixels, bool mask) {
  io::Contents contents;
  without_gil([&] {
    contents = io::decode(span_of(file),
                          {.max_pixels = max_pixels, .first_frame = true, .exact = mask, .srgb = srgb && !mask});
    for (const std::string& warning : contents.warnings) warn("{}", warning);
    io::warn_of_losses(contents.losses, "decoding");
    // An array says nothing of its channels, and `encode` takes the last of two or four for alpha.
    const io::Frame& first = contents.frames.front();
    const bool is_wide = first.exact && first.stored.bits > 16;
    const int channels = channels_of(first.format) + first.band_count;
    if (first.band_count > 0 && !is_wide && (channels == 2 || channels == 4)) {
      warn("its channel {} is not marked as alpha", channels);
    }
  });
  nb::list images;
  const io::Frame& frame = contents.frames.front();
  images.append(samples_of(frame, frame.image));
  for (const Image& band : frame.bands) images.append(samples_of(frame, band));
  return images;
}

nb::tuple probe_file(const Bytes& file) {
  io::Contents contents;
  without_gil([&] { contents = io::probe(span_of(file), {.max_pixels = UINT64_MAX, .first_frame = true}); });
  const io::Frame& frame = contents.frames.front();
  return nb::make_tuple(io::facts_of(contents.file_format).name, frame.size.width, frame.size.height,
                        channels_of(frame.format) + frame.band_count, name_of(type_of(frame.format).sample),
                        contents.frames_in_file);
}

nb::bytes encode_image(nb::handle array, nb::handle layout, const std::string& format, int quality, bool lossless,
                       const std::string& subsampling) {
  const std::optional<io::FileFormat> file_format = io::format_named(format);
  require(file_format.has_value(), "the format is jpeg, png, tiff, webp or avif, not {}", text::in_quotes(format));
  const int chroma =
      naming([] { return "subsampling: "; }, [&] { return text::parse_choice(subsampling, "auto|4:4:4|4:2:2|4:2:0"); });
  const Images images = Images::to_read(array, layout_named(layout));
  require(!images.extent().count && images.array().gpu() == Array::host, "a file holds one image, not a batch");
  format_of(images.extent().type);
  io::Encoded encoded;
  without_gil([&] {
    encoded = io::encode_plain(packed_copy(images.view(0)),
                               {*file_format, quality, static_cast<io::Subsampling>(chroma), lossless});
    io::warn_of_losses(encoded.losses, "encoding");
  });
  return nb::bytes(encoded.bytes.data(), encoded.bytes.size());
}

/// The size of the first result that there can be. If every file is bad, it is that of a usual photo's.
Size result_size(Program& program, std::span<const ByteSpan> files, std::span<const Setting> settings) {
  std::vector<Size> sizes;
  for (int item = 0; const ByteSpan file : files) {
    try {
      sizes = {io::probe(file, {.first_frame = true}).frames.front().size};
      program.find_sizes(sizes, settings, item);
      return sizes.front();
    } catch (const Error&) {
      ++item;  // The loader says what is wrong with it.
    }
  }
  sizes = {{1024, 1024}};
  program.find_sizes(sizes, settings, 0);
  return sizes.front();
}

/// Gives the tensor, and the index, kind and message of each file's error.
nb::tuple load_files(Programs& programs, const std::vector<Bytes>& given, const nb::tuple& values, int channels,
                     nb::handle out_layout, nb::handle out, nb::handle like) {
  std::vector<ByteSpan> files;
  for (const Bytes& file : given) files.push_back(span_of(file));
  const auto count = static_cast<int>(files.size());
  const std::vector<Setting> settings = settings_of(values);
  for (const Setting& setting : settings) {
    require(!setting.on_device, "for encoded files, parameters' values must be on the host");
    require(setting.rows.value_or(count) == count, "there are {} files, but {} of a parameter's values", count,
            setting.rows.value_or(0));
  }
  const Array model(out.is_none() ? like : out);
  Place place;
  place.include(model);
  const std::shared_ptr<Program> program = programs.program(std::array{PixelType{Sample::u8, channels}}, place);
  const io::TensorLoader loader = programs.loader(*program);
  const Target target(out, model,
                      {result_size(*program, files, settings), program->outputs().front().type,
                       layout_named(out_layout).value(), count});

  const auto draw = [&](int item, Size /*size*/) {
    std::vector<io::Setting> drawn;
    for (const Parameter& parameter : program->parameters()) {
      const std::span<const double> numbers = settings[drawn.size()].for_item(parameter, item);
      drawn.push_back({parameter, {numbers.begin(), numbers.end()}});
    }
    return drawn;
  };
  io::Loaded loaded;
  without_gil([&] {
    // The loader has streams of its own, and the framework's may still use the memory that it just handed out.
    if (place.gpu != Array::host) program->pipeline().device().wait(place.stream);
    loaded = loader.load(files, target.written().tensor(), draw);
  });
  nb::list errors;
  for (int item = 0; item < count; ++item) {
    const std::optional<Error>& error = loaded.errors[item];
    if (error) errors.append(nb::make_tuple(item, static_cast<int>(error->kind()), lenient_text(error->what())));
  }
  return nb::make_tuple(target.finish(), errors);
}

}  // namespace

void bind_files(nb::module_& module) {
  module.def("decode", decode_file);
  module.def("probe", probe_file);
  module.def("encode", encode_image, nb::arg("array"), nb::arg("layout").none(), nb::arg("format"), nb::arg("quality"),
             nb::arg("lossless"), nb::arg("subsampling"));
  module.def("write_file", [](const std::filesystem::path& path, const Bytes& content) {
    without_gil([&] { write_file(path, span_of(content)); });
  });
  module.def("load_files", load_files, nb::arg("programs"), nb::arg("files"), nb::arg("settings"), nb::arg("channels"),
             nb::arg("out_layout"), nb::arg("out").none(), nb::arg("like").none());
}

}  // namespace texflow::python
