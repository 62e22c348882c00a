"""A bad value, on its way up to the code that knows which flag or file it came from."""


class Invalid(Exception):
    """`where` gathers the keys that lead to the value, outermost first."""

    def __init__(self, problem: str, *where: str | int) -> None:
        super().__init__(problem)
        self.problem = problem
        self.where = where

    def under(self, key: str | int) -> Invalid:
        """The same problem, seen from the table or list that holds the value at `key`."""
        return Invalid(self.problem, key, *self.where)
