// Gives matrix_position.cl its values, from a matrix or an angle in device memory.
FUNCTION void $setup(CONTEXT_PARAMS, int index) {
  const WarpSizes sizes = {$source_width, $source_height, $width, $height};
#if TURNS
  const Matrix backward = turn_about_centres($given, sizes);
#else
  Matrix backward = {{0, 0, 0, 0, 0, 0, 0, 0, 1}};
  for (int i = 0; i < (PROJECTS ? 9 : 6); ++i) backward.at[i] = $given[i];
  if (!INVERSE) backward = inverse_of(backward, PROJECTS);
#endif
  const PlacedMatrix placed = placed_matrix(backward, PROJECTS, SNAP, sizes);
  for (int i = 0; i < 9; ++i) {
    const double high = high_part(placed.matrix.at[i]);
    $matrix[2 * i] = (float)high;
    $matrix[2 * i + 1] = (float)(placed.matrix.at[i] - high);
  }
  $origin[0] = placed.origin_x;
  $origin[1] = placed.origin_y;
}
