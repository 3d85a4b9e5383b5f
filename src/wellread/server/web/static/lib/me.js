/** Who is using the app and what they may do, as `GET /v1/me` says.  It is filled in first of all. */
export const me = {};
