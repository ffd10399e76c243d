// Copies a box's left, top, right and bottom edges. One that the host would refuse moves far outside, where all is black.
#define READ_BOX(edges, box, longest)                                                                   \
  const bool is_sound = fabs(box[0]) <= 1e7f && fabs(box[1]) <= 1e7f && box[2] > box[0] && box[3] > box[1] && \
                        box[2] - box[0] <= (longest) && box[3] - box[1] <= (longest);                   \
  const float edges[4] = {is_sound ? box[0] : -101.0f, is_sound ? box[1] : -101.0f, is_sound ? box[2] : -100.0f, \
                          is_sound ? box[3] : -100.0f}
