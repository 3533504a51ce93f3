class Quote {
    String broken(int size) {
        return "size: " + size; "
    }

    /** A quote that is never closed turns every string after it inside out. */
    String after(int size) {
        return "left " + size + " right";
    }

    String last(int size) {
        return "middle " + size;
    }
}
