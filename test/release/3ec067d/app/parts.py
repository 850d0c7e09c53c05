class Door:
    def close(self):
        pass


class Lid:
    def close(self):
        pass


def shut(thing):
    thing.close()
    Door().close()
