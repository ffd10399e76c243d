// Checks a baseline JPEG's scan by stepping over its Huffman codes, several at a time.
#include <algorithm>
#include <cstring>
#include <texflow/error.hpp>

#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/codecs/jpeg_source.hpp"

namespace texflow::io {
namespace {

/// What one or more codes, with their values, take from the stream and add to the block's 64 coefficients.
struct ScanStep {
  std::uint8_t bits = 0;  ///< 0 if there is no such code.
  std::uint8_t advance = 0;
};
constexpr unsigned end_of_block = 128;  // Added to `advance`.
constexpr int scan_window = 12;
constexpr int beyond_window = 16 - scan_window;

class ScanTable {
 public:
  // It is made for each file, so it is small: one by all 16 bits takes longer to fill than a photo does to scan.
  ScanTable(const JHUFF_TBL& table, bool dc) {
    std::array<std::uint8_t, 1 << scan_window> lengths{};
    std::size_t next = 0;  // By the next 16 bits.
    const std::uint8_t* symbol = table.huffval;
    for (int length = 1; length <= 16; ++length) {
      const std::size_t span = std::size_t{1} << (16 - length);
      for (int i = 0; i < table.bits[length] && next + span <= 1 << 16; ++i, ++symbol, next += span) {
        if (length > scan_window) {
          long_.insert(long_.end(), span, step_of(length, *symbol, dc));
          continue;
        }
        std::fill_n(&short_[next >> beyond_window], span >> beyond_window, step_of(length, *symbol, dc));
        std::fill_n(&lengths[next >> beyond_window], span >> beyond_window, length);
        first_long_ = next + span;
      }
    }
    for (unsigned start = 0; start < several_.size(); ++start) {
      unsigned bits = 0;
      unsigned advance = 0;
      while (bits < scan_window && advance < (dc ? 1 : 32)) {
        const unsigned code = (start << bits) % short_.size();
        if (short_[code].bits == 0 || bits + lengths[code] > scan_window) break;
        bits += short_[code].bits;
        advance += short_[code].advance;
      }
      several_[start] = {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(advance)};
    }
  }

  /// For the bits at the top of `ahead`, when the block has `filled` coefficients.
  [[nodiscard]] ScanStep step(std::uint64_t ahead, unsigned filled) const {
    const ScanStep several = several_[ahead >> (64 - scan_window)];
    // A block that fills up has no end code, so near its end the codes are taken singly.
    if (several.bits != 0 && filled + several.advance % end_of_block < 64) [[likely]]
      return several;
    const std::size_t code = ahead >> 48;
    if (code < first_long_) return short_[code >> beyond_window];
    return code - first_long_ < long_.size() ? long_[code - first_long_] : ScanStep{};
  }

 private:
  static ScanStep step_of(int length, int symbol, bool dc) {
    const int zeros = symbol >> 4;
    const int value_bits = symbol & 15;
    if (zeros != 0 && (dc || (value_bits == 0 && zeros != 15))) return {};
    return {static_cast<std::uint8_t>(length + value_bits),
            static_cast<std::uint8_t>(!dc && symbol == 0 ? end_of_block : zeros + 1)};
  }

