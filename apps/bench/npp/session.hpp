// What a route needs in order to call NPP.
#pragma once

#include <npp.h>

#include <deque>

#include "apps/bench/npp/routes.hpp"

namespace texflow::bench::npp {

/// Lives while one route is timed. What the route's first call allocates, later calls get again in the same order.
class Session {
 public:
  explicit Session(const Rig& rig);

  [[nodiscard]] const NppStreamContext& context() const { return context_; }
  void start_call() { next_ = 0; }

  View scratch(Size size, Format format);
  [[nodiscard]] cv::Mat first_scratch() const;
  /// These continuous floats, on the device.
  const Npp32f* weights(const cv::Mat& floats);

 private:
  Device device_;
  NppStreamContext context_{};
  std::deque<DeviceImage> images_;
  std::size_t next_ = 0;
};

/// Throws on an error; NPP's positive statuses are only warnings.
void check(NppStatus status);

template <class Sample>
Sample* pixels(const View& view) {
  return reinterpret_cast<Sample*>(static_cast<std::byte*>(view.handle()) + view.offset());
}
inline int step(const View& view) { return static_cast<int>(view.pitch()); }
inline NppiSize size_of(const View& view) { return {view.size().width, view.size().height}; }

/// Calls `call(function, sample)` with the one of these functions that is for the format, and a sample of its type.
template <class Call>
void dispatch(Format format, auto u8x1, auto u8x3, auto u8x4, auto f32x1, const Call& call) {
  const auto apply = [&](auto function, auto sample) {
    if constexpr (std::is_null_pointer_v<decltype(function)>) {
      check(NPP_NOT_SUPPORTED_MODE_ERROR);
    } else {
      check(call(function, sample));
    }
  };
  switch (format) {
    case Format::u8x1: return apply(u8x1, Npp8u{});
    case Format::u8x3: return apply(u8x3, Npp8u{});
    case Format::u8x4: return apply(u8x4, Npp8u{});
    case Format::f32x1: return apply(f32x1, Npp32f{});
    default: check(NPP_NOT_SUPPORTED_MODE_ERROR);
  }
}

/// The first arguments of `dispatch`, for functions whose names differ only in the format.
#define TEXFLOW_NPP_FORMATS(name) name##_8u_C1R_Ctx, name##_8u_C3R_Ctx, name##_8u_C4R_Ctx, name##_32f_C1R_Ctx

/// A `call` for `dispatch`, for the `...Border` functions, which differ only in the arguments before the border.
inline auto with_border(Session& session, const View& from, const View& to, auto... arguments) {
  return [=, &session]<class Sample>(auto function, Sample) {
    return function(pixels<Sample>(from), step(from), size_of(from), NppiPoint{0, 0}, pixels<Sample>(to), step(to),
                    size_of(to), arguments..., NPP_BORDER_REPLICATE, session.context());
  };
}

}  // namespace texflow::bench::npp
