#include "runtime/io/meaning/description.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "runtime/io/containers/fields.hpp"
#include "runtime/io/containers/xml.hpp"
#include "runtime/io/meaning/exact.hpp"

namespace texflow::io {
namespace {

bool is_imagej(std::string_view text) { return text.starts_with("ImageJ=") || text.starts_with("SCIFIO="); }
bool is_ome(std::string_view text) { return mentions(text, "openmicroscopy.org/Schemas/OME"); }

/// Where ImageJ's `key=value` has its value, and how long that is.
std::optional<std::pair<std::size_t, std::size_t>> imagej_place(std::string_view text, std::string_view key) {
  const std::size_t line = text.find(fmt::format("\n{}=", key));
  if (line == std::string_view::npos) return std::nullopt;
  const std::size_t start = line + key.size() + 2;
  return std::pair(start, std::min(text.find('\n', start), text.size()) - start);
}

std::optional<double> imagej_number(std::string_view text, std::string_view key) {
  const auto place = imagej_place(text, key);
  return place ? decimal_in(text.substr(place->first, place->second)) : std::nullopt;
}

bool erase_imagej_keys(std::string& text, std::initializer_list<std::string_view> keys) {
  const std::size_t before = text.size();
  for (const std::string_view key : keys) {
    if (const auto place = imagej_place(text, key))
      text.erase(place->first - key.size() - 2, key.size() + 2 + place->second);
  }
  return text.size() != before;
}

/// tifffile's `{"shape": [3, 48, 64]}`, or its older `shape=(3,48,64)`.
struct ArrayShape {
  std::size_t start = 0;  ///< Of the numbers in the text.
  std::size_t length = 0;
  std::vector<std::uint64_t> sides;

