import os.path as paths  # paths of limit
limit = 10
limit += 1


def outer(size, limit=limit, *rest, key: "size" = None, **options):
    """Uses total."""
    print(total if size else 0)
    total = 0
    total = size
    for index, (left, right) in enumerate(rest):
        options[index] = left
    squares = [size * size for size in range(size)]
    if any((found := item) for item in rest):
        print(found, item)
    with open(key) as stream, lock as (first, second):
        print(f"{total:{limit}} total of {stream.name!r}", end=key)

    def inner():
        nonlocal total
        global limit
        total = limit = 1

    try:
        return lambda step=size: step + total
    except OSError as error:
        inner()


def classify(shape):
    match shape:
        case Point(x=0, y=height) | [height, *others]:
            return height
        case Colour.RED:
            return shape
