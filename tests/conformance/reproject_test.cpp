#include <numbers>
#include <opencv2/calib3d.hpp>
#include <texflow/text.hpp>

#include "runtime/execution/inspection.hpp"
#include "tests/conformance/warp_model.hpp"
#include "tests/support/described_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/running.hpp"

namespace texflow::test::warps::spheres {
namespace {

using enum Projection;
using std::numbers::pi;
using Ray = cv::Vec3d;

/// The columns are where each face's right, down and outward point: OpenGL's table, with y pointing down.
const std::array<cv::Matx33d, 6> faces{cv::Matx33d(0, 0, 1, 0, 1, 0, -1, 0, 0),
                                       {0, 0, -1, 0, 1, 0, 1, 0, 0},
                                       {1, 0, 0, 0, 0, -1, 0, 1, 0},
                                       {1, 0, 0, 0, 0, 1, 0, -1, 0},
                                       {1, 0, 0, 0, 1, 0, 0, 0, 1},
                                       {-1, 0, 0, 0, 1, 0, 0, 0, -1}};

int face_towards(Ray ray) {
  const auto facing = [&](const cv::Matx33d& face) {
    return face(0, 2) * ray[0] + face(1, 2) * ray[1] + face(2, 2) * ray[2];
  };
  return static_cast<int>(std::ranges::max_element(faces, {}, facing) - faces.begin());
}

/// One side of a reprojection. A fisheye has the one term k1.
struct Picture {
  Projection projection;
  Size size;
  double fov = 0;
  double k1 = 0;

  [[nodiscard]] bool is_cross() const { return size.width * 3 == size.height * 4; }
  [[nodiscard]] int side() const { return cvRound(std::sqrt(size.width * size.height / (is_cross() ? 12 : 6))); }
  [[nodiscard]] cv::Point corner(int face) const {
    const std::array<cv::Point, 6> cross{cv::Point{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}};
    const int columns = size.width / side();
    return side() * (is_cross() ? cross.at(face) : cv::Point(face % columns, face / columns));
  }
  [[nodiscard]] double radius(double angle) const {
    return projection == fisheye ? angle * (1 + k1 * angle * angle) : std::tan(angle);
  }
  [[nodiscard]] double focal() const { return size.width / 2.0 / radius(fov * pi / 360); }
  [[nodiscard]] cv::Vec2d centre() const { return {(size.width - 1) / 2.0, (size.height - 1) / 2.0}; }

  [[nodiscard]] std::optional<Ray> ray_at(cv::Vec2d at) const {
    const cv::Vec2d offset = at - centre();
    if (projection == perspective) return Ray(offset[0], offset[1], focal());
    if (projection == equirect) {
      const double east = offset[0] / size.width * 2 * pi, south = offset[1] / size.height * pi;
      return Ray(std::cos(south) * std::sin(east), std::sin(south), std::cos(south) * std::cos(east));
    }
    if (projection == fisheye) {
      const double wanted = cv::norm(offset) / focal();
      if (wanted > radius(pi)) return {};
      double angle = wanted;
      for (int turn = 0; turn < 6; ++turn) angle -= (radius(angle) - wanted) / (1 + 3 * k1 * angle * angle);
      return Ray(offset[0], offset[1], cv::norm(offset) / std::tan(angle));
    }
    for (int face = 0; face < 6; ++face) {
      const Ray own(2 * (at[0] - corner(face).x) + 1 - side(), 2 * (at[1] - corner(face).y) + 1 - side(), side());
      if (std::abs(own[0]) < side() && std::abs(own[1]) < side()) return faces.at(face) * own;
    }
    return {};
  }

  /// A face's neighbours are unfolded around it, and a corner is the mean of the three pixels that meet there.
  [[nodiscard]] cv::Scalar cube_pixel(const cv::Mat& image, int face, int i, int j) const {
    const int n = side(), column = std::clamp(i, 0, n - 1), row = std::clamp(j, 0, n - 1);
    const auto unfolded = [&](int x, int y) {
      const int beyond = std::abs(x - column) + std::abs(y - row);
      const Ray place = faces.at(face) * Ray(std::clamp(2 * x + 1 - n, -n, n), std::clamp(2 * y + 1 - n, -n, n),
                                             beyond > 0 ? std::max(n + 1 - 2 * beyond, 1 - n) : n);
      const int next = face_towards(place);
      const Ray own = faces.at(next).t() * place;
      return pixel_at(image, corner(next).x + cvRound((own[0] + n - 1) / 2),
                      corner(next).y + cvRound((own[1] + n - 1) / 2));
    };
    if (i == column || j == row) return unfolded(i, j);
    return (unfolded(i, row) + unfolded(column, j) + unfolded(column, row)) / 3.0;
  }

