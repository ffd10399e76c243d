#include "runtime/io/meaning/curves.hpp"

#include <algorithm>
#include <cmath>

namespace texflow::io {
namespace {

/// A power with a straight foot: the signal is `slope` times the light up to `knee`.
struct PowerCurve {
  double exponent = 1;
  double offset = 0;
  double slope = 0;
  double knee = 0;
};

std::optional<PowerCurve> power_curve(int number) {
  switch (number) {
    case 1:
    case 6:
    case 11:
    case 12:
    case 14:
    case 15: return PowerCurve{1 / 0.45, 0.099296826809442, 4.5, 0.018053968510807};
    case 4: return PowerCurve{2.2};
    case 5: return PowerCurve{2.8};
    case 7: return PowerCurve{1 / 0.45, 0.111572195921731, 4, 0.022821585529445};
    case transfer::linear: return PowerCurve{1};
    case transfer::srgb: return PowerCurve{2.4, 0.055, 12.92, 0.0031308};
    case 17: return PowerCurve{2.6};
    default: return std::nullopt;
  }
}

// SMPTE ST 2084. BT.2408 puts white at 203 nits, which is 75% of HLG's signal.
constexpr double pq_m1 = 2610.0 / 16384, pq_m2 = 2523.0 / 32, pq_c1 = 107.0 / 128, pq_c2 = 2413.0 / 128,
                 pq_c3 = 2392.0 / 128, pq_peak = 10000.0 / 203;
constexpr double hlg_a = 0.17883277, hlg_b = 0.28466892, hlg_c = 0.55991073, hlg_white = 0.26496256;

constexpr double decades_of(int logarithmic) { return logarithmic == 9 ? 2 : 2.5; }

}  // namespace

std::optional<Chromaticities> chromaticities_of(int primaries) {
  constexpr double x = 0.3127;  // D65.
  constexpr double y = 0.3290;
  switch (primaries) {
    case 1: return {{0.64, 0.33, 0.30, 0.60, 0.15, 0.06, x, y}};
    case 4: return {{0.67, 0.33, 0.21, 0.71, 0.14, 0.08, 0.310, 0.316}};
    case 5: return {{0.64, 0.33, 0.29, 0.60, 0.15, 0.06, x, y}};
    case 6:
    case 7: return {{0.630, 0.340, 0.310, 0.595, 0.155, 0.070, x, y}};
    case 8: return {{0.681, 0.319, 0.243, 0.692, 0.145, 0.049, 0.310, 0.316}};
    case 9: return {{0.708, 0.292, 0.170, 0.797, 0.131, 0.046, x, y}};
    case 10: return {{1, 0, 0, 1, 0, 0, 1.0 / 3, 1.0 / 3}};
    case 11: return {{0.680, 0.320, 0.265, 0.690, 0.150, 0.060, 0.314, 0.351}};
    case 12: return {{0.680, 0.320, 0.265, 0.690, 0.150, 0.060, x, y}};
    case 22: return {{0.630, 0.340, 0.295, 0.605, 0.155, 0.077, x, y}};
    default: return std::nullopt;
  }
}

bool is_known_transfer(int number) { return number == 1 || (number >= 4 && number <= 18); }

double light_of(double signal, int transfer_number) {
  if (signal < 0) return -light_of(-signal, transfer_number);
  if (transfer_number == transfer::pq) {
    const double root = std::pow(std::min(signal, 1.0), 1 / pq_m2);
    return pq_peak * std::pow(std::max(root - pq_c1, 0.0) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
  }
  if (transfer_number == transfer::hlg) {
    return (signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - hlg_c) / hlg_a) + hlg_b) / 12) / hlg_white;
  }
  if (transfer_number == 9 || transfer_number == 10) {
    return signal == 0 ? 0 : std::pow(10, (signal - 1) * decades_of(transfer_number));
  }
  const PowerCurve curve = power_curve(transfer_number).value_or(*power_curve(transfer::srgb));
  if (signal < curve.knee * curve.slope) return signal / curve.slope;
  return std::pow((signal + curve.offset) / (1 + curve.offset), curve.exponent);
}

double signal_of(double light, int transfer_number) {
  if (light < 0) return -signal_of(-light, transfer_number);
  if (transfer_number == transfer::pq) {
    const double power = std::pow(light / pq_peak, pq_m1);
    return std::pow((pq_c1 + pq_c2 * power) / (1 + pq_c3 * power), pq_m2);
  }
  if (transfer_number == transfer::hlg) {
    const double scene = light * hlg_white;
    return scene <= 1.0 / 12 ? std::sqrt(3 * scene) : hlg_a * std::log(12 * scene - hlg_b) + hlg_c;
  }
  if (transfer_number == 9 || transfer_number == 10) {
    return std::max(1 + std::log10(light) / decades_of(transfer_number), 0.0);
  }
  const PowerCurve curve = power_curve(transfer_number).value_or(*power_curve(transfer::srgb));
  if (light < curve.knee) return light * curve.slope;
  return (1 + curve.offset) * std::pow(light, 1 / curve.exponent) - curve.offset;
}

}  // namespace texflow::io
