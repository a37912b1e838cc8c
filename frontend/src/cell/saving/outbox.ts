/** Sends waiting edits, one at a time and in order. Their keys make it harmless to send one twice. */

import { useSyncExternalStore } from "react";

import { api, ApiError, explain, unwrap } from "../../api/client";
import { queries } from "../../api/queries";
import { karyogramQuery } from "../queries";
import { say } from "../say";
import { type Conflict, type EditResult, type Karyogram, newId, type Operation } from "../types";
import { forget, keep, PREFIX, type Waiting, waitingEdits } from "./waiting";

const RETRY_MS = 2000;
const TIMEOUT_MS = 30_000;

/** Why a cell's edits are not getting through. All but a conflict are tried again until they do. */
export type Obstacle =
  { kind: "offline" | "signed-out" } | { kind: "failed"; detail: string } | { kind: "conflict"; conflict: Conflict };

export interface Sending {
  edits: Waiting[];
  obstacles: Record<number, Obstacle | undefined>;
}

class Outbox {
  state: Sending = { edits: [], obstacles: {} };
  /** The cell on screen, and what to do when one of its edits has been stored. */
  watcher?: { cell: number; saved: (edit: Waiting, result: EditResult) => void };
  private user?: number;
  private busy = new Set<number>();
  private made = new Map<number, number>();
  private listeners = new Set<() => void>();

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Sends this user's edits until the returned function is called. */
  start(user: number): () => void {
    this.user = user;
    const stop = new AbortController();
    const timer = setInterval(this.retry, RETRY_MS);
    addEventListener("online", this.retry, stop);
    addEventListener("storage", this.followOtherTab, stop);
    this.retry();
    return () => {
      stop.abort();
      clearInterval(timer);
      this.user = undefined;
      this.refresh();
    };
  }

  add(karyogram: Karyogram, operation: Operation, locks: string[]): boolean {
    if (this.user === undefined) return false;
    const order = Math.max(Date.now(), ...this.state.edits.map((edit) => edit.order + 1));
    const { cell } = karyogram;
    // A dialog may have been open, holding an older `karyogram`, while this page's last edit was confirmed.
    const revision = Math.max(karyogram.revision, this.made.get(cell) ?? 0);
    try {
      keep({ key: newId(), user: this.user, cell, order, revision, operation, locks });
    } catch {
      say("That edit was not made: the browser has no room to keep it. Wait until the earlier edits are saved.");
      return false;
    }
    // In this order, the server works while the page is drawn.
    if (!this.state.obstacles[cell]) void this.send(cell);
    this.refresh();
    return true;
  }

  retry = (): void => {
    this.refresh();
    for (const cell of new Set(this.state.edits.map((edit) => edit.cell))) {
      if (this.state.obstacles[cell]?.kind !== "conflict") void this.send(cell);
    }
  };

  /** Settles a conflict by putting the waiting edits on top of the revision that it showed. */
  insist(cell: number, conflict: Conflict): void {
    this.rebase(cell, conflict.karyogram.revision);
    this.refresh({ [cell]: undefined });
    void this.send(cell);
  }

  /** The newest revision of a cell that this page's own edits account for. */
  madeHere(cell: number): number {
    return this.editsOf(cell).length ? Infinity : (this.made.get(cell) ?? 0);
  }

  discard(cell: number): void {
    this.editsOf(cell).forEach(forget);
    this.refresh();
  }

  private followOtherTab = ({ key, oldValue, newValue }: StorageEvent): void => {
    if (!key?.startsWith(PREFIX)) return;
    if (oldValue && !newValue) void queries.invalidateQueries(karyogramQuery((JSON.parse(oldValue) as Waiting).cell));
    this.refresh();
  };

  private async send(cell: number): Promise<void> {
    if (this.busy.has(cell)) return;
    this.busy.add(cell);
    let obstacle: Obstacle | undefined;
    for (let edit; !obstacle && (edit = this.editsOf(cell)[0]);) {
      obstacle = await this.deliver(edit).catch((error: unknown) => this.obstacleIn(error, edit));
      this.refresh({ [cell]: obstacle });
    }
    this.busy.delete(cell);
    if (!obstacle && !this.watcher) {
      // The page now open may have read the cell just before its edits arrived.
      await queries.cancelQueries({ type: "active" });
      await queries.invalidateQueries({ type: "active" });
    }
  }

  private async deliver(edit: Waiting): Promise<Obstacle | undefined> {
    const { key, cell, revision, operation } = edit;
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    // Someone else may have signed in on this browser meanwhile, and must not be named as the edit's maker.
    if (this.state.obstacles[cell] && (await unwrap(api.GET("/api/me/", { signal }))).id !== edit.user) {
      return { kind: "signed-out" };
    }
    const request = { params: { path: { id: cell } }, body: { key, revision, operation }, signal };
    const result = (await unwrap(api.POST("/api/cells/{id}/edits/", request))) as EditResult;
    queries.setQueryData(karyogramQuery(cell).queryKey, result.karyogram);
    this.made.set(cell, result.revision);
    this.settle(edit, result.revision);
    if (this.watcher?.cell === cell) this.watcher.saved(edit, result);
  }

  private obstacleIn(error: unknown, edit: Waiting): Obstacle | undefined {
    if (!(error instanceof ApiError)) return { kind: "offline" };
    if (error.status === 401) return { kind: "signed-out" };
    if (error.status === 409 && (error.body as Conflict).code === "signed") {
      void queries.invalidateQueries(karyogramQuery(edit.cell));
    } else if (error.status === 409) {
      const conflict = error.body as Conflict;
      queries.setQueryData(karyogramQuery(edit.cell).queryKey, conflict.karyogram);
      return { kind: "conflict", conflict };
    }
    if (error.status !== 400) return { kind: "failed", detail: explain(error) };
    this.settle(edit, edit.revision);
    const name = queries.getQueryData(karyogramQuery(edit.cell).queryKey)?.name ?? "another cell";
    say(this.watcher?.cell === edit.cell ? error.message : `An edit to ${name} was refused. ${error.message}`);
  }

  private settle(edit: Waiting, revision: number): void {
    this.rebase(edit.cell, revision, edit);
    forget(edit);
  }

  /** Lets the next edit in line follow `revision`. A later revision from a mere read would hide a colleague's edit. */
  private rebase(cell: number, revision: number, after?: Waiting): void {
    const next = this.editsOf(cell).find((edit) => edit.key !== after?.key);
    if (next && next.revision < revision) keep({ ...next, revision });
  }

  private editsOf(cell: number): Waiting[] {
    return waitingEdits(this.user).filter((edit) => edit.cell === cell);
  }

  private refresh(changed: Sending["obstacles"] = {}): void {
    const edits = waitingEdits(this.user);
    const known = { ...this.state.obstacles, ...changed };
    const state = { edits, obstacles: Object.fromEntries(edits.map(({ cell }) => [cell, known[cell]])) };
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    this.state = state;
    this.listeners.forEach((listener) => listener());
  }
}

export const outbox = new Outbox();

export function useOutbox(): Sending {
  return useSyncExternalStore(outbox.subscribe, () => outbox.state);
}
