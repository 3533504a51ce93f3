class Heads
    extends Base {
    String broken(int size,
                  int more) {
        return "size: " + size; "
    }

    int after(int size) {
        return size;
    }
}
