// A document scanner: finds a page's corners among its edges, straightens it, and makes it black and white.
// It takes an optional WIDTH and HEIGHT.
#include <texflow/opencv.hpp>
#include <texflow/texflow.hpp>

#include "side_by_side.hpp"

namespace tf = texflow;

namespace {

/// x + y and x - y. The edge pixels where they are least and greatest are the page's corners.
struct Ramps {
  explicit Ramps(cv::Size size) : sum(size), difference(size) {
    sum.forEach([](float& value, const int* at) { value = static_cast<float>(at[1] + at[0]); });
    difference.forEach([](float& value, const int* at) { value = static_cast<float>(at[1] - at[0]); });
  }
  cv::Mat1f sum;
  cv::Mat1f difference;
};

cv::Mat straightening(const std::vector<cv::Point>& corners, cv::Size2f page) {
  const std::vector<cv::Point2f> upright{{0, 0}, {page.width, 0}, {page.width, page.height}, {0, page.height}};
  return cv::getPerspectiveTransform(std::vector<cv::Point2f>(corners.begin(), corners.end()), upright);
}

// One text for both libraries: only the namespace differs.
#define SCAN(lib)                                                                                   \
  [](const cv::Mat& frame, const Ramps& ramps, cv::Size size, cv::Mat& page) {                      \
    cv::Mat grey;                                                                                   \
    cv::Mat edges;                                                                                  \
    std::vector<cv::Point> corners(4);                                                              \
    lib::cvtColor(frame, grey, cv::COLOR_BGR2GRAY);                                                 \
    lib::GaussianBlur(grey, edges, {5, 5}, 1.2);                                                    \
    lib::Canny(edges, edges, 50, 150);                                                              \
    lib::minMaxLoc(ramps.sum, nullptr, nullptr, corners.data(), &corners[2], edges);                \
    lib::minMaxLoc(ramps.difference, nullptr, nullptr, &corners[3], &corners[1], edges);            \
    lib::warpPerspective(grey, page, straightening(corners, size), size);                           \
    lib::adaptiveThreshold(page, page, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, 25, 25); \
  }
constexpr auto scan_with_opencv = SCAN(cv);
constexpr auto scan_with_texflow = SCAN(tf::ocv);

// Columns 2 to 5 of a MinMax are the places. The result maps the unit square to the corners.
constexpr const char* fit_page = R"(
Pixel corner(Image found, int column, int ramp) {
  return pixel(channel(at(found, column, 0), ramp), channel(at(found, column + 1, 0), ramp), 1, 0);
}
Pixel stage(int x, Image found) {
  const Pixel a = corner(found, 2, 0), b = corner(found, 4, 1), c = corner(found, 4, 0), d = corner(found, 2, 1);
  const Pixel p = b - c, q = d - c, skew = a - b + c - d;
  const float area = p.x * q.y - p.y * q.x;
  if (x == 0) return b * (1 + (skew.x * q.y - skew.y * q.x) / area) - a;
  return x == 1 ? d * (1 + (p.x * skew.y - p.y * skew.x) / area) - a : a;
})";

constexpr const char* straighten = R"(
Pixel stage(int x, int y, Image grey, Image map) {
  const Pixel p = at(map, 0, 0) * ((float)x / WIDTH) + at(map, 1, 0) * ((float)y / HEIGHT) + at(map, 2, 0);
  return sample(grey, p.x / p.z, p.y / p.z);
})";

/// The corners never leave the device.
tf::Pipeline scanner(tf::Size size) {
  tf::Graph graph;
  const tf::Node grey =
      graph.input(tf::Format::u8x3) | tf::Color({.from = tf::Color::Order::bgr, .to = tf::Color::Order::grey});
  const tf::Node edges = grey | tf::Gaussian({.sigma = 1.2, .size = {5, 5}}) | tf::Canny({.low = 50, .high = 150});
  const tf::Node ramps =
      edges | tf::Custom({.source = "Pixel stage(int x, int y, Pixel p) { return pixel(x + y, x - y, 0, 0); }",
                          .to = tf::Depth::s16,
                          .channels = 2});
  const tf::Node map =
      tf::MinMax({.masked = true})(ramps, edges) | tf::Custom({.source = fit_page, .channels = 3, .size = {3, 1}});
  graph.output(tf::Custom({.source = straighten, .size = size})(grey, map) |
               tf::AdaptiveThreshold({.size = 25, .offset = 25}));
  return graph.compile();
}

cv::Mat photograph(cv::Size2f size) {
  cv::Mat page(800, 600, CV_8UC3, cv::Scalar::all(225));
  for (int y = 90; y < 760; y += 60)
    cv::putText(page, "The quick brown fox", {50, y}, cv::FONT_HERSHEY_SIMPLEX, 1.5, {}, 4);
  const auto at = [&](float x, float y) { return cv::Point(cv::Point2f(x * size.width, y * size.height)); };
  const cv::Mat map =
      straightening({at(0.3F, 0.1F), at(0.72F, 0.14F), at(0.78F, 0.92F), at(0.24F, 0.88F)}, page.size());
  cv::Mat frame;
  cv::warpPerspective(page, frame, map, size, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_CONSTANT,
                      {40, 60, 80});
  return with_grain(frame, 3);
}

}  // namespace

int main(int argc, char** argv) try {
  const cv::Mat frame = photograph(frame_size(argc, argv));
  const Ramps ramps(frame.size());
  const cv::Size size(frame.rows * 3 / 4, frame.rows);
  const tf::Pipeline pipeline = scanner({size.width, size.height});

  cv::Mat before;
  cv::Mat after;
  cv::Mat chained;
  report_time("cv", [&] { scan_with_opencv(frame, ramps, size, before); });
  report_time("texflow::ocv", [&] { scan_with_texflow(frame, ramps, size, after); });
  report_time("one graph", [&] { tf::ocv::run(pipeline, frame, chained); });

  // A warp may be a level off, which now and then tips a pixel.
  const int differing = std::max(cv::countNonZero(before != after), cv::countNonZero(before != chained));
  const int ink = cv::countNonZero(before == 0);
  std::cout << differing << " pixels differ from OpenCV's, which has " << ink << " of ink\n";
  return differing < ink / 50 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
