count = 0


@register
class Tracker(Base, metaclass=Meta):
    count = 1
    double = count * 2
    describe = lambda self: count

    def __init__(self, name):
        self.name = name
        self.seen, self.last = {}, None

    async def note(self, key):
        self.last = key
        self.seen[key] += count
        await self.flush()


class Single:
    def only(self, step=lambda: total):
        total = step()


def first[T](items: list[T]) -> T:
    return items[0]
