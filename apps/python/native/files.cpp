// Image files in memory, to and from arrays.
#include <nanobind/stl/filesystem.h>

#include <cstring>
#include <texflow/words.hpp>

#include "apps/python/native/pipelines.hpp"

namespace texflow::python {
namespace {

using FileBytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

ByteSpan span_of(const FileBytes& file) { return {file.data(), file.size()}; }

void warn_of(const std::vector<io::Loss>& losses, std::string_view doing) {
  for (const io::Loss& loss : losses) {
    if (loss.kind == io::Loss::Kind::content) warn("{} loses {}", doing, loss.what);
  }
}

/// Gives its pixels as bytes that NumPy can take without a copy, its dtype and its shape.
nb::tuple handed_over(const Image& image) {
  auto* kept = new Image(image);
  const nb::capsule owner(kept, [](void* pointer) noexcept { delete static_cast<Image*>(pointer); });
  const PixelType type = type_of(image.format());
  return nb::make_tuple(nb::ndarray<nb::numpy, std::uint8_t>(kept->data(), {image.byte_count()}, owner),
                        name_of(type.sample), nb::make_tuple(image.size().height, image.size().width, type.channels));
}

/// The first frame's image, and then its further bands.
nb::list decode_file(const FileBytes& file, bool srgb, std::uint64_t max_pixels) {
  io::Contents contents;
  without_gil([&] {
    contents = io::decode(span_of(file), {.max_pixels = max_pixels, .first_frame = true, .srgb = srgb});
    for (const std::string& warning : contents.warnings) warn("{}", warning);
    warn_of(contents.losses, "decoding");
  });
  nb::list images;
  images.append(handed_over(contents.frames.front().image));
  for (const Image& band : contents.frames.front().bands) images.append(handed_over(band));
  return images;
}

nb::tuple probe_file(const FileBytes& file) {
  io::Contents contents;
  without_gil([&] { contents = io::probe(span_of(file), {.max_pixels = UINT64_MAX, .first_frame = true}); });
  const io::Frame& frame = contents.frames.front();
  return nb::make_tuple(io::facts_of(contents.file_format).name, frame.size.width, frame.size.height,
                        channels_of(frame.format) + frame.band_count, name_of(type_of(frame.format).sample),
                        contents.frames_in_file);
}

Image packed_copy(const View& view) {
  Image image(view.size(), view.format());
  const int channels = channels_of(view.format());
  const std::size_t sample = sample_bytes(depth_of(view.format()));
  for (int y = 0; y < view.size().height; ++y) {
    const std::byte* row = static_cast<const std::byte*>(view.handle()) + y * view.pitch();
    if (view.plane_pitch() == 0) {
      std::memcpy(image.row<std::byte>(y), row, image.pitch());
      continue;
    }
    for (std::size_t i = 0; i < image.pitch() / sample; ++i) {
      std::memcpy(image.row<std::byte>(y) + i * sample, row + i % channels * view.plane_pitch() + i / channels * sample,
                  sample);
    }
  }
  return image;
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
    encoded = io::encode(io::contents_of(packed_copy(images.view(0))),
                         {*file_format, quality, static_cast<io::Subsampling>(chroma), lossless});
    warn_of(encoded.losses, "encoding");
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
nb::tuple load_files(Programs& programs, const std::vector<FileBytes>& given, const nb::tuple& values, int channels,
                     nb::handle out_layout, nb::handle out, nb::handle like) {
  std::vector<ByteSpan> files;
  for (const FileBytes& file : given) files.push_back(span_of(file));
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
  module.def("write_file", [](const std::filesystem::path& path, const FileBytes& content) {
    without_gil([&] { write_file(path, span_of(content)); });
  });
  module.def("load_files", load_files, nb::arg("programs"), nb::arg("files"), nb::arg("settings"), nb::arg("channels"),
             nb::arg("out_layout"), nb::arg("out").none(), nb::arg("like").none());
}

}  // namespace texflow::python
