// Makes the tables of both axes. Unless `$baked` is 0, every window has that many taps.
// With DEVICE_BOX, the box is not yet placed.
#define $AXIS(c) \
  { $start_##c, $step_##c, $source_##c, $target_##c, $low_##c, $high_##c, $method, $opencv, $area_grows, $drops_slivers, 0, 0, 0 }

FUNCTION void $setup(CONTEXT_PARAMS, int index) {
  AxisRule x = $AXIS(x), y = $AXIS(y);
  y.source_before = $source_above, y.target_before = $target_above, y.surplus = $surplus;
#if DEVICE_BOX
  READ_BOX(edges, $box, $longest);
  place_box(&x, edges[0], edges[2]);
  place_box(&y, edges[1], edges[3]);
  x.area_grows = y.area_grows = x.step < 1 || y.step < 1;
#endif
#if NEAREST
  if (!$opencv && index == 0) write_nearest(&x, 0, x.target, $columns);
  if (!$opencv && index == 1) write_nearest(&y, 0, y.target, $rows);
  if ($opencv && index < x.target) write_nearest(&x, index, 1, $columns);
  if ($opencv && index >= x.target) write_nearest(&y, index - x.target, 1, $rows);
#else
  const int taps_x = $baked ? $baked : min(window_bound(&x), $room_x), taps_y = $baked ? $baked : min(window_bound(&y), $room_y);
  if (index == 0) $taps[0] = taps_x, $taps[1] = taps_y;
  const bool across = index < x.target;
  const AxisRule own = across ? x : y;
  write_weights(&own, across ? index : index - x.target, across ? taps_x : taps_y, $form, across ? $first_x : $first_y,
                across ? $weights_x : $weights_y);
#endif
}
