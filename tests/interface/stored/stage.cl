Pixel stage(int x, int y, Image src, float k = 1) { return sample(src, x * k, y * k); }
