#include "runtime/io/containers/xml.hpp"

#include <fmt/format.h>
#include <md5.h>

namespace texflow::io {
namespace {

struct XmlText final : pugi::xml_writer {
  void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }
  std::string text;
};

std::string xml_text_of(pugi::xml_node node) {
  XmlText writer;
  node.print(writer, "", pugi::format_raw | pugi::format_no_declaration, pugi::encoding_utf8);
  return std::move(writer.text);
}

/// The prefix that the attribute declares, which is empty for the default namespace.
std::optional<std::string_view> declared_prefix(pugi::xml_attribute attribute) {
  const std::string_view name = attribute.name();
  if (name == "xmlns") return ""sv;
  return name.starts_with("xmlns:") ? std::optional(name.substr(6)) : std::nullopt;
}

/// The `rdf:Description`s that hold the top properties.
std::vector<Xml::Item*> descriptions_of(Xml& xml) {
  std::vector<Xml::Item*> found = xml.find_all(xmp_space::rdf, "Description");
  std::erase_if(found, [&](const Xml::Item* item) { return !xml.parent_of(*item).is(xmp_space::rdf, "RDF"); });
  return found;
}

bool is_top_property(Xml& xml, const Xml::Item& item) {
  const Xml::Item& parent = xml.parent_of(item);
  return item.space != xmp_space::rdf && parent.is(xmp_space::rdf, "Description") &&
         xml.parent_of(parent).is(xmp_space::rdf, "RDF");
}

}  // namespace

std::string_view Xml::Item::value() const { return attribute.empty() ? element.text().get() : attribute.value(); }

Xml::Xml(std::string_view text) {
  const bool wide = text.substr(0, 4).find('\0') != std::string_view::npos;
  if (!wide) text = text.substr(0, text.find('\0'));
  constexpr unsigned options =
      pugi::parse_default | pugi::parse_pi | pugi::parse_declaration | pugi::parse_ws_pcdata_single;
  if (!document_.load_buffer(text.data(), text.size(), options, wide ? pugi::encoding_auto : pugi::encoding_utf8))
    return;
  changed_ = wide;
  if (wide && document_.first_child().type() == pugi::node_declaration) document_.remove_child(document_.first_child());
  Scope scope{{"xml", {"http://www.w3.org/XML/1998/namespace"}}};
  const auto is_element = [](pugi::xml_node node) { return node.type() == pugi::node_element; };
  const bool one_root = std::count_if(document_.begin(), document_.end(), is_element) == 1;
  if (!one_root || !index(document_.document_element(), 0, scope, 0)) items_.clear();
}

bool Xml::index(pugi::xml_node element, std::size_t parent, Scope& scope, int depth) {
  constexpr int deepest = 64;
  if (depth > deepest) return false;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (const auto prefix = declared_prefix(attribute)) scope[*prefix].emplace_back(attribute.value());
  }
  const auto add = [&](std::string_view name, pugi::xml_attribute attribute, std::size_t under) {
    const std::size_t colon = name.find(':');
    const bool prefixed = colon != std::string_view::npos;
    const auto& spaces = scope[prefixed ? name.substr(0, colon) : ""sv];
    const bool bound = !spaces.empty() && (prefixed || attribute.empty());
    items_.push_back(
        {bound ? spaces.back() : ""sv, name.substr(colon + 1), element, attribute, under, items_.size() + 1});
  };
  const std::size_t self = items_.size();
  add(element.name(), {}, parent);
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (!declared_prefix(attribute)) add(attribute.name(), attribute, self);
  }
  for (const pugi::xml_node child : element.children()) {
    if (child.type() == pugi::node_element && !index(child, self, scope, depth + 1)) return false;
  }
  items_[self].end = items_.size();
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (const auto prefix = declared_prefix(attribute)) scope[*prefix].pop_back();
  }
  return true;
}

std::vector<Xml::Item*> Xml::find_all(std::string_view space, std::string_view name, const Item* within) {
  std::vector<Item*> found;
  const std::size_t end = within != nullptr ? within->end : items_.size();
  for (std::size_t i = within != nullptr ? within - items_.data() + 1 : 0; i < end; ++i) {
    if (!items_[i].removed && items_[i].is(space, name)) found.push_back(&items_[i]);
  }
  return found;
}

