record Path(int start, int... steps) {}
