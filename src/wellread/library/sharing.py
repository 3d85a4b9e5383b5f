"""What a team needs: tokens, and each user's own data."""

from wellread.library.parts import Parts


class Sharing(Parts):
    pass
