enum Unit {
    SMALL(1),
    LARGE(2);

    private int scale;

    int broken(int size) {
        return size * scale; {
    }

    int after(int size) {
        return size / scale;
    }
}
