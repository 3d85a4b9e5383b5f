// The HTTP API. Whatever goes wrong is thrown as a Problem, in words that can be shown.

import { announce } from "./dom.js";
import { recall } from "./storage.js";

export class Problem extends Error {
  constructor({ status = 0, title = "Something went wrong", detail = "" }, retryAfter = null) {
    super(retryAfter ? `${detail} Try again in ${retryAfter} s.` : detail || title);
    Object.assign(this, { status, title });
  }
}

const OFFLINE = {
  title: "No connection",
  detail: "The server does not answer. Check that it is still running.",
};

export const api = {
  get: (path, query) => json("GET", withQuery(path, query)),
  post: (path, body) => json("POST", path, body),
  put: (path, body) => json("PUT", path, body),
  delete: (path, query) => json("DELETE", withQuery(path, query)),
};

/** A tag for paths, which keeps each value within its segment: path`answers/${id}`. */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** Yields the server-sent events of a POST. EventSource can send neither a body nor a token. */
export async function* stream(path, body, signal) {
  const response = await send("POST", path, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const { done, value } = await reader.read().catch(asProblem);
    if (done) return;
    const messages = (unread + value).split(/\r?\n\r?\n/);
    unread = messages.pop();
    for (const message of messages) {
      const data = field(message, "data");
      if (field(message, "event") === "error") throw new Problem(JSON.parse(data));
      if (data) yield JSON.parse(data);
    }
  }
}

function field(message, name) {
  const lines = message.split(/\r?\n/).filter((line) => line.startsWith(`${name}:`));
  return lines.map((line) => line.slice(name.length + 1).trim()).join("\n");
}

function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

async function json(method, path, body) {
  const response = await send(method, path, body);
  return response.status === 204 ? null : response.json().catch(asProblem);
}

async function send(method, path, body, signal) {
  const token = recall("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(`v1/${path}`, { method, headers, body, signal }).catch(asProblem);
  if (response.ok) return response;
  if (response.status === 401) announce("unauthorized");
  const said = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  throw new Problem({ ...said, status: response.status }, response.headers.get("Retry-After"));
}

function asProblem(error) {
  throw error.name === "AbortError" ? error : new Problem(OFFLINE);
}
