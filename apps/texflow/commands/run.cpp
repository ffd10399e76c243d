#include <charconv>
#include <cmath>

#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/run/run.hpp"

namespace texflow::command {
namespace {

int parse_within(std::string_view value, int least, int most) {
  const int number = text::parse_integer(value);
  require(number >= least && number <= most, "it must be from {} to {}, not {}", least, most, number);
  return number;
}

int parse_tile(std::string_view value) {
  const int side = parse_within(value, 16, 4096);
  require(side % 16 == 0, "it must be a multiple of 16, not {}", side);
  return side;
}

// A number with K, M, G or T for a power of `base`.
std::uint64_t parse_amount(const std::string& value, double base) {
  const std::string lower = folded(value);
  const std::size_t digits = std::min(lower.find_first_not_of("0123456789.e+ "), lower.size());
  std::string_view unit = std::string_view(lower).substr(digits);
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit.front()) + 1;
  if (power > 0) unit.remove_prefix(1);
  const bool known_unit = base == 1024 ? unit.empty() || unit == "b" || unit == "ib" : unit.empty() || unit == "p";
  require(digits > 0 && known_unit, "expected an amount such as 500M or 2G, not {}", text::in_quotes(value));
  const double amount = text::parse_number(lower.substr(0, digits)) * std::pow(base, power);
  require(amount >= 1 && amount < 1e18, "{} is out of range", text::in_quotes(value));
  return static_cast<std::uint64_t>(amount);
}

io::Colour parse_colour(const std::string& value) {
  const std::string lower = folded(value);
  if (lower == "white") return {255, 255, 255};
  if (lower == "black") return {0, 0, 0};
  const auto byte = [](auto number) { return static_cast<std::uint8_t>(number); };
  if (const auto parts = parts_of(lower, ","); parts.size() == 3) {
    const auto level = [&](int channel) { return byte(parse_within(parts[channel], 0, 255)); };
    return {level(0), level(1), level(2)};
  }
  const auto digits = std::string_view(lower).substr(lower.starts_with('#') ? 1 : 0);
  unsigned rgb = 0;
  require(digits.size() == 6 && std::from_chars(digits.begin(), digits.end(), rgb, 16).ptr == digits.end(),
          "expected white, black, R,G,B or #RRGGBB, not {}", text::in_quotes(value));
  return {byte(rgb >> 16), byte(rgb >> 8), byte(rgb)};
}

io::FileFormat parse_file_format(const std::string& value) {
  const auto named = io::format_named(value);
  if (named && io::facts_of(*named).writable) return *named;
  fail(ErrorKind::invalid_argument, "{} is not a format that texflow writes; {}", text::in_quotes(value),
       text::suggest(value, {"jpeg", "png", "tiff", "webp", "avif"}));
}

Shard parse_shard(const std::string& value) {
  const auto parts = parts_of(value, "/");
  require(parts.size() == 2, "expected I/N, such as 0/8, not {}", text::in_quotes(value));
  const Shard shard{text::parse_integer(parts[0]), text::parse_integer(parts[1])};
  require(shard.index >= 0 && shard.index < shard.count, "I runs from 0 to N-1, so {} is no shard", value);
  return shard;
}

class Run {
 public:
  Option operands() {
    return {.value = "INPUT...", .take = [this](const std::string& input) {
              require(!input.empty(), "an input's name is empty");
              (input == "-" ? options_.lists : options_.inputs).emplace_back(input);
            }};
  }

  std::vector<OptionGroup> groups() {
    return {each_output(), inputs(), safety(), speed(), options_.device.declare(true)};
  }

  ExitStatus run() {
    if (options_.outputs.empty()) options_.outputs.push_back(shared_);
    return run_files(options_);
  }

 private:
  void begin_pair() {
    OutputOptions next = shared_;
    if (!options_.outputs.empty()) next.script = options_.outputs.back().script;
    options_.outputs.push_back(std::move(next));
    has_pipeline_ = false;
  }

  // The first pair settles whether a -p belongs to the -o after it, or to the one before.
  void take_pipeline(const std::string& value) {
    if (options_.outputs.empty()) pipelines_lead_ = true;
    if (pipelines_lead_ || has_pipeline_) begin_pair();
    require(pipelines_lead_ || options_.outputs.size() == 1 || any_pipeline_,
            "it is unclear which outputs this pipeline is for; put each -p before its -o");
    options_.outputs.back().script = Script(value);
    has_pipeline_ = any_pipeline_ = true;
  }

  void take_path(const std::string& value) {
    require(!value.empty() && value != "-", "expected a folder or a file");
    if (options_.outputs.empty() || !options_.outputs.back().path.empty()) begin_pair();
    options_.outputs.back().path = value;
  }

  OutputOptions& output() { return options_.outputs.empty() ? shared_ : options_.outputs.back(); }

  Option output_flag(std::string name, std::string help, bool OutputOptions::*field) {
    return {std::move(name), "", std::move(help),
            [this, field](const std::string& /*value*/) { output().*field = true; }};
  }

