class Table:
    @staticmethod
    def broken(size):
        total = measure(size,
        return size

    def after(self, size):
        """Text
at the margin."""
        return size