Xml::Item* Xml::find(std::string_view space, std::string_view name, const Item* within) {
  const std::vector<Item*> found = find_all(space, name, within);
  return found.empty() ? nullptr : found.front();
}

void Xml::set(Item* item, const std::string& value) {
  if (item == nullptr || item->removed) return;
  changed_ = true;
  item->attribute.empty() ? item->element.text().set(value.c_str()) : item->attribute.set_value(value.c_str());
}

void Xml::set(Item* item, double value) { set(item, fmt::format("{:.10g}", value)); }

void Xml::remove(Item* item) {
  if (item == nullptr || item->removed) return;
  changed_ = true;
  std::for_each(item, items_.data() + item->end, [](Item& within) { within.removed = true; });
  item->attribute.empty() ? item->element.parent().remove_child(item->element)
                          : item->element.remove_attribute(item->attribute);
}

bool Xml::remove_if(const std::function<bool(const Item&)>& unwanted) {
  bool any = false;
  for (Item& item : items_) {
    if (item.removed || !unwanted(item)) continue;
    remove(&item);
    any = true;
  }
  return any;
}

std::string Xml::text() const { return valid() && !root().removed ? xml_text_of(document_) : std::string(); }

void Xml::update(std::string& original) const {
  if (changed_) original = text();
}

// The largest properties move, so that readers who know no extension still find the rights and the captions.
std::optional<SplitXmp> split_xmp(std::string_view xmp, std::size_t room) {
  constexpr std::size_t note_bytes = 200;
  Xml packet(xmp);
  Xml extension(xmp);
  const std::vector<Xml::Item*> descriptions = descriptions_of(packet);
  if (descriptions.empty()) return std::nullopt;
  std::size_t size = packet.text().size();
  if (size <= room) return SplitXmp{packet.text()};

  std::vector<std::pair<std::size_t, std::ptrdiff_t>> sizes;
  packet.remove_if([&](const Xml::Item& item) {
    if (is_top_property(packet, item)) {
      const std::size_t bytes =
          item.attribute.empty() ? xml_text_of(item.element).size() : item.name.size() + item.value().size();
      sizes.emplace_back(bytes, &item - &packet.root());
    }
    return false;
  });
  std::ranges::sort(sizes, std::greater());
  std::vector<bool> moves(packet.root().end);
  for (const auto& [bytes, place] : sizes) {
    if (size + note_bytes <= room) break;
    moves[place] = true;
    size -= std::min(size, bytes);
  }
  packet.remove_if([&](const Xml::Item& item) { return moves[&item - &packet.root()]; });
  extension.remove_if(
      [&](const Xml::Item& item) { return is_top_property(extension, item) && !moves[&item - &extension.root()]; });

  SplitXmp split{.extension = xml_text_of(extension.root().element)};
  std::array<char, MD5_DIGEST_STRING_LENGTH> digest{};
  MD5Data(as_bytes(split.extension).data(), split.extension.size(), digest.data());
  for (const char digit : std::string_view(digest.data())) split.digest += static_cast<char>(std::toupper(digit));
  pugi::xml_node description = descriptions.front()->element;
  description.remove_attribute("xmlns:xmpNote");
  description.append_attribute("xmlns:xmpNote") = xmp_space::note.data();
  description.append_attribute("xmpNote:HasExtendedXMP") = split.digest.c_str();
  split.packet = packet.text();
  return split.packet.size() <= room ? std::optional(std::move(split)) : std::nullopt;
}

std::optional<std::string> joined_xmp(std::string_view packet, std::string_view extension) {
  Xml whole(packet);
  Xml more(extension);
  Xml::Item* list = whole.find(xmp_space::rdf, "RDF");
  const std::vector<Xml::Item*> descriptions = descriptions_of(more);
  constexpr std::size_t most = 256;  // Each gets its own copy of the namespaces around it.
  if (list == nullptr || !list->attribute.empty() || !more.valid() || descriptions.size() > most) return std::nullopt;
  for (const Xml::Item* description : descriptions) {
    pugi::xml_node copy = list->element.append_copy(description->element);
    for (pugi::xml_node above = description->element.parent(); !above.empty(); above = above.parent()) {
      for (const pugi::xml_attribute attribute : above.attributes()) {
        if (declared_prefix(attribute) && copy.attribute(attribute.name()).empty()) copy.append_copy(attribute);
      }
    }
  }
  return whole.text();
}

}  // namespace texflow::io