  std::array<ScanStep, 1 << scan_window> short_{};  // The codes that fit in the window.
  std::vector<ScanStep> long_;                      // The others, by the next 16 bits less `first_long_`.
  std::size_t first_long_ = 0;
  std::array<ScanStep, 1 << scan_window> several_{};
};

struct BlockTables {
  const ScanTable* dc;
  const ScanTable* ac;
};

/// Moves the data before the next marker into `plain`, less its stuffed zeros. Returns the marker, or 0 at the end.
int unstuff_to_marker(ByteSpan& rest, Bytes& plain) {
  plain.clear();
  while (true) {
    const std::size_t at = as_text(rest).find('\xff');
    if (at == std::string_view::npos || at + 1 == rest.size()) {
      append(plain, slice(rest, 0, at));
      return 0;
    }
    const int next = rest[at + 1];
    append(plain, rest.first(next == 0 ? at + 1 : at));
    rest = rest.subspan(at + 2);
    if (next != 0) return next;
  }
}

/// Whether `plain` is exactly `count` units of these blocks, and at most `spare_bytes`.
bool holds_exactly(Bytes& plain, const std::vector<BlockTables>& unit, std::uint64_t count, std::size_t spare_bytes) {
  const std::size_t end = plain.size() * 8;
  plain.resize(plain.size() + 64 * 4 + 16);  // The longest block, so that the end is checked once for each.
  std::size_t position = 0;
  for (; count > 0; --count) {
    for (const BlockTables& tables : unit) {
      if (position > end) return false;
      const ScanTable* table = tables.dc;
      unsigned filled = 0;
      while (filled < 64) {
        std::uint64_t ahead = 0;
        std::memcpy(&ahead, &plain[position / 8], sizeof ahead);
        ahead = __builtin_bswap64(ahead) << position % 8;
        for (int spare = 57 - 16; spare >= 0 && filled < 64; table = tables.ac) {
          const ScanStep step = table->step(ahead, filled);
          if (step.bits == 0) return false;
          ahead <<= step.bits;
          spare -= step.bits;
          position += step.bits;
          filled += step.advance;
        }
      }
      if (filled % end_of_block > 64) return false;
    }
  }
  if (position > end || (end - position) / 8 > spare_bytes) return false;
  const unsigned padding = 0xff >> position % 8;  // An encoder fills its last byte with ones.
  return end - position < 8 || position % 8 == 0 || (plain[position / 8] & padding) == padding;
}

bool has_whole_scan(JpegSource& source, bool spare_bytes) {
  constexpr std::size_t most_spare_bytes = 256;  // More are likelier to be data that came twice.
  const jpeg_decompress_struct& info = source.info;
  const bool grey = info.jpeg_color_space == JCS_GRAYSCALE;
  if (info.progressive_mode != 0 || info.arith_code != 0 || info.data_precision != 8 ||
      (!grey && info.jpeg_color_space != JCS_YCbCr) || info.comps_in_scan != info.num_components ||
      (grey && info.max_h_samp_factor * info.max_v_samp_factor != 1) ||
      (!spare_bytes && (!source.warning.empty() || info.Ss != 0 || info.Se != 63))) {
    return false;
  }

  std::array<std::unique_ptr<ScanTable>, 2> dc;
  std::array<std::unique_ptr<ScanTable>, 2> ac;
  const auto table = [](auto& made, JHUFF_TBL* const* defined, int index, bool is_dc) -> const ScanTable* {
    if (index > 1 || defined[index] == nullptr) return nullptr;
    if (!made[index]) made[index] = std::make_unique<ScanTable>(*defined[index], is_dc);
    return made[index].get();
  };
  std::vector<BlockTables> unit;
  for (int c = 0; c < info.comps_in_scan; ++c) {
    const jpeg_component_info& part = *info.cur_comp_info[c];
    const BlockTables tables{table(dc, info.dc_huff_tbl_ptrs, part.dc_tbl_no, true),
                             table(ac, info.ac_huff_tbl_ptrs, part.ac_tbl_no, false)};
    if (tables.dc == nullptr || tables.ac == nullptr) return false;
    unit.insert(unit.end(), static_cast<std::size_t>(part.h_samp_factor) * part.v_samp_factor, tables);
  }

  jpeg_start_decompress(&source.info);  // Checks the tables, and reads none of the scan.
  std::uint64_t units = std::uint64_t{info.MCUs_per_row} * info.MCU_rows_in_scan;
  const std::uint64_t interval = info.restart_interval != 0 ? info.restart_interval : units;
  ByteSpan rest = source.rest();
  Bytes plain;
  plain.reserve(rest.size() + 512);
  for (int restart = 0; units > 0; restart = (restart + 1) % 8) {
    const std::uint64_t count = std::min(interval, units);
    units -= count;
    const int expected = units == 0 ? JPEG_EOI : JPEG_RST0 + restart;
    const int marker = unstuff_to_marker(rest, plain);
    if (marker != expected && !(spare_bytes && units == 0 && marker == 0)) return false;
    if (!holds_exactly(plain, unit, count, spare_bytes ? most_spare_bytes : 0)) return false;
  }
  return true;
}

}  // namespace

bool is_whole_baseline_jpeg(ByteSpan file, bool spare_bytes) {
  try {
    JpegSource source(file, false);
    return has_whole_scan(source, spare_bytes);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace texflow::io