  OptionGroup each_output() {
    return {"For each output",
            {{"pipeline", "PIPELINE", "Stages separated by |, or @FILE, or @NAME. Without it, files are converted.",
              [this](const auto& value) { take_pipeline(value); }, 'p'},
             {"output", "PATH", "A folder, or a file for a single input.",
              [this](const auto& value) { take_path(value); }, 'o'},
             {"format", "jpeg|png|tiff|webp|avif", "Default: the input's, or else the nearest.",
              [this](const auto& value) { output().format = parse_file_format(value); }},
             {"quality", "N", "1 to 100, for JPEG, WebP and AVIF. Default: 90.",
              [this](const auto& value) { output().quality = parse_within(value, 1, 100); }},
             choice<io::Subsampling>("subsampling", "auto|444|422|420",
                                     "Of the chroma in JPEG and AVIF. auto is 444 above quality 90, else 420.",
                                     [this](auto chosen) { output().subsampling = chosen; }),
             output_flag("lossless", "Writes WebP or AVIF without loss.", &OutputOptions::lossless),
             choice<io::Compression>("compression", "auto|none|deflate|lzw|zstd|jpeg",
                                     "Of TIFF. auto is deflate, or Group 4 for a fax.",
                                     [this](auto chosen) { output().compression = chosen; }),
             {"tile", "N", "Writes TIFF in tiles of this side, a multiple of 16.",
              [this](const auto& value) { output().tile = parse_tile(value); }},
             output_flag("pyramid", "Adds ever smaller copies to a TIFF, in tiles of 256 by default.",
                         &OutputOptions::pyramid),
             {"suffix", "TEXT", "Goes before the extension of each name.",
              [this](const auto& value) { output().suffix = value; }},
             {"background", "COLOUR", "Under transparency in JPEG: white (default), black, R,G,B or #RRGGBB.",
              [this](const auto& value) { output().background = parse_colour(value); }},
             choice<OutputSettings::Strip>("strip", "none|location|all",
                                           "The metadata to leave out. With -o, all also converts to sRGB.",
                                           [this](auto chosen) { output().strip = chosen; }),
             output_flag("srgb", "Converts colours to sRGB, and tone-maps HDR.", &OutputOptions::srgb),
             output_flag("linear", "Blurs and resizes in linear light.", &OutputOptions::linear)}};
  }

  OptionGroup inputs() {
    return {"Inputs",
            {{"list", "FILE", "Reads input names, separated by new lines or NULs. - is standard input.",
              [this](const auto& value) { options_.lists.emplace_back(value); }},
             text_option("root", "FOLDER", "Mirrors the inputs' paths from this folder down.", options_.root),
             {"shard", "I/N", "Takes part I (from 0) of N, by a hash of the relative path.",
              [this](const auto& value) { options_.shard = parse_shard(value); }},
             flag("mask", "The inputs are label images: only the geometry runs, and no value changes.", options_.mask),
             flag("no-alpha", "Filters alpha as data, like any channel: nothing is premultiplied.", options_.no_alpha),
             flag("first-frame", "Takes only the first frame or page of each file.", options_.first_frame),
             {"max-pixels", "N", "For inputs, intermediates and outputs, such as 200M. Default: 1G.",
              [this](const auto& value) { options_.max_pixels = parse_amount(value, 1000); }}}};
  }

  OptionGroup safety() {
    return {"Files and reports",
            {flag("overwrite", "Replaces existing outputs, but never an input.", options_.overwrite),
             flag("in-place", "Instead of -o: replaces each input, unless anything that it holds would be lost.",
                  options_.in_place),
             flag("keep-extension", "Names the output of a.png a.png.jpg, not a.jpg.", options_.keep_extension),
             flag("resume", "Does only what is missing or out of date.", options_.resume),
             flag("dry-run", "Shows what would be done.", options_.dry_run),
             text_option("manifest", "FILE", "Writes a line of JSON for each input. - is standard output.",
                         options_.manifest),
             flag("quiet", "Prints only warnings and failures.", options_.quiet, 'q')}};
  }

  OptionGroup speed() {
    return {"Speed",
            {{"jobs", "N", "Files worked on at once. Default: one for each core.",
              [this](const auto& value) { options_.jobs = parse_within(value, 1, 1024); }, 'j'},
             {"max-memory", "BYTES", "Such as 4G. A larger image goes in strips. Default: a quarter of the memory.",
              [this](const auto& value) { options_.max_memory = parse_amount(value, 1024); }},
             choice<JpegCodec>("decoder", "auto|cpu|nvjpeg", "For JPEG. auto uses nvJPEG for large jobs on CUDA.",
                               [this](auto chosen) { options_.decoder = chosen; }),
             choice<JpegCodec>("encoder", "auto|cpu|nvjpeg",
                               "For JPEGs that nvJPEG decoded. auto uses it for all but small outputs.",
                               [this](auto chosen) { options_.encoder = chosen; }),
             flag("shrink-on-load", "Lets the CPU decode a JPEG at reduced size before a resize.",
                  options_.shrink_on_load)}};
  }

  RunOptions options_;
  OutputOptions shared_;  // What was given before the first pair.
  bool pipelines_lead_ = false;
  bool any_pipeline_ = false;
  bool has_pipeline_ = false;  // The last pair has one of its own.
};

}  // namespace

Command run_command() {
  const auto state = std::make_shared<Run>();
  return {.name = "run",
          .summary = "Filters image files and folders.",
          .details =
              "Folders are walked recursively and mirrored. A file that fails is named and the rest go on.\n"
              "Repeat -p ... -o ... for several outputs from one decode. An option for each output applies\n"
              "to the pair that it follows, or to all if it comes before the first.",
          .operands = state->operands(),
          .groups = state->groups(),
          .examples = {{"Shrink and denoise a folder",
                        R"(texflow run photos/ -o out/ -p "resize fit=1600x1600 | @denoise")"},
                       {"One file", R"(texflow run in.png -o out.jpg -p "gaussian sigma=2")"},
                       {"Two sizes from one decode",
                        "texflow run photos/ -p @web -o web/ -p @thumbnail -o small/ --format webp --quality 75"},
                       {"One of eight parts of a data set, resumable",
                        "texflow run raw/ -o train/ -p @ml224 --shard 0/8 --resume --manifest part0.jsonl"},
                       {"Names from another program", "find . -name '*.tif' -print0 | texflow run - -o out/ -p @web"}},
          .run = [state] { return state->run(); }};
}

}  // namespace texflow::command