  [[nodiscard]] cv::Scalar seen(const cv::Mat& image, Ray ray, const Reading& reading, cv::Vec2d nudge) const {
    if (projection == cubemap) {
      const int face = face_towards(ray);
      const Ray own = faces.at(face).t() * ray;
      const cv::Vec2d at = (cv::Vec2d(own[0], own[1]) * (side() / own[2]) + cv::Vec2d::all(side() - 1)) / 2;
      return mixed(reading.method, at + nudge, [&](int i, int j) { return cube_pixel(image, face, i, j); });
    }
    if (projection == equirect) {
      const cv::Vec2d at(std::atan2(ray[0], ray[2]) / (2 * pi) * size.width,
                         std::asin(ray[1] / cv::norm(ray)) / pi * size.height);
      return mixed(reading.method, at + centre() + nudge, [&](int i, int j) {
        const int row = cv::borderInterpolate(j, size.height, cv::BORDER_REFLECT);
        return pixel_at(image, (i + size.width + (row == j ? 0 : size.width / 2)) % size.width, row);
      });
    }
    const double outward = std::hypot(ray[0], ray[1]), angle = std::atan2(outward, ray[2]);
    if (projection == perspective && angle > 1.5) return reading.scalar();
    return sampled(image, cv::Vec2d(ray[0], ray[1]) * (focal() * radius(angle) / outward) + centre() + nudge, reading);
  }
};

struct Conversion {
  Picture from, to;
  double yaw = 0, pitch = 0, roll = 0;
  Reading reading{};

  [[nodiscard]] Reproject::Options options(bool antialias) const {
    Reproject::Options options{.from = from.projection,
                               .to = to.projection,
                               .size = to.size,
                               .yaw = yaw,
                               .pitch = pitch,
                               .roll = roll,
                               .method = reading.method,
                               .border_value = reading.fill,
                               .antialias = antialias};
    if (from.fov > 0) options.from_fov = from.fov;
    if (to.fov > 0) options.fov = to.fov;
    if (from.k1 != 0) options.distortion = from.k1;
    if (to.k1 != 0) options.new_distortion = to.k1;
    return options;
  }

  [[nodiscard]] cv::Mat model(const cv::Mat& doubles, int samples, cv::Vec2d nudge = {}) const {
    const auto about = [](const Ray& axis, double degrees) {
      cv::Matx33d rotation;
      cv::Rodrigues(axis * (degrees * pi / 180), rotation);
      return rotation;
    };
    const cv::Matx33d turn = about({0, 1, 0}, yaw) * about({1, 0, 0}, pitch) * about({0, 0, 1}, roll);
    const auto colour = [&](cv::Vec2d at) {
      const std::optional<Ray> ray = to.ray_at(at);
      return ray ? from.seen(doubles, turn * *ray, reading, nudge) : reading.scalar();
    };
    return drawn(to.size, doubles.channels(), colour, samples);
  }

