import math

from base import Registry, Shape, helper, traced


class Circle(Shape):
    def __init__(self, radius):
        self.radius = radius

    @traced
    def area(self):
        return math.pi * helper(self.radius) ** 2


class Palette(metaclass=Registry):
    pass


class ShapeError(ValueError):
    pass


@traced
def describe(shape):
    return f"area {shape.area()}"
