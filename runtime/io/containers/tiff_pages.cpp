#include "runtime/io/containers/tiff_pages.hpp"

#include <cmath>
#include <set>

#include "runtime/io/meaning/description.hpp"

namespace texflow::io {
namespace {

class TiffPageFinder {
 public:
  TiffPageFinder(ByteSpan file, Contents& contents) : file_(file), reader_(file), contents_(contents) {}

  std::vector<TiffPage> run() {
    std::uint64_t offset = reader_.first();
    while (offset != 0 && seen_.insert(offset).second) {
      Directory directory = reader_.read(offset);
      if (!directory.fields.contains(tag::width)) {
        // A link beyond the end means lost pages. Some writers leave other rubbish where the last link belongs.
        if (pages_.empty() || !reader_.has_directory_at(offset)) fail_truncated(FileFormat::tiff);
        lose(contents_.losses, Loss::Kind::content, "a damaged page");
        break;
      }
      take(offset, std::move(directory.fields));
      offset = directory.next;
    }
    if (reader_.exhausted()) fail_damaged(FileFormat::tiff, "its directories overlap");
    if (pages_.empty()) fail_damaged(FileFormat::tiff, "it has no page");
    if (seen_.size() == 1) add_slices();
    account_for_the_rest();
    return std::move(pages_);
  }

 private:
  void take(std::uint64_t offset, Fields fields) {
    cover_pixels(fields);
    if (pages_.empty() || !account_for_extra(fields)) {
      page_ = {number_of(fields, tag::width), number_of(fields, tag::height)};
      if (pages_.empty()) first_ = fields;
      if (number_of(fields, tag::image_depth) > 1)
        lose(contents_.losses, Loss::Kind::content, "the slices of its volume");
      pages_.push_back({offset, 0, reader_.describe(fields)});
    }
    for (const double first : numbers_of(fields, tag::sub_images)) {
      for (std::uint64_t below = as_count(first); reader_.has_directory_at(below) && seen_.insert(below).second;) {
        const Directory directory = reader_.read(below);
        cover_pixels(directory.fields);
        if (!account_for_extra(directory.fields))
          lose(contents_.losses, Loss::Kind::content, "its sub-images or layers");
        below = directory.next;
      }
    }
  }

  /// False for a page in its own right.
  bool account_for_extra(const Fields& fields) {
    const std::uint64_t kind = count_of(fields, tag::subfile_type);
    const bool reduced = (kind & 1) != 0;
    if ((kind & 4) != 0) {
      lose(contents_.losses, Loss::Kind::content, "its transparency mask");
    } else if (reduced) {
      // A slide's label is marked as reduced too, but has another shape. Each side of a true copy was rounded.
      const double width = number_of(fields, tag::width);
      const double height = number_of(fields, tag::height);
      if (std::abs(width * page_[1] - height * page_[0]) <= page_[0] + page_[1]) {
        attach_preview(contents_);
      } else {
        attach(contents_, Attachment::Kind::picture, "an attached picture, such as a slide's label");
      }
    }
    return reduced || (kind & 4) != 0;
  }

  void cover_pixels(const Fields& fields) {
    constexpr std::array<std::array<std::uint16_t, 2>, 4> tags{{{tag::strip_offsets, tag::strip_bytes},
                                                                {tag::tile_offsets, tag::tile_bytes},
                                                                {tag::jpeg_offset, tag::jpeg_bytes},
                                                                {288, 289}}};  // The last are free space.
    for (const auto& [offsets_tag, counts_tag] : tags) {
      const std::vector<double> offsets = numbers_of(fields, offsets_tag);
      const std::vector<double> counts = numbers_of(fields, counts_tag);
      for (std::size_t i = 0; i < offsets.size(); ++i) {
        reader_.cover(as_count(offsets[i]), i < counts.size() ? as_count(counts[i]) : page_bytes(fields));
      }
    }
  }

  /// Without compression.
  static std::uint64_t page_bytes(const Fields& fields) {
    const double row =
        number_of(fields, tag::width) * number_of(fields, tag::samples, 1) * number_of(fields, tag::bits, 1);
    return as_count(std::ceil(row / 8) * number_of(fields, tag::height));
  }

  void add_slices() {
    const std::uint64_t count =
        slices_in_one_directory(text_of(first_, tag::description), count_of(first_, tag::width),
                                count_of(first_, tag::height), count_of(first_, tag::samples, 1));
    const std::uint64_t start = count_of(first_, tag::strip_offsets);
    const std::uint64_t bytes = page_bytes(first_);
    if (count < 2 || start == 0 || bytes == 0 || count_of(first_, tag::compression, 1) != 1) return;
    // Without bytes for it, the description is one that a tool copied with a single slice.
    const std::vector<ByteSpan> runs = reader_.uncovered();
    const auto rest = std::ranges::find(runs, slice(file_, start + bytes).data(), &ByteSpan::data);
    if (rest == runs.end() || rest->size() < bytes) return;
    if (rest->size() / bytes < count - 1) fail_truncated(FileFormat::tiff);
    constexpr std::uint64_t most = 1 << 20;
    if (count > most) fail(ErrorKind::limit, "the stack is beyond the limit of {} slices", most);
    for (std::uint64_t i = 1; i < count; ++i) pages_.push_back({pages_.front().directory, i * bytes});
    reader_.cover(start, count * bytes);
  }

  /// A file that was edited where it lay keeps its old directories, which are small, among the new.
  void account_for_the_rest() {
    for (const ByteSpan run : reader_.uncovered()) {
      const bool last = run.data() + run.size() == file_.data() + file_.size();
      // GDAL repeats each tile's last bytes, and tifffile the values of an earlier directory.
      const auto repeats = [&] {
        const ByteSpan before = file_.first(file_.size() - run.size());
        const ByteSpan near = before.last(std::min<std::size_t>(before.size(), 1 << 20));  // Spares a huge file.
        return run.size() <= 256 && (mentions(as_text(near), as_text(run)) || mentions(as_text(before), as_text(run)));
      };
      if (last && !repeats()) {
        account_for_trailer(contents_, file_, run);
      } else if (run.size() > std::max<std::size_t>(4096, file_.size() / 8) && !is_padding(run)) {
        attach(contents_, Attachment::Kind::unknown, fmt::format("{} bytes that no tag refers to", run.size()), file_,
               run);
      }
    }
  }

  ByteSpan file_;
  DirectoryReader reader_;
  Contents& contents_;
  std::vector<TiffPage> pages_;
  std::set<std::uint64_t> seen_;
  Fields first_;
  std::array<double, 2> page_{};  // The size of the latest.
};

}  // namespace

std::vector<TiffPage> read_tiff_pages(ByteSpan file, Contents& contents) {
  return TiffPageFinder(file, contents).run();
}

bool is_camera_raw(ByteSpan file) {
  const auto is_sensor = [](const Fields& fields) {  // A colour filter array, or linear raw.
    return is_among(count_of(fields, tag::photometric), {32803, 34892});
  };
  DirectoryReader reader(file);
  if (!reader.valid()) return false;
  const Fields page = reader.read(reader.first()).fields;
  return has_text(file, 8, "CR\2") || page.contains(tag::dng_version) || is_sensor(page) ||
         std::ranges::any_of(numbers_of(page, tag::sub_images),
                             [&](double offset) { return is_sensor(reader.read(as_count(offset)).fields); });
}

}  // namespace texflow::io
