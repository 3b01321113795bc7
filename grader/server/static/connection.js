/* Requests to the server. One that gets no reply is made again until it does. */
const TIMEOUT = 20_000;
const pause = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));

export class Connection {
  #failing = new Set();

  /* `onTrouble` is given what to tell the student, or "" once all is well. */
  constructor(api, token, onTrouble) {
    Object.assign(this, { api, token, onTrouble });
  }

  /* `body` is called for each try, and gives null if the request is no longer wanted. */
  async send(path, body) {
    const request = Symbol();
    try {
      for (let tries = 0, sent; (sent = body()); tries++) {
        const reply = await this.once(`/${path}`, sent);
        if (reply && reply.status < 500 && reply.status !== 429) return reply;
        this.#failing.add(request);
        this.onTrouble(reply?.message ?? "There is no connection to the server.");
        await pause(reply?.retry_after ?? Math.min(1 + tries, 5) * (0.5 + Math.random()));
      }
      return null;
    } finally {
      if (this.#failing.delete(request) && !this.#failing.size) this.onTrouble("");
    }
  }

  async once(path, body) {
    try {
      const response = await fetch(this.api + path, {
        method: body ? "POST" : "GET",
        headers: { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT),
      });
      return { ...(await response.json()), status: response.status };
    } catch {
      return null;
    }
  }
}
