"""What a route may ask to be given."""

from typing import Annotated

from fastapi import Depends, Query, Request

from wellread.core.users import User
from wellread.server.desk import Desk
from wellread.server.gate import require_admin
from wellread.server.served import Served


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


async def _library(request: Request) -> Served:
    return (await _desk(request)).library


async def _caller(request: Request) -> User:
    user: User = request.scope["user"]
    return user


async def _admin(request: Request) -> User:
    require_admin(user := await _caller(request))
    return user


TheDesk = Annotated[Desk, Depends(_desk)]
TheLibrary = Annotated[Served, Depends(_library)]
Caller = Annotated[User, Depends(_caller)]
Admin = Annotated[User, Depends(_admin)]

Uri = Annotated[str, Query(min_length=1, max_length=4000)]
Limit = Annotated[int, Query(ge=1, le=1000)]