  /// Where the height is among the sides, before the width.
  [[nodiscard]] std::optional<std::size_t> place_of(Size size) const {
    std::size_t end = sides.size();
    for (int passed = 0; passed < 3 && end >= 2; ++passed, --end) {
      if (std::cmp_equal(sides[end - 2], size.height) && std::cmp_equal(sides[end - 1], size.width)) return end - 2;
    }
    return std::nullopt;
  }
  [[nodiscard]] std::uint64_t product(std::size_t from, std::size_t to) const {
    return std::accumulate(sides.data() + from, sides.data() + to, std::uint64_t{1}, std::multiplies());
  }
};

std::optional<ArrayShape> shape_in(std::string_view text) {
  const std::size_t key = text.starts_with("shape=(") ? 0 : text.starts_with('{') ? text.find("\"shape\":") : text.npos;
  const std::size_t open = text.find_first_of("[(", key);
  const std::size_t close = text.find_first_of("])", open);
  if (close == std::string_view::npos) return std::nullopt;
  ArrayShape shape{open + 1, close - open - 1};
  for (std::size_t at = open; at < close; at = text.find(',', at + 1)) {
    if (const auto side = decimal_in(text.substr(at + 1, close - at))) shape.sides.push_back(as_count(*side));
  }
  return shape;
}

/// The description, unless it said nothing but the shape.
void drop_shaped(Fields& image, const ArrayShape& shape, std::string_view text, Losses& losses) {
  if (text.size() > shape.length + "{\"shape\": []}"sv.size()) lose_metadata(losses, "its description of an array");
  image.erase(tag::description);
}

void move_imagej(std::string& text, const Movement& movement, Losses& losses) {
  if (!movement.is_upright()) {
    if (erase_imagej_keys(text, {"xorigin", "yorigin"})) lose_metadata(losses, "its origin");
    return;
  }
  const auto origin =
      movement.point(imagej_number(text, "xorigin").value_or(0), imagej_number(text, "yorigin").value_or(0));
  if (!erase_imagej_keys(text, {"xorigin", "yorigin"})) return;
  text += fmt::format("{}xorigin={}\nyorigin={}\n", text.ends_with('\n') ? "" : "\n", origin[0], origin[1]);
}

void move_ome(std::string& text, const Movement& movement, Losses& losses) {
  Xml ome(text);
  if (!ome.valid()) return;
  for (Xml::Item* pixels : ome.find_all(ome.root().space, "Pixels")) {
    Xml::Item* width = ome.find("", "SizeX", pixels);
    Xml::Item* height = ome.find("", "SizeY", pixels);
    if (width == nullptr || height == nullptr || width->number() != movement.from.width ||
        height->number() != movement.from.height) {
      lose_metadata(losses, "its OME description");  // Its other images went ways that we do not know.
      return text.clear();
    }
    ome.set(width, movement.to.width);
    ome.set(height, movement.to.height);
    const std::array steps{ome.find("", "PhysicalSizeX", pixels), ome.find("", "PhysicalSizeY", pixels)};
    if (steps[0] == nullptr && steps[1] == nullptr) continue;
    const auto step = [&](int axis) { return steps[axis] != nullptr ? steps[axis]->number().value_or(NAN) : NAN; };
    const auto density = movement.density(1 / step(0), 1 / step(1));
    for (const int axis : {0, 1}) density ? ome.set(steps[axis], 1 / (*density)[axis]) : ome.remove(steps[axis]);
    if (!density) lose_metadata(losses, "the size of its pixels");
  }
  if (ome.remove_if([](const Xml::Item& item) { return item.name == "ROI" || item.name == "ROIRef"; })) {
    lose_metadata(losses, "its regions");
  }
  ome.update(text);
}

/// Whether it describes so many pages, of the frame's samples.
bool ome_fits(std::string_view text, const Frame& frame, std::size_t pages) {
  Xml ome(text);
  if (!ome.valid()) return false;
  double planes = 0;
  for (Xml::Item* pixels : ome.find_all(ome.root().space, "Pixels")) {
    const auto value = [&](std::string_view name) {
      const Xml::Item* item = ome.find("", name, pixels);
      return item != nullptr ? item->value() : ""sv;
    };
    const auto side = [&](std::string_view name) { return decimal_in(value(name)).value_or(1); };

    planes += side("SizeZ") * side("SizeT") * side("SizeC") / side("SamplesPerPixel");
    if (side("SamplesPerPixel") != samples_of_pixel(frame) && pages == 1) return false;
  }
  return planes == static_cast<double>(pages) || mentions(text, "FileName=");  // Other files may hold the rest.
}

void store_description(Fields& image, const std::string& text) {
  if (text == text_of(image, tag::description)) return;
  text.empty() ? void(image.erase(tag::description)) : void(image[tag::description] = text_field(text));
}

}  // namespace

std::uint64_t slices_in_one_directory(std::string_view description, std::uint64_t width, std::uint64_t height,
                                      std::uint64_t samples) {
  if (is_imagej(description)) return as_count(imagej_number(description, "images").value_or(1));
  const std::optional<ArrayShape> shape = shape_in(description);
  const std::uint64_t page = width * height * samples;
  return shape && page != 0 ? shape->product(0, shape->sides.size()) / page : 1;
}

bool names_a_unit(std::string_view description) {
  return is_ome(description) || (is_imagej(description) && imagej_place(description, "unit"));
}

void move_description(Fields& image, const Movement& movement, Losses& losses) {
  std::string text(text_of(image, tag::description));
  if (is_imagej(text)) {
    move_imagej(text, movement, losses);
  } else if (is_ome(text)) {
    move_ome(text, movement, losses);
  } else if (std::optional<ArrayShape> shape = shape_in(text)) {
    const auto place = shape->place_of(movement.from);
    if (!place) return drop_shaped(image, *shape, text, losses);
    shape->sides[*place] = movement.to.height;
    shape->sides[*place + 1] = movement.to.width;
    text.replace(shape->start, shape->length, fmt::format("{}", fmt::join(shape->sides, ", ")));
  } else if (text.starts_with("Aperio") || text.starts_with("<?xml") || text.starts_with("<MetaData>")) {
    lose_metadata(losses, "its instrument's description, which states sizes");
    text.clear();
  }
  store_description(image, text);
}

void revalue_description(Fields& image) {
  std::string text(text_of(image, tag::description));
  if (is_imagej(text) && erase_imagej_keys(text, {"min", "max"})) store_description(image, text);
}

void retype_description(Fields& page) {
  std::string text(text_of(page, tag::description));
  if (!is_ome(text)) return;
  const std::uint64_t bits = count_of(page, tag::bits, 1);
  const std::uint64_t kind = count_of(page, tag::sample_format, 1);
  const std::string type = kind == 3   ? (bits == 64 ? "double" : "float")
                           : bits == 1 ? "bit"
                                       : fmt::format("{}int{}", kind == 2 ? "" : "u", bits);
  Xml ome(text);
  Xml::Item* pixels = ome.valid() ? ome.find(ome.root().space, "Pixels") : nullptr;
  Xml::Item* stated = pixels != nullptr ? ome.find("", "Type", pixels) : nullptr;
  if (stated == nullptr || stated->value() == type) return;
  ome.set(stated, type);
  ome.remove(ome.find("", "SignificantBits", pixels));
  store_description(page, ome.text());
}

void fit_description(Contents& contents, std::size_t index, FileFormat format, Losses& losses) {
  Frame& frame = contents.frames[index];
  Fields& image = frame.metadata.exif.image;
  const std::size_t pages = format == FileFormat::tiff ? contents.frames.size() - index : 1;
  std::string text(text_of(image, tag::description));
  if (is_imagej(text)) {
    if (imagej_number(text, "images").value_or(1) == static_cast<double>(contents.frames.size())) return;
    erase_imagej_keys(text, {"images", "channels", "slices", "frames", "hyperstack"});
  } else if (is_ome(text)) {
    if (format == FileFormat::tiff && (index > 0 || ome_fits(text, frame, pages))) return;
    lose_metadata(losses, "its OME description");
    text.clear();
  } else if (const std::optional<ArrayShape> shape = shape_in(text)) {
    const auto place = shape->place_of(frame.size);
    const std::uint64_t samples = samples_of_pixel(frame);
    const std::uint64_t planes = frame.stored.planar ? samples : 1;
    const std::uint64_t before = place ? shape->product(0, *place) : 0;
    const bool fits = format == FileFormat::tiff && place && before % planes == 0 && before / planes <= pages &&
                      shape->product(*place + 2, shape->sides.size()) * planes == samples &&
                      (planes == 1 || (*place > 0 && shape->sides[*place - 1] == planes));
    if (!fits) return drop_shaped(image, *shape, text, losses);
    for (const std::string_view one_directory : {R"(, "truncated": true)", R"("truncated": true, )"}) {
      if (const std::size_t at = text.find(one_directory); at != std::string::npos)
        text.erase(at, one_directory.size());
    }
  }
  store_description(image, text);
}

}  // namespace texflow::io
