#include <texflow/io/rows.hpp>

#include "runtime/core/numbers.hpp"
#include "runtime/io/codecs/crew.hpp"
#include "runtime/io/interface/decode.hpp"
#include "runtime/io/meaning/exact.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {

class RowReader::State {
 public:
  State(ByteSpan file, std::unique_ptr<MappedFile> own, DecodeOptions options)
      : own_(std::move(own)), options_(std::move(options)) {
    require(!options_.srgb && !options_.allocate, "a RowReader takes neither the option srgb nor allocate");
    if (own_) options_.mapped = own_.get();
    reader_ = open_upright(own_ ? own_->bytes() : file, options_);
    for (std::size_t i = 0; i < contents().frames.size(); ++i) {
      Frame& frame = reader_->contents.frames[i];
      frame.shrink = shrink_for(*reader_, frame, options_);
      if (why_whole_.empty()) why_whole_ = reader_->why_whole(i);
      if (why_whole_.empty() && frame.orientation != 1) why_whole_ = "it is stored turned or mirrored";
    }
  }

  [[nodiscard]] const Contents& contents() const { return reader_->contents; }
  [[nodiscard]] const std::string& why_whole() const { return why_whole_; }

  [[nodiscard]] std::uint64_t memory() const {
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < contents().frames.size(); ++i) {
      const Frame& frame = contents().frames[i];
      const Size size = decoded_size(frame);
      const std::uint64_t row = row_bytes(size, frame.format) + frame.band_count * row_bytes(size, band_format(frame));
      // The second is the codec's own, or for turning.
      bytes = why_whole_.empty() ? std::max(bytes, 2 * row * reader_->rows_at_once(i)) : bytes + 2 * row * size.height;
    }
    return bytes;
  }

  void read(std::size_t index, int plane, int top, const View& view) {
    const Frame& frame = contents().frames[index];
    const auto [width, height] = decoded_size(frame);
    const Image to = borrowed(view, width, plane == 0 ? frame.format : band_format(frame));
    require(top >= 0 && to.size().height <= height - top, "{} rows from row {} are not among the frame's {}",
            to.size().height, top, height);
    const int end = top + to.size().height;
    if (!why_whole_.empty()) {
      while (whole_.size() <= index) decode_next();
      return copy(borrowed_rows(whole_[index][plane], top, end - top), to);
    }
    if (std::exchange(kept_frame_, index) != index) {
      kept_.clear();
      kept_top_ = kept_end_ = 0;
    }
    const int period = reader_->rows_at_once(index);
    if (frame.band_count > 0 && (top < kept_top_ || end > kept_end_)) keep(top, end, period);
    for (int y = top, next = end; y < end; y = next) {
      const bool is_kept = y >= kept_top_ && y < kept_end_;
      next = end == height ? end : end - end % period;
      if (!is_kept && y % period == 0 && next > y) {
        decode(y, {borrowed_rows(to, y - top, next - y)});
        continue;
      }
      if (!is_kept) keep(y, y + 1, period);
      next = std::min(end, kept_end_);
      copy(borrowed_rows(kept_[plane], y - kept_top_, next - y), borrowed_rows(to, y - top, next - y));
    }
  }

  void finish() { reader_->finish_rows(); }

 private:
  void decode_next() {
    Frame& frame = reader_->contents.frames[whole_.size()];
    frame.bands.clear();
    read_frame(*reader_, whole_.size(), options_);
    whole_.push_back(planes_of(frame));
    frame.image = {};
    frame.bands.clear();
  }

  void decode(int top, const Planes& planes) {
    Frame rows = without_labels(contents().frames[kept_frame_]);
    set_planes(rows, planes);
    reader_->read_rows(kept_frame_, top, rows);
  }

  /// Makes `kept_` hold these rows, and as many more as the codec gives with them.
  void keep(int top, int end, int period) {
    const Frame& frame = contents().frames[kept_frame_];
    const Size size = decoded_size(frame);
    top -= top % period;
    end = std::min(round_up(end, period), size.height);
    const int old_top = std::exchange(kept_top_, top);
    const int old_end = std::exchange(kept_end_, top);
    const int shared = top >= old_top ? std::clamp(old_end - top, 0, end - top) : 0;
    const Planes old = shared > 0 ? kept_ : Planes();
    if (shared > 0 || kept_.empty() || kept_.front().size().height < end - top) {
      kept_.clear();
      kept_ = new_planes(frame, {size.width, end - top});
    }
    for (std::size_t i = 0; i < old.size(); ++i) paste(borrowed_rows(old[i], top - old_top, shared), kept_[i]);
    if (top + shared < end) decode(top + shared, borrowed_rows(kept_, shared, end - top - shared));
    kept_end_ = end;
  }

  void copy(const Image& from, Image to) {
    const auto rows = static_cast<int>(divide_up<std::size_t>(2 << 20, from.pitch()));
    copiers_.run(divide_up(from.size().height, rows), [&](std::size_t part) {
      const int top = static_cast<int>(part) * rows;
      paste(borrowed_rows(from, top, std::min(rows, from.size().height - top)), to, {0, top});
    });
  }

  std::unique_ptr<MappedFile> own_;
  DecodeOptions options_;
  std::unique_ptr<Reader> reader_;
  std::string why_whole_;
  std::vector<Planes> whole_;
  Planes kept_;
  std::size_t kept_frame_ = 0;
  int kept_top_ = 0;
  int kept_end_ = 0;
  Crew copiers_{8};  // More would only wait for memory.
};

RowReader::RowReader(ByteSpan file, const DecodeOptions& options)
    : state_(std::make_unique<State>(file, nullptr, options)) {}
RowReader::RowReader(const std::filesystem::path& path, const DecodeOptions& options)
    : state_(std::make_unique<State>(ByteSpan(), std::make_unique<MappedFile>(path), options)) {}
RowReader::~RowReader() = default;

const Contents& RowReader::contents() const { return state_->contents(); }
const std::string& RowReader::why_whole() const { return state_->why_whole(); }
std::uint64_t RowReader::memory() const { return state_->memory(); }
void RowReader::finish() { state_->finish(); }

std::vector<RowSource> RowReader::sources(std::size_t frame) {
  const std::vector<Frame>& frames = contents().frames;
  require(frame < frames.size(), "there is no frame {} among {}", frame, frames.size());
  std::vector<RowSource> all;
  for (int plane = 0; plane <= frames[frame].band_count; ++plane)
    all.push_back({decoded_size(frames[frame]), std::bind_front(&State::read, state_.get(), frame, plane)});
  return all;
}

}  // namespace texflow::io
