class Registry(type):
    pass


def traced(function):
    return function


def helper(value):
    return value + 1


class Shape(metaclass=Registry):
    def area(self):
        return helper(0)
