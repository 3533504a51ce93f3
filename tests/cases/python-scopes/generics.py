type Pair[Left, Right] = tuple[Left, Right]
def pick[Item: Sized, *Rest, **Spec](item: Item): pass
class Box:
    def __init__(self):
        (self.width, self.height) = 1, 2
