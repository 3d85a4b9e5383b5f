"""Personal data."""

from wellread.library.parts import Parts


class Private(Parts):
    pass
