#include "runtime/io/meaning/xmp_geometry.hpp"

#include "runtime/io/containers/xml.hpp"

namespace texflow::io {
namespace {

double number_or(const Xml::Item* item, double absent) {
  return item != nullptr ? item->number().value_or(absent) : absent;
}

/// Removes the entry of the list that holds the item: a region that is no longer in the picture.
void remove_list_entry(Xml& xmp, Xml::Item* item) {
  Xml::Item* entry = item;
  while (entry != &xmp.root() && !entry->is(xmp_space::rdf, "li")) entry = &xmp.parent_of(*entry);
  xmp.remove(entry != &xmp.root() ? entry : item);
}

/// The Metadata Working Group's: a relative centre, and a size or a diameter.
void move_face_regions(Xml& xmp, const Movement& movement) {
  for (Xml::Item* area : xmp.find_all(xmp_space::regions, "Area")) {
    const auto part = [&](std::string_view name) { return xmp.find(xmp_space::area, name, area); };
    const double x = number_or(part("x"), 0);
    const double y = number_or(part("y"), 0);
    const double width = number_or(part("w"), 0);
    const double height = number_or(part("h"), 0);
    const auto moved = movement.relative_area({x - width / 2, y - height / 2, x + width / 2, y + height / 2});
    if (!moved) {
      remove_list_entry(xmp, area);
      continue;
    }
    const auto [left, top, right, bottom] = *moved;
    xmp.set(part("x"), (left + right) / 2);
    xmp.set(part("y"), (top + bottom) / 2);
    xmp.set(part("w"), right - left);
    xmp.set(part("h"), bottom - top);
    const Mapping& m = *movement.mapping;
    xmp.set(part("d"), number_or(part("d"), 0) * std::sqrt(std::abs(m[0] * m[4] - m[1] * m[3])) *
                           std::min(movement.from.width, movement.from.height) /
                           std::min(movement.to.width, movement.to.height));
  }
  for (Xml::Item* size : xmp.find_all(xmp_space::regions, "AppliedToDimensions")) {
    xmp.set(xmp.find(xmp_space::dimensions, "w", size), movement.to.width);
    xmp.set(xmp.find(xmp_space::dimensions, "h", size), movement.to.height);
  }
}

/// Windows': a relative corner and size, between commas.
void move_windows_regions(Xml& xmp, const Movement& movement) {
  for (Xml::Item* rectangle : xmp.find_all(xmp_space::windows_region, "Rectangle")) {
    if (rectangle->removed) continue;
    std::array<double, 4> numbers{};
    std::string_view rest = rectangle->value();
    for (double& number : numbers) {
      number = decimal_in(rest).value_or(0);
      rest.remove_prefix(rest.find(',') + 1);
    }
    const auto [x, y, width, height] = numbers;
    if (const auto moved = movement.relative_area({x, y, x + width, y + height})) {
      const auto [left, top, right, bottom] = *moved;
      xmp.set(rectangle, fmt::format("{:.6f}, {:.6f}, {:.6f}, {:.6f}", left, top, right - left, bottom - top));
    } else {
      remove_list_entry(xmp, rectangle);
    }
  }
}

/// Google's: where the picture lies within the whole sphere, in pixels. False if it cannot follow.
bool move_panorama(Xml& xmp, const Movement& movement) {
  if (!movement.is_upright()) return false;
  const Mapping& m = *movement.mapping;
  const auto follow_axis = [&](std::string_view side, std::string_view edge, int from, int to, double scale,
                               double shift) {
    Xml::Item* whole = xmp.find(xmp_space::panorama, fmt::format("FullPano{}Pixels", side));
    Xml::Item* part = xmp.find(xmp_space::panorama, fmt::format("CroppedAreaImage{}Pixels", side));
    Xml::Item* offset = xmp.find(xmp_space::panorama, fmt::format("CroppedArea{}Pixels", edge));
    if (whole == nullptr || offset == nullptr) return movement.is_stretch();
    scale *= from / std::max(number_or(part, from), 1.0);  // Another program may have resized it without a word.
    xmp.set(whole, std::round(number_or(whole, 0) * scale));
    xmp.set(offset, std::round(number_or(offset, 0) * scale - shift) + 0.0);
    xmp.set(part, to);
    return true;
  };
  return follow_axis("Width", "Left", movement.from.width, movement.to.width, m[0], m[2]) &&
         follow_axis("Height", "Top", movement.from.height, movement.to.height, m[4], m[5]);
}

bool is_relative_region(const Xml::Item& item) {
  return item.is(xmp_space::iptc_extension, "ImageRegion") || item.is("http://ns.acdsee.com/regions/", "Regions");
}

/// Settings of a raw converter that say where to crop, retouch or brush.
bool is_placed_setting(const Xml::Item& item) {
  return item.space == xmp_space::develop &&
         (item.name.starts_with("Crop") || item.name == "HasCrop" || item.name.starts_with("Retouch") ||
          item.name.ends_with("BasedCorrections"));
}

/// A lens's centre and focal length in pixels, as drones and mapping cameras state them.
bool is_calibration(const Xml::Item& item) {
  return is_among(item.name, {"CalibratedFocalLength", "CalibratedOpticalCenterX", "CalibratedOpticalCenterY",
                              "DewarpData", "VignettingCenter", "VignettingPolynomial"});
}

}  // namespace

void move_xmp(std::string& packet, const Movement& movement, Losses& losses) {
  if (packet.empty()) return;
  Xml xmp(packet);
  const auto drop = [&](const char* what, const std::function<bool(const Xml::Item&)>& unwanted) {
    if (xmp.remove_if(unwanted)) lose_metadata(losses, what);
  };
  if (movement.mapping) {
    move_face_regions(xmp, movement);
    move_windows_regions(xmp, movement);
  } else {
    drop("its regions", [](const Xml::Item& item) {
      return item.is(xmp_space::regions, "Regions") || item.is("http://ns.microsoft.com/photo/1.2/", "RegionInfo");
    });
  }
  const auto units = xmp.find_all(xmp_space::iptc_extension, "rbUnit");
  const bool in_pixels = std::ranges::any_of(units, [](const Xml::Item* unit) { return unit->value() != "relative"; });
  if (in_pixels || !movement.is_stretch()) drop("its regions", is_relative_region);
  if (!move_panorama(xmp, movement)) {
    drop("its mark as a panorama", [](const Xml::Item& item) { return item.space == xmp_space::panorama; });
  }
  // Once applied, they are a record of how the picture was made from another.
  const Xml::Item* applied = xmp.find(xmp_space::develop, "AlreadyApplied");
  if (!movement.is_stretch() && (applied == nullptr || applied->value() != "True")) {
    drop("the crop and the masks of its raw settings", is_placed_setting);
  }
  drop("its lens's calibration", is_calibration);
  xmp.remove_if([](const Xml::Item& item) {  // EXIF's own fields follow.
    return item.space == xmp_space::exif &&
           (item.name == "SubjectArea" || item.name == "SubjectLocation" || item.name.starts_with("FocalPlane"));
  });
  xmp.update(packet);
}

}  // namespace texflow::io
