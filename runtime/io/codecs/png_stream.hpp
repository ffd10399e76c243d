#pragma once

#include <deque>

#include "runtime/io/containers/account.hpp"
#include "runtime/io/containers/png_chunks.hpp"

namespace texflow::io {

/// Its data. Throws if its checksum is wrong.
inline ByteSpan checked(const PngChunk& chunk, Trail trail = Trail()) {
  if (!chunk.has_right_checksum(trail)) {
    fail_damaged(FileFormat::png, fmt::format("its {} chunk has a wrong checksum", chunk.type));
  }
  return chunk.data;
}

/// A still PNG for libpng, from chunks that stay where they are. Its checksums are zeros.
class PngStream {
 public:
  /// The pixels follow what is added.
  PngStream(std::span<const PngChunk> pixels, Trail trail) : pixels_(pixels), trail_(trail) {
    runs_.push_back(as_bytes(png_signature));
  }

  void add(std::string_view type, ByteSpan data) {
    Bytes& head = heads_.emplace_back();
    append_number(head, 4, data.size());
    append(head, type);
    runs_.insert(runs_.end(), {head, data, as_bytes("\0\0\0\0"sv)});
  }

  void read(std::uint8_t* to, std::size_t count) {
    while (count > 0) {
      if (runs_.empty()) add_next();
      const ByteSpan part = slice(runs_.front(), 0, count);
      if (in_pixels_ && runs_.size() == 2) trail_.reach(part.data());
      to = std::copy(part.begin(), part.end(), to);
      count -= part.size();
      runs_.front() = runs_.front().subspan(part.size());
      if (runs_.front().empty()) runs_.pop_front();
    }
  }

 private:
  void add_next() {
    if (ended_) fail_truncated(FileFormat::png);
    heads_.clear();
    ended_ = pixels_.empty();
    in_pixels_ = !ended_;
    if (ended_) return add("IEND", {});
    const PngChunk& chunk = pixels_.front();
    add("IDAT", slice(checked(chunk, trail_), chunk.type == "fdAT" ? 4 : 0));
    pixels_ = pixels_.subspan(1);
  }

  std::span<const PngChunk> pixels_;
  Trail trail_;
  bool in_pixels_ = false;
  bool ended_ = false;
  std::deque<Bytes> heads_;
  std::deque<ByteSpan> runs_;
};

}  // namespace texflow::io
