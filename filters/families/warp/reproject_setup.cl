// Gives reproject_beam.cl its rotation, from angles of which some lie in device memory.
FUNCTION void $setup(CONTEXT_PARAMS, int index) {
  const Matrix rotation = view_rotation($yaw, $pitch, $roll, INVERSE);
  for (int i = 0; i < 9; ++i) $rotation[i] = (float)rotation.at[i];
}
