#include "metadata/xmp.h"

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <sstream>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace pixlathe::cli {
namespace {

/// Empty if `packet` is not XML.
pugi::xml_document parse_packet(ByteView packet) {
  pugi::xml_document document;
  if (!document.load_buffer(packet.data(), packet.size(), pugi::parse_default | pugi::parse_pi)) {
    document.reset();
  }
  return document;
}

/// A property is an attribute or a child of a top-level description.
pugi::xpath_node_set select_properties(const pugi::xml_document& document) {
  return document.select_nodes("//rdf:RDF/rdf:Description/@* | //rdf:RDF/rdf:Description/*");
}

std::string_view get_name(const pugi::xpath_node& property) {
  return property.attribute().empty() ? property.node().name() : property.attribute().name();
}

std::string get_value(const pugi::xpath_node& property) {
  const pugi::xml_node node = property.node();
  if (const pugi::xml_node translations = node.child("rdf:Alt"); !translations.empty()) {
    return translations.child_value("rdf:li");
  }
  std::string value = node.empty() ? property.attribute().value() : node.child_value();
  for (const pugi::xml_node item : node.first_child().children("rdf:li")) {
    value.append(value.empty() ? "" : "; ").append(item.child_value());
  }
  return value;
}

}  // namespace

XmpProperties parse_xmp_properties(ByteView packet) {
  const pugi::xml_document document = parse_packet(packet);
  XmpProperties properties;
  for (const pugi::xpath_node& property : select_properties(document)) {
    properties.emplace(get_name(property), get_value(property));
  }
  return properties;
}

Bytes remove_stale_xmp(ByteView packet) {
  constexpr std::array stale_prefixes{"tiff:Orientation",
                                      "tiff:ImageWidth",
                                      "tiff:ImageLength",
                                      "exif:PixelXDimension",
                                      "exif:PixelYDimension",
                                      "exif:ColorSpace",
                                      "photoshop:ICCProfile",
                                      "photoshop:ColorMode",
                                      "xmp:Thumbnails",
                                      "xmpNote:",
                                      "hdrgm:",
                                      "Container:",
                                      "GContainer:",
                                      "GCamera:",
                                      "GDepth:",
                                      "GImage:"};
  const pugi::xml_document document = parse_packet(packet);
  for (const pugi::xpath_node& property : select_properties(document)) {
    if (std::ranges::any_of(stale_prefixes, [&](const char* prefix) {
          return get_name(property).starts_with(prefix);
        })) {
      property.attribute().empty() ? property.parent().remove_child(property.node())
                                   : property.parent().remove_attribute(property.attribute());
    }
  }
  std::ostringstream text;
  document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
  return text.str();
}

}  // namespace pixlathe::cli
