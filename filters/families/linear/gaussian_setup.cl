// Makes the weights from sigmas that lie in device memory, held to their ranges.
FUNCTION void $setup(CONTEXT_PARAMS, int index) {
  const double sigma = fmin(fmax((double)$sigma, $sigma_min), $sigma_max);
  const double sigma_y = fmin(fmax((double)$sigma_y, $sigma_y_min), $sigma_y_max);
  const GaussianAxis x = {sigma, $given_x}, y = {sigma_y > 0 ? sigma_y : sigma, $given_y};
  const bool quantised = is_quantised(x, y, $bytes, $like_opencv);
  if (index == 0) write_bell(x, $bytes, quantised, $room_x, $x);
  if (index == 1) write_bell(y, $bytes, quantised, $room_y, $y);
}
