#include "apps/texflow/run/options.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <texflow/devices.hpp>

#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

std::uint64_t usable_memory() {
  const auto physical = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::uint64_t limit = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::min(physical, limit) : physical;
}

void settle_output_path(OutputOptions& output, const RunOptions& options) {
  std::error_code ignored;
  if (fs::is_directory(output.path, ignored)) return;
  const auto name = output.path.string();
  output.is_file = io::has_image_extension(output.path);
  if (!output.is_file) {
    require(!fs::exists(output.path, ignored), "{} is neither a folder nor named as an image", name);
    return;
  }
  require(options.inputs.size() == 1 && options.lists.empty() && !fs::is_directory(options.inputs.front(), ignored),
          "{} names one file, but there may be several inputs; for a folder, end it with /", name);
  const auto named = io::format_named(output.path.extension().string());
  require(named && io::facts_of(*named).writable, "{}: texflow writes .jpg, .png, .tif, .webp and .avif", name);
  require(!output.format || output.format == named, "--format contradicts the name {}", name);
  require(output.suffix.empty(), "--suffix is for a folder, and {} is a file", name);
  output.format = named;
}

void settle_output(OutputOptions& output, const RunOptions& options) {
  if (options.in_place) {
    require(output.path.empty(), "give -o or --in-place, not both");
    require(options.outputs.size() == 1, "--in-place takes one pipeline");
    require(output.suffix.empty() && !options.keep_extension, "--in-place keeps the names; for others, give -o");
  } else {
    require(!output.path.empty(), "give each pipeline an output with -o, or replace the inputs with --in-place");
    settle_output_path(output, options);
  }
  require(output.suffix.find('/') == std::string::npos, "--suffix cannot hold a /");
  require(!output.lossless || output.format != io::FileFormat::jpeg, "JPEG cannot be lossless");
  require(output.compression != io::Compression::jpeg || !(output.lossless || options.mask),
          "--compression jpeg is lossy, so it takes neither --lossless nor --mask");
  if (output.shapes_tiff() && !output.format) output.format = io::FileFormat::tiff;
  require(!output.shapes_tiff() || output.format == io::FileFormat::tiff,
          "--compression, --tile and --pyramid are for TIFF");
  if (!output.format) return;
  const io::FormatFacts& facts = io::facts_of(*output.format);
  require(!options.mask || facts.labels, "--mask writes PNG or TIFF, which keep the labels");
  require(facts.available, "this build cannot write {}", facts.name);
}

}  // namespace

void settle(RunOptions& options) {
  require(!options.inputs.empty() || !options.lists.empty(), "name a file or a folder, as in: {}",
          "texflow run photos/ -o out/ -p @web");
  for (OutputOptions& output : options.outputs) settle_output(output, options);
  std::error_code ignored;
  require(options.root.empty() || fs::is_directory(options.root, ignored), "--root {} is not a folder",
          options.root.string());

  const bool asks_nvjpeg = options.decoder == JpegCodec::nvjpeg || options.encoder == JpegCodec::nvjpeg;
  if (options.device.compile.reproducible || options.mask) {
    require(!asks_nvjpeg, "--reproducible and --mask keep to the CPU's codecs, so they cannot use nvjpeg");
    options.decoder = JpegCodec::cpu;
  }
  if (options.encoder == JpegCodec::nvjpeg) {
    require(options.decoder != JpegCodec::cpu, "--encoder nvjpeg works on images that nvjpeg decoded");
    options.decoder = JpegCodec::nvjpeg;
  }
  if (options.jobs == 0) options.jobs = static_cast<int>(usable_cores());
  if (options.max_memory == 0) options.max_memory = usable_memory() / 4;
  options.device.compile.max_pixels = options.max_pixels;
}

void check_fits_memory(const RunOptions& options, std::uint64_t bytes, std::string_view what) {
  static const std::uint64_t half = usable_memory() / 2;
  if (bytes <= std::max(half, options.max_memory)) return;
  fail(ErrorKind::out_of_memory, "{} would take {}, over half of the memory; a larger --max-memory lets it try", what,
       bytes_text(bytes));
}

}  // namespace texflow::command
