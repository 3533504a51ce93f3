def report(shape):
    return shape.count
