/** Who is using the app and what they may do, as `GET /v1/me` says. It is filled in before any page is shown. */
export const me = {};
