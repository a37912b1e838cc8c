import createClient from "openapi-fetch";

import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** The server answered and refused. A request that got no answer rejects with the browser's own error instead. */
export class ApiError extends Error {
  /** The message for each refused field of a form. */
  readonly fields: Record<string, string>;
  readonly code?: string;

  constructor(
    readonly status: number,
    readonly body: unknown,
  ) {
    // A proxy in between answers in its own format.
    const { detail, code, fields } = (body ?? {}) as Partial<Schemas["Error"]>;
    super(detail ?? `The server failed (error ${status}). Try again.`);
    this.fields = fields ?? {};
    this.code = code;
  }
}

export function csrfToken(): string {
  return /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";
}

// Not as middleware, which is awaited: an edit would leave only after the page had been drawn again.
export const api = createClient<paths>({
  fetch(request) {
    request.headers.set("X-CSRFToken", csrfToken());
    return fetch(request);
  },
});

/** The data of an `api` call, or an `ApiError`. */
export async function unwrap<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (!response.ok) throw new ApiError(response.status, error);
  return data as T;
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

/** What to tell the user about a failed call. */
export function explain(error: unknown): string {
  return error instanceof ApiError ? error.message : "The server cannot be reached. Check the network and try again.";
}
