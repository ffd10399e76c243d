#include <utility>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/crew.hpp"
#include "runtime/io/codecs/tiff_packing.hpp"
#include "runtime/io/containers/tiff_assembly.hpp"
#include "runtime/io/meaning/halving.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

Size halved(Size size) { return {divide_up(size.width, 2), divide_up(size.height, 2)}; }

/// Gathers rows until there are blocks for every thread, at each level of a pyramid.
class TiffPageWriter {
 public:
  TiffPageWriter(Frame frame, const EncodeOptions& options, bool alone, TiffAssembly& file)
      : frame_(std::move(frame)),
        packer_(frame_, options, file.order(), alone),
        fields_(packer_.fields()),
        halving_{packer_.holds_whole_numbers(), !options.alpha_is_data},
        file_(file),
        crew_(packer_.planes() * packer_.pitch(frame_.size.width) * frame_.size.height / (1 << 20)) {
    const int tile = options.tile > 0 ? options.tile : options.pyramid ? 256 : 0;
    const auto rows = static_cast<int>(divide_up<std::size_t>(256 << 10, packer_.pitch(frame_.size.width)));
    const int strip = options.compression == Compression::jpeg ? round_up(std::min(rows, 32768), 16) : rows;
    const Size block = tile > 0 ? Size{tile, tile} : Size{frame_.size.width, std::min(strip, frame_.size.height)};
    for (Size size = frame_.size;; size = halved(size)) {
      add_level({.size = size, .block = block, .tiled = tile > 0});
      if (!options.pyramid || std::max(size.width, size.height) <= tile) break;
    }
  }

  void write(const Planes& rows, std::size_t depth = 0) {
    Level& level = levels_[depth];
    const int count = rows.front().size().height;
    for (int y = 0, taken = 0; y < count; y += taken) {
      const int wanted = std::min(level.batch, level.blocks.size.height - level.done);
      taken = std::min(wanted - level.held, count - y);
      if (taken == wanted) {
        write_batch(borrowed_rows(rows, y, taken), depth);
        continue;
      }
      if (level.waiting.empty()) level.waiting = new_planes(frame_, {level.blocks.size.width, wanted});
      for (std::size_t i = 0; i < rows.size(); ++i)
        paste(borrowed_rows(rows[i], y, taken), level.waiting[i], {0, level.held});
      level.held = (level.held + taken) % wanted;
      if (level.held == 0) write_batch(borrowed_rows(level.waiting, 0, wanted), depth);
    }
  }

  void finish() {
    std::vector<TiffLevel> written;
    written.reserve(levels_.size());
    for (Level& level : levels_) written.push_back(std::move(level.blocks));
    file_.add_page(frame_, fields_, std::move(written));
  }

 private:
  struct Level {
    TiffLevel blocks;
    int batch = 0;  ///< The rows that are packed together.
    int done = 0;
    int held = 0;
    Planes waiting{};
    Planes halves{};
  };

  void add_level(TiffLevel blocks) {
    const std::size_t in_row = divide_up(blocks.size.width, blocks.block.width) * packer_.planes();
    blocks.offsets.resize(in_row * divide_up(blocks.size.height, blocks.block.height));
    blocks.counts.resize(blocks.offsets.size());
    const std::size_t affordable = (32 << 20) / (in_row * packer_.pitch(blocks.block.width) * blocks.block.height);
    const std::size_t rows = std::max<std::size_t>(std::min(divide_up(4 * crew_.size(), in_row), affordable), 1);
    const int batch = static_cast<int>(std::min<std::size_t>(rows * blocks.block.height, blocks.size.height));
    levels_.push_back({std::move(blocks), batch});
  }

  void write_batch(const Planes& rows, std::size_t depth) {
    Level& level = levels_[depth];
    const Size size = rows.front().size();
    const Size block = level.blocks.block;
    const std::size_t across = divide_up(size.width, block.width);
    const std::size_t in_plane = across * divide_up(size.height, block.height);
    const std::vector<SamplePlace> places = packer_.places_in(rows);
    std::vector<Bytes> packed(in_plane * packer_.planes());
    const auto pack = [&](std::size_t i) {
      const int x = static_cast<int>(i % across) * block.width;
      const int y = static_cast<int>(i % in_plane / across) * block.height;
      const Rect area{x, y, std::min(block.width, size.width - x), std::min(block.height, size.height - y)};
      packed[i] = packer_.pack(places, size.width, i / in_plane, area,
                               level.blocks.tiled ? block : Size{area.width, area.height});
    };
    crew_.run(packed.size(), pack, [&](std::size_t i) {
      const std::size_t index = i / in_plane * (level.blocks.offsets.size() / packer_.planes()) +
                                level.done / block.height * across + i % in_plane;
      level.blocks.counts[index] = static_cast<double>(packed[i].size());
      level.blocks.offsets[index] = static_cast<double>(file_.add_block(std::exchange(packed[i], {})));
    });
    level.done += size.height;
    if (depth + 1 < levels_.size()) write(halves_of(rows, level), depth + 1);
  }

  Planes halves_of(const Planes& rows, Level& level) {
    constexpr int part = 16;
    const Size size = rows.front().size();
    if (level.halves.empty()) level.halves = new_planes(frame_, halved(size));
    crew_.run(divide_up(size.height, part), [&](std::size_t i) {
      const int top = static_cast<int>(i) * part;
      const int count = std::min(part, size.height - top);
      halve(frame_, halving_, borrowed_rows(rows, top, count),
            borrowed_rows(level.halves, top / 2, divide_up(count, 2)));
    });
    return borrowed_rows(level.halves, 0, halved(size).height);
  }

  Frame frame_;
  TiffPacker packer_;
  Fields fields_;
  Halving halving_;
  TiffAssembly& file_;
  std::vector<Level> levels_;
  Crew crew_;
};

class TiffWriter final : public Writer {
 public:
  TiffWriter(const Contents& contents, const EncodeOptions& options, const ByteSink& sink)
      : options_(options), alone_(contents.frames.size() == 1), file_(contents, sink) {}

  void begin(const Frame& frame) override {
    if (page_) page_->finish();
    page_.emplace(frame, options_, alone_, file_);
  }
  void write(const Planes& rows) override { page_->write(rows); }
  void finish() override {
    page_->finish();
    file_.finish();
  }

 private:
  const EncodeOptions& options_;
  bool alone_;
  TiffAssembly file_;
  std::optional<TiffPageWriter> page_;
};

}  // namespace

std::unique_ptr<Writer> start_tiff(const Contents& contents, const EncodeOptions& options, const ByteSink& sink,
                                   Losses& /*losses*/) {
  return std::make_unique<TiffWriter>(contents, options, sink);
}

}  // namespace texflow::io
