#include "runtime/io/codecs/stb.hpp"
#include "runtime/io/meaning/profiles.hpp"

namespace texflow::io {
namespace {

class RadianceReader final : public Reader {
 public:
  RadianceReader(ByteSpan file, const DecodeOptions& options) : Reader(FileFormat::hdr, options), file_(file) {
    const Size size = stb_header(FileFormat::hdr, file).size;
    Frame& frame = *add_frame(size.width, size.height, Format::f32x3);
    frame.colour.code_points = CodePoints{1, transfer::linear};
    std::string comment;
    std::string_view header = as_text(file).substr(0, as_text(file).find("\n\n"));
    for (std::size_t end = header.find('\n'); end != std::string_view::npos; end = header.find('\n')) {
      header.remove_prefix(end + 1);
      const std::string_view line = header.substr(0, header.find('\n'));
      if (line.starts_with("PRIMARIES=")) {
        read_primaries(line.substr(10), frame);
      } else if (line.starts_with("PIXASPECT=")) {
        frame.metadata.resolution = {decimal_in(line.substr(10)).value_or(1), 1, Resolution::Unit::none};
      } else if (!line.starts_with("FORMAT=")) {
        comment.append(comment.empty() ? "" : "\n").append(line);
      }
    }
    if (!comment.empty()) frame.metadata.texts.push_back({"Comment", comment});
  }

  void read(std::size_t /*index*/, Frame& frame) override {
    account_for_trailer(contents, file_, stb_read(FileFormat::hdr, file_, frame.image));
  }

 private:
  static void read_primaries(std::string_view text, Frame& frame) {
    Chromaticities primaries{};
    for (double& value : primaries) {
      text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
      value = decimal_in(text).value_or(0);
      text.remove_prefix(std::min(text.find_first_of(" \t"), text.size()));
    }
    if (Bytes icc = profile_of_gamma(1, primaries, true); !icc.empty()) frame.colour = {std::move(icc)};
  }

  ByteSpan file_;
};

}  // namespace

std::unique_ptr<Reader> open_hdr(ByteSpan file, const DecodeOptions& options) {
  return std::make_unique<RadianceReader>(file, options);
}

}  // namespace texflow::io
