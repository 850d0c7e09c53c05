from base import helper
from shapes import Circle, describe

SIZES = [1, 2, 3]


def apply(callback, values):
    return [callback(value) for value in values]


def run():
    sizes = apply(helper, SIZES)
    return [describe(Circle(size)) for size in sizes]


run()
helper(0)
