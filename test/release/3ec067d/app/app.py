from lib import greet


def main():
    return greet('you')
