"""How the library is doing."""

from wellread.library.parts import Parts


class Insights(Parts):
    pass
