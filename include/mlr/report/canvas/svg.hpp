#pragma once

#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <mlr/core/text.hpp>
#include <mlr/report/canvas/geometry.hpp>
#include <mlr/report/canvas/style.hpp>
#include <mlr/report/markup/escape.hpp>
#include <mlr/report/markup/xml_text.hpp>

// SVG elements, in pixels. They use no ids and no style sheet, so images can share an HTML page.
namespace mlr::detail::plot {

/// To a tenth of a pixel.
inline std::string format_pixels(double value) {
  const long tenths = std::lround(10 * value);
  std::string text = (tenths < 0 ? "-" : "") + std::to_string(std::abs(tenths) / 10);
  if (tenths % 10 != 0) text += {'.', static_cast<char>('0' + std::abs(tenths) % 10)};
  return text;
}

inline std::string format_pixels(Point p) { return format_pixels(p.x) + ' ' + format_pixels(p.y); }

/// Builds one element. Values and content are written verbatim, so user text must be escaped.
class Element {
 public:
  explicit Element(std::string_view tag) : tag_(tag), text_(concat({"<", tag})) {}

  Element& set(std::string_view name, std::string_view value) {
    text_.append(" ").append(name).append("=\"").append(value) += '"';
    return *this;
  }
  Element& set(std::string_view name, double value) { return set(name, format_pixels(value)); }
  Element& set_size(const Box& box) { return set("width", box.width).set("height", box.height); }
  Element& set_box(const Box& box) { return set("x", box.left).set("y", box.top).set_size(box); }
  Element& set_view_box(const Box& box) {
    return set("viewBox",
               format_pixels({box.left, box.top}) + ' ' + format_pixels({box.width, box.height}));
  }
  Element& set_outline(Colour colour, double width) {
    return set("fill", "none").set("stroke", colour).set("stroke-width", width);
  }

  std::string close() const { return text_ + "/>\n"; }
  std::string close(std::initializer_list<TextPart> content) const {
    return concat({text_, ">", concat(content), "</", tag_, ">\n"});
  }

 private:
  std::string_view tag_;
  std::string text_;
};

inline std::string make_rectangle(const Box& box, Colour fill, Colour outline = "none") {
  return Element("rect").set_box(box).set("fill", fill).set("stroke", outline).close();
}

inline Element start_circle(Point centre, double radius) {
  return std::move(Element("circle").set("cx", centre.x).set("cy", centre.y).set("r", radius));
}

inline std::string make_circle(Point centre, double radius, Colour fill,
                               std::string_view opacity = "1") {
  return start_circle(centre, radius).set("fill", fill).set("fill-opacity", opacity).close();
}

inline std::string format_polyline(std::span<const Point> points) {
  std::string path;
  for (const Point p : points) path.append(path.empty() ? "M" : "L") += format_pixels(p);
  return path;
}

inline std::string make_stroked_path(std::string_view path, const Stroke& stroke) {
  if (path.empty()) return "";
  Element element("path");
  element.set("d", path).set_outline(stroke.colour, stroke.width);
  return (stroke.dashed ? element.set("stroke-dasharray", "4 5") : element).close();
}

enum class TextEffect { none, halo, vertical };

/// Escapes `text`. `anchor` is "start", "middle" or "end", and `at.y` is the middle of the line.
inline std::string make_text(Point at, std::string_view text, const Font& font,
                             std::string_view anchor, TextEffect effect = TextEffect::none) {
  if (text.empty()) return "";
  Element element("text");
  element.set("x", at.x).set("y", at.y + 0.35 * font.size).set("font-size", font.size);
  element.set("fill", font.colour).set("text-anchor", anchor);
  if (font.bold) element.set("font-weight", "bold");
  if (effect == TextEffect::halo)
    element.set("stroke", "#ffffff").set("stroke-width", 3).set("paint-order", "stroke");
  if (effect == TextEffect::vertical)
    element.set("transform", concat({"rotate(-90 ", format_pixels(at), ")"}));
  return element.close({escape(text, Format::html)});
}

/// Escapes `title`, which is for screen readers.
inline std::string make_svg_document(const Box& page, std::string_view title,
                                     const std::string& content) {
  Element svg("svg");
  svg.set("xmlns", "http://www.w3.org/2000/svg").set("role", "img").set_size(page);
  svg.set_view_box(page).set("font-family", "Helvetica, Arial, sans-serif");
  svg.set("stroke-linecap", "round").set("stroke-linejoin", "round");
  return svg.close({"\n<title>", escape(replace_invalid_utf8(title), Format::html), "</title>\n",
                    make_rectangle(page, "#ffffff"), content});
}

}  // namespace mlr::detail::plot