  [[nodiscard]] std::string name() const {
    constexpr std::array names{"perspective", "equirect", "cubemap", "fisheye"};
    return fmt::format("{} to {} {} at {},{},{}", names.at(static_cast<std::size_t>(from.projection)),
                       names.at(static_cast<std::size_t>(to.projection)), to_string(to.size), yaw, pitch, roll);
  }
};

std::vector<Picture> pictures_of(Projection projection) {
  switch (projection) {
    case perspective: return {{perspective, {62, 40}, 111}, {perspective, {26, 34}, 60}};
    case equirect: return {{equirect, {66, 32}}, {equirect, {38, 25}}};
    case fisheye: return {{fisheye, {52, 44}, 200, 0.03}, {fisheye, {30, 30}, 330}};
    default:
      return {{cubemap, {57, 38}}, {cubemap, {48, 36}}, {cubemap, {54, 9}}, {cubemap, {5, 30}}, {cubemap, {2, 3}}};
  }
}

CONFORMANCE("Reproject matches a model", "[warp][reproject]", 6) {
  const Projection from = sample.one_of({equirect, cubemap, fisheye, perspective});
  const Projection to = sample.one_of({equirect, cubemap, fisheye, perspective});
  const Format format = sample.format();
  Reading reading = reading_for(sample, format);
  reading.border = Border::constant;
  const Place place = sample.place();
  const std::vector<Picture> inputs = pictures_of(from), results = pictures_of(to);
  for (std::size_t i = 0; i < std::max(inputs.size(), results.size()); ++i) {
    const Conversion conversion{
        inputs[i % inputs.size()], results[i % results.size()], i % 2 == 0 ? 23.1 : -161.3, 37.7, -11.9, reading};
    const Tolerance tolerance{.outliers = sampling_outliers, .gain = reading.gain()};
    sample.add(nudged_case({conversion.name() + ' ' + reading.name(),
                            Reproject(conversion.options(false)),
                            {picture(conversion.from.size, format)},
                            {},
                            tolerance,
                            place},
                           conversion.to.size, [=](const cv::Mat& doubles, cv::Vec2d nudge) {
                             return conversion.model(doubles, 1, nudge);
                           }));
  }
}

TEST_CASE("Reprojections of a detailed picture are within 48 dB of 16x16 samples", "[warp][reproject]") {
  const Picture panorama{equirect, {512, 256}};
  for (const Conversion& conversion : {Conversion{panorama, {perspective, {32, 32}, 60}, 175, 10, 5},
                                       {panorama, {perspective, {33, 33}, 50}, 0, 90},
                                       {panorama, {perspective, {32, 32}, 70}, 40, -70},
                                       {{cubemap, {240, 160}}, {equirect, {56, 28}}, 20, 30},
                                       {{fisheye, {260, 260}, 220, 0.03}, {cubemap, {48, 32}}, 10, 20},
                                       {{perspective, {240, 200}, 100}, {fisheye, {36, 36}, 200, 0.03}, 25}}) {
    INFO(conversion.name());
    const cv::Mat image = detailed_picture(conversion.from.size);
    const cv::Mat model = conversion.model(to_double(image), 16);
    for (const Device& device : devices()) {
      CHECK(decibels(filtered(Reproject(conversion.options(true)), {image}, device), model) >= 48);
    }
  }
}

TEST_CASE("A large view is the same whichever variant makes it", "[warp][reproject]") {
  const cv::Mat noise = picture({4096, 2048}, Format::u8x3);
  for (const Device& device : devices()) {
    for (const double pitch : {10, 65}) {
      const Reproject view({.size = {161, 75}, .yaw = 178, .pitch = pitch, .roll = 10, .fov = 16});
      const Pipeline pipeline = compile_for_inputs(view, {noise}, device);
      const cv::Mat general = outputs_of(execution::with_variant(pipeline, "direct"), {noise}).front();
      for (const std::string& variant : execution::variant_names(pipeline, {size_of(noise)})) {
        INFO(variant << " at pitch " << pitch);
        CHECK(mismatch(outputs_of(execution::with_variant(pipeline, variant), {noise}).front(), general) == "");
      }
    }
  }
}

double largest_step(const cv::Mat& image) {
  const cv::Rect part(0, 0, image.cols - 1, image.rows - 1);
  return std::max(cv::norm(image(part), image(part + cv::Point(1, 0)), cv::NORM_INF),
                  cv::norm(image(part), image(part + cv::Point(0, 1)), cv::NORM_INF));
}

TEST_CASE("Enlarged, the date line, the poles and a cube's edges and corners show no seam", "[warp][reproject]") {
  // Each view enlarges at least 64 times, so that a seam would be a step of tens of levels.
  const auto check_smooth = [](const cv::Mat& image, Projection from, double yaw, double pitch) {
    INFO("at " << yaw << ',' << pitch);
    for (const Device& device : devices()) {
      const Reproject view({.from = from, .size = {48, 48}, .yaw = yaw, .pitch = pitch, .roll = 20, .fov = 6});
      CHECK(largest_step(filtered(view, {image}, device)) <= 6);
    }
  };
  check_smooth(picture({32, 16}, Format::u8x3), equirect, 180, 7);
  const Picture coarse{equirect, {32, 16}};
  const auto slope = [&](cv::Vec2d at) { return cv::Scalar::all(128 + 1000 * coarse.ray_at(at).value_or(Ray())[0]); };
  cv::Mat sloping;
  drawn(coarse.size, 3, slope).convertTo(sloping, CV_8U);
  for (const double pitch : {90, -90}) check_smooth(sloping, equirect, 0, pitch);

  const cv::Mat cube = picture({18, 12}, Format::u8x3);
  for (const double yaw : {0, 90, 180, 270}) {
    for (const auto& [turn, pitch] : {std::pair{45.0, 9.0}, {9, 44.6}, {9, -44.6}, {45, 35.26}, {45, -35.26}}) {
      check_smooth(cube, cubemap, yaw + turn, pitch);
    }
  }
}

TEST_CASE("Yaw looks right, pitch looks up, roll is clockwise, and inverse undoes them", "[warp][reproject]") {
  cv::Mat cube(8, 48, CV_8UC3);
  for (int face = 0; face < 6; ++face) cube.colRange(8 * face, 8 * face + 8) = cv::Scalar::all(face);
  enum Face : uchar { right, left, up, down, front, back };
  for (const Device& device : devices()) {
    // At the centre of the view, and at its right edge.
    const auto faces_seen = [&](const std::string& angles) {
      const cv::Mat view =
          filtered(parse_pipeline("reproject from=cubemap fov=140 size=65x1 " + angles), {cube}, device);
      return std::pair{Face{view.at<cv::Vec3b>(32)[0]}, Face{view.at<cv::Vec3b>(64)[0]}};
    };
    CHECK(faces_seen("") == std::pair{front, right});
    CHECK(faces_seen("yaw=90") == std::pair{right, back});
    CHECK(faces_seen("yaw=90 pitch=90") == std::pair{up, back});
    CHECK(faces_seen("roll=90") == std::pair{front, down});
    CHECK(faces_seen("yaw=90 pitch=90 inverse=true") == std::pair{left, down});
  }
}

CONFORMANCE("Reproject undistorts as cv::fisheye does", "[warp][reproject]", 1) {
  const cv::Matx33d camera(61.5, 0, 66.2, 0, 60.3, 44.7, 0, 0, 1), view(31.1, 0.4, 40.9, 0, 30.8, 30.1, 0, 0, 1);
  const std::vector<double> terms{-0.04, 0.02, -0.01, 0.002};
  constexpr Size size{83, 59};
  const Reproject filter({.from = fisheye,
                          .size = size,
                          .camera = std::vector(camera.val, camera.val + 9),
                          .distortion = terms,
                          .new_camera = std::vector(view.val, view.val + 9),
                          .antialias = false});
  const auto model = [=](const cv::Mat& doubles, cv::Vec2d nudge) {
    cv::Mat xs;
    cv::Mat ys;
    cv::fisheye::initUndistortRectifyMap(camera, terms, cv::Matx33d::eye(), view, {size.width, size.height}, CV_32F, xs,
                                         ys);
    return drawn(size, 1, [&](cv::Vec2i at) {
      return sampled(doubles, cv::Vec2d(xs.at<float>(at[1], at[0]), ys.at<float>(at[1], at[0])) + nudge, {});
    });
  };
  sample.add(nudged_case({"cv::fisheye", filter, {picture({133, 91}, Format::u16x1)}, {}, {}}, size, model));
}

TEST_CASE("Reproject's default sizes keep the detail, and it refuses what has no meaning", "[warp][reproject]") {
  const Device card = described_device(cuda_card());
  const auto size_from = [&](const std::string& keys, Size input) {
    return compile(parse_pipeline("reproject " + keys), Format::u8x3, card).output_size(input);
  };
  CHECK(size_from("", {4096, 2048}) == Size{1024, 1024});
  CHECK(size_from("to=cubemap", {4096, 2048}) == Size{3072, 2048});
  CHECK(size_from("from=cubemap to=equirect", {4096, 3072}) == Size{4096, 2048});
  CHECK(size_from("from=fisheye to=equirect fov=190", {1000, 1000}) == Size{2000, 1000});
  CHECK(size_from("from=fisheye", {1280, 960}) == Size{1280, 960});
  CHECK(size_from("to=equirect yaw=10", {999, 501}) == Size{999, 501});

  CHECK_REFUSED(size_from("from=cubemap", {100, 50}), "and 100x50 is not");
  CHECK_REFUSED(Reproject({.to = cubemap, .size = {64, 64}}), "square faces");
  CHECK_REFUSED(Reproject({.fov = 180}), "between 0 and 180, not 180");
  CHECK_REFUSED(Reproject({.to = fisheye, .fov = 0}), "above 0 and at most 360");
  CHECK_REFUSED(Reproject({.to = cubemap, .fov = 90}), "has no field of view");
  CHECK_REFUSED(Reproject({.camera = {9, 9, 4, 4}}), "the input sees all around, so it has no camera");
  CHECK_REFUSED(Reproject({.fov = 90, .new_camera = {9, 9, 4, 4}}), "not both");
  CHECK_REFUSED(Reproject({.from = fisheye, .to = equirect, .fov = 90, .from_fov = 90}), "give one");
  CHECK_REFUSED(Reproject({.from = perspective, .distortion = 0.1}), "distortion is for a fisheye input");
  CHECK_REFUSED(Reproject({.from = fisheye, .distortion = {0, 0, 0, 0, 0}}), "at most 4 numbers");
  CHECK_REFUSED(Reproject({.yaw = NAN}), "yaw must be finite");
}

}  // namespace
}  // namespace texflow::test::warps::spheres
