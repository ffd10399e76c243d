// XMP, and the XML in OME's and GDAL's tags, as a flat list of names with their namespaces.
// pugixml parses it. Exempi prints to standard error when a packet is damaged, and keeps every namespace that it meets.
#pragma once

#include <functional>
#include <map>
#include <pugixml.hpp>

#include "runtime/io/containers/bytes.hpp"

namespace texflow::io {

namespace xmp_space {
inline constexpr std::string_view rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
                                  basic = "http://ns.adobe.com/xap/1.0/", note = "http://ns.adobe.com/xmp/note/",
                                  tiff = "http://ns.adobe.com/tiff/1.0/", exif = "http://ns.adobe.com/exif/1.0/",
                                  photoshop = "http://ns.adobe.com/photoshop/1.0/",
                                  iptc_extension = "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
                                  develop = "http://ns.adobe.com/camera-raw-settings/1.0/",
                                  panorama = "http://ns.google.com/photos/1.0/panorama/",
                                  regions = "http://www.metadataworkinggroup.com/schemas/regions/",
                                  area = "http://ns.adobe.com/xmp/sType/Area#",
                                  dimensions = "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
                                  windows_region = "http://ns.microsoft.com/photo/1.2/t/Region#";
}

class Xml {
 public:
  /// An element or an attribute: RDF writes a property as either.
  struct Item {
    std::string_view space;
    std::string_view name;  ///< Without its prefix.
    pugi::xml_node element;
    pugi::xml_attribute attribute;
    std::size_t parent = 0;  ///< The root's is itself.
    std::size_t end = 0;     ///< Of the items within it, which follow it.
    bool removed = false;

    [[nodiscard]] std::string_view value() const;
    [[nodiscard]] std::optional<double> number() const { return decimal_in(value()); }
    [[nodiscard]] bool is(std::string_view in_space, std::string_view named) const {
      return name == named && space == in_space;
    }
  };

  explicit Xml(std::string_view text);
  Xml(const Xml&) = delete;
  Xml& operator=(const Xml&) = delete;

  /// If not, it has no items.
  [[nodiscard]] bool valid() const { return !items_.empty(); }
  /// In the order of the text, at any depth.
  std::vector<Item*> find_all(std::string_view space, std::string_view name, const Item* within = nullptr);
  Item* find(std::string_view space, std::string_view name, const Item* within = nullptr);
  Item& parent_of(const Item& item) { return items_[item.parent]; }
  [[nodiscard]] const Item& root() const { return items_.front(); }

  /// These do nothing to a null item.
  void set(Item* item, const std::string& value);
  void set(Item* item, double value);
  void remove(Item* item);
  /// Whether any was removed.
  bool remove_if(const std::function<bool(const Item&)>& unwanted);

  /// In UTF-8, and without comments. Empty if nothing is left.
  [[nodiscard]] std::string text() const;
  /// Replaces `original` only if something changed, or it is not UTF-8.
  void update(std::string& original) const;

 private:
  using Scope = std::map<std::string_view, std::vector<std::string_view>>;
  bool index(pugi::xml_node element, std::size_t parent, Scope& scope, int depth);

  pugi::xml_document document_;
  std::vector<Item> items_;
  bool changed_ = false;
};

/// JPEG holds a packet of at most 64 KiB, and the rest of its properties in an extension.
struct SplitXmp {
  std::string packet;
  std::string extension;
  std::string digest;  ///< Of the extension: 32 hexadecimal digits.
};
/// Nothing if it is no XMP, or cannot be made to fit.
std::optional<SplitXmp> split_xmp(std::string_view xmp, std::size_t room);
std::optional<std::string> joined_xmp(std::string_view packet, std::string_view extension);

}  // namespace texflow::io
