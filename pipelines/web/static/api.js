// Requests to the server.

export async function request(route, parameters = {}, signal = undefined, options = {}) {
  const response = await fetch(`api/${route}?${new URLSearchParams(parameters)}`, { signal, ...options }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is capdex serve still running?");
  });
  if (response.status === 401) location.reload(); // the server has a new token, and answers with the page that asks for it
  if (!response.ok) {
    const body = await response.json().catch(() => ({}));
    throw new Error(body.detail ?? `The server failed (${response.status}).`);
  }
  return response;
}

export const get = async (...what) => (await request(...what)).json();

export async function send(method, route, body) {
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await request(route, {}, undefined, options)).json();
}

/** Wraps `task(signal, ...)` so that each call cancels the one before, whose answer would be stale. */
export function latestOnly(task, onError) {
  let running;
  return async (...values) => {
    running?.abort();
    const { signal } = (running = new AbortController());
    try {
      await task(signal, ...values);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  };
}
